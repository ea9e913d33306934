/* A survey's values and full distributions, and the order of its summary's parts. */
#include "experiments/common/summary/summary.h"

#include "analysis/quantities/exact.h"
#include <math.h>

json_t *po_json_values(const po_task *task, const po_counts *counts, double alpha) {
    json_t *values = json_object();
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        po_measurement value = po_survey_value(task, counts, quantity, alpha);
        json_t *entry = po_json_estimate(value.estimate);
        if (!isnan(value.median)) PO_SET(entry, "sd", value.sd, "median", value.median);
        PO_SET(values, quantity->text, entry);
    }
    return values;
}

static po_sheet *distributions_sheet(po_record *record, bool exact) {
    const char *name = exact ? "chances" : "distributions";
    po_sheet *sheet = po_record_find_sheet(record, name);
    if (sheet) return sheet;
    sheet = PO_SHEET(record, name, "How often each outcome had each value", PO_SHEET_DATA,
                     {"scenario", "Scenario", PO_CELL_INTEGER},
                     {"quantity", "Quantity", PO_CELL_TEXT}, {"value", "Value", PO_CELL_REAL});
    if (exact)
        PO_HEADINGS(sheet, {"chance", "Chance", PO_CELL_REAL, PO_HINT_PERCENT});
    else
        PO_HEADINGS(sheet, {"games", "Games", PO_CELL_INTEGER});
    po_sheet_note(sheet, "A missing value counts the games that did not record the metric. A value "
                         "of winners has a bit for each seat that won.");
    return sheet;
}

/* Divides where it can, since 3 * 0.1 is not quite 0.3. */
static double in_units(int32_t score, double unit) {
    if (score == PO_NOT_RECORDED) return NAN;
    double steps = round(1 / unit);
    return unit < 1 && fabs(steps * unit - 1) < 1e-12 ? score / steps : score * unit;
}

/* The game's variables, after one that has the winners of a game as bits. */
static GArray *stored_variables(const po_schema *schema) {
    const po_variable winners = {PO_VARIABLE_OUTCOME, PO_OUTCOME_WINNERS, .unit = 1,
                                 .name = g_strdup("winners")};
    return g_array_prepend_vals(po_variables_of(schema), &winners, 1);
}

void po_store_distributions(po_record *record, int64_t number, const po_schema *schema,
                            const po_tally *tally) {
    po_sheet *sheet = distributions_sheet(record, false);
    g_autoptr(GArray) variables = stored_variables(schema);
    PO_FOR_ITEMS (po_variable, variable, variables) {
        po_histogram scores = {0};
        po_variable_distribution(variable, &tally->outcomes[variable->outcome], &scores);
        for (int i = 0; i < scores.size; i++)
            PO_PUT(sheet, number, variable->name, in_units(scores.values[i], variable->unit),
                   scores.counts[i]);
        po_histogram_release(&scores);
    }
}

void po_store_scenario(po_record *record, const po_scenario *scenario, const po_tally *tally) {
    po_sheet *sheet = po_record_find_sheet(record, "scenarios");
    if (!sheet)
        sheet =
            PO_SHEET(record, "scenarios", "What was played", PO_SHEET_DATA,
                     {"scenario", "Scenario", PO_CELL_INTEGER}, {"setup", "Set-up", PO_CELL_TEXT});
    const int64_t number = (int64_t)sheet->rows;
    PO_PUT(sheet, number, scenario->label);
    po_store_distributions(record, number, &scenario->schema, tally);
}

po_sheet *po_store_counts(po_record *record, int64_t number, const po_schema *schema,
                          const po_counts *counts) {
    if (!counts->exact) {
        po_store_distributions(record, number, schema, counts->tallies[0]);
        return distributions_sheet(record, false);
    }
    po_sheet *sheet = distributions_sheet(record, true);
    g_autoptr(GArray) variables = stored_variables(schema);
    PO_FOR_ITEMS (po_variable, variable, variables) {
        if (!po_tally_has(counts->tallies[0], variable->outcome)) continue;
        g_autoptr(GArray) odds = po_odds_new();
        po_exact_odds_add(counts->exact[0], &(po_quantity){.variable = *variable}, odds);
        PO_FOR_ITEMS (po_odds, one, odds)
            PO_PUT(sheet, number, variable->name, in_units(one->score, variable->unit),
                   one->chance);
    }
    return sheet;
}

