/* The metrics' means, spreads and distributions, and the quantities that the user asked for. */
#include "experiments/common/summary/summary.h"

#include "analysis/quantities/exact.h"
#include <math.h>
#include <string.h>

enum { MOST_FIGURES = 8, FEWEST_POOLED = 3 };
static const double ALIKE_DEVIATIONS = 0.05;

static po_histogram pooled_histogram(const po_summary *summary, int first, int count) {
    po_histogram pooled = {0};
    for (int outcome = first; outcome < first + count; outcome++)
        po_histogram_merge(&pooled, &summary->task->counts->tallies[0]->outcomes[outcome]);
    po_histogram_sort(&pooled);
    return pooled;
}

static po_quantity metric_of(const po_summary *summary, int outcome) {
    const double step = summary->scenario->schema.outcomes[outcome].metric.step;
    return (po_quantity){.variable = {PO_VARIABLE_OUTCOME, outcome, .unit = step}};
}

GArray *po_summary_odds(const po_summary *summary, int first, int count) {
    const po_counts *counts = summary->task->counts;
    GArray *odds = po_odds_new();
    if (!po_summary_has(summary, first, count)) return odds;
    po_histogram all = pooled_histogram(summary, first, count);
    for (int i = 0; i < all.size; i++)
        g_array_append_vals(odds, &(po_odds){all.values[i], (double)all.counts[i]}, 1);
    po_histogram_release(&all);
    for (int outcome = first; counts->exact && outcome < first + count; outcome++) {
        const po_quantity metric = metric_of(summary, outcome);
        po_exact_odds_add(counts->exact[0], &metric, odds);
    }
    return odds;
}

