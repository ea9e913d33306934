#include "agents/network/reader.h"

#define TABLE PO_STEP(1)
#define SIZE PO_STEP(2)
#define BAG PO_STEP(3)
#define SUM PO_STEP(4)
#define BY_SEAT PO_STEP(5)
#define BY_PLACE PO_STEP(6)
#define FROM_END PO_STEP(7)
#define LETTERS PO_STEP(8)
#define CONTENT PO_STEP(9)
#define NAMED PO_STEP(10)
#define NO PO_STEP(11)
#define YES PO_STEP(12)

enum { LAST_ITEMS = 2, LAST_LETTERS = 4, MOST_LETTERS = 400, LARGEST_COUNTED = 1024 };
/* A table shares its allowance of items among the tables in it. That bounds the work for a view
 * whose tables refer to each other, whatever order they come in. */
enum { VIEW_ALLOWANCE = 1 << 16, MOVE_ALLOWANCE = 1 << 8, MOVE_DEPTH = PO_READER_DEPTH - 3 };

typedef struct {
    int depth, allowance;
} reach;

/* A table that was listed. */
typedef struct {
    const po_view_item *items, *name;
    int count, places;
    int64_t last_place;
    reach inner;
} contents;

uint64_t po_item_word(const po_view_item *item) {
    if (item->kind == PO_ITEM_TEXT) return item->word;
    if (item->kind == PO_ITEM_TRUTH) return item->number > 0 ? YES : NO;
    if (item->kind == PO_ITEM_TABLE || !(item->number >= -LARGEST_COUNTED) ||
        item->number > LARGEST_COUNTED)
        return 0;
    return (int)item->number == item->number ? po_integer_word((int)item->number) : 0;
}

static contents open_table(po_view_features *reader, uintptr_t table, reach at) {
    if (at.depth == PO_READER_DEPTH) return (contents){reader->items[0]};
    po_view_item *items = reader->items[at.depth];
    contents found = {items, .count = po_view_list(&reader->walk, table, items,
                                                   MIN(at.allowance, PO_MOST_TABLE_ITEMS))};
    const uint64_t name = po_name_word("name");
    int tables = 0;
    for (const po_view_item *item = items; item < items + found.count; item++) {
        tables += item->kind == PO_ITEM_TABLE;
        if (item->key == name && item->kind == PO_ITEM_TEXT) found.name = item;
        if (!po_is_integer_word(item->key)) continue;
        found.places++;
        found.last_place = MAX(found.last_place, po_word_integer(item->key));
    }
    found.inner = (reach){at.depth + 1, tables > 1 ? at.allowance / tables : at.allowance};
    reader->items_read += found.count;
    return found;
}

/* A hash of a table's own values. One that holds tables differs from every other. */
static uint64_t content_of(const contents *table, bool *is_flat) {
    uint64_t sum = 0;
    *is_flat = true;
    for (const po_view_item *item = table->items; item < table->items + table->count; item++) {
        *is_flat &= item->kind != PO_ITEM_TABLE;
        const uint64_t value = item->kind == PO_ITEM_NUMBER ? (uint64_t)po_amount_of(item->number)
                                                            : po_item_word(item);
        sum += po_path(po_path(CONTENT, item->key), value);
    }
    return sum;
}

/* What tells a record from others: its name, or else all its values. 0 if it has neither. */
static uint64_t identity_of(const contents *table) {
    enum { MOST_VALUES = 8 };
    if (table->name) return table->name->word;
    if (table->count > MOST_VALUES) return 0;
    bool is_flat = false;
    const uint64_t content = content_of(table, &is_flat);
    return is_flat ? content : 0;
}

/* A long text may be a board, or a history. */
static void add_letters(po_amounts *amounts, uint64_t path, const po_view_item *text) {
    const int outer = amounts->gate;
    path = po_path(path, LETTERS);
    if (!po_amounts_enter(amounts, path, 0, PO_GATE_LETTERS)) return;
    if (amounts->census) po_census_meet(amounts->census, amounts->gate, text->word, 0);
    const unsigned char *bytes = (const unsigned char *)po_item_bytes(text);
    const int64_t size = text->size;
    po_amounts_add(amounts, po_path(path, SIZE), size * PO_AMOUNT_ONE, PO_KEY_SUM);
    for (int64_t i = 0; i < MIN(size, MOST_LETTERS); i++) {
        const uint64_t letter = po_path(path, po_integer_word(bytes[i]));
        po_amounts_count(amounts, po_path(letter, BAG));
        po_amounts_count(amounts, po_path(letter, po_integer_word(i + 1)));
    }
    for (int64_t i = 1; i <= MIN(size, LAST_LETTERS); i++)
        po_amounts_count(
            amounts, po_path(po_path(path, po_integer_word(bytes[size - i])), po_integer_word(-i)));
    amounts->gate = outer;
}