bool po_summary_has(const po_summary *summary, int first, int count) {
    for (int outcome = first; outcome < first + count; outcome++)
        if (!po_tally_has(summary->task->counts->tallies[0], outcome)) return false;
    return true;
}

po_measurement po_summary_value(const po_summary *summary, const char *name_format, ...) {
    va_list arguments;
    va_start(arguments, name_format);
    g_autofree char *name = g_strdup_vprintf(name_format, arguments);
    va_end(arguments);
    return po_survey_value(summary->task, summary->task->counts,
                           po_task_quantity(summary->task, name), summary->context->alpha);
}

static void add_values_sheet(const po_summary *summary) {
    const po_task *task = summary->task;
    po_sheet *sheet =
        PO_SHEET(summary->record, "values", "All quantities", PO_SHEET_DATA,
                 {"quantity", "Quantity", PO_CELL_TEXT}, {"mean", "Mean", PO_CELL_ESTIMATE},
                 {"sd", "SD", PO_CELL_REAL}, {"median", "Median", PO_CELL_REAL});
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        po_measurement value =
            po_survey_value(task, task->counts, quantity, summary->context->alpha);
        PO_PUT(sheet, quantity->text, value.estimate, value.sd, value.median);
    }
    summary->record->main_sheet = sheet;
}

static void add_games(const po_summary *summary) {
    po_record *record = summary->record;
    int64_t played = (int64_t)summary->task->counts->games,
            counted = (int64_t)summary->task->counts->tallies[0]->games;
    PO_SET(record->answer, "games", played);
    if (!summary->task->where) {
        po_record_fact(record, PO_FACT_SETUP, "Games", "%s", po_say_integer(played).text);
        return;
    }
    po_estimate share = po_rate_interval((double)counted, (double)played, summary->context->alpha);
    PO_SET(record->answer, "where",
           PO_OBJECT("condition", summary->task->where, "games", counted, "share", share));
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s of %s fit: %s", po_say_integer(counted).text,
                   po_say_integer(played).text, po_say_estimate(share, PO_HINT_PERCENT).text);
    if (counted == 0 && played > 0)
        po_record_finding(record, PO_TONE_WARNING, "No game fits %s.", summary->task->where);
}

static void tell_what_is_missing(const po_summary *summary, const po_evaluation *evaluation) {
    const po_schema *schema = &summary->scenario->schema;
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++)
        if (po_summary_has(summary, i, 1) && !evaluation->whole[i] && isnan(evaluation->means[i]) &&
            schema->outcomes[i].metric.main)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", schema->outcomes[i].name);
    if (names->len)
        po_record_finding(summary->record, PO_TONE_NEUTRAL,
                          "There is no exact answer for %s; playing games gives an estimate.",
                          names->str);
}

static void add_positions(const po_summary *summary) {
    po_record *record = summary->record;
    const po_task *task = summary->task;
    const po_evaluation *evaluation = task->counts->exact[0];
    PO_SET(record->answer, "exact", json_true());
    if (summary->context->stopped) return;
    PO_SET(record->answer, "positions", evaluation->positions);
    po_record_fact(record, PO_FACT_SETUP, "Games", "all, exactly (%s)",
                   po_say_count((int64_t)evaluation->positions, "position").text);
    tell_what_is_missing(summary, evaluation);
    if (!task->where) return;
    PO_SET(record->answer, "where",
           PO_OBJECT("condition", task->where, "share", po_exactly(task->counts->chance)));
    po_record_fact(record, PO_FACT_SETUP, "Fitting", "%s of games",
                   po_say_real(task->counts->chance, PO_HINT_PERCENT).text);
    if (evaluation->ending_count == 0)
        po_record_finding(record, PO_TONE_WARNING, "No game fits %s.", task->where);
}

void po_summarize_survey(const po_summary *summary) {
    const po_counts *counts = summary->task->counts;
    (counts->exact ? add_positions : add_games)(summary);
    PO_SET(summary->record->answer, "values",
           po_json_values(summary->task, counts, summary->context->alpha));
    add_values_sheet(summary);
    po_store_counts(summary->record, 0, &summary->scenario->schema, counts);
    if (counts->exact ? counts->exact[0]->ending_count == 0 : counts->tallies[0]->games == 0)
        return;
    po_summarize_wins(summary);
    po_summarize_metrics(summary);
    po_summarize_zeros(summary);
    po_summarize_groups(summary);
    if (counts->exact || summary->task->only) return;
    po_summarize_owners(summary);
    po_summarize_leads(summary);
    po_summarize_choices(summary);
}