/* Where nine in ten of those values lie: "3 to 8". */
static po_phrase say_middle(const po_summary *summary, int first, int count) {
    const po_quantity metric = metric_of(summary, first);
    g_autoptr(GArray) odds = po_summary_odds(summary, first, count);
    po_phrase middle;
    g_snprintf(middle.text, sizeof middle.text, "%s to %s",
               po_say_real(po_odds_percentile(odds, &metric, 0.05), 0).text,
               po_say_real(po_odds_percentile(odds, &metric, 0.95), 0).text);
    return middle;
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

char *po_name_without_seat(const po_outcome *outcome) {
    const char *dot = outcome->seat ? strrchr(outcome->name, '.') : NULL;
    return dot ? g_strndup(outcome->name, (size_t)(dot - outcome->name)) : g_strdup(outcome->name);
}

static po_measurement value_of(const po_summary *summary, int outcome) {
    if (!po_summary_has(summary, outcome, 1)) return (po_measurement){po_no_estimate(), NAN, NAN};
    const po_quantity metric = metric_of(summary, outcome);
    return po_survey_value(summary->task, summary->task->counts, &metric, summary->context->alpha);
}

/* Whether one row and one curve can stand for all seats. */
static bool seats_are_alike(const po_summary *summary, int first) {
    const int count = outcomes_of(&summary->scenario->schema, first);
    if (count < FEWEST_POOLED || summary->task->counts->exact) return false;
    const po_measurement own = value_of(summary, first);
    for (int outcome = first + 1; outcome < first + count; outcome++) {
        const po_measurement other = value_of(summary, outcome);
        const double apart =
            fmax(fabs(other.estimate.mean - own.estimate.mean), fabs(other.sd - own.sd));
        if (!(apart <= ALIKE_DEVIATIONS * own.sd)) return false;
    }
    return true;
}

static po_sheet *metrics_sheet(po_record *record, const char *name, const char *title,
                               po_visibility visibility) {
    return PO_SHEET(record, name, title, visibility, {"metric", "Metric", PO_CELL_TEXT},
                    {"mean", "Mean", PO_CELL_ESTIMATE}, {"sd", "SD", PO_CELL_REAL},
                    {"median", "Median", PO_CELL_REAL}, {"middle", "Middle 90%", PO_CELL_TEXT});
}

/* One row for all seats. They depend on each other, so their intervals are only averaged. */
static void put_pooled(const po_summary *summary, po_sheet *sheet, int first) {
    const po_schema *schema = &summary->scenario->schema;
    const double step = schema->outcomes[first].metric.step, alpha = summary->context->alpha;
    po_estimate sum = {0};
    for (int seat = 0; seat < schema->layout.seats; seat++) {
        const po_estimate own = value_of(summary, first + seat).estimate;
        sum = (po_estimate){sum.mean + own.mean, sum.low + own.low, sum.high + own.high};
    }
    po_histogram pooled = pooled_histogram(summary, first, schema->layout.seats);
    g_autofree char *metric = po_name_without_seat(&schema->outcomes[first]),
                    *name = g_strconcat(metric, " (any seat)", NULL);
    PO_PUT(sheet, name, po_scaled(sum, 1.0 / schema->layout.seats),
           step * po_standard_deviation(po_histogram_moments(&pooled)),
           step * po_percentile_interval(&pooled, 0.5, alpha).mean,
           say_middle(summary, first, schema->layout.seats).text);
    po_histogram_release(&pooled);
}

static void add_sheets(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    po_sheet *shown = metrics_sheet(summary->record, "metrics", "Metrics", PO_SHEET_SUMMARY),
             *others =
                 metrics_sheet(summary->record, "other_metrics", "Other metrics", PO_SHEET_DETAIL);
    for (int first = PO_FIRST_METRIC; first < schema->outcome_count;
         first += outcomes_of(schema, first)) {
        if (!is_amount(&schema->outcomes[first])) continue;
        po_sheet *sheet = is_main(schema, first) ? shown : others;
        if (sheet == shown && seats_are_alike(summary, first)) {
            put_pooled(summary, shown, first);
            sheet = others;
        }
        for (int i = first; i < first + outcomes_of(schema, first); i++) {
            const po_measurement value = value_of(summary, i);
            if (isnan(value.estimate.mean)) continue;
            const po_phrase middle = say_middle(summary, i, 1);
            PO_PUT(sheet, schema->outcomes[i].name, value.estimate, value.sd, value.median,
                   isnan(value.median) ? NULL : middle.text);
        }
    }
}

static void add_kinds(const po_summary *summary, int outcome) {
    const po_outcome *declared = &summary->scenario->schema.outcomes[outcome];
    g_autoptr(GArray) odds = po_summary_odds(summary, outcome, 1);
    double recorded = 0;
    PO_FOR_ITEMS (po_odds, one, odds) recorded += one->score == PO_NOT_RECORDED ? 0 : one->chance;
    if (recorded == 0) return;
    g_autofree char *name = g_strconcat("kinds_of_", declared->name, NULL);
    po_sheet *sheet =
        PO_SHEET(summary->record, name, declared->name,
                 is_main(&summary->scenario->schema, outcome) ? PO_SHEET_SUMMARY : PO_SHEET_DETAIL,
                 {"kind", "Kind", PO_CELL_TEXT},
                 {"share", "Share of games", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR});
    g_auto(GStrv) labels = g_strsplit(declared->metric.labels, "/", -1);
    for (int label = 0; labels[label]; label++) {
        double weight = 0;
        PO_FOR_ITEMS (po_odds, one, odds) weight += one->score == label ? one->chance : 0;
        PO_PUT(sheet, (const char *)labels[label],
               summary->task->counts->exact
                   ? po_exactly(weight / recorded)
                   : po_rate_interval(weight, recorded, summary->context->alpha));
    }
}

/* With only two values, the mean says all that a picture would. */
static bool has_a_shape(const po_summary *summary, int first) {
    for (int i = 0; i < outcomes_of(&summary->scenario->schema, first); i++) {
        g_autoptr(GArray) odds = po_summary_odds(summary, first + i, 1);
        int values = 0;
        PO_FOR_ITEMS (po_odds, one, odds) values += one->score != PO_NOT_RECORDED;
        if (values > 2) return true;
    }
    return false;
}

/* One picture for a metric, with a series for each seat unless they are alike. */
static void add_figure(const po_summary *summary, po_sheet *sheet, int first) {
    const po_outcome *outcome = &summary->scenario->schema.outcomes[first];
    const bool pooling = seats_are_alike(summary, first);
    const size_t first_row = sheet->rows;
    const int count = outcomes_of(&summary->scenario->schema, first),
              together = pooling ? count : 1;
    g_autofree char *name = po_name_without_seat(outcome),
                    *file = g_strconcat("distribution_", name, NULL),
                    *title =
                        g_strconcat("Distribution of ", name, pooling ? ", any seat" : "", NULL);
    for (int i = 0; i < count; i += together) {
        g_autoptr(GArray) odds = po_summary_odds(summary, first + i, together);
        const int64_t seat = outcome->seat && !pooling ? outcome[i].seat : PO_MISSING_INTEGER;
        PO_FOR_ITEMS (po_odds, one, odds)
            if (one->score != PO_NOT_RECORDED)
                PO_PUT(sheet, name, seat, one->score * outcome->metric.step, one->chance);
    }
    PO_FIGURE(summary->record, PO_FIGURE_DISTRIBUTION, file, title, outcome->metric.help, sheet,
              "value", "weight", outcome->seat && !pooling ? "seat" : NULL, .x_label = name,
              .first_row = first_row, .row_count = sheet->rows - first_row);
}

/* Whether --of names this metric, for any seat, or one of its percentiles. */
static bool is_asked_for(const po_summary *summary, int first) {
    const po_request *request = summary->context->request;
    for (int i = 0; i < po_given(request, "of"); i++) {
        const int outcome =
            po_task_quantity(summary->task, po_given_item(request, "of", i))->variable.outcome;
        if (outcome >= first && outcome < first + outcomes_of(&summary->scenario->schema, first))
            return true;
    }
    return false;
}

static void add_formula_figures(const po_summary *summary, po_sheet *sheet) {
    const po_task *task = summary->task;
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        if (!quantity->formula || quantity->kind != PO_MEAN) continue;
        g_autoptr(GArray) odds = po_survey_odds(task, task->counts, quantity);
        PO_FOR_ITEMS (po_odds, one, odds)
            PO_PUT(sheet, (const char *)quantity->text, PO_MISSING_INTEGER,
                   one->score * quantity->variable.unit, one->chance);
        g_autofree char *file = g_strconcat("distribution_", quantity->text, NULL),
                        *title = g_strconcat("Distribution of ", quantity->text, NULL);
        if (odds->len > 0)
            PO_FIGURE(summary->record, PO_FIGURE_DISTRIBUTION, file, title, .sheet = sheet,
                      .x = "value", .y = "weight", .x_label = quantity->text,
                      .first_row = sheet->rows - odds->len, .row_count = odds->len);
    }
}

