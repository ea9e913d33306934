/* Backward induction with a payoff for each seat: whoever decides takes what is best for itself,
 * and of equally good moves the first. That gives a subgame-perfect equilibrium. */
#include "solvers/equilibrium/equilibrium.h"

#include "solvers/graph.h"
#include <math.h>

#define SETTLED_CHANGE 1e-15

static double *payoffs_at(const po_induction *own, size_t node) {
    return own->payoffs.at + node * (size_t)own->seats;
}

/* NaN if the game ends without recording it. */
static double edge_payoff(const po_induction *own, const po_edge *edge, int seat) {
    const po_graph *graph = own->solution->graph;
    const double sense = own->solution->goal.minimize ? -1 : 1;
    const double gain = edge->gain ? sense * po_row_set_at(&graph->gains, edge->gain)[seat] : 0;
    if (edge->target < PO_ENDING) return gain + payoffs_at(own, edge->target)[seat];
    const int32_t last = po_row_set_at(&graph->endings, edge->target - PO_ENDING)[seat];
    return last == PO_NOT_RECORDED ? NAN : graph->gains.width ? gain : sense * last;
}

/* Over the edges up to the next move's. */
static double expected_payoff(const po_induction *own, const po_edge *edge, const po_edge *end,
                              int seat) {
    double sum = 0;
    for (; edge < end && edge->target != PO_OPENS_MOVE; edge++)
        sum += edge->chance * edge_payoff(own, edge, seat);
    return sum;
}

/* Keeps the move that it has unless another is better, since going round in a circle is worth as
 * much as the way out. Gives that move's first edge. */
static const po_edge *choose_move(const po_induction *own, const po_vertex *vertex,
                                  const po_edge *first, const po_edge *end) {
    uint32_t *move = &own->solution->graph->nodes.at[vertex->node].tag;
    const po_edge *best = first;
    for (const po_edge *edge = first; edge < end; edge++)
        if (edge->target == PO_OPENS_MOVE && edge->gain == *move) best = edge;
    double most = expected_payoff(own, best + 1, end, vertex->turn);
    for (const po_edge *edge = first; edge < end; edge++) {
        if (edge->target != PO_OPENS_MOVE) continue;
        const double payoff = expected_payoff(own, edge + 1, end, vertex->turn);
        if (payoff > most + PO_EQUALLY_GOOD * fmax(1, fabs(most)) || isnan(payoff))
            best = edge, most = payoff;
    }
    *move = best->gain;
    return best + 1;
}

/* Returns whether any payoff changed. */
static bool back_up(const po_induction *own, const po_component *component,
                    const po_vertex *vertex) {
    const po_edge *first = component->edges + vertex->first_edge,
                  *end = component->edges + vertex->end_edge;
    if (first < end && first->target == PO_OPENS_MOVE) first = choose_move(own, vertex, first, end);
    bool changed = false;
    for (int seat = 0; seat < own->seats; seat++) {
        double *payoff = &payoffs_at(own, vertex->node)[seat], before = *payoff;
        *payoff = expected_payoff(own, first, end, seat);
        changed |= fabs(*payoff - before) > SETTLED_CHANGE * fmax(1, fabs(before));
    }
    return changed;
}

static po_status settle(void *context, po_graph *graph, const po_component *component,
                        po_error *error) {
    po_induction *own = context;
    const size_t missing = graph->nodes.count * (size_t)own->seats - own->payoffs.count;
    PO_MAKE_ROOM(own->payoffs, missing, error);
    memset(own->payoffs.at + own->payoffs.count, 0, missing * sizeof *own->payoffs.at);
    own->payoffs.count += missing;
    graph->bytes_held = own->payoffs.count * sizeof *own->payoffs.at;
    for (size_t i = 0; i < component->count; i++)
        graph->nodes.at[component->vertices[i].node].tag = PO_UNKNOWN;
    for (int sweep = 0; sweep < PO_MOST_SWEEPS; sweep++) {
        bool changed = false;
        for (size_t i = component->count; i-- > 0;)
            changed |= back_up(own, component, &component->vertices[i]);
        if (!changed || !component->repeats) return PO_OK;
        PO_TRY(po_enumeration_report(graph->search, graph->nodes.count, error));
    }
    return po_refuse_endless(graph->search, error);
}

static po_status explore(po_induction *own, const po_scenario *scenario, const po_problem *problem,
                         po_error *error) {
    po_solution *solution = own->solution;
    int outcomes[PO_MAX_SEATS];
    bool kept = true;
    for (int seat = 0; seat < own->seats; seat++) {
        outcomes[seat] = po_goal_of_seat(problem->goal, seat).outcome;
        kept &= po_detail_keeps(scenario, PO_FUTURE_ONLY, outcomes[seat]);
    }
    const bool summed = !kept && scenario->schema.outcomes[problem->goal.outcome].metric.additive;
    po_enumeration search = {.scenario = scenario,
                             .seats = problem->agents,
                             .free_seats = solution->seats,
                             .detail = kept || summed ? PO_FUTURE_ONLY : PO_WITH_LEDGER,
                             .limits = problem->limits,
                             .verb = "solve"};
    if (!search.limits.most_positions) search.limits.most_positions = PO_MOST_SOLVED;
    *solution->graph = (po_graph){settle,
                                  own,
                                  outcomes,
                                  outcomes,
                                  .endings.width = (size_t)own->seats,
                                  .gains.width = summed ? (size_t)own->seats : 0};
    solution->key_plan = (po_key_plan){search.detail};
    po_key_plan_prepare(&solution->key_plan, scenario);
    PO_TRY(po_graph_explore(solution->graph, &search, error));
    solution->positions = solution->graph->nodes.count;
    for (int seat = 0; seat < own->seats; seat++)
        if (isnan(own->payoffs.at[seat]))
            return PO_REFUSE(error, "cannot solve for %s: not every game records it",
                             problem->goal.quantity);
    return PO_OK;
}

po_status po_induce(const po_scenario *scenario, const po_problem *problem,
                    po_induction **induction, po_error *error) {
    po_induction *made = *induction = g_new0(po_induction, 1);
    made->seats = scenario->schema.layout.seats;
    made->solution = g_new(po_solution, 1);
    *made->solution = (po_solution){
        .seats = (1U << made->seats) - 1, .goal = problem->goal, .graph = g_new0(po_graph, 1)};
    const po_status status = explore(made, scenario, problem, error);
    if (status != PO_OK) g_clear_pointer(induction, po_induction_free);
    return status;
}

void po_induction_free(po_induction *induction) {
    if (!induction) return;
    po_solution_free(induction->solution);
    free(induction->payoffs.at);
    g_free(induction);
}

/* To one seat, the induction is a best reply to the others. */
po_status po_induction_advise(const po_scenario *scenario, const po_induction *induction, int seat,
                              const po_exact_limits *limits, po_advice *advice, po_error *error) {
    po_solution reply = *induction->solution;
    po_graph graph = *reply.graph;
    g_autofree po_graph_node *nodes = g_try_new(po_graph_node, graph.nodes.count);
    if (!nodes) return PO_NO_MEMORY(error);
    for (size_t node = 0; node < graph.nodes.count; node++) {
        nodes[node] = graph.nodes.at[node];
        nodes[node].value = payoffs_at(induction, node)[seat];
    }
    graph.nodes.at = nodes;
    reply.graph = &graph;
    reply.seats = reply.side = 1U << seat;
    reply.goal = po_goal_of_seat(reply.goal, seat);
    return po_advise(scenario, &reply, limits, advice, error);
}
