/* A survey for programs: its values and its distributions. */
#include "experiments/common/summary/summary.h"

#include "analysis/quantities/exact.h"
#include "analysis/render/numbers.h"
#include <math.h>

json_t *po_json_values(const po_task *task, const po_counts *counts, double alpha) {
    json_t *values = json_object();
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        po_measurement value = po_survey_value(task, counts, quantity, alpha);
        json_t *entry = po_json_estimate(value.estimate);
        if (!isnan(value.median)) {
            json_object_set_new(entry, "sd", po_json_real(value.sd));
            json_object_set_new(entry, "median", po_json_real(value.median));
        }
        json_object_set_new(values, quantity->text, entry);
    }
    return values;
}

static po_sheet *distributions_sheet(po_record *record, bool exact) {
    const char *name = exact ? "chances" : "distributions";
    po_sheet *sheet = po_record_find_sheet(record, name);
    if (sheet) return sheet;
    sheet = po_record_sheet(record, name, "How often each outcome had each value", PO_SHEET_DATA);
    po_sheet_column(sheet, "scenario", "Scenario", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "quantity", "Quantity", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "value", "Value", PO_CELL_REAL, 0);
    if (exact)
        po_sheet_column(sheet, "chance", "Chance", PO_CELL_REAL, PO_HINT_PERCENT);
    else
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

static void begin_row(po_sheet *sheet, int64_t number, const char *name, double unit,
                      int32_t score) {
    po_put_integer(sheet, number);
    po_put_text(sheet, name);
    po_put_real(sheet, score == PO_NOT_RECORDED ? NAN : in_units(score, unit));
}

static void put_distribution(po_sheet *sheet, int64_t number, const char *name, double unit,
                             const po_histogram *scores) {
    for (int i = 0; i < scores->size; i++) {
        begin_row(sheet, number, name, unit, scores->values[i]);
        po_put_integer(sheet, (int64_t)scores->counts[i]);
    }
}

void po_store_distributions(po_record *record, int64_t number, const po_schema *schema,
                            const po_tally *tally) {
    po_sheet *sheet = distributions_sheet(record, false);
    g_autoptr(GArray) variables = po_variables_of(schema);
    put_distribution(sheet, number, "winners", 1, &tally->outcomes[PO_OUTCOME_WINNERS]);
    PO_FOR_ITEMS (po_variable, variable, variables) {
        po_histogram scores = {0};
        po_variable_distribution(variable, &tally->outcomes[variable->outcome], &scores);
        put_distribution(sheet, number, variable->name, variable->unit, &scores);
        po_histogram_release(&scores);
    }
}

static void put_chances(po_sheet *sheet, int64_t number, const po_variable *variable,
                        const po_evaluation *evaluation) {
    g_autoptr(GArray) odds = po_odds_new();
    po_exact_odds_add(evaluation, &(po_quantity){.variable = *variable}, odds);
    PO_FOR_ITEMS (po_odds, one, odds) {
        begin_row(sheet, number, variable->name, variable->unit, one->score);
        po_put_real(sheet, one->chance);
    }
}

void po_store_counts(po_record *record, int64_t number, const po_schema *schema,
                     const po_counts *counts) {
    if (!counts->exact) {
        po_store_distributions(record, number, schema, counts->tallies[0]);
        return;
    }
    po_sheet *sheet = distributions_sheet(record, true);
    const po_variable winners = {PO_VARIABLE_OUTCOME, PO_OUTCOME_WINNERS, .unit = 1,
                                 .name = "winners"};
    g_autoptr(GArray) variables = po_variables_of(schema);
    put_chances(sheet, number, &winners, counts->exact[0]);
    PO_FOR_ITEMS (po_variable, variable, variables)
        put_chances(sheet, number, variable, counts->exact[0]);
}

po_measurement po_surveyed(const po_survey *survey, const char *name_format, ...) {
    va_list arguments;
    va_start(arguments, name_format);
    g_autofree char *name = g_strdup_vprintf(name_format, arguments);
    va_end(arguments);
    return po_survey_value(survey->task, survey->task->counts, po_task_quantity(survey->task, name),
                           survey->context->alpha);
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
        po_measurement value =
            po_survey_value(task, task->counts, quantity, survey->context->alpha);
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
    po_estimate share = po_rate_interval((double)counted, (double)played, survey->context->alpha);
    json_object_set_new(record->answer, "where",
                        json_pack("{sssIso}", "condition", survey->task->where, "games",
                                  (json_int_t)counted, "share", po_json_estimate(share)));
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s of %s fit: %s", po_say_integer(counted).text,
                   po_say_integer(played).text, po_say_estimate(share, PO_HINT_PERCENT).text);
    if (counted == 0 && played > 0)
        po_record_finding(record, PO_TONE_WARNING, "No game fits %s.", survey->task->where);
}

static void tell_what_is_missing(const po_survey *survey, const po_evaluation *evaluation) {
    const po_schema *schema = &survey->scenario->schema;
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++)
        if (!evaluation->whole[i] && isnan(evaluation->means[i]) && schema->outcomes[i].metric.main)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", schema->outcomes[i].name);
    if (names->len)
        po_record_finding(survey->record, PO_TONE_NEUTRAL,
                          "There is no exact answer for %s; playing games gives an estimate.",
                          names->str);
}

static void add_positions(const po_survey *survey) {
    po_record *record = survey->record;
    const po_task *task = survey->task;
    const po_evaluation *evaluation = task->counts->exact[0];
    json_object_set_new(record->answer, "exact", json_true());
    if (survey->context->stopped) return;
    json_object_set_new(record->answer, "positions",
                        json_integer((json_int_t)evaluation->positions));
    po_record_fact(record, PO_FACT_SETUP, "Games", "all, exactly (%s positions)",
                   po_say_integer((int64_t)evaluation->positions).text);
    tell_what_is_missing(survey, evaluation);
    if (!task->where) return;
    json_object_set_new(record->answer, "where",
                        json_pack("{ssso}", "condition", task->where, "share",
                                  po_json_estimate(po_exactly(task->counts->chance))));
    po_record_fact(record, PO_FACT_SETUP, "Fitting", "%s of games",
                   po_say_real(task->counts->chance, PO_HINT_PERCENT).text);
    if (evaluation->ending_count == 0)
        po_record_finding(record, PO_TONE_WARNING, "No game fits %s.", task->where);
}

void po_summarize_survey(const po_survey *survey) {
    const po_counts *counts = survey->task->counts;
    (counts->exact ? add_positions : add_games)(survey);
    json_object_set_new(survey->record->answer, "values",
                        po_json_values(survey->task, counts, survey->context->alpha));
    add_values_sheet(survey);
    po_store_counts(survey->record, 0, &survey->scenario->schema, counts);
    if (counts->exact ? counts->exact[0]->ending_count == 0 : counts->tallies[0]->games == 0)
        return;
    po_summarize_wins(survey);
    po_summarize_metrics(survey);
    po_summarize_groups(survey);
    if (counts->exact) return;
    po_summarize_owners(survey);
    po_summarize_leads(survey);
    po_summarize_choices(survey);
}
