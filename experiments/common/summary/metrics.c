/* The metrics' means, spreads and distributions, and the quantities that the user asked for. */
#include "experiments/common/summary/summary.h"

#include "analysis/quantities/exact.h"
#include "analysis/render/numbers.h"
#include <math.h>
#include <string.h>

enum { MOST_FIGURES = 8, FEWEST_POOLED = 3 };
static const double ALIKE_DEVIATIONS = 0.05;

static const po_histogram *histogram_of(const po_survey *survey, int outcome) {
    return &survey->task->counts->tallies[0]->outcomes[outcome];
}

static po_quantity metric_of(const po_survey *survey, int outcome) {
    const double step = survey->scenario->schema.outcomes[outcome].metric.step;
    return (po_quantity){.variable = {PO_VARIABLE_OUTCOME, outcome, .unit = step}};
}

static GArray *odds_in(const po_histogram *histogram) {
    GArray *odds = po_odds_new();
    for (int i = 0; i < histogram->size; i++)
        g_array_append_vals(odds, &(po_odds){histogram->values[i], (double)histogram->counts[i]},
                            1);
    return odds;
}

/* The values that came up, with their exact chances or else their counts. */
static GArray *odds_of(const po_survey *survey, int outcome) {
    GArray *odds = odds_in(histogram_of(survey, outcome));
    const po_quantity metric = metric_of(survey, outcome);
    if (survey->task->counts->exact)
        po_exact_odds_add(survey->task->counts->exact[0], &metric, odds);
    return odds;
}

