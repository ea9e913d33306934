/* A survey for programs: its values and its distributions. */
#include "experiments/summary/summary.h"

#include "analysis/render/numbers.h"
#include <math.h>

json_t *po_json_values(const po_task *task, const po_counts *counts, double alpha) {
    json_t *values = json_object();
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        po_value value = po_survey_value(task, counts, quantity, alpha);
        json_t *entry = po_json_estimate(value.estimate);
        if (!isnan(value.median)) {
            json_object_set_new(entry, "sd", po_json_real(value.sd));
            json_object_set_new(entry, "median", po_json_real(value.median));
        }
        json_object_set_new(values, quantity->text, entry);
    }
    return values;
}

static po_sheet *distributions_sheet(po_record *record) {
    po_sheet *sheet = po_record_find_sheet(record, "distributions");
    if (sheet) return sheet;
    sheet = po_record_sheet(record, "distributions", "How often each outcome had each value",
                            PO_SHEET_DATA);
    po_sheet_column(sheet, "scenario", "Scenario", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "quantity", "Quantity", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "value", "Value", PO_CELL_REAL, 0);
    po_sheet_column(sheet, "games", "Games", PO_CELL_INTEGER, 0);
    po_sheet_note(sheet, "A missing value counts the games that did not record the metric. A value "
                         "of winners has a bit for each seat that won.");
    return sheet;
}

/* Dividing keeps 3 steps of 0.1 at 0.3, and a whole win at 1. */
static double in_units(int32_t score, double unit) {
    double steps = round(1 / unit);
    return unit < 1 && fabs(steps * unit - 1) < 1e-12 ? score / steps : score * unit;
}

static void put_distribution(po_sheet *sheet, int64_t number, const char *name, double unit,
                             const po_histogram *scores) {
    for (int i = 0; i < scores->size; i++) {
        po_put_integer(sheet, number);
        po_put_text(sheet, name);
        po_put_real(sheet,
                    scores->values[i] == PO_NOT_RECORDED ? NAN : in_units(scores->values[i], unit));
        po_put_integer(sheet, (int64_t)scores->counts[i]);
    }
}

void po_store_distributions(po_record *record, int64_t number, const po_schema *schema,
                            const po_tally *tally) {
    po_sheet *sheet = distributions_sheet(record);
    g_autoptr(GArray) variables = po_variables_of(schema);
    put_distribution(sheet, number, "winners", 1, &tally->outcomes[PO_OUTCOME_WINNERS]);
    PO_FOR_ITEMS (po_variable, variable, variables) {
        po_histogram scores = {0};
        po_variable_distribution(variable, &tally->outcomes[variable->outcome], &scores);
        put_distribution(sheet, number, variable->name, variable->unit, &scores);
        po_histogram_release(&scores);
    }
}

po_value po_surveyed(const po_survey *survey, const char *name_format, ...) {
    va_list arguments;
    va_start(arguments, name_format);
    g_autofree char *name = g_strdup_vprintf(name_format, arguments);
    va_end(arguments);
    return po_survey_value(survey->task, survey->task->counts, po_task_quantity(survey->task, name),
                           survey->lab->alpha);
}

static void add_values_sheet(const po_survey *survey) {
    const po_task *task = survey->task;
    po_sheet *sheet = po_record_sheet(survey->record, "values", "All quantities", PO_SHEET_DATA);
    po_sheet_column(sheet, "quantity", "Quantity", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "mean", "Mean", PO_CELL_ESTIMATE, 0);
    po_sheet_column(sheet, "sd", "SD", PO_CELL_REAL, 0);
    po_sheet_column(sheet, "median", "Median", PO_CELL_REAL, 0);
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        po_value value = po_survey_value(task, task->counts, quantity, survey->lab->alpha);
        po_put_text(sheet, quantity->text);
        po_put_estimate(sheet, value.estimate);
        po_put_real(sheet, value.sd);
        po_put_real(sheet, value.median);
    }
    survey->record->main_sheet = sheet;
}

static void add_games(const po_survey *survey) {
    po_record *record = survey->record;
    int64_t played = (int64_t)survey->task->counts->games,
            counted = (int64_t)survey->task->counts->tallies[0]->games;
    json_object_set_new(record->answer, "games", json_integer(played));
    if (!survey->task->where) {
        po_record_fact(record, PO_FACT_SETUP, "Games", "%s", po_say_integer(played).text);
        return;
    }
    po_estimate share = po_rate_interval((double)counted, (double)played, survey->lab->alpha);
    json_object_set_new(record->answer, "where",
                        json_pack("{sssIso}", "condition", survey->task->where, "games",
                                  (json_int_t)counted, "share", po_json_estimate(share)));
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s of %s fit: %s", po_say_integer(counted).text,
                   po_say_integer(played).text, po_say_estimate(share, PO_HINT_PERCENT).text);
    if (counted == 0 && played > 0)
        po_record_finding(record, PO_TONE_WARNING, "No game fits %s.", survey->task->where);
}

void po_summarize_survey(const po_survey *survey) {
    const po_counts *counts = survey->task->counts;
    add_games(survey);
    json_object_set_new(survey->record->answer, "values",
                        po_json_values(survey->task, counts, survey->lab->alpha));
    add_values_sheet(survey);
    po_store_distributions(survey->record, 0, &survey->scenario->schema, counts->tallies[0]);
    if (counts->tallies[0]->games == 0) return;
    po_summarize_wins(survey);
    po_summarize_metrics(survey);
    po_summarize_groups(survey);
    po_summarize_leads(survey);
    po_summarize_choices(survey);
}
