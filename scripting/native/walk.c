#include "scripting/native/walk.h"

#include "scripting/native/play.h"

_Static_assert((int)RT_TEXT == PO_TEXT_TAG, "a text is its own word");

static const rt_game *game_of(const po_view_walk *walk) {
    return ((const po_lua_match *)walk->source)->native.game;
}

static void open_walk(po_view_walk *walk) {
    const rt_game *g = game_of(walk);
    walk->view = g->machine.vm.view;
    walk->moves = g->match->question.moves ? g->moves : 0;
}

typedef struct {
    const rt_machine *machine;
    po_view_item *items;
    int count, most;
} listing;

static bool read_other(const rt_machine *m, rt_value value, po_view_item *item) {
    rt_number number;
    if (rt_is_table(value)) {
        item->kind = PO_ITEM_TABLE;
        item->table = value;
    } else if (rt_is_text(value)) {
        rt_text_view text;
        rt_view_text(m, value, &text);
        item->kind = PO_ITEM_TEXT;
        item->word = value;
        item->size = (uint32_t)text.size;
        item->bytes = text.bytes == (const char *)&text.held ? NULL : text.bytes;
    } else if (value == RT_TRUE || value == RT_FALSE) {
        item->kind = PO_ITEM_TRUTH;
        item->number = value == RT_TRUE;
    } else {
        if (!rt_read_number(value, &number)) return false;
        item->number = number.real;
    }
    return true;
}

static inline void take(listing *list, uint64_t key, rt_value value) {
    if (!value) return;
    po_view_item spare, *item = list->count < list->most ? &list->items[list->count] : &spare;
    *item = (po_view_item){key, .number = (double)rt_int(value)};
    list->count += value & 1 || read_other(list->machine, value, item);
}

static int list_table(const po_view_walk *walk, uintptr_t handle, po_view_item *items, int most) {
    const rt_table *table = rt_table_at(handle);
    listing list = {&game_of(walk)->machine, items, 0, most};
    for (unsigned i = 0; i <= rt_size(table) && list.count <= most; i++)
        take(&list, po_integer_word(i), table->items[i]);
    for (int slot = 0; slot < table->shape->count; slot++)
        take(&list, table->shape->names[slot], table->fields[slot]);
    for (unsigned i = 0; table->rest && i < table->rest->size && list.count <= most; i++) {
        const rt_pair pair = table->rest->pairs[i];
        if (pair.key & 1) take(&list, po_integer_word(rt_int(pair.key)), pair.value);
        if (rt_is_text(pair.key)) take(&list, pair.key, pair.value);
    }
    return list.count <= most ? list.count : 0;
}

const po_view_reader po_native_view_reader = {open_walk, list_table};
