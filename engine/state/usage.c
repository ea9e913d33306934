#include "engine/state/usage.h"

#include "engine/play/bans.h"
#include "engine/state/internal.h"

/* No further game is begun after this many moves offered and fields decided. */
enum { MOST_WORK = 4000000 };

#define SAVED_MOVE "(ayaybat)"
#define SAVED_USAGE "(a" SAVED_MOVE "atat)"

typedef struct {
    unsigned move, decision; /* the second counts all of the game's so far */
    int seat, round;
    bool is_open, is_taken;
} offer;

typedef struct {
    po_form form;
    po_usage *usage;
    unsigned seats;
    int32_t *move;
    GHashTable *choices;   /* by name, a table from a move's name to its number from 1 */
    GHashTable **by_field; /* the same, by decision and field; NULL where moves have no names */
    bool is_open;          /* the decision in hand */
    /* Of the game in hand. */
    GArray *offers;
    unsigned asked;
    uint64_t decisions, options[PO_MOST_OPTIONS_COUNTED + 1];
} counter;

static void clear_move(void *item) {
    g_free(((po_move_usage *)item)->choice);
    g_free(((po_move_usage *)item)->move);
}

po_usage *po_usage_new(void) {
    po_usage *usage = g_new0(po_usage, 1);
    usage->moves = g_array_new(false, false, sizeof(po_move_usage));
    g_array_set_clear_func(usage->moves, clear_move);
    usage->decisions = g_array_new(false, false, sizeof(uint64_t));
    return usage;
}

void po_usage_free(po_usage *usage) {
    if (!usage) return;
    g_array_unref(usage->moves);
    g_array_unref(usage->decisions);
    g_free(usage);
}

static GHashTable **moves_of(const counter *own, int decision, int field) {
    return &own->by_field[field * PO_MAX_DECISIONS + decision];
}

static unsigned number_move(counter *own, int decision, int field, const char *name) {
    GHashTable *known = *moves_of(own, decision, field);
    const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(known, name));
    if (number) return number - 1;
    const po_scenario *scenario = own->form.stage->scenario;
    const po_decision_entry *entry = &scenario->schema.decisions[decision];
    const po_move_usage added = {po_choice_name(&scenario->schema, entry, field), g_strdup(name),
                                 po_naming_of(&scenario->schema, entry, field) == PO_LISTED};
    g_array_append_val(own->usage->moves, added);
    g_hash_table_insert(known, added.move, GUINT_TO_POINTER(own->usage->moves->len));
    return own->usage->moves->len - 1;
}

static void declare_moves(counter *own, int decision, int field) {
    const po_scenario *scenario = own->form.stage->scenario;
    const po_decision_entry *entry = &scenario->schema.decisions[decision];
    const po_naming naming = po_naming_of(&scenario->schema, entry, field);
    if (naming == PO_UNNAMED) return;
    g_autofree char *choice = po_choice_name(&scenario->schema, entry, field);
    if (!g_hash_table_contains(own->choices, choice))
        g_hash_table_insert(own->choices, g_strdup(choice),
                            g_hash_table_new(g_str_hash, g_str_equal));
    *moves_of(own, decision, field) = g_hash_table_lookup(own->choices, choice);
    if (naming == PO_ITEM) number_move(own, decision, field, entry->fields[field].name);
    const po_field *declared = &entry->fields[field].field;
    for (int role = 0; naming == PO_LABELLED && role < po_counted_roles(&scenario->schema); role++)
        for (int value = declared->low; value <= declared->high; value++)
            if (po_field_label(declared, role, value))
                number_move(own, decision, field, po_field_label(declared, role, value));
}

/* Notes each named move once, however often it stands in the list. Returns how many legal values
 * repeat an earlier one's name. */
static int64_t note_offers(counter *own, int field, po_legal legal) {
    const po_stage *stage = own->form.stage;
    const unsigned first = own->offers->len;
    int64_t repeats = 0;
    for (int32_t value = legal.low; value <= legal.high; value++) {
        po_spare_name spare;
        const char *name = po_legal_allows(legal, value)
                               ? po_name_value(stage, field, legal, value, &spare)
                               : NULL;
        if (!name && po_legal_allows(legal, value) && po_legal_count(legal) > 1)
            own->usage->unnamed |= UINT64_C(1) << stage->ask.decision;
        if (!name) continue;
        const offer made = {number_move(own, stage->ask.decision, field, name), own->asked,
                            po_asked_seat(stage, 0), stage->ask.round};
        unsigned at = first;
        while (at < own->offers->len && g_array_index(own->offers, offer, at).move != made.move)
            at++;
        if (at == own->offers->len)
            g_array_append_val(own->offers, made);
        else
            repeats++;
        g_array_index(own->offers, offer, at).is_taken |= value == own->move[field];
    }
    return repeats;
}

