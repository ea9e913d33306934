/* The metrics' means, spreads and distributions, and the quantities that the user asked for. */
#include "experiments/summary/summary.h"

#include "analysis/quantities/exact.h"
#include "analysis/render/numbers.h"
#include <math.h>
#include <string.h>

enum { MOST_FIGURES = 12 };

static const po_histogram *histogram_of(const po_survey *survey, int outcome) {
    return &survey->task->counts->tallies[0]->outcomes[outcome];
}

static po_quantity metric_of(const po_survey *survey, int outcome) {
    const double step = survey->scenario->schema.outcomes[outcome].metric.step;
    return (po_quantity){.variable = {PO_VARIABLE_OUTCOME, outcome, .unit = step}};
}

/* The values that came up, with their exact chances or else their counts. */
static GArray *odds_of(const po_survey *survey, int outcome) {
    GArray *odds = po_odds_new();
    const po_quantity metric = metric_of(survey, outcome);
    const po_histogram *histogram = histogram_of(survey, outcome);
    if (survey->task->counts->exact)
        po_exact_odds_add(survey->task->counts->exact[0], &metric, odds);
    for (int i = 0; i < histogram->size; i++)
        g_array_append_vals(odds, &(po_odds){histogram->values[i], (double)histogram->counts[i]},
                            1);
    return odds;
}

static double percentile(const po_survey *survey, int outcome, double share) {
    if (survey->task->counts->exact) {
        const po_quantity metric = metric_of(survey, outcome);
        g_autoptr(GArray) odds = odds_of(survey, outcome);
        return po_odds_percentile(odds, &metric, share);
    }
    return po_percentile_interval(histogram_of(survey, outcome), share, survey->lab->alpha).mean *
           survey->scenario->schema.outcomes[outcome].metric.step;
}

static bool is_amount(const po_outcome *outcome) {
    return outcome->kind == PO_AMOUNT && !outcome->metric.labels;
}

/* A game that marks no metric as main has all of them shown. */
static bool is_main(const po_schema *schema, int outcome) {
    bool any = false;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count && !any; i++)
        any = schema->outcomes[i].metric.main;
    return schema->outcomes[outcome].kind == PO_AMOUNT &&
           (!any || schema->outcomes[outcome].metric.main);
}

static void add_sheet(const po_survey *survey, bool main) {
    const po_schema *schema = &survey->scenario->schema;
    po_sheet *sheet = NULL;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        if (!is_amount(&schema->outcomes[i]) || is_main(schema, i) != main) continue;
        po_value value = po_surveyed(survey, "%s", schema->outcomes[i].name);
        if (isnan(value.estimate.mean)) continue;
        if (!sheet) {
            sheet = po_record_sheet(survey->record, main ? "metrics" : "other_metrics",
                                    main ? "Metrics" : "Other metrics",
                                    main ? PO_SHEET_SUMMARY : PO_SHEET_DETAIL);
            po_sheet_column(sheet, "metric", "Metric", PO_CELL_TEXT, 0);
            po_sheet_column(sheet, "mean", "Mean", PO_CELL_ESTIMATE, 0);
            po_sheet_column(sheet, "sd", "SD", PO_CELL_REAL, 0);
            po_sheet_column(sheet, "median", "Median", PO_CELL_REAL, 0);
            po_sheet_column(sheet, "middle", "Middle 90%", PO_CELL_TEXT, 0);
        }
        po_put_text(sheet, schema->outcomes[i].name);
        po_put_estimate(sheet, value.estimate);
        po_put_real(sheet, value.sd);
        po_put_real(sheet, value.median);
        if (isnan(value.median))
            po_put_missing(sheet);
        else
            po_put_format(sheet, "%s to %s", po_say_real(percentile(survey, i, 0.05), 0).text,
                          po_say_real(percentile(survey, i, 0.95), 0).text);
    }
}

static void add_kinds(const po_survey *survey, int outcome) {
    const po_outcome *declared = &survey->scenario->schema.outcomes[outcome];
    g_autoptr(GArray) odds = odds_of(survey, outcome);
    double recorded = 0;
    PO_FOR_ITEMS (po_odds, one, odds) recorded += one->score == PO_NOT_RECORDED ? 0 : one->chance;
    if (odds->len < 2) return;
    g_autofree char *name = g_strconcat("kinds_of_", declared->name, NULL);
    po_sheet *sheet = po_record_sheet(survey->record, name, declared->name,
                                      declared->metric.main ? PO_SHEET_SUMMARY : PO_SHEET_DETAIL);
    po_sheet_column(sheet, "kind", "Kind", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "share", "Share of games", PO_CELL_ESTIMATE,
                    PO_HINT_PERCENT | PO_HINT_BAR);
    PO_FOR_ITEMS (po_odds, one, odds) {
        g_autofree char *label = po_metric_label(&declared->metric, one->score);
        if (!label) continue;
        po_put_text(sheet, label);
        po_put_estimate(sheet, survey->task->counts->exact
                                   ? po_exactly(one->chance / recorded)
                                   : po_rate_interval(one->chance, recorded, survey->lab->alpha));
    }
}