static void add_items(po_view_features *reader, uint64_t path, const contents *table);

static inline void add_plain(po_view_features *reader, uint64_t path, const po_view_item *item) {
    po_amounts *amounts = &reader->amounts;
    if (item->kind == PO_ITEM_NUMBER) {
        po_amounts_add(amounts, path, po_amount_of(item->number),
                       reader->walk.is_script ? PO_KEY_NUMBER : PO_KEY_COLUMN);
        return;
    }
    po_amounts_count(amounts, po_path(path, po_item_word(item)));
    if (item->kind == PO_ITEM_TEXT) add_letters(amounts, path, item);
}

static void add_value(po_view_features *reader, uint64_t path, const po_view_item *item, reach at) {
    const int outer = reader->amounts.gate;
    if (item->kind != PO_ITEM_TABLE) {
        add_plain(reader, path, item);
    } else if (po_amounts_enter(&reader->amounts, po_path(path, TABLE), 0, PO_GATE_TABLE)) {
        const contents table = open_table(reader, item->table, at);
        add_items(reader, path, &table);
        reader->amounts.gate = outer;
    }
}

/* Counts a value, and adds up numbers. */
static inline void add_to_bag(po_amounts *amounts, uint64_t bag, const po_view_item *item,
                              bool counts_numbers) {
    if (item->kind == PO_ITEM_NUMBER) {
        const int64_t amount = po_amount_of(item->number);
        if (amount) po_amounts_add(amounts, po_path(bag, SUM), amount, PO_KEY_SUM);
        if (!counts_numbers) return;
    }
    const uint64_t word = po_item_word(item);
    if (word) po_amounts_count(amounts, po_path(bag, word));
}

static void add_record_to_bag(po_amounts *amounts, uint64_t bag, const contents *record) {
    const uint64_t identity = record->name ? 0 : identity_of(record);
    if (identity) po_amounts_count(amounts, po_path(bag, identity));
    for (const po_view_item *item = record->items; item < record->items + record->count; item++)
        if (!po_is_integer_word(item->key))
            add_to_bag(amounts, po_path(bag, item->key), item, !record->name);
}

/* An item at one place of the list at `list`. `inner` is what it holds, if it is a table. Of a
 * card only the name counts here, since that says all the rest. */
static void add_at_place(po_view_features *reader, uint64_t list, uint64_t place,
                         const po_view_item *item, const contents *inner) {
    po_amounts *amounts = &reader->amounts;
    const uint64_t path = po_path(list, place);
    const int outer = amounts->gate;
    if (item->kind != PO_ITEM_TABLE) {
        add_plain(reader, path, item);
    } else if (inner->name) {
        po_amounts_count(amounts, po_path(path, inner->name->word));
        if (!po_amounts_enter(amounts, po_path(list, BY_PLACE), 0, PO_GATE_PLACES)) return;
        if (amounts->census) {
            bool is_flat = false;
            const uint64_t content = content_of(inner, &is_flat);
            po_census_meet(amounts->census, amounts->gate, inner->name->word, content);
            if (!is_flat)
                po_census_meet(amounts->census, amounts->gate, inner->name->word, ~content);
        }
        add_items(reader, po_path(path, BY_PLACE), inner);
    } else if (po_amounts_enter(amounts, po_path(path, TABLE), 0, PO_GATE_TABLE)) {
        add_items(reader, path, inner);
    }
    amounts->gate = outer;
}

/* `seat_gate` is only for a list that may have an item for each seat. */
static void add_listed(po_view_features *reader, uint64_t path, const contents *list,
                       const po_view_item *item, const int *seat_gate) {
    po_amounts *amounts = &reader->amounts;
    const int64_t place = po_word_integer(item->key);
    contents inner = {0};
    if (item->kind == PO_ITEM_TABLE) {
        inner = open_table(reader, item->table, list->inner);
        add_record_to_bag(amounts, po_path(path, BAG), &inner);
    } else {
        add_to_bag(amounts, po_path(path, BAG), item, reader->walk.is_script);
    }
    add_at_place(reader, path, item->key, item, &inner);
    if (list->last_place == list->places && place > list->places - LAST_ITEMS &&
        reader->walk.is_script)
        add_at_place(reader, po_path(path, FROM_END), po_integer_word(list->places - place), item,
                     &inner);
    if (!seat_gate || place < 1) return;
    const int outer = amounts->gate;
    amounts->gate = *seat_gate;
    add_at_place(reader, po_path(path, BY_SEAT),
                 po_integer_word((place - 1 + reader->seats - reader->seat) % reader->seats), item,
                 &inner);
    amounts->gate = outer;
}

