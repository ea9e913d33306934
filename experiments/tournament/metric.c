/* The leader and the seats, where rivals play for a metric. */
#include "experiments/tournament/tournament.h"
#include <math.h>

bool po_is_constant_sum(const po_standings *standings) {
    const double *values = standings->jackknife->values;
    const double sum = 2 * values[po_payoff_at(standings, 0, 0)];
    for (int one = 0; one < standings->tournament->count; one++)
        for (int other = 0; other <= one; other++)
            if (fabs(values[po_payoff_at(standings, one, other)] +
                     values[po_payoff_at(standings, other, one)] - sum) > 1e-9 * standings->span)
                return false;
    return true;
}

/* The results picked the leader, so the intervals are widened to hold for all pairs at once. */
void po_announce_metric_leader(const po_standings *standings) {
    const po_tournament *tournament = standings->tournament;
    const int *order = standings->order, means = standings->at.mean_metric;
    g_autoptr(GPtrArray) tied = g_ptr_array_new();
    for (int place = 1; place < tournament->count; place++)
        if (!(po_payoff_lead(standings, means + order[0], means + order[place],
                             po_pairs_alpha(tournament))
                  .low > 0))
            g_ptr_array_add(tied, (void *)po_name_at(standings, order[place]));
    g_autofree char *others = po_say_list(tied, tied->len);
    const po_estimate mean =
        po_payoff_lead(standings, means + order[0], PO_MINUS_NOTHING, tournament->alpha);
    if (tied->len)
        po_record_finding(tournament->record, PO_TONE_NEUTRAL,
                          "No entrant is clearly the best: %s has the highest mean of %s, but "
                          "these games cannot tell it from %s.",
                          po_name_at(standings, order[0]), standings->metric, others);
    else
        po_record_finding(tournament->record, PO_TONE_GOOD,
                          "The strongest entrant is %s: its mean of %s against the others is %s.",
                          po_name_at(standings, order[0]), standings->metric,
                          po_say_estimate(mean, 0).text);
}

/* The mean over the side's seats, with each entrant against itself. They all met the same dice, and
 * however their errors go together, that of their mean is no larger than the mean of them. */
static po_estimate side_payoff(const po_tournament *tournament, int side, double alpha,
                               double *variance) {
    const po_schema *schema = &tournament->plain->schema;
    const double share = 1.0 / tournament->count / __builtin_popcount(tournament->sides[side]);
    po_estimate mean = {0};
    *variance = 0;
    for (int entrant = 0; entrant < tournament->count; entrant++)
        for (int seat = 0; seat < schema->layout.seats; seat++) {
            if (!(tournament->sides[side] >> seat & 1)) continue;
            const po_task *survey = tournament->surveys->pdata[entrant];
            const po_measurement own = po_survey_value(
                survey, survey->counts,
                po_task_quantity(survey, schema->outcomes[schema->payoff + seat].name), alpha);
            mean.mean += share * own.estimate.mean;
            mean.low += share * own.estimate.low;
            mean.high += share * own.estimate.high;
            *variance += share * own.sd * own.sd;
        }
    return mean;
}

void po_report_metric_seats(const po_standings *standings) {
    const po_tournament *tournament = standings->tournament;
    const int sides = tournament->side_count;
    po_record *record = tournament->record;
    po_sheet *sheet =
        PO_SHEET(record, "seats", "Seat bias, when each entrant plays itself", PO_SHEET_SUMMARY,
                 {"seat", "Seat", PO_CELL_TEXT}, {"payoff", standings->metric, PO_CELL_ESTIMATE});
    po_answer_rows(record, "seats", sheet);
    g_auto(GStrv) names = g_new0(char *, (size_t)sides + 1);
    po_estimate means[PO_MAX_SEATS] = {0};
    double variance = 0;
    for (int side = 0; side < sides; side++) {
        double own = 0;
        names[side] = po_side_name(tournament, side);
        means[side] = side_payoff(tournament, side, tournament->alpha / sides, &own);
        variance += own / sides;
        PO_PUT(sheet, names[side], side_payoff(tournament, side, tournament->alpha, &own));
    }
    if (!po_cell_missing(&sheet->columns[1], 0))
        PO_FIGURE(record, PO_FIGURE_FOREST, "seats", sheet->title, .sheet = sheet, .x = "seat",
                  .y = "payoff");
    po_report_payoff_fairness(
        record, tournament->context->request,
        &(po_seat_payoffs){standings->metric, " Rotation keeps that out of the standings.", sides,
                           names, means, sqrt(variance), tournament->games});
}
