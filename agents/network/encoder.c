#include "agents/network/encoder.h"

#include "agents/network/reader.h"

#define SEAT PO_STEP(32)
#define ROLE PO_STEP(33)
#define DECISION PO_STEP(34)
#define CHOSEN PO_STEP(35)
#define MOVE PO_STEP(36)
#define LEGAL PO_STEP(37)
#define COUNT PO_STEP(38)
#define LOWEST PO_STEP(39)
#define HIGHEST PO_STEP(40)
#define FRACTION PO_STEP(41)

enum { WIDEST_RANGE = 128, SPREAD_SPANS = 64, FEW_MOVES = 32, FEW_NUMBERS = 64 };

typedef PO_LIST(po_net_feature) feature_list;

/* Moves that are plain numbers or names are the same whenever they are offered. */
enum { REMEMBERED_LISTS = 1 << 12, MOST_REMEMBERED_TERMS = 1 << 19 };
typedef struct {
    uint64_t key;
    po_net_moves moves;
} remembered_moves;

struct po_encoder {
    const po_schema *schema;
    po_view_features reader;

    /* The decision in hand. */
    const po_state *state;
    const po_decision_entry *decision;
    uint64_t path;
    bool has_view;
    int *fields, chosen; /* those that have their values */
    int told;            /* how many of those the network has been told of */

    /* The field in hand. */
    po_field_values legal;
    int count;
    int32_t values[PO_MOST_OFFERED];
    po_view_item moves[PO_MOST_OFFERED], listed[PO_MOST_OFFERED];
    feature_list lasting, own, terms;
    uint32_t ends[PO_MOST_OFFERED], rows[PO_MOST_NET_ROWS];
    uint16_t row_places[PO_MOST_NET_ROWS]; /* true only where `rows` agrees */

    remembered_moves remembered[REMEMBERED_LISTS];
    size_t remembered_terms;
};

po_encoder *po_encoder_new(const po_schema *schema, const po_lexicon *lexicon,
                           po_key_census *census) {
    po_encoder *encoder = g_new0(po_encoder, 1);
    encoder->schema = schema;
    encoder->fields = g_new(int, po_move_width(schema));
    encoder->reader.seats = schema->layout.seats;
    encoder->reader.named = g_array_new(false, false, sizeof(po_named_item));
    encoder->reader.amounts.lexicon = lexicon;
    encoder->reader.amounts.census = census;
    return encoder;
}

void po_encoder_free(po_encoder *encoder) {
    if (!encoder) return;
    g_array_unref(encoder->reader.named);
    g_free(encoder->fields);
    free(encoder->legal.only.at);
    for (int i = 0; i < REMEMBERED_LISTS; i++) {
        const po_net_moves *moves = &encoder->remembered[i].moves;
        g_free((void *)moves->rows);
        g_free((void *)moves->terms);
        g_free((void *)moves->ends);
    }
    free(encoder->lasting.at);
    free(encoder->own.at);
    free(encoder->terms.at);
    g_free(encoder);
}

/* Appends the features of what was gathered. */
static inline po_status take_amounts(po_encoder *encoder, po_key_group group, feature_list *to,
                                     po_error *error) {
    po_view_features *reader = &encoder->reader;
    if (reader->amounts.census) po_census_close(reader->amounts.census, group, reader->items_read);
    reader->items_read = 0;
    PO_MAKE_ROOM(*to, (size_t)MIN(reader->amounts.count, PO_MOST_KEYS) * PO_MOST_KEY_FEATURES,
                 error);
    to->count =
        (size_t)(po_amounts_expand(&reader->amounts, reader->seat, to->at + to->count) - to->at);
    return PO_OK;
}

static po_status read_view(po_encoder *encoder, po_error *error) {
    po_amounts *amounts = &encoder->reader.amounts;
    const po_state *state = encoder->state;
    po_read_view(&encoder->reader, state);
    encoder->has_view = true;
    encoder->path = po_path(DECISION, po_name_word(encoder->decision->decision.name));
    po_amounts_count(amounts, po_path(SEAT, po_integer_word(state->turn)));
    if (encoder->schema->role_count > 0)
        po_amounts_count(
            amounts,
            po_path(ROLE, po_name_word(encoder->schema->roles[po_state_role(state)].name)));
    return take_amounts(encoder, PO_OF_VIEW, &encoder->lasting, error);
}

static po_view_item item_of(const po_encoder *encoder, int field, int32_t value) {
    const po_field *declared = &encoder->decision->fields[field].field;
    const char *label =
        declared->labels ? po_field_label(declared, po_state_role(encoder->state), value) : NULL;
    if (!label) return (po_view_item){.number = value};
    const size_t size = strlen(label);
    return (po_view_item){
        0, {.word = po_text_word(label, size)}, label, (uint32_t)size, PO_ITEM_TEXT};
}

