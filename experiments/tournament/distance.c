/* How far each entrant is from best play, where the game is small enough to know exactly.
 *
 * Between two seats that is what the best reply to it wins beyond half, over both seats. Without
 * rivals it is the value of best play minus its own. */
#include "experiments/tournament/tournament.h"
#include "runner/exact.h"
#include "solvers/exact.h"
#include <math.h>
#include <string.h>

enum { USUAL_POSITIONS = 1000000, USUAL_SCRIPT_POSITIONS = 10000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_solution, po_solution_free)

static double step_of(const po_scenario *scenario, po_goal goal) {
    return goal.outcome == PO_OUTCOME_WINNERS ? 1
                                              : scenario->schema.outcomes[goal.outcome].metric.step;
}

/* This and the next two give NaN for what is out of reach. */
static double best_value(const po_scenario *scenario, const po_problem *problem) {
    g_autoptr(po_solution) solution = NULL;
    po_error ignored;
    if (po_solve(scenario, problem, &solution, &ignored) != PO_OK) return NAN;
    return solution->value * step_of(scenario, problem->goal);
}

static double own_value(const po_scenario *scenario, const po_problem *problem) {
    g_autoptr(po_evaluation) evaluation = NULL;
    po_error ignored;
    if (po_evaluate(scenario, &problem->limits, &evaluation, &ignored) != PO_OK) return NAN;
    if (problem->goal.outcome == PO_OUTCOME_WINNERS)
        return po_evaluation_share(evaluation, (1U << scenario->schema.layout.seats) - 1);
    return evaluation->means[problem->goal.outcome] * step_of(scenario, problem->goal);
}

static double exploitability(const po_scenario *scenario, po_problem problem) {
    double total = 0;
    problem.reply = problem.shares_draws = true;
    for (problem.seat = 0; problem.seat < 2 && !isnan(total); problem.seat++)
        total += best_value(scenario, &problem);
    return total / 2 - 0.5;
}

/* False if the value is not in the journal and must be worked out. After an interrupt it is NaN. */
static bool recall(po_context *context, const char *key, double *value) {
    const GArray *known = po_context_recall(context, key);
    *value = NAN;
    if (known && known->len == 1) memcpy(value, known->data, sizeof *value);
    return known || context->stopped;
}

static void remember(po_context *context, const char *key, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (!context->stopped) po_context_remember(context, key, &bits, 1);
}

static bool is_in_reach(const po_tournament *tournament) {
    const po_layout *layout = &tournament->plain->schema.layout;
    if (!tournament->has_one_game || layout->hidden) return false;
    if (tournament->plain->schema.payoff) return layout->seats == 1;
    return tournament->side_count == 1 || layout->seats == 2;
}

void po_measure_distances(po_tournament *tournament, po_goal goal) {
    po_context *context = tournament->context;
    const po_scenario *plain = tournament->plain;
    uint64_t usual = plain->game->open ? USUAL_SCRIPT_POSITIONS : USUAL_POSITIONS;
    po_problem problem = {.goal = goal,
                          .limits = {po_given_count(context->request, "max-positions", usual),
                                     po_context_watch(context)}};
    po_error ignored;
    if (!is_in_reach(tournament) || po_goal_find_metric(plain, &problem.goal, &ignored) != PO_OK)
        return;
    if (problem.goal.per_seat && plain->schema.layout.seats > 1) return;
    context->activity = "Solving";
    double best = NAN;
    if (!recall(context, "best play", &best))
        remember(context, "best play", best = best_value(plain, &problem));
    for (int entrant = 0; entrant < tournament->count && !isnan(best); entrant++) {
        const po_scenario *own = tournament->scenarios->pdata[entrant];
        g_autofree char *key = g_strconcat("distance ", own->label, NULL);
        double *distance = &tournament->distances[entrant];
        if (recall(context, key, distance)) continue;
        *distance = tournament->side_count == 2
                        ? exploitability(own, problem)
                        : (best - own_value(own, &problem)) * (goal.minimize ? -1 : 1);
        if (*distance < 1e-9) *distance = 0;
        remember(context, key, *distance);
    }
}

void po_report_distances(const po_tournament *tournament, const int *order, unsigned hints) {
    const double *distances = tournament->distances;
    int nearest = order[0];
    for (int place = 0; place < tournament->count; place++)
        if (isnan(distances[nearest]) || distances[order[place]] < distances[nearest])
            nearest = order[place];
    if (isnan(distances[nearest])) return;
    po_sheet *sheet = PO_SHEET(tournament->record, "distances", "Distance from best play",
                               PO_SHEET_SUMMARY, {"agent", "Entrant", PO_CELL_TEXT},
                               {"distance", "Distance", PO_CELL_REAL, hints | PO_HINT_BAR});
    for (int place = 0; place < tournament->count; place++)
        PO_PUT(sheet, tournament->entrants[order[place]].name, distances[order[place]]);
    po_sheet_note(
        sheet, tournament->side_count == 2
                   ? "Exactly how much more than half the best reply to it wins, over both seats."
                   : "Exactly how much better best play does.");
    const char *name = tournament->entrants[nearest].name;
    if (distances[nearest] == 0)
        po_record_finding(tournament->record, PO_TONE_GOOD,
                          "The game is solved, and nothing does better than %s.", name);
    else
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "The game is solved. Nearest to best play is %s, which gives away %s.",
                          name, po_say_real(distances[nearest], hints).text);
}
