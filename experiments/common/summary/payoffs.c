/* What each seat gets where seats play for a metric, and whether that is fair. */
#include "experiments/common/summary/summary.h"

#include <math.h>

/* As the usual margin of 0.01 is to a win that two seats share evenly. */
static const double USUAL_MARGIN_IN_DEVIATIONS = 0.02;
/* Exact values that differ by less, relative to their size, are equal. */
static const double ROUNDING = 1e-12;

static po_estimate find_gap(const po_seat_payoffs *seats, int *best, int *worst) {
    const po_estimate *means = seats->means;
    double highest = -INFINITY, lowest = INFINITY;
    for (int i = 0; i < seats->count; i++) {
        if (isnan(means[i].mean)) return po_no_estimate();
        if (means[i].mean > means[*best].mean) *best = i;
        if (means[i].mean <= means[*worst].mean) *worst = i;
        highest = fmax(highest, means[i].high);
        lowest = fmin(lowest, means[i].low);
    }
    if (highest - lowest < ROUNDING * fmax(1, fabs(means[*best].mean))) return po_exactly(0);
    return (po_estimate){means[*best].mean - means[*worst].mean,
                         fmax(means[*best].low - means[*worst].high, 0), highest - lowest};
}

void po_report_payoff_fairness(po_record *record, const po_request *request,
                               const po_seat_payoffs *seats) {
    int best = 0, worst = 0;
    const po_estimate gap = find_gap(seats, &best, &worst);
    const double margin =
        po_given_number(request, "margin", fmax(USUAL_MARGIN_IN_DEVIATIONS * seats->deviation, 0));
    const po_verdict verdict = isnan(gap.mean) ? PO_UNDECIDED : po_judge(gap, -1, margin);
    PO_SET(record->answer, "payoff_gap", gap, "margin", margin, "fairness",
           verdict == PO_INSIDE    ? "fair"
           : verdict == PO_OUTSIDE ? "unfair"
                                   : "undecided");
    const po_phrase within = po_say_real(margin, 0), found = po_say_estimate(gap, 0);
    if (isnan(gap.mean))
        po_record_finding(record, PO_TONE_WARNING,
                          "No game recorded %s for some seat, so there is no verdict on the seats.",
                          seats->payoff);
    else if (verdict == PO_INSIDE)
        po_record_finding(record, PO_TONE_GOOD,
                          "The seats are fair with these agents: their means of %s are within %s "
                          "of each other, with a gap of %s.%s",
                          seats->payoff, within.text, found.text, seats->caveat);
    else if (verdict == PO_OUTSIDE)
        po_record_finding(
            record, PO_TONE_WARNING,
            "The seats are unfair with these agents: %s is ahead of %s in %s by %s.%s",
            seats->names[best], seats->names[worst], seats->payoff, found.text, seats->caveat);
    else
        po_record_finding(
            record, PO_TONE_NEUTRAL,
            "Whether the seats are fair within %s in %s is undecided: the gap is %s. %s%s",
            within.text, seats->payoff, found.text,
            po_say_games_to_settle(po_games_to_settle(gap, -1, margin, (double)seats->games),
                                   "games")
                .text,
            seats->caveat);
}

void po_summarize_payoffs(const po_summary *summary, const char *caveat) {
    const po_schema *schema = &summary->scenario->schema;
    const po_task *task = summary->task;
    const int count = schema->layout.seats;
    po_sheet *sheet =
        PO_SHEET(summary->record, "payoffs", "What the seats get", PO_SHEET_SUMMARY,
                 {"seat", "Seat", PO_CELL_TEXT}, {"payoff", schema->payoff_name, PO_CELL_ESTIMATE});
    g_auto(GStrv) names = g_new0(char *, (size_t)count + 1);
    po_estimate means[PO_MAX_SEATS] = {0};
    double variance = 0;
    for (int seat = 0; seat < count; seat++) {
        const char *name = schema->outcomes[schema->payoff + seat].name;
        const po_measurement value = po_survey_value(
            task, task->counts, po_task_quantity(task, name), summary->context->alpha / count);
        means[seat] = value.estimate;
        variance += value.sd * value.sd / count;
        names[seat] = g_strdup_printf("seat %d", seat + 1);
        g_autofree char *agent = po_say_agent(summary->scenario->seats[seat]->spec);
        po_put_format(sheet, "%d: %s", seat + 1, agent);
        PO_PUT(sheet, po_summary_value(summary, "%s", name).estimate);
    }
    PO_FIGURE(summary->record, PO_FIGURE_FOREST, "payoffs", sheet->title, .sheet = sheet,
              .x = "seat", .y = "payoff");
    po_report_payoff_fairness(summary->record, summary->context->request,
                              &(po_seat_payoffs){schema->payoff_name, caveat, count, names, means,
                                                 sqrt(variance), task->counts->games});
}