/* A place that holds nothing readable stands for itself. */
static void take_listed_moves(po_encoder *encoder) {
    const po_view_walk *walk = &encoder->reader.walk;
    const int found = po_view_list(walk, walk->moves, encoder->listed, PO_MOST_OFFERED);
    for (const po_view_item *item = encoder->listed; item < encoder->listed + found; item++) {
        const int32_t place = (int32_t)po_word_integer(item->key);
        if (item->key != po_integer_word(place)) continue;
        /* A ban may leave gaps. */
        int at = (int)CLAMP((int64_t)place - encoder->values[0], 0, encoder->count - 1);
        while (at > 0 && encoder->values[at] > place) at--;
        if (encoder->values[at] == place) encoder->moves[at] = *item;
    }
}

static void list_moves(po_encoder *encoder) {
    const po_field_values *legal = &encoder->legal;
    const bool is_listed = encoder->reader.walk.moves,
               is_named = encoder->decision->fields[legal->field].field.labels;
    const int64_t span = (int64_t)legal->high - legal->low;
    const bool is_spread = !legal->only.count && !is_listed && !is_named && span > WIDEST_RANGE;
    const int64_t count = legal->only.count ? (int64_t)legal->only.count
                          : is_spread       ? SPREAD_SPANS + 1
                                            : span + 1;
    encoder->count = (int)MIN(count, PO_MOST_OFFERED);
    for (int i = 0; i < encoder->count; i++) {
        encoder->values[i] = legal->only.count ? legal->only.at[i]
                             : is_spread       ? (int32_t)(legal->low + span * i / SPREAD_SPANS)
                                               : legal->low + i;
        encoder->moves[i] = item_of(encoder, legal->field, encoder->values[i]);
    }
    if (is_listed) take_listed_moves(encoder);
}

static void add_number(po_amounts *amounts, uint64_t path, const po_view_item *item) {
    if (item->kind == PO_ITEM_NUMBER)
        po_amounts_add(amounts, path, po_amount_of(item->number), PO_KEY_NUMBER);
}

static uint64_t path_of(const po_encoder *encoder, int field) {
    return po_path(encoder->path, po_name_word(encoder->decision->fields[field].name));
}

/* A census gets them all each time, since all of them bear on this field. */
static void read_earlier_fields(po_encoder *encoder, const int32_t *move) {
    po_amounts *amounts = &encoder->reader.amounts;
    for (int i = amounts->census ? 0 : encoder->told; i < encoder->chosen; i++) {
        const int field = encoder->fields[i];
        const po_view_item item = item_of(encoder, field, move[field]);
        const uint64_t earlier = po_path(path_of(encoder, field), CHOSEN);
        if (item.kind == PO_ITEM_TEXT) po_amounts_count(amounts, po_path(earlier, item.word));
        add_number(amounts, earlier, &item);
    }
    encoder->told = encoder->chosen;
}

/* What is asked, and what may be answered. */
static void read_field(po_encoder *encoder, uint64_t path) {
    po_amounts *amounts = &encoder->reader.amounts;
    po_amounts_count(amounts, path);
    add_number(amounts, po_path(path, COUNT), &(po_view_item){.number = encoder->count});
    add_number(amounts, po_path(path, LOWEST), &encoder->moves[0]);
    add_number(amounts, po_path(path, HIGHEST), &encoder->moves[encoder->count - 1]);
    for (int i = 0; encoder->count <= FEW_MOVES && i < encoder->count; i++) {
        const uint64_t word = po_item_word(&encoder->moves[i]);
        if (word) po_amounts_count(amounts, po_path(po_path(path, LEGAL), word));
    }
}

/* A number may be an amount, a share of what is left, or a name. */
static void read_move(po_encoder *encoder, uint64_t path, int number) {
    po_amounts *amounts = &encoder->reader.amounts;
    const po_view_item *move = &encoder->moves[number];
    const int last = encoder->count - 1;
    po_read_move(&encoder->reader, path, move);
    if (move->kind != PO_ITEM_NUMBER) return;
    po_amounts_add(amounts, po_path(path, FRACTION), number * PO_AMOUNT_ONE / last,
                   PO_KEY_FRACTION);
    if (number == 0 || number == last)
        po_amounts_count(amounts, po_path(path, number ? HIGHEST : LOWEST));
    if (last < FEW_NUMBERS) po_amounts_count(amounts, po_path(path, po_item_word(move)));
}

/* Moves share most of their rows, so each is scored once. */
static int gather_rows(po_encoder *encoder) {
    uint32_t count = 0;
    for (po_net_feature *term = encoder->terms.at; term < encoder->terms.at + encoder->terms.count;
         term++) {
        uint16_t *place = &encoder->row_places[term->row];
        if (*place >= count || encoder->rows[*place] != term->row) {
            *place = (uint16_t)count;
            encoder->rows[count++] = term->row;
        }
        term->row = *place;
    }
    return (int)count;
}

