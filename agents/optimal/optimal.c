/* Solves the game once, when the scenario is made, and then looks every move up. */
#include "agents/optimal/optimal.h"

#include "agents/policy/table.h"
#include "engine/agent_spec.h"
#include "engine/names.h"
#include "engine/state/secrets.h"
#include <string.h>

/* What one seat plays by: a solution or, where something is hidden, the other two. */
typedef struct {
    po_solution *solution;
    po_equilibrium *equilibrium;
    po_move_table *table;
} seat_plan;

/* Best play is one plan for all seats, and the first owns it; best replies are one each. */
typedef struct {
    seat_plan by_seat[PO_MAX_SEATS];
    po_induction *induction;
    bool is_reply, borrowed;
} optimal_plan;

static void release(void *shared) {
    optimal_plan *plan = shared;
    if (plan->borrowed) return;
    for (int seat = 0; seat < (plan->is_reply ? PO_MAX_SEATS : 1); seat++) {
        if (!plan->induction) po_solution_free(plan->by_seat[seat].solution);
        po_equilibrium_free(plan->by_seat[seat].equilibrium);
        po_move_table_free(plan->by_seat[seat].table);
    }
    po_induction_free(plan->induction);
}

static po_status solve_one(optimal_plan *plan, const po_agent_setup *setup, po_problem problem,
                           po_error *error) {
    const po_scenario *scenario = po_strategy_of(setup)->scenario;
    seat_plan *own = &plan->by_seat[problem.seat];
    if (scenario->schema.layout.hidden) {
        const po_effort effort = {po_real(setup->values, "precision"),
                                  (uint64_t)MAX(po_int(setup->values, "iterations"), 0)};
        PO_TRY(po_find_equilibrium(scenario, &problem, effort, &own->equilibrium, error));
        return po_move_table_of(own->equilibrium, &own->table, error);
    }
    if (problem.reply || !problem.goal.per_seat || scenario->schema.layout.seats == 1) {
        problem.goal = po_goal_of_seat(problem.goal, problem.seat);
        return po_solve(scenario, &problem, &own->solution, error);
    }
    PO_TRY(po_induce(scenario, &problem, &plan->induction, error));
    own->solution = plan->induction->solution;
    return PO_OK;
}

static po_status solve_replies(optimal_plan *plan, const po_agent_setup *setup, po_problem problem,
                               po_error *error) {
    const int only_seat = po_int(setup->values, "seat");
    problem.reply = true;
    for (problem.seat = 0; problem.seat < PO_MAX_SEATS; problem.seat++)
        if (only_seat > 0 ? problem.seat == only_seat - 1
                          : problem.seat < setup->schema->layout.seats)
            PO_TRY(solve_one(plan, setup, problem, error));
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

/* Otherwise each solver has a default of its own. */
static bool gives_limit(const po_strategy *own) {
    po_agent_spec spec;
    po_error ignored;
    if (po_agent_spec_parse(own->spec, &spec, &ignored) != PO_OK) return false;
    bool given = false;
    for (int i = 0; i < spec.setting_count; i++)
        given |= po_same_name(spec.settings[i].key, "max_positions");
    po_agent_spec_release(&spec);
    return given;
}

static po_status solve(optimal_plan *plan, const po_agent_setup *setup, po_error *error) {
    const po_scenario *scenario = po_strategy_of(setup)->scenario;
    const po_values *values = setup->values;
    const bool reply = plan->is_reply = po_is_set(values, "against");
    if (!reply && po_is_set(values, "seat"))
        return PO_REFUSE(error, "agent optimal: seat goes with against; best play fits any seat");

    po_warn_of_secrets(scenario);
    po_strategy *other, *agents[PO_MAX_SEATS];
    po_problem problem = {.agents = agents};
    problem.limits.watch = scenario->watch;
    if (gives_limit(po_strategy_of(setup)))
        problem.limits.most_positions = (uint64_t)po_int(values, "max_positions");
    PO_TRY(po_goal_of_agent(scenario, values, &problem.goal, error));
    /* A state needs an agent even in the seats that are being solved. */
    PO_TRY(
        po_strategy_create(scenario, reply ? po_text(values, "against") : "random", &other, error));
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) agents[seat] = other;
    po_status status =
        reply ? solve_replies(plan, setup, problem, error) : solve_one(plan, setup, problem, error);
    po_strategy_free(other);
    for (int seat = 1; !reply && seat < PO_MAX_SEATS; seat++)
        plan->by_seat[seat] = plan->by_seat[0];
    return status;
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    optimal_plan *plan = shared;
    if (setup->schema->layout.hidden) po_move_table_prepare(setup);
    return borrow(plan, po_strategy_of(setup)) ? PO_OK : solve(plan, setup, error);
}

static bool counts_laps(const void *shared) {
    const optimal_plan *plan = shared;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++)
        if (plan->by_seat[seat].solution && !plan->by_seat[seat].solution->key_plan.without_laps)
            return true;
    return false;
}

static po_status decide(const void *shared, const po_turn *turn) {
    const optimal_plan *plan = shared;
    for (po_state state = {0}; po_turn_next_state(turn, &state);) {
        const seat_plan *own = &plan->by_seat[state.turn];
        if (own->table) {
            PO_TRY(po_move_table_answer(own->table, false, turn, &state));
            continue;
        }
        if (!own->solution)
            return PO_FAIL(turn->error, "it was not solved for seat %d", state.turn + 1);
        const int32_t *move;
        PO_TRY(po_solution_find(own->solution, &state, &move, turn->error));
        po_turn_answer(turn, &state, move);
    }
    return PO_OK;
}

const po_solution *po_optimal_solution(const po_strategy *optimal, int seat) {
    return ((const optimal_plan *)optimal->plan)->by_seat[seat].solution;
}

const po_induction *po_optimal_induction(const po_strategy *optimal) {
    return ((const optimal_plan *)optimal->plan)->induction;
}

const po_equilibrium *po_optimal_equilibrium(const po_strategy *optimal, int seat) {
    return ((const optimal_plan *)optimal->plan)->by_seat[seat].equilibrium;
}

static const po_parameter parameters[] = {
    {"against", PO_TEXT, NULL,
     .help = "the agent in all other seats: play the best reply to it, and only to it"},
    {"seat", PO_INT, NULL, 1, PO_MAX_SEATS,
     .help = "with against: solve for this seat alone, which saves time"},
    PO_GOAL_PARAMETERS,
    {"max_positions", PO_INT, "100000000", 1, PO_MOST_POSITIONS,
     .help = "refuse a game with more positions; each takes about 40 bytes. Where something is "
             "hidden the default is 5 million"},
    {"precision", PO_REAL, NULL, 1e-12, 1e9,
     .help = "where something is hidden: stop at this exploitability"},
    {"iterations", PO_INT, NULL, 1, 1e9, .help = "and at the latest after this many iterations"},
    {0},
};

const po_agent po_optimal_agent = {
    .size = sizeof(po_agent),
    .name = "optimal",
    .help = "best play or an equilibrium, for a small game",
    .parameters = parameters,
    .plan_size = sizeof(optimal_plan),
    .configure = configure,
    .decide = decide,
    .release = release,
    .traits = &(const po_agent_traits){.solves = true,
                                       .inner_agent = "against",
                                       .counts_laps = counts_laps},
};