static double percentile(const po_survey *survey, int outcome, double share) {
    if (survey->task->counts->exact) {
        const po_quantity metric = metric_of(survey, outcome);
        g_autoptr(GArray) odds = odds_of(survey, outcome);
        return po_odds_percentile(odds, &metric, share);
    }
    return po_percentile_interval(histogram_of(survey, outcome), share, survey->context->alpha)
               .mean *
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

/* The outcomes of a metric follow each other: one, or one for each seat. */
static int outcomes_of(const po_schema *schema, int first) {
    return schema->outcomes[first].seat ? schema->layout.seats : 1;
}

static char *name_without_seat(const po_outcome *outcome) {
    const char *dot = outcome->seat ? strrchr(outcome->name, '.') : NULL;
    return dot ? g_strndup(outcome->name, (size_t)(dot - outcome->name)) : g_strdup(outcome->name);
}

static po_measurement value_of(const po_survey *survey, int outcome) {
    return po_surveyed(survey, "%s", survey->scenario->schema.outcomes[outcome].name);
}

/* Whether one row and one curve can stand for all seats. */
static bool seats_are_alike(const po_survey *survey, int first) {
    const int count = outcomes_of(&survey->scenario->schema, first);
    if (count < FEWEST_POOLED || survey->task->counts->exact) return false;
    const po_measurement own = value_of(survey, first);
    for (int outcome = first + 1; outcome < first + count; outcome++) {
        const po_measurement other = value_of(survey, outcome);
        const double apart =
            fmax(fabs(other.estimate.mean - own.estimate.mean), fabs(other.sd - own.sd));
        if (!(apart <= ALIKE_DEVIATIONS * own.sd)) return false;
    }
    return true;
}

static bool is_always_zero(const po_survey *survey, int first) {
    for (int i = 0; i < outcomes_of(&survey->scenario->schema, first); i++) {
        const po_measurement value = value_of(survey, first + i);
        if (value.estimate.mean != 0 || value.sd > 0) return false;
    }
    return true;
}

static po_sheet *metrics_sheet(po_record *record, const char *name, const char *title,
                               po_visibility visibility) {
    po_sheet *sheet = po_record_sheet(record, name, title, visibility);
    po_sheet_column(sheet, "metric", "Metric", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "mean", "Mean", PO_CELL_ESTIMATE, 0);
    po_sheet_column(sheet, "sd", "SD", PO_CELL_REAL, 0);
    po_sheet_column(sheet, "median", "Median", PO_CELL_REAL, 0);
    po_sheet_column(sheet, "middle", "Middle 90%", PO_CELL_TEXT, 0);
    return sheet;
}

static void put_metric(po_sheet *sheet, const char *name, po_measurement value, double low,
                       double high) {
    if (isnan(value.estimate.mean)) return;
    po_put_text(sheet, name);
    po_put_estimate(sheet, value.estimate);
    po_put_real(sheet, value.sd);
    po_put_real(sheet, value.median);
    if (isnan(value.median))
        po_put_missing(sheet);
    else
        po_put_format(sheet, "%s to %s", po_say_real(low, 0).text, po_say_real(high, 0).text);
}

static po_histogram pooled_histogram(const po_survey *survey, int first) {
    po_histogram pooled = {0};
    for (int seat = 0; seat < survey->scenario->schema.layout.seats; seat++)
        po_histogram_merge(&pooled, histogram_of(survey, first + seat));
    po_histogram_sort(&pooled);
    return pooled;
}

/* The seats of one game depend on each other, so their mean gets no narrower interval than they. */
static void put_pooled(const po_survey *survey, po_sheet *sheet, int first) {
    const po_schema *schema = &survey->scenario->schema;
    const double step = schema->outcomes[first].metric.step, alpha = survey->context->alpha;
    po_estimate sum = {0};
    for (int seat = 0; seat < schema->layout.seats; seat++) {
        const po_estimate own = value_of(survey, first + seat).estimate;
        sum = (po_estimate){sum.mean + own.mean, sum.low + own.low, sum.high + own.high};
    }
    po_histogram pooled = pooled_histogram(survey, first);
    g_autofree char *metric = name_without_seat(&schema->outcomes[first]),
                    *name = g_strconcat(metric, " (any seat)", NULL);
    put_metric(sheet, name,
               (po_measurement){po_scaled(sum, 1.0 / schema->layout.seats),
                                step * po_standard_deviation(po_histogram_moments(&pooled)),
                                step * po_percentile_interval(&pooled, 0.5, alpha).mean},
               step * po_percentile_interval(&pooled, 0.05, alpha).mean,
               step * po_percentile_interval(&pooled, 0.95, alpha).mean);
    po_histogram_release(&pooled);
}

static void add_sheets(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    po_sheet *shown = metrics_sheet(survey->record, "metrics", "Metrics", PO_SHEET_SUMMARY),
             *others =
                 metrics_sheet(survey->record, "other_metrics", "Other metrics", PO_SHEET_DETAIL);
    for (int first = PO_FIRST_METRIC; first < schema->outcome_count;
         first += outcomes_of(schema, first)) {
        if (!is_amount(&schema->outcomes[first])) continue;
        po_sheet *sheet = is_main(schema, first) && !is_always_zero(survey, first) ? shown : others;
        if (sheet == shown && seats_are_alike(survey, first)) {
            put_pooled(survey, shown, first);
            sheet = others;
        }
        for (int i = first; i < first + outcomes_of(schema, first); i++) {
            const po_measurement value = value_of(survey, i);
            const bool whole = !isnan(value.median);
            put_metric(sheet, schema->outcomes[i].name, value,
                       whole ? percentile(survey, i, 0.05) : NAN,
                       whole ? percentile(survey, i, 0.95) : NAN);
        }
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
        po_put_estimate(sheet,
                        survey->task->counts->exact
                            ? po_exactly(one->chance / recorded)
                            : po_rate_interval(one->chance, recorded, survey->context->alpha));
    }
}

static void put_shape(const po_survey *survey, po_sheet *sheet, int first, int seat,
                      const GArray *odds) {
    const po_outcome *outcome = &survey->scenario->schema.outcomes[first];
    g_autofree char *name = name_without_seat(outcome);
    PO_FOR_ITEMS (po_odds, one, odds) {
        if (one->score == PO_NOT_RECORDED) continue;
        po_put_text(sheet, name);
        po_put_integer(sheet, seat ? seat : PO_MISSING_INTEGER);
        po_put_real(sheet, one->score * outcome->metric.step);
        po_put_real(sheet, one->chance);
    }
}

/* A metric of two values has no shape that its mean does not tell. */
static bool has_a_shape(const po_survey *survey, int first) {
    for (int i = 0; i < outcomes_of(&survey->scenario->schema, first); i++) {
        g_autoptr(GArray) odds = odds_of(survey, first + i);
        int values = 0;
        PO_FOR_ITEMS (po_odds, one, odds) values += one->score != PO_NOT_RECORDED;
        if (values > 2) return true;
    }
    return false;
}

/* One picture for a metric, with a series for each seat unless they are alike. */
static void add_figure(const po_survey *survey, po_sheet *sheet, int first) {
    const po_outcome *outcome = &survey->scenario->schema.outcomes[first];
    const bool pooling = seats_are_alike(survey, first);
    const size_t first_row = sheet->rows;
    for (int i = 0; i < (pooling ? 1 : outcomes_of(&survey->scenario->schema, first)); i++) {
        po_histogram pooled = pooling ? pooled_histogram(survey, first) : (po_histogram){0};
        g_autoptr(GArray) odds = pooling ? odds_in(&pooled) : odds_of(survey, first + i);
        put_shape(survey, sheet, first, pooling ? 0 : outcome[i].seat, odds);
        po_histogram_release(&pooled);
    }
    g_autofree char *name = name_without_seat(outcome),
                    *file = g_strconcat("distribution_", name, NULL),
                    *title =
                        g_strconcat("Distribution of ", name, pooling ? ", any seat" : "", NULL);
    po_record_figure(survey->record,
                     &(po_figure){PO_FIGURE_DISTRIBUTION, file, title, outcome->metric.help, sheet,
                                  "value", "weight", outcome->seat && !pooling ? "seat" : NULL,
                                  .x_label = name, .first_row = first_row,
                                  .row_count = sheet->rows - first_row});
}

/* Whether --of names this metric, for any seat, or one of its percentiles. */
static bool is_asked_for(const po_survey *survey, int first) {
    const po_request *request = survey->context->request;
    for (int i = 0; i < po_given(request, "of"); i++) {
        const int outcome =
            po_task_quantity(survey->task, po_given_item(request, "of", i))->variable.outcome;
        if (outcome >= first && outcome < first + outcomes_of(&survey->scenario->schema, first))
            return true;
    }
    return false;
}

static void add_figures(const po_survey *survey) {
    const po_schema *schema = &survey->scenario->schema;
    po_sheet *sheet =
        po_record_sheet(survey->record, "shapes", "The plotted distributions", PO_SHEET_DATA);
    po_sheet_column(sheet, "metric", "Metric", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "seat", "Seat", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "value", "Value", PO_CELL_REAL, 0);
    po_sheet_column(sheet, "weight", "Games", PO_CELL_REAL, 0);
    for (int first = PO_FIRST_METRIC, figures = 0; first < schema->outcome_count;
         first += outcomes_of(schema, first)) {
        if (!is_amount(&schema->outcomes[first])) continue;
        const bool usual =
            figures < MOST_FIGURES && is_main(schema, first) && has_a_shape(survey, first);
        if (usual || is_asked_for(survey, first)) add_figure(survey, sheet, first);
        figures += usual;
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
        if (value_of(survey, outcome).sd == 0) return;
        po_record_finding(survey->record, PO_TONE_NEUTRAL,
                          "A game lasts %s %s on average, and nine in ten last from %s to %s.",
                          po_say_mean(po_surveyed(survey, "%s", names[i]).estimate, 0).text,
                          names[i], po_say_real(percentile(survey, outcome, 0.05), 0).text,
                          po_say_real(percentile(survey, outcome, 0.95), 0).text);
        return;
    }
}

static void add_asked(const po_survey *survey) {
    const po_request *request = survey->context->request;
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
    add_sheets(survey);
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++)
        if (schema->outcomes[i].metric.labels) add_kinds(survey, i);
    add_asked(survey);
    add_figures(survey);
    tell_length(survey);
}
