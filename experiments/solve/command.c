/* Seats the agent `optimal`, enumerates the game that it plays, and puts its play into words. */
#include "agents/optimal/optimal.h"
#include "agents/policy/table.h"
#include "analysis/render/numbers.h"
#include "experiments/common/goal.h"
#include "experiments/solve/solve.h"
#include "runner/exact.h"
#include "solvers/exact.h"
#include <inttypes.h>

static po_status add_parameter(char **agent, const char *key, const char *value, po_error *error) {
    if (!value) return PO_OK;
    g_autofree char *plain = g_steal_pointer(agent);
    return po_agent_with(plain, key, value, agent, error);
}

static po_status add_effort(char **agent, const po_request *request, po_error *error) {
    char precision[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(precision, sizeof precision, "%.15g", po_given_number(request, "precision", 0));
    g_autofree char *iterations =
        g_strdup_printf("%" PRIu64, po_given_count(request, "iterations", 0));
    PO_TRY(add_parameter(agent, "precision", po_given(request, "precision") ? precision : NULL,
                         error));
    return add_parameter(agent, "iterations", po_given(request, "iterations") ? iterations : NULL,
                         error);
}

/* Before the work, which may be long. */
static po_status check_saving(po_context *context, po_error *error) {
    if (!po_given(context->request, "save")) return PO_OK;
    if (context->setup->bans->len > 0)
        return PO_REFUSE(error, "--save cannot go with --ban: a policy holds for the whole game");
    g_autoptr(po_setup) setup = po_setup_copy(context->setup);
    g_autoptr(po_scenario) plain = NULL;
    po_setup_seat(setup, -1, "random");
    PO_TRY(po_setup_build(setup, &plain, error));
    if (plain->schema.layout.hidden) return PO_OK;
    return PO_REFUSE(error,
                     "%s hides nothing, so there is no policy to --save: the agent 'optimal' plays "
                     "its solution in any command",
                     plain->game->name);
}

/* --against, or with --seat alone the game's default; NULL if every seat is to be solved. */
static po_status name_opponent(po_context *context, char **opponent, po_error *error) {
    *opponent = g_strdup(po_given_text(context->request, "against"));
    if (*opponent || !po_given(context->request, "seat")) return PO_OK;
    g_autoptr(po_scenario) plain = NULL;
    PO_TRY(po_context_build(context, context->setup, &plain, error));
    *opponent = g_strdup(plain->library->default_agent);
    return PO_OK;
}

static po_status seat_agents(po_context *context, int seat, po_error *error) {
    const po_request *request = context->request;
    if (po_given(request, "agent"))
        return PO_REFUSE(error, "solve chooses the moves itself, so it takes no --agent; for the "
                                "best reply to an agent, use --seat and --against");
    g_autofree char *opponent = NULL, *agent = g_strdup("optimal");
    g_autofree char *number = g_strdup_printf("%d", seat + 1);
    g_autofree char *limit =
        g_strdup_printf("%" PRIu64, po_given_count(request, "max-positions", 0));
    PO_TRY(name_opponent(context, &opponent, error));
    PO_TRY(add_parameter(&agent, "against", opponent, error));
    PO_TRY(add_parameter(&agent, "seat", opponent ? number : NULL, error));
    for (const char *const *name = (const char *const[]){PO_GOAL_NAMES, NULL}; *name; name++)
        PO_TRY(add_parameter(&agent, *name, po_given_text(request, *name), error));
    PO_TRY(add_parameter(&agent, "max_positions", po_given(request, "max-positions") ? limit : NULL,
                         error));
    PO_TRY(add_effort(&agent, request, error));
    po_setup_seat(context->setup, -1, opponent ? opponent : agent);
    if (opponent) po_setup_seat(context->setup, seat, agent);
    return PO_OK;
}

/* `ends` is NULL, or tells where each seat's lines end. */
static void add_advice(po_record *record, const po_solution *solution, const po_advice *advice,
                       const size_t *ends) {
    const bool roles = advice->count > 0 && advice->at[0].role;
    po_sheet *sheet = po_record_sheet(record, "advice", "What to play when", PO_SHEET_SUMMARY);
    if (ends) PO_HEADINGS(sheet, {"seat", "Seat", PO_CELL_INTEGER});
    PO_HEADINGS(sheet, {"role", "Role", PO_CELL_TEXT, roles ? 0 : PO_HINT_HIDDEN},
                {"decision", "Decision", PO_CELL_TEXT}, {"when", "When", PO_CELL_TEXT},
                {"play", "Play", PO_CELL_TEXT}, {"times", "Times a game", PO_CELL_REAL},
                {"best", "Best", PO_CELL_REAL, PO_HINT_PERCENT},
                {"loss", "Loss", PO_CELL_REAL, solution->goal.outcome ? 0 : PO_HINT_PERCENT});
    po_sheet_note(sheet, advice->count
                             ? "Play the first move that is legal. Best is how often that is a "
                               "best move, and Loss what it costs each time on average."
                             : "Under best play, no choice matters.");
    po_answer_rows(record, "advice", sheet);
    for (size_t i = 0, seat = 0; i < advice->count; i++) {
        const po_advice_line *line = &advice->at[i];
        while (ends && i >= ends[seat]) seat++;
        if (ends) PO_PUT(sheet, seat + 1);
        PO_PUT(sheet, roles ? line->role : NULL, line->decision, line->when, line->play,
               line->times, line->best, line->loss);
    }
}

static char *say_side(const po_schema *schema, unsigned side) {
    if (__builtin_popcount(side) == 1) return g_strdup_printf("seat %d", __builtin_ctz(side) + 1);
    for (int role = 0; role < schema->role_count; role++)
        if (schema->roles[role].seats == side)
            return g_strdup_printf("the %s side", schema->roles[role].name);
    return g_strdup("the table");
}

static void tell_value(po_record *record, const po_scenario *scenario,
                       const po_solution *solution) {
    const po_schema *schema = &scenario->schema;
    const po_outcome *goal =
        solution->goal.outcome ? &schema->outcomes[solution->goal.outcome] : NULL;
    const double value = solution->value * (goal ? goal->metric.step : 1);
    const bool opposed = solution->side != solution->seats;
    const bool reply = solution->seats != (1U << schema->layout.seats) - 1;
    const char *how = opposed ? "With best play on both sides"
                      : reply ? "With the best reply"
                              : "With best play";
    g_autofree char *side = say_side(schema, solution->side);
    if (goal)
        po_record_finding(record, PO_TONE_NEUTRAL, "%s, %s gets the mean of %s %s to %.9g.", how,
                          side, goal->name, solution->goal.minimize ? "down" : "up", value);
    else
        po_record_finding(record, PO_TONE_NEUTRAL, "%s, the game is worth %.9g%% of a win to %s%s.",
                          how, 100 * value, side,
                          opposed ? ", where a game without a winner counts half" : "");
    PO_SET(record->answer, "value", value);
    if (!reply) PO_SET(record->answer, "exploitability", 0.0);
}

static void tell_payoffs(po_record *record, const po_schema *schema,
                         const po_induction *induction) {
    enum { DECIMALS = 6 };
    const po_goal goal = induction->solution->goal;
    double payoffs[PO_MAX_SEATS] = {0};
    for (int seat = 0; seat < induction->seats; seat++)
        payoffs[seat] = induction->payoffs.at[seat] * schema->outcomes[goal.outcome].metric.step;
    g_autofree char *text = po_say_payoffs(goal, payoffs, induction->seats, DECIMALS);
    po_record_finding(record, PO_TONE_NEUTRAL,
                      "If each seat does what is best for itself, %s. Of equally good moves a seat "
                      "takes the first, and the others' payoffs may depend on that.",
                      text);
    PO_SET(record->answer, "value", goal.minimize ? 0 - payoffs[0] : payoffs[0], "exploitability",
           0.0);
}

static po_status tell_play(po_context *context, po_record *record, const po_scenario *scenario,
                           const po_solution *solution, const po_induction *induction,
                           po_error *error) {
    PO_SET(record->answer, "solved_positions", solution->positions);
    po_record_fact(record, PO_FACT_SETUP, "Solved", "%s",
                   po_say_count((int64_t)solution->positions, "position").text);
    size_t ends[PO_MAX_SEATS] = {0};
    po_advice advice = {0};
    context->activity = "Solving";
    po_exact_limits limits = {.watch = po_context_watch(context)};
    po_status status = induction ? PO_OK : po_advise(scenario, solution, &limits, &advice, error);
    for (int seat = 0; induction && seat < induction->seats && status == PO_OK; seat++) {
        status = po_induction_advise(scenario, induction, seat, &limits, &advice, error);
        ends[seat] = advice.count;
    }
    if (status == PO_OK) add_advice(record, solution, &advice, induction ? ends : NULL);
    free(advice.at);
    return context->stopped ? PO_OK : status;
}

static void keep_policy(po_context *context, po_record *record, const po_scenario *scenario,
                        const po_equilibrium *equilibrium) {
    po_tabulate_policy(record, &scenario->schema, equilibrium);
    context->policy = po_move_table_file(equilibrium, scenario->game->name);
    if (po_given(context->request, "save"))
        po_record_fact(record, PO_FACT_SETUP, "Policy", "%s",
                       po_given_text(context->request, "save"));
}

static po_status solve(po_context *context, po_record *record, po_error *error) {
    const int seat = (int)po_given_count(context->request, "seat", 1) - 1;
    const po_scenario *scenario = NULL;
    PO_TRY(check_saving(context, error));
    PO_TRY(seat_agents(context, seat, error));
    PO_TRY(po_context_scenario(context, &scenario, error));
    const po_strategy *optimal = scenario->seats[seat];
    const po_solution *solution = po_optimal_solution(optimal, seat);
    const po_induction *induction = po_optimal_induction(optimal);
    const po_equilibrium *equilibrium = po_optimal_equilibrium(optimal, seat);
    const bool is_reply = po_is_set(optimal->values, "against");

    g_autoptr(po_task) task = po_task_new(context, 0, 0);
    PO_TRY(po_task_survey(task, scenario, error));
    for (int i = 0; i < po_given(context->request, "of"); i++)
        PO_TRY(po_task_track(task, po_given_item(context->request, "of", i), error));
    PO_TRY(po_context_enumerate(context, task, error));

    if (is_reply)
        po_record_title(record, "%s: the best reply of seat %d to %s", scenario->game->name,
                        seat + 1, po_text(optimal->values, "against"));
    else
        po_record_title(record, "%s: %s", scenario->game->name,
                        equilibrium ? "an equilibrium" : "best play");
    PO_SET(record->answer, "agent", optimal->spec);
    po_summarize_setup(record, context->setup, scenario);
    po_summarize_seats(record, scenario);
    if (equilibrium) {
        po_tell_equilibrium(record, scenario, equilibrium, is_reply ? seat : -1);
        keep_policy(context, record, scenario, equilibrium);
    } else if (induction) {
        tell_payoffs(record, &scenario->schema, induction);
    } else {
        tell_value(record, scenario, solution);
    }
    po_summarize_survey(&(po_summary){record, context, scenario, task});
    return solution ? tell_play(context, record, scenario, solution, induction, error) : PO_OK;
}

const po_command po_solve_command = {
    .name = "solve",
    .summary = "best play or an equilibrium of a small game, or the best reply to an agent",
    .details =
        "It gives the game's value, how its games end, and a table of what to play when. "
        "With nothing hidden that is exact. Otherwise it comes near an equilibrium, and "
        "says exactly how near. The agent 'optimal' plays the solution in any other command.",
    .examples = "playout solve dragonslayer --set mode=fight --set players=2 --set knave=false\n"
                "playout solve dragonslayer --set mode=fight --seat 1 --against descending\n"
                "playout solve fantos --set labor_cards=0",
    .groups = PO_OPTIONS_RULES | PO_OPTIONS_SEATS | PO_OPTIONS_SEED | PO_OPTIONS_MACHINE |
              PO_OPTIONS_SAVING | PO_OPTIONS_PRINTING,
    .options =
        (const po_option[]){
            {"seat", PO_TAKES_COUNT, "SEAT",
             "solve only this seat, as the best reply to the others", 1, PO_MAX_SEATS},
            {"against", PO_TAKES_TEXT, "AGENT",
             "who plays the other seats; default with --seat: the game's best fast agent"},
            PO_GOAL_OPTIONS,
            {"of", PO_TAKES_TEXT, "QUANTITY", "also report this quantity", .repeats = true},
            PO_POSITIONS_OPTION("100M, or 5M where something is hidden"),
            {"precision", PO_TAKES_NUMBER, "P",
             "where something is hidden, stop at this exploitability; default: a millionth of the "
             "payoffs' range",
             1e-12, 1e9},
            {"iterations", PO_TAKES_COUNT, "N",
             "and at the latest after so many; default: up to 100,000, fewer in a larger game", 1,
             1e9},
            PO_SAVE_OPTION("where something is hidden, write the policy, for --agent"),
            {0}},
    .experiment = solve,
};
