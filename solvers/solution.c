/* Expectimax from the end of the game backwards, with value iteration where positions repeat. */
#include "solvers/cases.h"

#include <math.h>

/* A change of a few units in the last place is rounding. */
#define SETTLED_CHANGE 1e-15
/* What a side may lose by playing the same in every lap, however near the limit is. */
#define MOST_LOST 1e-10

static bool goal_is_summed(const po_solution *solution) {
    return solution->graph->gains.width > 0;
}

/* `last` is the goal's outcome at the end of a game. */
static double ending_worth(const po_solution *solution, int32_t last) {
    if (solution->goal.outcome != PO_OUTCOME_WINNERS) {
        if (last == PO_NOT_RECORDED) return NAN;
        return goal_is_summed(solution) ? 0 : solution->goal.minimize ? -(double)last : last;
    }
    const unsigned winners = (unsigned)last;
    if (!winners) return solution->draw;
    return (double)__builtin_popcount(winners & solution->side) / __builtin_popcount(winners);
}

static double gain_worth(const po_solution *solution, double gain) {
    return solution->goal.minimize ? -gain : gain;
}

static inline double edge_worth(const po_solution *solution, const po_edge *edge) {
    const po_graph *graph = solution->graph;
    double worth =
        edge->target < PO_ENDING
            ? graph->nodes.at[edge->target].value
            : ending_worth(solution, *po_row_set_at(&graph->endings, edge->target - PO_ENDING));
    return edge->gain ? worth + gain_worth(solution, *po_row_set_at(&graph->gains, edge->gain))
                      : worth;
}

/* The edges of one move, or all of a position where no solved seat decides. */
typedef struct {
    const po_edge *first, *end;
    uint32_t move;
    double worth; /* to whoever decides */
} option;

static double sense_of(const po_solution *solution, const po_vertex *vertex) {
    return vertex->turn >= 0 && (solution->seats & ~solution->side) >> vertex->turn & 1 ? -1 : 1;
}

/* Start with a zeroed option. Returns false after the last. */
static inline __attribute__((always_inline)) bool next_option(const po_solution *solution,
                                                              const po_component *component,
                                                              const po_vertex *vertex,
                                                              option *next) {
    const po_edge *edge = next->end ? next->end : component->edges + vertex->first_edge;
    const po_edge *end = component->edges + vertex->end_edge;
    if (edge == end) return false;
    next->move = edge->target == PO_OPENS_MOVE ? edge++->gain : PO_UNKNOWN;
    next->first = edge;
    double worth = 0;
    for (; edge < end && edge->target != PO_OPENS_MOVE; edge++)
        worth += edge->chance * edge_worth(solution, edge);
    next->end = edge;
    next->worth = worth * sense_of(solution, vertex);
    return true;
}

/* Returns whether the value has changed. A worth that is NaN spreads to the start. */
static inline bool back_up(po_solution *solution, const po_component *component,
                           const po_vertex *vertex) {
    double best = -INFINITY;
    for (option each = {0}; next_option(solution, component, vertex, &each);)
        if (each.worth > best || isnan(each.worth)) best = each.worth;
    po_graph_node *node = &solution->graph->nodes.at[vertex->node];
    double before = node->value;
    node->value = best * sense_of(solution, vertex);
    const double least_scale = solution->goal.outcome ? 1 : 1e-30;
    return fabs(node->value - before) / MAX(fabs(best), least_scale) > SETTLED_CHANGE;
}

/* Chances rise from 0, so they come to the least solution: play without end wins nothing. */
static po_status iterate(po_solution *solution, const po_component *component, po_error *error) {
    const po_enumeration *search = solution->graph->search;
    for (int sweep = 0; sweep < PO_MOST_SWEEPS; sweep++) {
        bool changed = false;
        for (size_t i = component->count; i-- > 0;)
            changed |= back_up(solution, component, &component->vertices[i]);
        if (!changed) return PO_OK;
        if (component->count > 4096 || sweep % 256 == 255)
            PO_TRY(po_enumeration_report(search, solution->graph->nodes.count, error));
    }
    return po_refuse_endless(search, error);
}

/* The tag of a position in which no move has been chosen yet. */
#define UNDECIDED (PO_UNKNOWN - 1)

static bool leads_on(const po_solution *solution, const option *move) {
    for (const po_edge *edge = move->first; edge < move->end; edge++)
        if (edge->target >= PO_ENDING || solution->graph->nodes.at[edge->target].tag != UNDECIDED)
            return true;
    return false;
}

static bool choose_move(po_solution *solution, const po_component *component,
                        const po_vertex *vertex, bool must_lead_on) {
    po_graph_node *node = &solution->graph->nodes.at[vertex->node];
    const double enough =
        node->value * sense_of(solution, vertex) - PO_EQUALLY_GOOD * fmax(1, fabs(node->value));
    for (option each = {0}; next_option(solution, component, vertex, &each);) {
        if (each.worth < enough || (must_lead_on && !leads_on(solution, &each))) continue;
        node->tag = each.move;
        return true;
    }
    return false;
}

