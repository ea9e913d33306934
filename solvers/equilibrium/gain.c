/* What best replies get: over the tree where something is hidden, and otherwise over positions,
 * which merge and may repeat. */
#include "solvers/equilibrium/equilibrium.h"

#include <math.h>

static po_status weigh_in_tree(const po_scenario *scenario, po_problem problem, unsigned seats,
                               po_reply_payoffs *payoffs, po_error *error) {
    for (problem.seat = 0; problem.seat < scenario->schema.layout.seats; problem.seat++) {
        if (!(seats >> problem.seat & 1)) continue;
        g_autoptr(po_equilibrium) reply = NULL;
        PO_TRY(po_find_equilibrium(scenario, &problem, (po_effort){0}, &reply, error));
        payoffs->best[problem.seat] = reply->payoffs[problem.seat];
    }
    return po_tree_payoffs(scenario, &problem, payoffs->own, error);
}

/* From a share of the win or a metric's steps. */
static double in_units(const po_schema *schema, po_goal goal, double value) {
    if (goal.outcome != PO_OUTCOME_WINNERS)
        return (goal.minimize ? -value : value) * schema->outcomes[goal.outcome].metric.step;
    return schema->layout.contest == PO_TOGETHER ? value * schema->layout.seats : value;
}

static double own_value(const po_evaluation *evaluation, const po_problem *problem, int seat) {
    const int outcome = po_goal_of_seat(problem->goal, seat).outcome;
    if (outcome != PO_OUTCOME_WINNERS) return evaluation->means[outcome];
    const double undecided = problem->shares_draws ? 1 - po_evaluation_share(evaluation, 3) : 0;
    return po_evaluation_share(evaluation, 1U << seat) + undecided / 2;
}

static po_status weigh_in_graph(const po_scenario *scenario, po_problem problem, unsigned seats,
                                po_reply_payoffs *payoffs, po_error *error) {
    const po_schema *schema = &scenario->schema;
    const po_goal goal = problem.goal;
    g_autoptr(po_evaluation) evaluation = NULL;
    PO_TRY(po_evaluate(scenario, &problem.limits, &evaluation, error));
    if (evaluation->doubted)
        return PO_REFUSE(error, "a sample of games disagrees with the script's position()");
    for (int seat = 0; seat < schema->layout.seats; seat++) {
        if (!(seats >> seat & 1)) continue;
        po_solution *reply;
        problem.seat = seat;
        problem.goal = po_goal_of_seat(goal, seat);
        payoffs->own[seat] = in_units(schema, goal, own_value(evaluation, &problem, seat));
        if (isnan(payoffs->own[seat]))
            return PO_REFUSE(error, "there is no exact answer for %s", goal.quantity);
        PO_TRY(po_solve(scenario, &problem, &reply, error));
        payoffs->best[seat] = in_units(schema, goal, reply->value);
        po_solution_free(reply);
    }
    return PO_OK;
}

po_status po_weigh_best_replies(const po_scenario *scenario, po_goal goal, unsigned seats,
                                po_exact_limits limits, po_reply_payoffs *payoffs,
                                po_error *error) {
    const po_layout *layout = &scenario->schema.layout;
    const po_problem problem = {
        .reply = true, .goal = goal, .limits = limits, .shares_draws = po_shares_draws(layout)};
    return (layout->hidden ? weigh_in_tree : weigh_in_graph)(scenario, problem, seats, payoffs,
                                                             error);
}