/* 0 if the moves' terms depend on the view. */
static uint64_t key_of_moves(const po_encoder *encoder, uint64_t path) {
    const po_view_features *reader = &encoder->reader;
    uint64_t sum = 0;
    if (reader->amounts.census) return 0;
    for (int i = 0; i < encoder->count; i++) {
        const po_view_item *move = &encoder->moves[i];
        if (move->kind == PO_ITEM_TABLE || (reader->named_count && po_view_names(reader, move)))
            return 0;
        sum += po_mix(move->word + (uint64_t)(4 * i + (int)move->kind + 1) * 0x9E3779B97F4A7C15);
    }
    return po_mix(sum ^ po_path(path, (uint64_t)reader->seat)) | 1;
}

static po_status read_moves(po_encoder *encoder, uint64_t path, po_net_moves *moves,
                            po_error *error) {
    const uint64_t key = key_of_moves(encoder, path);
    remembered_moves *known = &encoder->remembered[key / 2 % REMEMBERED_LISTS];
    *moves = known->moves;
    if (key && known->key == key) return PO_OK;
    encoder->terms.count = 0;
    for (int i = 0; i < encoder->count; i++) {
        read_move(encoder, path, i);
        PO_TRY(take_amounts(encoder, PO_OF_MOVE, &encoder->terms, error));
        encoder->ends[i] = (uint32_t)encoder->terms.count;
    }
    *moves = (po_net_moves){encoder->rows, encoder->terms.at, encoder->ends, gather_rows(encoder),
                            encoder->count};
    if (!key || known->key || encoder->remembered_terms > MOST_REMEMBERED_TERMS) return PO_OK;
    encoder->remembered_terms += encoder->terms.count + (size_t)moves->count;
    *known = (remembered_moves){
        key,
        {g_memdup2(moves->rows, MAX((size_t)moves->row_count, 1) * sizeof *moves->rows),
         g_memdup2(moves->terms, (encoder->terms.count + 1) * sizeof *moves->terms),
         g_memdup2(moves->ends, (size_t)moves->count * sizeof *moves->ends), moves->row_count,
         moves->count}};
    return PO_OK;
}

static po_status pose(po_encoder *encoder, const int32_t *move, po_net_question *question,
                      po_error *error) {
    question->is_first = !encoder->has_view;
    encoder->lasting.count = encoder->own.count = 0;
    if (question->is_first) PO_TRY(read_view(encoder, error));
    read_earlier_fields(encoder, move);
    PO_TRY(take_amounts(encoder, PO_OF_EARLIER_FIELDS, &encoder->lasting, error));
    const uint64_t path = path_of(encoder, encoder->legal.field);
    list_moves(encoder);
    read_field(encoder, path);
    PO_TRY(take_amounts(encoder, PO_OF_FIELD, &encoder->own, error));
    question->lasting = (po_net_inputs){encoder->lasting.at, (int)encoder->lasting.count};
    question->own = (po_net_inputs){encoder->own.at, (int)encoder->own.count};
    return read_moves(encoder, po_path(path, MOVE), &question->moves, error);
}

static int nearest(const po_encoder *encoder, int64_t value) {
    int best = 0;
    for (int i = 1; i < encoder->count; i++)
        if (llabs(encoder->values[i] - value) < llabs(encoder->values[best] - value)) best = i;
    return best;
}

static po_status go_through(po_encoder *encoder, po_chooser *chooser, const int32_t *made,
                            int32_t *move, po_error *error) {
    po_field_values *legal = &encoder->legal;
    for (encoder->chosen = 0; encoder->chosen < encoder->decision->field_count;) {
        PO_TRY(po_state_next_field(encoder->state, move, encoder->chosen, legal, error));
        if (legal->field < 0) break;
        int32_t value = legal->low;
        if (legal->low < legal->high) {
            po_net_question question;
            PO_TRY(pose(encoder, move, &question, error));
            const int taken = made ? nearest(encoder, made[legal->field]) : -1;
            value = encoder->values[chooser->choose(chooser, &question, legal->field, taken)];
        }
        move[legal->field] = made ? made[legal->field] : value;
        encoder->fields[encoder->chosen++] = legal->field;
    }
    return PO_OK;
}

static po_status encode(po_encoder *encoder, const po_state *state, po_chooser *chooser,
                        const int32_t *made, int32_t *move, po_error *error) {
    encoder->state = state;
    encoder->decision = &encoder->schema->decisions[po_state_decision(state)];
    encoder->has_view = false;
    encoder->told = 0;
    memset(move, 0, po_move_width(encoder->schema) * sizeof *move);
    const po_status status = go_through(encoder, chooser, made, move, error);
    if (encoder->has_view) po_view_close(&encoder->reader.walk);
    return status;
}

po_status po_encoder_choose(po_encoder *encoder, const po_state *state, po_chooser *chooser,
                            int32_t *move, po_error *error) {
    return encode(encoder, state, chooser, NULL, move, error);
}

po_status po_encoder_follow(po_encoder *encoder, const po_state *state, po_chooser *chooser,
                            const int32_t *move, po_error *error) {
    return encode(encoder, state, chooser, move, g_newa(int32_t, po_move_width(encoder->schema)),
                  error);
}