static void count_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                        void *column) {
    counter *own = (counter *)form;
    const po_stage *stage = form->stage;
    po_lane_set(stage->kernels, column, 0, own->move[field]);
    po_legal legal = po_legal_in_lane(stage->kernels, 0, declared, domain);
    const unsigned first = own->offers->len;
    int64_t options = po_legal_count(legal);
    const po_naming naming = po_naming_of(
        &stage->scenario->schema, &stage->scenario->schema.decisions[form->ask->decision], field);
    if (naming == PO_ITEM && options > 1) { /* every amount but the least is the same move */
        const offer made = {number_move(own, form->ask->decision, field,
                                        po_name_value(stage, field, legal, legal.high, NULL)),
                            own->asked, po_asked_seat(stage, 0), form->ask->round,
                            .is_taken = own->move[field] > legal.low};
        g_array_append_val(own->offers, made);
    } else if (naming != PO_UNNAMED) {
        options -= note_offers(own, field, legal);
    }
    for (unsigned i = first; i < own->offers->len; i++)
        g_array_index(own->offers, offer, i).is_open = options > 1;
    own->options[MIN(options, PO_MOST_OPTIONS_COUNTED)]++;
    own->is_open |= options > 1;
}

static void note_decision(po_stage *stage, void *context) {
    counter *own = context;
    if (own->seats >> po_asked_seat(stage, 0) & 1) {
        own->is_open = false;
        po_move_get(stage, 0, own->move);
        po_stage_walk(stage, &stage->ask, &own->form);
        own->decisions += own->is_open;
    }
    own->asked++;
}

static void forget_game(po_stage *stage, void *context) {
    (void)stage;
    counter *own = context;
    g_array_set_size(own->offers, 0);
    own->decisions = own->asked = 0;
    memset(own->options, 0, sizeof own->options);
}

static void ignore_round(po_stage *stage, void *context) {
    (void)stage, (void)context;
}

static void add_game(const counter *own) {
    po_usage *usage = own->usage;
    g_autofree uint64_t *offered = g_new0(uint64_t, usage->moves->len),
                        *used = g_new0(uint64_t, usage->moves->len);
    for (unsigned i = 0; i < own->offers->len; i++) {
        const offer *made = &g_array_index(own->offers, offer, i);
        po_move_counts *counts = &g_array_index(usage->moves, po_move_usage, made->move).counts;
        counts->forced += !made->is_open;
        if (made->is_taken) counts->uses_squared += 2 * used[made->move]++ + 1;
        if (!made->is_open) continue;
        const double progress = (made->decision + 0.5) / own->asked;
        const int part = (int)(progress * PO_GAME_PARTS);
        counts->offered++;
        counts->offered_in[part]++;
        counts->offers_squared += 2 * offered[made->move]++ + 1;
        counts->seats |= 1U << made->seat;
        if (!made->is_taken) continue;
        counts->taken++;
        counts->taken_in[part]++;
        counts->rounds += (uint64_t)made->round;
        counts->progress += (uint64_t)(progress * 1e6);
    }
    g_array_append_val(usage->decisions, own->decisions);
    for (int i = 0; i <= PO_MOST_OPTIONS_COUNTED; i++) usage->options[i] += own->options[i];
}

static po_status play_games(counter *own, po_state *state, uint64_t seed, uint64_t games,
                            po_watch watch, po_error *error) {
    const po_schema *schema = &state->stage->scenario->schema;
    g_autofree int32_t *outcomes = g_new(int32_t, (size_t)schema->outcome_count);
    for (uint64_t game = 0, work = 0; game < games && work < MOST_WORK; game++) {
        if (!watch.report(watch.context, game)) return PO_FAIL(error, "interrupted");
        forget_game(state->stage, own);
        state->stage->fields_decided = 0;
        po_state_seed(state, seed, game);
        PO_TRY(po_state_play_game(state, outcomes, error));
        add_game(own);
        work += own->offers->len + (uint64_t)state->stage->fields_decided;
    }
    return PO_OK;
}

