#include "solvers/cases.h"

#include <math.h>

enum { MOST_STEPS = 4000000 };

/* A position that is less likely is followed at this weight, or dropped. */
#define LEAST_WEIGHT 2.5e-4

/* The positions that are reached in the same number of steps. */
typedef struct {
    po_index index;
    po_bytes snapshots;
    PO_LIST(double) weights;
} level;

typedef struct {
    po_cases *cases;
    const po_solution *solution;
    level levels[2], *next;
    double weight;       /* of the position being followed */
    const int32_t *best; /* its best move, if a solved seat decides */
    size_t first_move;
    uint32_t move; /* whose branches are coming in */
    uint64_t random;
} gatherer;

static void list_features(po_cases *cases, const po_schema *schema) {
    for (int lists = 0; lists < 2; lists++)
        for (int observation = 0; observation < schema->observation_count; observation++) {
            int count = schema->observations[observation].count;
            for (int i = 0; (count > 0) == lists && i < count + !lists; i++)
                if (cases->feature_count < PO_MOST_FEATURES - 1)
                    cases->features[cases->feature_count++] = (po_feature){observation, i};
        }
    cases->features[cases->feature_count++] = (po_feature){-1, 0};
}

/* An observation that only lists the legal moves would make rules that say nothing. */
static int32_t read_feature(const po_state *state, po_feature feature, uint64_t left_out) {
    if (feature.observation < 0) return state->turn + 1;
    if (left_out >> feature.observation & 1) return PO_NOT_SHOWN;
    return po_state_observe(state, feature.observation, feature.index);
}

/* Writes the case just past the end of the lists, until it is known to matter. */
static po_status open_case(gatherer *own, const po_snapshot *position, po_error *error) {
    po_cases *cases = own->cases;
    po_state *state = cases->brancher->state;
    PO_TRY(po_state_restore(state, position, error));
    PO_TRY(po_solution_find(own->solution, state, &own->best, error));
    const uint64_t left_out = po_state_option_observations(state, own->best);
    g_autofree char *listed = po_state_listed_move(state, *own->best);
    cases->is_listed[po_state_decision(state)] = listed != NULL;

    PO_MAKE_ROOM(cases->cases, 1, error);
    PO_MAKE_ROOM(cases->seen, cases->feature_count, error);
    own->first_move = cases->moves.count;
    own->move = PO_UNKNOWN;
    cases->cases.at[cases->cases.count] =
        (po_case){po_state_decision(state), po_state_role(state), own->weight, own->first_move, 0};
    for (size_t feature = 0; feature < cases->feature_count; feature++)
        cases->seen.at[cases->seen.count + feature] =
            read_feature(state, cases->features[feature], left_out);
    return PO_OK;
}

/* Turns the open case's places into the moves that stand there, if its decision lists them. */
static po_status name_listed_moves(gatherer *own, const po_snapshot *position, po_error *error) {
    po_cases *cases = own->cases;
    po_state *state = cases->brancher->state;
    if (!cases->is_listed[cases->cases.at[cases->cases.count].decision]) return PO_OK;
    PO_TRY(po_state_restore(state, position, error));
    for (size_t i = own->first_move; i < cases->moves.count; i++) {
        po_case_move *move = &cases->moves.at[i];
        g_autofree char *text = po_state_listed_move(
            state, *(const int32_t *)po_row_set_at(&cases->brancher->moves, move->move));
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(cases->listed_numbers, text));
        if (number == 0) {
            g_ptr_array_add(cases->listed, text);
            number = cases->listed->len;
            g_hash_table_insert(cases->listed_numbers, g_steal_pointer(&text),
                                GUINT_TO_POINTER(number));
        }
        move->move = number - 1;
    }
    return PO_OK;
}

/* Until now each move's `loss` held its worth to the solution's side. */
static void close_case(gatherer *own, int seat) {
    po_cases *cases = own->cases;
    po_case_move *first = cases->moves.at + own->first_move,
                 *end = cases->moves.at + cases->moves.count;
    const double sense = own->solution->side >> seat & 1 ? 1 : -1;
    double best = -INFINITY;
    for (const po_case_move *move = first; move < end; move++)
        best = fmax(best, sense * move->loss);
    bool matters = false;
    for (po_case_move *move = first; move < end; move++) {
        move->loss = best - sense * move->loss;
        if (move->loss <= PO_EQUALLY_GOOD * fmax(1, fabs(best))) move->loss = 0;
        matters |= move->loss > 0;
    }
    if (!matters) {
        cases->moves.count = own->first_move;
        return;
    }
    cases->cases.at[cases->cases.count++].move_count = (size_t)(end - first);
    cases->seen.count += cases->feature_count;
}