static void add_figures(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    po_sheet *sheet =
        PO_SHEET(summary->record, "shapes", "The plotted distributions", PO_SHEET_DATA,
                 {"metric", "Metric", PO_CELL_TEXT}, {"seat", "Seat", PO_CELL_INTEGER},
                 {"value", "Value", PO_CELL_REAL}, {"weight", "Games", PO_CELL_REAL});
    for (int first = PO_FIRST_METRIC, figures = 0; first < schema->outcome_count;
         first += outcomes_of(schema, first)) {
        if (!is_amount(&schema->outcomes[first])) continue;
        const bool usual =
            figures < MOST_FIGURES && is_main(schema, first) && has_a_shape(summary, first);
        if (usual || is_asked_for(summary, first)) add_figure(summary, sheet, first);
        figures += usual;
    }
    add_formula_figures(summary, sheet);
}

int po_length_outcome(const po_schema *schema) {
    g_autofree char *own =
        g_strconcat(schema->layout.round_name ? schema->layout.round_name : "round", "s", NULL);
    const char *const names[] = {own, "rounds", "turns"};
    for (int i = 0; i < PO_COUNT(names); i++) {
        const int outcome = po_find_outcome(schema, names[i]);
        if (outcome >= 0 && is_amount(&schema->outcomes[outcome])) return outcome;
    }
    return -1;
}

static void tell_length(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    const int outcome = po_length_outcome(schema);
    if (outcome < 0) return;
    const po_measurement length = value_of(summary, outcome);
    if (!isnan(length.median) && length.sd > 0)
        po_record_finding(summary->record, PO_TONE_NEUTRAL,
                          "A game lasts %s %s on average, and nine in ten last from %s.",
                          po_say_mean(length.estimate, 0).text, schema->outcomes[outcome].name,
                          say_middle(summary, outcome, 1).text);
}

static void add_asked(const po_summary *summary) {
    const po_request *request = summary->context->request;
    if (!po_given(request, "of")) return;
    po_sheet *sheet =
        PO_SHEET(summary->record, "asked", "Asked for", PO_SHEET_SUMMARY,
                 {"quantity", "Quantity", PO_CELL_TEXT}, {"value", "Value", PO_CELL_TEXT});
    for (int i = 0; i < po_given(request, "of"); i++) {
        const char *text = po_given_item(request, "of", i);
        po_estimate value = po_summary_value(summary, "%s", text).estimate;
        unsigned hints = po_hints_for(po_task_quantity(summary->task, text));
        /* A percentile of whole numbers soon has no width, though it is not exact. */
        const po_phrase shown = value.low == value.high ? po_say_real(value.mean, hints)
                                                        : po_say_estimate(value, hints);
        PO_PUT(sheet, text, shown.text);
    }
}

void po_summarize_metrics(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    bool any_counted = !summary->task->only;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++)
        any_counted |= po_summary_has(summary, i, 1);
    if (any_counted) add_sheets(summary);
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++)
        if (schema->outcomes[i].metric.labels) add_kinds(summary, i);
    add_asked(summary);
    if (any_counted) add_figures(summary);
    tell_length(summary);
}
