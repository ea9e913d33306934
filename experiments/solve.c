/* Seats the agent `optimal`, enumerates the game that it plays, and puts its play into words. */
#include "agents/optimal/optimal.h"
#include "analysis/render/numbers.h"
#include "experiments/common/goal.h"
#include "experiments/common/summary/summary.h"
#include "runner/exact.h"
#include "solvers/exact.h"
#include <inttypes.h>

static po_status add_parameter(char **agent, const char *key, const char *value, po_error *error) {
    if (!value) return PO_OK;
    g_autofree char *plain = g_steal_pointer(agent);
    return po_agent_with(plain, key, value, agent, error);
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
    po_setup_seat(context->setup, -1, opponent ? opponent : agent);
    if (opponent) po_setup_seat(context->setup, seat, agent);
    return PO_OK;
}

static void add_advice(po_record *record, const po_solution *solution, const po_advice *advice) {
    const bool roles = advice->count > 0 && advice->at[0].role;
    po_sheet *sheet =
        PO_SHEET(record, "advice", "What to play when", PO_SHEET_SUMMARY,
                 {"role", "Role", PO_CELL_TEXT, roles ? 0 : PO_HINT_HIDDEN},
                 {"decision", "Decision", PO_CELL_TEXT}, {"when", "When", PO_CELL_TEXT},
                 {"play", "Play", PO_CELL_TEXT}, {"times", "Times a game", PO_CELL_REAL},
                 {"best", "Best", PO_CELL_REAL, PO_HINT_PERCENT},
                 {"loss", "Loss", PO_CELL_REAL, solution->goal.outcome ? 0 : PO_HINT_PERCENT});
    po_sheet_note(sheet, advice->count
                             ? "Play the first move that is legal. Best is how often that is a "
                               "best move, and Loss what it costs each time on average."
                             : "Under best play, no choice matters.");
    po_answer_rows(record, "advice", sheet);
    for (size_t i = 0; i < advice->count; i++) {
        const po_advice_line *line = &advice->at[i];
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
    PO_SET(record->answer, "value", value, "solved_positions", solution->positions);
    po_record_fact(record, PO_FACT_SETUP, "Solved", "%s positions",
                   po_say_integer((int64_t)solution->positions).text);
}

static po_status tell_play(po_context *context, po_record *record, const po_scenario *scenario,
                           const po_solution *solution, po_error *error) {
    po_advice advice = {0};
    context->activity = "Solving";
    po_exact_limits limits = {.watch = po_context_watch(context)};
    po_status status = po_advise(scenario, solution, &limits, &advice, error);
    if (status == PO_OK) add_advice(record, solution, &advice);
    free(advice.at);
    return context->stopped ? PO_OK : status;
}

static po_status solve(po_context *context, po_record *record, po_error *error) {
    const int seat = (int)po_given_count(context->request, "seat", 1) - 1;
    const po_scenario *scenario = NULL;
    PO_TRY(seat_agents(context, seat, error));
    PO_TRY(po_context_scenario(context, &scenario, error));
    const po_strategy *optimal = scenario->seats[seat];
    const po_solution *solution = po_optimal_solution(optimal, seat);

    g_autoptr(po_task) task = po_task_new(context, 0, 0);
    PO_TRY(po_task_survey(task, scenario, error));
    for (int i = 0; i < po_given(context->request, "of"); i++)
        PO_TRY(po_task_track(task, po_given_item(context->request, "of", i), error));
    PO_TRY(po_context_enumerate(context, task, error));

    if (po_is_set(optimal->values, "against"))
        po_record_title(record, "%s: the best reply of seat %d to %s", scenario->game->name,
                        seat + 1, po_text(optimal->values, "against"));
    else
        po_record_title(record, "%s: best play", scenario->game->name);
    PO_SET(record->answer, "agent", optimal->spec);
    po_summarize_setup(record, context->setup, scenario);
    po_summarize_seats(record, scenario);
    tell_value(record, scenario, solution);
    po_summarize_survey(&(po_summary){record, context, scenario, task});
    return tell_play(context, record, scenario, solution, error);
}

const po_command po_solve_command = {
    .name = "solve",
    .summary = "exact best play of a small game with nothing hidden, or the best reply to an agent",
    .details = "It gives the value of a game of one or two sides, how its games end, and a short "
               "table of what to play when. The agent 'optimal' plays the solution in any other "
               "command.",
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
            PO_POSITIONS_OPTION("100M"),
            {0}},
    .experiment = solve,
};