static po_status pass_on(gatherer *own, const po_branch *branch, po_error *error) {
    level *next = own->next;
    uint32_t number;
    PO_MAKE_ROOM(next->weights, 1, error);
    PO_TRY(po_index_add(&next->index, branch->key, &number, error));
    if (number == next->weights.count) {
        next->weights.at[next->weights.count++] = 0;
        PO_TRY(po_snapshot_copy(branch->to, &next->snapshots, error));
    }
    next->weights.at[number] += own->weight * branch->chance;
    return PO_OK;
}

static po_status take_branches(void *context, const po_snapshot *from, const po_branch *branches,
                               int count, po_error *error) {
    gatherer *own = context;
    po_cases *cases = own->cases;
    const po_row_set *moves = &cases->brancher->moves;
    PO_MAKE_ROOM(cases->moves, (size_t)count, error);
    for (const po_branch *branch = branches; branch < branches + count; branch++) {
        if (own->best) {
            if (own->move != branch->move)
                cases->moves.at[cases->moves.count++] = (po_case_move){own->move = branch->move, 0};
            /* A case opens with no move, so its first branch adds one. */
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign)
            cases->moves.at[cases->moves.count - 1].loss +=
                branch->chance *
                po_solution_worth(own->solution, cases->brancher->state, from, branch);
            if (memcmp(po_row_set_at(moves, branch->move), own->best,
                       moves->width * sizeof *own->best) != 0)
                continue;
        }
        if (branch->to->turn != PO_AT_END) PO_TRY(pass_on(own, branch, error));
    }
    return PO_OK;
}

static po_status follow(gatherer *own, const po_snapshot *position, double weight,
                        po_error *error) {
    const double random = (double)(po_mix(++own->random) >> 11) * 0x1p-53;
    if (weight <= random * LEAST_WEIGHT) return PO_OK;
    own->weight = fmax(weight, LEAST_WEIGHT);
    own->best = NULL;
    if (position->turn >= 0 && own->solution->seats >> position->turn & 1)
        PO_TRY(open_case(own, position, error));
    PO_TRY(po_branch_out(own->cases->brancher, position, take_branches, own, error));
    if (!own->best) return PO_OK;
    PO_TRY(name_listed_moves(own, position, error));
    close_case(own, position->turn);
    return PO_OK;
}

static po_status gather(gatherer *own, po_error *error) {
    po_brancher *brancher = own->cases->brancher;
    own->next = own->levels;
    PO_TRY(po_brancher_start(brancher, &own->next->snapshots, error));
    PO_MAKE_ROOM(own->next->weights, 1, error);
    own->next->weights.at[own->next->weights.count++] = 1;
    while (own->next->weights.count > 0 && brancher->steps < MOST_STEPS) {
        const level *from = own->next;
        own->next = &own->levels[from == own->levels];
        own->next->weights.count = own->next->snapshots.count = 0;
        po_index_release(&own->next->index);
        for (size_t i = 0, offset = 0; i < from->weights.count; i++) {
            const po_snapshot *position = po_snapshot_at(&from->snapshots, offset);
            PO_TRY(follow(own, position, from->weights.at[i], error));
            offset += position->size;
        }
    }
    return PO_OK;
}

po_status po_cases_gather(po_cases *cases, const po_scenario *scenario, const po_solution *solution,
                          const po_exact_limits *limits, po_error *error) {
    po_enumeration search = {.scenario = scenario,
                             .free_seats = solution->seats,
                             .detail = solution->key_plan.detail,
                             .folded = solution->key_plan.without_laps,
                             .verb = "solve"};
    if (limits) search.limits = *limits;
    PO_TRY(po_brancher_create(&search, &cases->brancher, error));
    cases->brancher->positions = solution->positions;
    cases->listed = g_ptr_array_new_with_free_func(g_free);
    cases->listed_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    list_features(cases, &scenario->schema);
    gatherer own = {.cases = cases, .solution = solution};
    po_status status = gather(&own, error);
    for (level *each = own.levels; each < own.levels + 2; each++) {
        po_index_release(&each->index);
        free(each->snapshots.at);
        free(each->weights.at);
    }
    return status;
}

void po_cases_release(po_cases *cases) {
    po_brancher_free(cases->brancher);
    if (cases->listed) g_ptr_array_unref(cases->listed);
    if (cases->listed_numbers) g_hash_table_unref(cases->listed_numbers);
    free(cases->cases.at);
    free(cases->seen.at);
    free(cases->moves.at);
}