static void add_items(po_view_features *reader, uint64_t path, const contents *table) {
    po_amounts *amounts = &reader->amounts;
    const int outer = amounts->gate;
    po_amounts_add(amounts, po_path(path, SIZE), (int64_t)table->count * PO_AMOUNT_ONE,
                   PO_KEY_NUMBER);
    const bool is_by_seat =
        reader->seats > 1 && table->places > 0 &&
        po_amounts_enter(amounts, po_path(path, BY_SEAT), po_amount_of((double)table->last_place),
                         PO_GATE_SEATS) &&
        table->last_place <= reader->seats;
    const int seat_gate = amounts->gate;
    amounts->gate = outer;
    for (const po_view_item *item = table->items; item < table->items + table->count; item++)
        if (po_is_integer_word(item->key))
            add_listed(reader, path, table, item, is_by_seat ? &seat_gate : NULL);
        else
            add_value(reader, po_path(path, item->key), item, table->inner);
}

static unsigned bucket_of(uint64_t key) {
    return (unsigned)(key * 0x9E3779B97F4A7C15 >> 32) % PO_READER_BUCKETS;
}

static void keep_named(po_view_features *reader, uint64_t key, const contents *table) {
    if (reader->named_count + table->count > (int)reader->named->len)
        g_array_set_size(reader->named, (unsigned)(reader->named_count + table->count));
    for (const po_view_item *item = table->items; item < table->items + table->count; item++) {
        int *bucket = &reader->buckets[bucket_of(item->key)];
        g_array_index(reader->named, po_named_item, reader->named_count) =
            (po_named_item){*item, key, *bucket};
        *bucket = ++reader->named_count;
    }
}

void po_read_view(po_view_features *reader, const po_state *state) {
    po_view_open(state, &reader->walk);
    reader->seat = state->turn;
    reader->amounts.gate = PO_UNKNOWN_KEY;
    if (reader->named_count) memset(reader->buckets, 0, sizeof reader->buckets);
    reader->named_count = 0;
    if (!reader->walk.view) return;
    const contents view = open_table(reader, reader->walk.view, (reach){0, VIEW_ALLOWANCE});
    if (view.places > 0) {
        keep_named(reader, TABLE, &view);
        add_items(reader, TABLE, &view);
        return;
    }
    for (const po_view_item *item = view.items; item < view.items + view.count; item++) {
        const uint64_t path = po_path(TABLE, item->key);
        if (item->kind != PO_ITEM_TABLE) {
            add_plain(reader, path, item);
            continue;
        }
        const contents table = open_table(reader, item->table, view.inner);
        if (reader->walk.is_script) keep_named(reader, item->key, &table);
        if (po_amounts_enter(&reader->amounts, po_path(path, TABLE), 0, PO_GATE_TABLE))
            add_items(reader, path, &table);
        reader->amounts.gate = PO_UNKNOWN_KEY;
    }
}

/* The first with that key from the item `next` on, or NULL. */
static const po_named_item *find_named(const po_view_features *reader, int next, uint64_t key) {
    while (next) {
        const po_named_item *named = &g_array_index(reader->named, po_named_item, next - 1);
        if (named->item.key == key) return named;
        next = named->next;
    }
    return NULL;
}

bool po_view_names(const po_view_features *reader, const po_view_item *move) {
    const uint64_t word = po_item_word(move);
    return find_named(reader, reader->buckets[bucket_of(word)], word);
}

static void add_named(po_view_features *reader, uint64_t path, uint64_t word) {
    for (const po_named_item *named = find_named(reader, reader->buckets[bucket_of(word)], word);
         named; named = find_named(reader, named->next, word))
        add_value(reader, po_path(po_path(path, NAMED), named->table), &named->item,
                  (reach){PO_READER_DEPTH - 1, MOVE_ALLOWANCE});
}

void po_read_move(po_view_features *reader, uint64_t path, const po_view_item *move) {
    if (move->kind != PO_ITEM_TABLE) {
        add_plain(reader, path, move);
        if (reader->named_count) add_named(reader, path, po_item_word(move));
        return;
    }
    const contents table = open_table(reader, move->table, (reach){MOVE_DEPTH, MOVE_ALLOWANCE});
    const uint64_t identity = table.name ? 0 : identity_of(&table);
    if (identity) po_amounts_count(&reader->amounts, po_path(path, identity));
    add_items(reader, path, &table);
    for (const po_view_item *item = table.items; item < table.items + table.count; item++)
        if (!table.name || item->kind == PO_ITEM_TEXT)
            add_named(reader, po_is_integer_word(item->key) ? path : po_path(path, item->key),
                      po_item_word(item));
}