po_status po_usage_play(const po_scenario *scenario, uint64_t seed, uint64_t games, unsigned seats,
                        po_watch watch, po_usage *usage, po_error *error) {
    const po_schema *schema = &scenario->schema;
    po_state *state = NULL;
    PO_TRY(po_state_create(scenario, (po_state_options){0}, &state, error));
    const size_t width = po_move_width(schema);
    counter own = {
        {.visit = count_field, .stage = state->stage},
        usage,
        seats,
        g_new0(int32_t, width),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        g_new0(GHashTable *, width * PO_MAX_DECISIONS),
        .offers = g_array_new(false, false, sizeof(offer))};
    for (int decision = 0; decision < schema->decision_count; decision++)
        for (int field = 0; field < schema->decisions[decision].field_count; field++)
            declare_moves(&own, decision, field);
    const po_stage_observer observer = {.round_ends = ignore_round,
                                        .decided = note_decision,
                                        .restarts = forget_game,
                                        .context = &own};
    state->stage->observer = &observer;
    const po_status status = play_games(&own, state, seed, games, watch, error);
    po_state_free(state);
    g_free(own.move);
    g_hash_table_unref(own.choices);
    g_free((void *)own.by_field);
    g_array_unref(own.offers);
    return status;
}

/* The words from `options` to the end of po_usage are saved as one array. */
enum { TOTALS_AT = offsetof(po_usage, options), TOTALS_SIZE = sizeof(po_usage) - TOTALS_AT };

static GVariant *pack(const void *words, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, words, size / sizeof(uint64_t),
                                     sizeof(uint64_t));
}

GArray *po_usage_write(const po_usage *usage) {
    GVariantBuilder moves = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" SAVED_MOVE));
    for (unsigned i = 0; i < usage->moves->len; i++) {
        const po_move_usage *own = &g_array_index(usage->moves, po_move_usage, i);
        g_variant_builder_add(&moves, "(^ay^ayb@at)", own->choice, own->move, own->is_listed,
                              pack(&own->counts, sizeof own->counts));
    }
    g_autoptr(GVariant) saved = g_variant_ref_sink(
        g_variant_new("(a" SAVED_MOVE "@at@at)", &moves,
                      pack(usage->decisions->data, usage->decisions->len * sizeof(uint64_t)),
                      pack((const char *)usage + TOTALS_AT, TOTALS_SIZE)));
    const uint64_t size = g_variant_get_size(saved);
    GArray *words = g_array_new(false, true, sizeof(uint64_t));
    g_array_append_val(words, size);
    g_array_set_size(words, (unsigned)(2 + size / sizeof size));
    g_variant_store(saved, &g_array_index(words, uint64_t, 1));
    return words;
}

/* A stored result may lack the last counts. */
static void unpack(GVariant *packed, void *words, size_t size) {
    if (g_variant_get_size(packed) <= size) g_variant_store(packed, words);
}

po_usage *po_usage_read(const GArray *words) {
    po_usage *usage = po_usage_new();
    if (words->len < 2) return usage;
    const uint64_t *all = (const void *)words->data;
    g_autoptr(GVariant) saved = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(SAVED_USAGE), all + 1,
                                MIN(all[0], (words->len - 1) * sizeof *all), false, NULL, NULL));
    g_autoptr(GVariantIter) moves = NULL;
    g_autoptr(GVariant) decisions = NULL, totals = NULL;
    g_variant_get(saved, "(a" SAVED_MOVE "@at@at)", &moves, &decisions, &totals);
    po_move_usage own = {0};
    GVariant *counts = NULL;
    gboolean is_listed = false;
    while (
        g_variant_iter_next(moves, "(^ay^ayb@at)", &own.choice, &own.move, &is_listed, &counts)) {
        own.is_listed = is_listed;
        unpack(counts, &own.counts, sizeof own.counts);
        g_variant_unref(counts);
        g_array_append_val(usage->moves, own);
    }
    size_t games = 0;
    const void *each = g_variant_get_fixed_array(decisions, &games, sizeof(uint64_t));
    g_array_append_vals(usage->decisions, each, (unsigned)games);
    unpack(totals, (char *)usage + TOTALS_AT, TOTALS_SIZE);
    return usage;
}
