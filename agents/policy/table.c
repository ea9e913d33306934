#include "agents/policy/table.h"

#include "agents/policy/kind.h"

/* A file's body is an array of these. Those of one information set come together. */
typedef struct {
    uint64_t key_high;
    uint32_t key_low;
    uint32_t place;  /* among the legal moves, in rising order */
    uint32_t chance; /* in steps of PO_CHANCE_STEP */
    uint32_t zero;
} table_row;

struct po_move_table {
    GBytes *body;
    const table_row *rows;
    double *chances;   /* by row */
    size_t *first_row; /* by set, and one more */
    po_index sets;
    bool meets_bans; /* it was made without those of its scenario */
};

enum { MOST_MOVES = 100000 };

static GBytes *write_rows(const po_equilibrium *equilibrium) {
    const po_sequence_form *form = equilibrium->form;
    GString *body = g_string_new(NULL);
    for (size_t i = (size_t)form->seats; i < form->sequences.count; i++) {
        const po_information_set *set = &form->sets.at[form->sequences.at[i].set];
        const table_row row = {set->key.high, set->key.low, (uint32_t)i - set->first,
                               (uint32_t)(equilibrium->chances[i] / PO_CHANCE_STEP)};
        if (row.chance > 0) g_string_append_len(body, (const char *)&row, sizeof row);
    }
    return g_string_free_to_bytes(body);
}

GBytes *po_move_table_file(const po_equilibrium *equilibrium, const char *game) {
    g_autoptr(GBytes) body = write_rows(equilibrium);
    return po_policy_file_write(po_move_table_agent.name, game, body);
}

static po_status index_rows(po_move_table *table, const char *path, po_error *error) {
    size_t size = 0;
    table->rows = g_bytes_get_data(table->body, &size);
    const size_t count = size / sizeof *table->rows;
    table->chances = g_try_new(double, count + 1);
    table->first_row = g_try_new0(size_t, count + 1);
    if (!table->chances || !table->first_row) return PO_FAIL(error, "out of memory");
    bool fits = size % sizeof *table->rows == 0;
    double total = 0; /* of the set so far, which is complete at exactly 1 */
    for (size_t i = 0; fits && i < count; i++) {
        const table_row *row = &table->rows[i];
        const uint32_t expected = table->sets.count - (total > 0);
        uint32_t set;
        PO_TRY(
            po_index_add(&table->sets, (po_fingerprint){row->key_high, row->key_low}, &set, error));
        fits = set == expected && row->place < MOST_MOVES && row->chance > 0 && row->zero == 0;
        total += table->chances[i] = row->chance * PO_CHANCE_STEP;
        table->first_row[set + 1] = i + 1;
        if (total == 1) total = 0;
    }
    if (fits && total == 0) return PO_OK;
    return PO_REFUSE(error, "%s is damaged: its table does not add up", path);
}

po_status po_move_table_read(const char *path, GBytes *body, po_move_table **table,
                             po_error *error) {
    *table = g_new0(po_move_table, 1);
    (*table)->body = g_bytes_ref(body);
    const po_status status = index_rows(*table, path, error);
    if (status != PO_OK) g_clear_pointer(table, po_move_table_free);
    return status;
}

po_status po_move_table_of(const po_equilibrium *equilibrium, po_move_table **table,
                           po_error *error) {
    g_autoptr(GBytes) body = write_rows(equilibrium);
    return po_move_table_read("the solution", body, table, error);
}

void po_move_table_free(po_move_table *table) {
    if (!table) return;
    g_bytes_unref(table->body);
    g_free(table->chances);
    g_free(table->first_row);
    po_index_release(&table->sets);
    g_free(table);
}

void po_move_table_prepare(po_agent_setup *setup) {
    setup->notes = PO_RECALL_NOTES;
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = 1;
}

static po_status fail_unknown(const po_turn *turn, const po_state *state) {
    if (turn->imagined)
        return PO_FAIL(turn->error, "a table cannot play in a search, where seats recall nothing");
    g_autoptr(GString) view = g_string_new(NULL);
    PO_TRY(po_state_describe_view(state, view, turn->error));
    return PO_FAIL(turn->error,
                   "its table was made for other rules or opponents, and has no move for seat %d "
                   "here; solve again, or let a policy guess with FILE.policy:unknown=random. The "
                   "seat sees %.200s",
                   state->turn + 1, view->str);
}

/* The moves that bans leave keep their odds, or are equally likely if the table has none of them.
 * Both lists rise, and the second is part of the first. */