/* Going round in a circle is worth as much as the best way out, so moves are chosen from the exits
 * inwards, each with a chance of coming nearer to one. */
static void choose_ways_out(po_solution *solution, const po_component *component) {
    po_graph_node *nodes = solution->graph->nodes.at;
    const po_vertex *first = component->vertices, *end = first + component->count;
    for (const po_vertex *vertex = first; vertex < end; vertex++)
        nodes[vertex->node].tag = UNDECIDED;
    for (bool chose = true; chose;) {
        chose = false;
        for (const po_vertex *vertex = end; vertex-- > first;)
            if (nodes[vertex->node].tag == UNDECIDED)
                chose |= choose_move(solution, component, vertex, true);
    }
    for (const po_vertex *vertex = first; vertex < end; vertex++)
        if (nodes[vertex->node].tag == UNDECIDED) choose_move(solution, component, vertex, false);
}

static po_status settle(void *context, po_graph *graph, const po_component *component,
                        po_error *error) {
    po_solution *solution = context;
    if (component->repeats) {
        PO_TRY(iterate(solution, component, error));
        choose_ways_out(solution, component);
    } else if (component->vertices->first_edge == component->vertices->end_edge) {
        graph->nodes.at[component->vertices->node].tag = PO_UNKNOWN; /* it was cut off */
    } else {
        back_up(solution, component, component->vertices);
        choose_move(solution, component, component->vertices, false);
    }
    return PO_OK;
}

/* The seats on the side of the first, or 0 if the game has more than two sides. */
static unsigned first_side(const po_schema *schema) {
    const unsigned all = (1U << schema->layout.seats) - 1;
    if (schema->layout.contest != PO_RIVALS) return all;
    if (schema->layout.seats <= 2) return 1;
    for (const po_role *ours = schema->roles; ours < schema->roles + schema->role_count; ours++)
        for (int theirs = 0; ours->seats & 1 && theirs < schema->role_count; theirs++)
            if (ours->seats != all && schema->roles[theirs].seats == (all & ~ours->seats))
                return ours->seats;
    return 0;
}

static po_status take_sides(po_solution *solution, const po_scenario *scenario,
                            const po_problem *problem, po_error *error) {
    const po_layout *layout = &scenario->schema.layout;
    const char *game = scenario->game->name;
    if (layout->hidden)
        return PO_REFUSE(error,
                         "cannot solve %s with these settings: it hides something from a seat, "
                         "such as cards or sealed orders",
                         game);
    if (!problem->reply) {
        solution->seats = (1U << layout->seats) - 1;
        solution->side = first_side(&scenario->schema);
        if (solution->side) return PO_OK;
        return PO_REFUSE(error,
                         "cannot solve %s with %d sides: best play is defined for one or two, or "
                         "as one seat's best reply to given agents",
                         game, layout->seats);
    }
    if (problem->seat < 0 || problem->seat >= layout->seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d",
                         problem->seat + 1, layout->seats);
    solution->seats = solution->side = 1U << problem->seat;
    po_strategy *const *agents = problem->agents ? problem->agents : scenario->seats;
    for (int seat = 0; seat < layout->seats; seat++)
        if (seat != problem->seat && agents[seat]->setup.notes)
            return PO_REFUSE(error, "cannot solve against %s: it keeps notes, which are hidden",
                             agents[seat]->spec);
    return PO_OK;
}

/* The values are those of the capped game. The moves are the first lap's, so each side's are put to
 * the test against an opponent who plays for the limit. */
static po_status solve_by_laps(po_solution *solution, const po_enumeration *search,
                               po_error *error) {
    po_graph *graph = solution->graph;
    g_auto(po_lap_graph) laps = {0};
    PO_TRY(po_lap_graph_explore(&laps, graph, search, error));
    po_graph_node *nodes = graph->nodes.at;
    g_autofree double *worths = g_try_new(double, graph->endings.index.count + 1);
    g_autofree double *values = g_try_new0(double, graph->nodes.count);
    if (!worths || !values) return PO_NO_MEMORY(error);
    for (size_t i = 0; i < graph->endings.index.count; i++)
        worths[i] = ending_worth(solution, *po_row_set_at(&graph->endings, i));
    const po_horizon horizon = {&laps, graph, search, worths, solution->seats & ~solution->side};

    PO_TRY(po_horizon_work_back(&horizon, 0, error));
    choose_ways_out(solution,
                    &(po_component){laps.vertices.at, laps.vertices.count, laps.edges.at, true});
    for (size_t node = 0; node < laps.vertices.count; node++) values[node] = nodes[node].value;
    const unsigned sides[] = {solution->side, horizon.minimizing};
    for (int i = 0; i < 2 && sides[i]; i++) {
        PO_TRY(po_horizon_work_back(&horizon, sides[i], error));
        if (fabs(nodes[0].value - values[0]) > MOST_LOST)
            return PO_REFUSE(error, "best play depends on the laps that are left");
    }
    for (size_t node = 0; node < laps.vertices.count; node++) nodes[node].value = values[node];
    return PO_OK;
}

