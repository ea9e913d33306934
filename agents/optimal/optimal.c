/* Solves the game once, when the scenario is made, and then looks every move up. */
#include "agents/optimal/optimal.h"

#include <string.h>

/* Best play is one solution for all seats; best replies are one each. */
typedef struct {
    po_solution *by_seat[PO_MAX_SEATS];
    bool borrowed;
} optimal_plan;

static void release(void *shared) {
    optimal_plan *plan = shared;
    for (int seat = 0; !plan->borrowed && seat < PO_MAX_SEATS; seat++)
        if (seat == 0 || plan->by_seat[seat] != plan->by_seat[0])
            po_solution_free(plan->by_seat[seat]);
}

static po_status solve_replies(optimal_plan *plan, const po_scenario *scenario, po_problem problem,
                               int only_seat, po_error *error) {
    const po_goal goal = problem.goal;
    problem.reply = true;
    for (problem.seat = 0; problem.seat < PO_MAX_SEATS; problem.seat++) {
        problem.goal = po_goal_of_seat(goal, problem.seat);
        if (only_seat > 0 ? problem.seat == only_seat - 1
                          : problem.seat < scenario->schema.layout.seats)
            PO_TRY(po_solve(scenario, &problem, &plan->by_seat[problem.seat], error));
    }
    return PO_OK;
}

static bool borrow(optimal_plan *plan, const po_strategy *own) {
    const po_lenders lenders = own->scenario->lenders;
    for (int i = 0; i < lenders.count; i++) {
        const po_strategy *like = lenders.scenarios[i]->seats[0];
        if (strcmp(like->spec, own->spec) != 0) continue;
        *plan = *(const optimal_plan *)like->plan;
        return plan->borrowed = true;
    }
    return false;
}

static po_status solve(optimal_plan *plan, const po_agent_setup *setup, po_error *error) {
    const po_scenario *scenario = po_strategy_of(setup)->scenario;
    const po_values *values = setup->values;
    const bool reply = po_is_set(values, "against");
    if (!reply && po_is_set(values, "seat"))
        return PO_REFUSE(error, "agent optimal: seat goes with against; best play fits any seat");

    po_strategy *other, *agents[PO_MAX_SEATS];
    po_problem problem = {.agents = agents};
    problem.limits = (po_exact_limits){(uint64_t)po_int(values, "max_positions"), scenario->watch};
    PO_TRY(po_goal_of_agent(scenario, values, &problem.goal, error));
    if (problem.goal.per_seat && !reply && scenario->schema.layout.seats > 1)
        return PO_REFUSE(error, "cannot yet solve for every seat's %s at once",
                         problem.goal.quantity);
    /* A state needs an agent even in the seats that are being solved. */
    PO_TRY(
        po_strategy_create(scenario, reply ? po_text(values, "against") : "random", &other, error));
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) agents[seat] = other;
    po_status status = reply ? solve_replies(plan, scenario, problem, po_int(values, "seat"), error)
                             : po_solve(scenario, &problem, &plan->by_seat[0], error);
    po_strategy_free(other);
    for (int seat = 1; !reply && seat < PO_MAX_SEATS; seat++)
        plan->by_seat[seat] = plan->by_seat[0];
    return status;
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    optimal_plan *plan = shared;
    return borrow(plan, po_strategy_of(setup)) ? PO_OK : solve(plan, setup, error);
}

static bool counts_laps(const void *shared) {
    const optimal_plan *plan = shared;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++)
        if (plan->by_seat[seat] && !plan->by_seat[seat]->key_plan.without_laps) return true;
    return false;
}

static po_status decide(const void *shared, const po_turn *turn) {
    const optimal_plan *plan = shared;
    for (po_state state = {0}; po_turn_next_state(turn, &state);) {
        if (!plan->by_seat[state.turn])
            return PO_FAIL(turn->error, "it was not solved for seat %d", state.turn + 1);
        const int32_t *move;
        PO_TRY(po_solution_find(plan->by_seat[state.turn], &state, &move, turn->error));
        po_turn_answer(turn, &state, move);
    }
    return PO_OK;
}

const po_solution *po_optimal_solution(const po_strategy *optimal, int seat) {
    return ((const optimal_plan *)optimal->plan)->by_seat[seat];
}

static const po_parameter parameters[] = {
    {"against", PO_TEXT, NULL,
     .help = "the agent in all other seats: play the best reply to it, and only to it"},
    {"seat", PO_INT, NULL, 1, PO_MAX_SEATS,
     .help = "with against: solve for this seat alone, which saves time"},
    PO_GOAL_PARAMETERS,
    {"max_positions", PO_INT, "100000000", 1, PO_MOST_POSITIONS,
     .help = "refuse a game with more positions; each takes about 40 bytes"},
    {0},
};

const po_agent po_optimal_agent = {
    .size = sizeof(po_agent),
    .name = "optimal",
    .help = "exact best play, for a small game of one or two sides with nothing hidden",
    .parameters = parameters,
    .plan_size = sizeof(optimal_plan),
    .configure = configure,
    .decide = decide,
    .release = release,
    .traits = &(const po_agent_traits){.solves = true,
                                       .inner_agent = "against",
                                       .counts_laps = counts_laps},
};