static int draw_among_allowed(const po_move_table *table, uint32_t set, const po_turn *turn,
                              const po_state *state, const po_move_list *all,
                              const po_move_list *allowed) {
    const size_t width = po_state_move_width(state), count = allowed->count / width;
    g_autofree double *odds = g_new0(double, count);
    double total = 0;
    for (size_t row = table->first_row[set]; row < table->first_row[set + 1]; row++) {
        const size_t at = table->rows[row].place * width;
        for (size_t place = 0; at < all->count && place < count; place++)
            if (memcmp(all->at + at, allowed->at + place * width, width * sizeof *all->at) == 0)
                total += odds[place] = table->chances[row];
    }
    for (size_t place = 0; total > 0 && place < count; place++) odds[place] /= total;
    return po_turn_draw(turn, state, 0, (int)count, total > 0 ? odds : NULL);
}

/* Leaves `legal` empty if no move is banned here. */
static po_status choose_under_bans(const po_move_table *table, uint32_t set, const po_turn *turn,
                                   const po_state *state, po_move_list *legal) {
    PO_TRY(po_state_legal_moves(state, MOST_MOVES, legal, turn->error));
    po_move_list all = {0};
    const po_status status = po_state_moves_before_bans(state, MOST_MOVES, &all, turn->error);
    legal->count = status != PO_OK || all.count == legal->count
                       ? 0
                       : ((size_t)draw_among_allowed(table, set, turn, state, &all, legal) + 1) *
                             po_state_move_width(state);
    free(all.at);
    return status;
}

/* Leaves the move last in `legal`. */
static po_status choose(const po_move_table *table, bool may_guess, const po_turn *turn,
                        const po_state *state, po_fingerprint key, po_move_list *legal) {
    const size_t width = po_state_move_width(state);
    const uint32_t set = po_index_find(&table->sets, key);
    if (set != PO_UNKNOWN && table->meets_bans) {
        PO_TRY(choose_under_bans(table, set, turn, state, legal));
        if (legal->count > 0) return PO_OK;
    }
    if (set != PO_UNKNOWN) {
        const size_t first = table->first_row[set];
        const int drawn = po_turn_draw(turn, state, 0, (int)(table->first_row[set + 1] - first),
                                       table->chances + first);
        const size_t place = table->rows[first + (size_t)drawn].place;
        PO_TRY(po_state_legal_moves(state, place, legal, turn->error));
        if (legal->count == (place + 1) * width) return PO_OK;
    }
    PO_TRY(po_state_legal_moves(state, MOST_MOVES, legal, turn->error));
    const int count = (int)(legal->count / width);
    if (count > 1 && !may_guess) return fail_unknown(turn, state);
    legal->count = ((size_t)po_turn_draw(turn, state, 0, count, NULL) + 1) * width;
    return PO_OK;
}

po_status po_move_table_answer(const po_move_table *table, bool may_guess, const po_turn *turn,
                               const po_state *state) {
    po_fingerprint key;
    PO_TRY(po_turn_information_key(turn, state, &key));
    po_move_list legal = {0};
    const po_status status = choose(table, may_guess, turn, state, key, &legal);
    if (status == PO_OK) {
        const int32_t *move = legal.at + legal.count - po_state_move_width(state);
        po_turn_remember(turn, state, key, move);
        po_turn_answer(turn, state, move);
    }
    free(legal.at);
    return status;
}

typedef struct {
    po_move_table *table;
    bool may_guess;
} table_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    table_plan *plan = shared;
    const po_policy_agent *policy = po_policy_of(setup);
    PO_TRY(po_policy_check_game(setup, error));
    plan->may_guess = po_int(setup->values, "unknown") == 1;
    po_move_table_prepare(setup);
    PO_TRY(po_move_table_read(policy->agent.name, policy->file.body, &plan->table, error));
    plan->table->meets_bans = po_strategy_of(setup)->scenario->bans != NULL;
    return PO_OK;
}

static po_status decide(const void *shared, const po_turn *turn) {
    const table_plan *plan = shared;
    for (po_state state = {0}; po_turn_next_state(turn, &state);)
        PO_TRY(po_move_table_answer(plan->table, plan->may_guess, turn, &state));
    return PO_OK;
}

static void release(void *plan) {
    po_move_table_free(((table_plan *)plan)->table);
}

const po_agent po_move_table_agent = {
    .size = sizeof(po_agent),
    .name = "table",
    .help = "plays by a table that solve has saved",
    .parameters = (const po_parameter[]){{"unknown", PO_CHOICE, "stop", .choices = "stop/random",
                                          .help = "what to do where the table has no move"},
                                         PO_POLICY_GAME_PARAMETER,
                                         {0}},
    .plan_size = sizeof(table_plan),
    .configure = configure,
    .decide = decide,
    .release = release,
    .slowness = 100,
};