static po_status explore(po_solution *solution, const po_enumeration *search, bool summed,
                         po_error *error) {
    *solution->graph = (po_graph){.settle = settle,
                                  .context = solution,
                                  .ending_outcomes = &solution->goal.outcome,
                                  .summed_outcomes = &solution->goal.outcome,
                                  .endings.width = 1,
                                  .gains.width = summed};
    solution->key_plan = (po_key_plan){search->detail, search->folded};
    po_key_plan_prepare(&solution->key_plan, search->scenario);
    return search->folded ? solve_by_laps(solution, search, error)
                          : po_graph_explore(solution->graph, search, error);
}

static void forget_positions(po_solution *solution) {
    po_graph_release(solution->graph);
    g_free(solution->key_plan.words);
}

static po_status solve(po_solution *solution, const po_scenario *scenario,
                       const po_problem *problem, po_error *error) {
    PO_TRY(take_sides(solution, scenario, problem, error));
    const int outcome = problem->goal.outcome;
    const bool kept = po_detail_keeps(scenario, PO_FUTURE_ONLY, outcome);
    const bool summed = !kept && scenario->schema.outcomes[outcome].metric.additive;
    po_enumeration search = {.scenario = scenario,
                             .seats = problem->agents,
                             .free_seats = solution->seats,
                             .detail = kept || summed ? PO_FUTURE_ONLY : PO_WITH_LEDGER,
                             .limits = problem->limits,
                             .verb = "solve"};
    if (!search.limits.most_positions) search.limits.most_positions = PO_MOST_SOLVED;
    solution->goal = problem->goal;
    solution->draw = solution->side != solution->seats || problem->shares_draws ? 0.5 : 0;
    search.folded = outcome == PO_OUTCOME_WINNERS && po_enumeration_may_fold(&search);
    po_status status = explore(solution, &search, summed, error);
    if (status == PO_BAD_INPUT && search.folded) {
        search.folded = false;
        forget_positions(solution);
        status = explore(solution, &search, summed, error);
    }
    PO_TRY(status);
    solution->positions = solution->graph->nodes.count;
    solution->value = gain_worth(solution, solution->graph->nodes.at[0].value);
    if (!isnan(solution->value)) return PO_OK;
    return PO_REFUSE(error, "cannot solve for %s: not every game records it",
                     scenario->schema.outcomes[outcome].name);
}

po_status po_solve(const po_scenario *scenario, const po_problem *problem, po_solution **solution,
                   po_error *error) {
    po_solution *made = *solution = g_new0(po_solution, 1);
    made->graph = g_new0(po_graph, 1);
    po_status status = solve(made, scenario, problem, error);
    if (status != PO_OK) g_clear_pointer(solution, po_solution_free);
    return status;
}

void po_solution_free(po_solution *solution) {
    if (!solution) return;
    forget_positions(solution);
    g_free(solution->graph);
    g_free(solution);
}

po_status po_solution_find(const po_solution *solution, const po_state *state, const int32_t **move,
                           po_error *error) {
    const po_graph *graph = solution->graph;
    po_fingerprint key;
    PO_TRY(po_state_key(state, &solution->key_plan, &key, error));
    uint32_t node = po_index_find(&graph->index, key);
    if (node == PO_UNKNOWN || graph->nodes.at[node].tag >= graph->moves.index.count)
        return PO_FAIL(error, "this position cannot arise in the game that was solved");
    *move = po_row_set_at(&graph->moves, graph->nodes.at[node].tag);
    return PO_OK;
}

double po_solution_worth(const po_solution *solution, const po_state *like, const po_snapshot *from,
                         const po_branch *branch) {
    const int *outcome = &solution->goal.outcome;
    int32_t rise = 0, last;
    if (goal_is_summed(solution)) po_snapshot_gains(from, branch->to, like, outcome, 1, &rise);
    const double gain = rise ? gain_worth(solution, rise) : 0;
    if (branch->to->turn == PO_AT_END) {
        po_snapshot_outcomes(branch->to, like, outcome, 1, &last);
        return gain + ending_worth(solution, last);
    }
    uint32_t node = po_index_find(&solution->graph->index, branch->key);
    return node == PO_UNKNOWN ? NAN : gain + solution->graph->nodes.at[node].value;
}