/* One picture for a metric, with a series for each seat. The seats' rows follow each other. */
static void add_figure(const po_survey *survey, const po_outcome *outcome, const char *last_name) {
    const bool exact = survey->task->counts->exact;
    const po_sheet *sheet =
        po_record_find_sheet(survey->record, exact ? "chances" : "distributions");
    const po_cells *names = po_sheet_find(sheet, "quantity");
    size_t first = 0, end = sheet->rows;
    while (first < end && strcmp(po_cell_text(names, first), outcome->name) != 0) first++;
    while (end > first && strcmp(po_cell_text(names, end - 1), last_name) != 0) end--;
    g_autofree char *name =
        g_strndup(outcome->name, strlen(outcome->name) - (outcome->seat ? 2 : 0));
    g_autofree char *file = g_strconcat("distribution_", name, NULL),
                    *title = g_strconcat("Distribution of ", name, NULL);
    po_record_figure(survey->record,
                     &(po_figure){PO_FIGURE_DISTRIBUTION, file, title, outcome->metric.help, sheet,
                                  "value", exact ? "chance" : "games",
                                  outcome->seat ? "quantity" : NULL, .x_label = name,
                                  .first_row = first, .row_count = end - first});
}

static void add_figures(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    for (int i = PO_FIRST_METRIC, figures = 0; i < schema->outcome_count && figures < MOST_FIGURES;
         i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        if (!is_amount(outcome) || !is_main(schema, i) || outcome->seat > 1) continue;
        int last = outcome->seat ? i + schema->layout.seats - 1 : i, most_values = 0;
        for (int seat = i; seat <= last; seat++) {
            g_autoptr(GArray) odds = odds_of(survey, seat);
            most_values = MAX(most_values, (int)odds->len);
        }
        if (most_values < 2) continue;
        add_figure(survey, outcome, schema->outcomes[last].name);
        figures++;
    }
}

static void tell_length(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    g_autofree char *own =
        g_strconcat(schema->layout.round_name ? schema->layout.round_name : "round", "s", NULL);
    const char *const names[] = {own, "rounds", "turns"};
    for (int i = 0; i < PO_COUNT(names); i++) {
        int outcome = po_find_outcome(schema, names[i]);
        if (outcome < 0 || !is_amount(&schema->outcomes[outcome]) ||
            isnan(percentile(survey, outcome, 0.5)))
            continue;
        po_record_finding(survey->record, PO_TONE_NEUTRAL,
                          "A game lasts %s %s on average, and nine in ten last from %s to %s.",
                          po_say_mean(po_surveyed(survey, "%s", names[i]).estimate, 0).text,
                          names[i], po_say_real(percentile(survey, outcome, 0.05), 0).text,
                          po_say_real(percentile(survey, outcome, 0.95), 0).text);
        return;
    }
}

static void add_asked(const po_survey *survey) {
    const po_request *request = survey->lab->request;
    if (!po_given(request, "of")) return;
    po_sheet *sheet = po_record_sheet(survey->record, "asked", "Asked for", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "quantity", "Quantity", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "value", "Value", PO_CELL_TEXT, 0);
    for (int i = 0; i < po_given(request, "of"); i++) {
        const char *text = po_given_item(request, "of", i);
        po_estimate value = po_surveyed(survey, "%s", text).estimate;
        unsigned hints = po_hints_for(po_task_quantity(survey->task, text));
        po_put_text(sheet, text);
        /* A percentile of whole numbers soon has no width, though it is not exact. */
        po_put_text(sheet, (value.low == value.high ? po_say_real(value.mean, hints)
                                                    : po_say_estimate(value, hints))
                               .text);
    }
}

void po_summarize_metrics(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    add_sheet(survey, true);
    add_sheet(survey, false);
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++)
        if (schema->outcomes[i].metric.labels) add_kinds(survey, i);
    add_asked(survey);
    add_figures(survey);
    tell_length(survey);
}
