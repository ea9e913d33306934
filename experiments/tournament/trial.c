/* A tournament without rivals: each entrant has the table to itself, and all meet the same dice. */
#include "analysis/render/numbers.h"
#include "experiments/common/summary/summary.h"
#include "experiments/tournament/tournament.h"
#include <math.h>

typedef struct {
    po_tournament *tournament;
    po_goal goal;
    unsigned hints;
    po_task *task; /* has an arm for each entrant, and then one for each pair */
} trial;

static po_status read_goal(trial *t, po_error *error) {
    PO_TRY(po_given_goal_with_of(t->tournament->context->request, &t->goal, error));
    if (t->goal.quantity || t->tournament->plain->schema.layout.contest != PO_NO_WINNER)
        return PO_OK;
    return PO_REFUSE(error, "%s has no winner: say what to rank by, with --maximize or --minimize",
                     t->tournament->plain->game->name);
}

static po_status add_arm(const trial *t, int entrant, int versus, po_error *error) {
    return po_task_score(t->task, po_task_arm(t->task, versus),
                         t->tournament->scenarios->pdata[entrant],
                         t->goal.quantity ? t->goal.quantity : "P(not no_winner)", error);
}

/* How much better the first is than the second, which is another. */
static po_estimate lead_of(const trial *t, int first, int second, double alpha) {
    int later = MAX(first, second), earlier = MIN(first, second);
    int arm = t->tournament->count + later * (later - 1) / 2 + earlier;
    po_estimate lead = po_arm_difference(t->task, arm, alpha, PO_FIXED_GAMES);
    return (first == later) != t->goal.minimize ? lead
                                                : (po_estimate){-lead.mean, -lead.high, -lead.low};
}

/* The best entrant that is provably better, by simultaneous intervals; -1 if there is none. */
static int dominator_of(const trial *t, const int *order, int entrant) {
    const int count = t->tournament->count;
    for (int place = 0; order[place] != entrant; place++)
        if (lead_of(t, order[place], entrant,
                    t->tournament->context->alpha * 2 / count / (count - 1))
                .low > 0)
            return order[place];
    return -1;
}

static po_estimate rating_of(const trial *t, const int *order, int entrant) {
    return entrant == order[0] ? po_exactly(0)
                               : lead_of(t, entrant, order[0], t->tournament->context->alpha);
}

static void answer(const trial *t, const int *order) {
    const po_tournament *tournament = t->tournament;
    for (int entrant = 0; entrant < tournament->count; entrant++) {
        const po_task *survey = tournament->surveys->pdata[entrant];
        po_estimate lost =
            po_survey_value(survey, survey->counts, po_task_quantity(survey, "no_winner"),
                            tournament->context->alpha)
                .estimate;
        int dominator = dominator_of(t, order, entrant);
        json_t *own = po_answer_entrant(tournament, entrant);
        json_object_set_new(
            own, "win",
            po_json_estimate((po_estimate){1 - lost.mean, 1 - lost.high, 1 - lost.low}));
        json_object_set_new(
            own, "value",
            po_json_estimate(po_arm_estimate(t->task, entrant, tournament->context->alpha)));
        json_object_set_new(own, "rating", po_json_estimate(rating_of(t, order, entrant)));
        json_object_set_new(own, "nash", json_real(entrant == order[0]));
        json_object_set_new(own, "dominated_by",
                            dominator < 0 ? json_null()
                                          : json_string(tournament->entrants[dominator].name));
    }
}

static void add_ranking(const trial *t, const int *order) {
    const po_tournament *tournament = t->tournament;
    po_sheet *sheet =
        po_record_sheet(tournament->record, "standings", "Standings", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "agent", "Entrant", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "value", t->goal.quantity ? t->goal.quantity : "Games won",
                    PO_CELL_ESTIMATE, t->hints);
    po_sheet_column(sheet, "rating", "Beside the best", PO_CELL_ESTIMATE,
                    t->hints | PO_HINT_SIGNED);
    g_autoptr(GString) level = g_string_new(NULL);
    for (int place = 0; place < tournament->count; place++) {
        const char *name = tournament->entrants[order[place]].name;
        po_put_text(sheet, name);
        po_put_estimate(sheet, po_arm_estimate(t->task, order[place], tournament->context->alpha));
        po_put_estimate(sheet, place ? rating_of(t, order, order[place]) : po_no_estimate());
        if (place && dominator_of(t, order, order[place]) < 0)
            g_string_append_printf(level, "%s%s", level->len ? ", " : "", name);
    }
    po_record_figure(tournament->record, &(po_figure){PO_FIGURE_FOREST, "ratings", "Standings",
                                                      .sheet = sheet, .x = "agent", .y = "value"});
    const char *leader = tournament->entrants[order[0]].name;
    po_phrase value =
        po_say_estimate(po_arm_estimate(t->task, order[0], tournament->context->alpha), t->hints);
    if (level->len)
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "No entrant is clearly the best: %s comes first, but these games cannot "
                          "tell it from %s.",
                          leader, level->str);
    else
        po_record_finding(tournament->record, PO_TONE_GOOD,
                          "The strongest entrant is %s: its %s is %s.", leader,
                          t->goal.quantity ? t->goal.quantity : "share of games won", value.text);
}

po_status po_hold_trial(po_tournament *tournament, po_error *error) {
    po_context *context = tournament->context;
    const int count = tournament->count;
    trial t = {tournament};
    PO_TRY(read_goal(&t, error));
    PO_TRY(po_tournament_size(tournament, count, error));
    g_autoptr(po_task) task = t.task = po_task_new(context, 0, tournament->games);
    for (int entrant = 0; entrant < count; entrant++)
        PO_TRY(add_arm(&t, entrant, PO_UNPAIRED, error));
    for (int later = 1; later < count; later++)
        for (int earlier = 0; earlier < later; earlier++)
            PO_TRY(add_arm(&t, later, earlier, error));
    t.hints = po_hints_for(g_array_index(task->arms, po_arm, 0).quantity);
    context->expected_games *= 2;
    PO_TRY(po_context_play(context, &task, 1, error));
    PO_TRY(po_context_play(context, (po_task **)tournament->surveys->pdata, count, error));
    po_measure_distances(tournament, t.goal);
    if (task->counts->games == 0) return PO_OK;

    g_autofree double *merits = g_new(double, (size_t)count);
    for (int entrant = 0; entrant < count; entrant++) {
        double mean = po_arm_estimate(task, entrant, context->alpha).mean;
        merits[entrant] = isnan(mean) ? -INFINITY : t.goal.minimize ? -mean : mean;
    }
    g_autofree int *order = po_rank_entrants(merits, count);
    answer(&t, order);
    add_ranking(&t, order);
    po_report_distances(tournament, order, t.hints);
    return PO_OK;
}
