/* A tournament without rivals: each entrant has the table to itself, and all meet the same dice. */
#include "experiments/tournament/tournament.h"
#include <math.h>

typedef struct {
    po_tournament *tournament;
    po_goal goal;
    unsigned hints;
    po_task *task; /* has an arm for each entrant, and then one for each pair */
} solo_games;

static po_status add_arm(const solo_games *solo, int entrant, int versus, po_error *error) {
    const po_scenario *scenario = solo->tournament->scenarios->pdata[entrant];
    const po_schema *schema = &scenario->schema;
    const int arm = po_task_arm(solo->task, versus);
    if (!solo->goal.per_seat)
        return po_task_score(solo->task, arm, scenario,
                             solo->goal.quantity ? solo->goal.quantity : "P(not no_winner)", error);
    for (int seat = 0; seat < schema->layout.seats; seat++)
        PO_TRY(po_task_score(solo->task, arm, scenario,
                             schema->outcomes[schema->payoff + seat].name, error));
    return PO_OK;
}

/* How much better the first is than the second, which is another. */
static po_estimate lead_of(const solo_games *solo, int first, int second, double alpha) {
    int later = MAX(first, second), earlier = MIN(first, second);
    int arm = solo->tournament->count + later * (later - 1) / 2 + earlier;
    po_estimate lead = po_arm_difference(solo->task, arm, alpha, PO_FIXED_GAMES);
    return (first == later) != solo->goal.minimize
               ? lead
               : (po_estimate){-lead.mean, -lead.high, -lead.low};
}

/* The best entrant that is provably better, by simultaneous intervals; -1 if there is none. */
static int dominator_of(const solo_games *solo, const int *order, int entrant) {
    for (int place = 0; order[place] != entrant; place++)
        if (lead_of(solo, order[place], entrant, po_pairs_alpha(solo->tournament)).low > 0)
            return order[place];
    return -1;
}

static void put_entrant(const solo_games *solo, po_sheet *sheet, const int *order, int entrant) {
    const po_task *survey = solo->tournament->surveys->pdata[entrant];
    const double alpha = solo->tournament->alpha;
    const bool is_best = entrant == order[0];
    json_t *row =
        po_put_entrant(solo->tournament, sheet, entrant, dominator_of(solo, order, entrant));
    PO_PUT(sheet, po_arm_estimate(solo->task, entrant, alpha),
           is_best ? po_no_estimate() : lead_of(solo, entrant, order[0], alpha));
    if (solo->goal.per_seat) PO_SET(row, "payoff", po_arm_estimate(solo->task, entrant, alpha));
    if (is_best) PO_SET(row, "rating", po_exactly(0));
    const po_quantity *lost = po_task_quantity(survey, "no_winner");
    PO_SET(row, "win",
           po_complement(po_survey_value(survey, survey->counts, lost, alpha).estimate));
    PO_SET(row, "nash", is_best ? 1.0 : 0.0);
}

static void add_ranking(const solo_games *solo, const int *order) {
    const po_tournament *tournament = solo->tournament;
    po_sheet *sheet =
        PO_SHEET(tournament->record, "standings", "Standings", PO_SHEET_SUMMARY,
                 {"agent", "Entrant", PO_CELL_TEXT},
                 {"value", solo->goal.quantity ? solo->goal.quantity : "Games won",
                  PO_CELL_ESTIMATE, solo->hints},
                 {"rating", "Beside the best", PO_CELL_ESTIMATE, solo->hints | PO_HINT_SIGNED});
    po_answer_rows(tournament->record, "agents", sheet);
    po_order_keys(sheet, "agent name plays distance win value rating nash");
    g_autoptr(GString) tied = g_string_new(NULL);
    for (int place = 0; place < tournament->count; place++) {
        const char *name = tournament->entrants[order[place]].name;
        put_entrant(solo, sheet, order, order[place]);
        if (place && dominator_of(solo, order, order[place]) < 0)
            g_string_append_printf(tied, "%s%s", tied->len ? ", " : "", name);
    }
    PO_FIGURE(tournament->record, PO_FIGURE_FOREST, "ratings", "Standings", .sheet = sheet,
              .x = "agent", .y = "value");
    const char *leader = tournament->entrants[order[0]].name;
    po_phrase value =
        po_say_estimate(po_arm_estimate(solo->task, order[0], tournament->alpha), solo->hints);
    if (tied->len)
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "No entrant is clearly the best: %s comes first, but these games cannot "
                          "tell it from %s.",
                          leader, tied->str);
    else
        po_record_finding(
            tournament->record, PO_TONE_GOOD, "The strongest entrant is %s: its %s is %s.", leader,
            solo->goal.quantity ? solo->goal.quantity : "share of games won", value.text);
}

po_status po_play_solo(po_tournament *tournament, po_error *error) {
    po_context *context = tournament->context;
    const int count = tournament->count;
    solo_games solo = {tournament};
    PO_TRY(po_given_goal_with_of(context->request, &solo.goal, error));
    if (!solo.goal.quantity) solo.goal = po_payoff_goal(&tournament->plain->schema);
    if (!solo.goal.quantity && tournament->plain->schema.layout.contest == PO_NO_WINNER)
        return PO_REFUSE(
            error, "%s has no winner, so say what counts with --payoff, --maximize or --minimize",
            tournament->plain->game->name);
    PO_TRY(po_tournament_size(tournament, count, error));
    g_autoptr(po_task) task = solo.task = po_task_new(context, 0, tournament->games);
    for (int entrant = 0; entrant < count; entrant++)
        PO_TRY(add_arm(&solo, entrant, PO_UNPAIRED, error));
    for (int later = 1; later < count; later++)
        for (int earlier = 0; earlier < later; earlier++)
            PO_TRY(add_arm(&solo, later, earlier, error));
    solo.hints = po_hints_for(g_array_index(task->arms, po_arm, 0).quantity);
    context->expected_games *= 2;
    PO_TRY(po_tournament_play(tournament, &task, 1, error));
    po_measure_distances(tournament, solo.goal);
    if (task->counts->games == 0) return PO_OK;

    g_autofree double *merits = g_new(double, (size_t)count);
    for (int entrant = 0; entrant < count; entrant++) {
        double mean = po_arm_estimate(task, entrant, context->alpha).mean;
        merits[entrant] = isnan(mean) ? -INFINITY : solo.goal.minimize ? -mean : mean;
    }
    g_autofree int *order = po_rank_entrants(merits, count);
    add_ranking(&solo, order);
    po_report_distances(tournament, order, solo.hints);
    return PO_OK;
}
