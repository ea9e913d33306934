/* The breakdown that --by asks for. */
#include "experiments/common/summary/summary.h"

#include "analysis/render/numbers.h"
#include <math.h>

static double value_of(const po_survey *survey, const po_counts *group) {
    return group->group_value == PO_NOT_RECORDED
               ? NAN
               : group->group_value * survey->task->by->variable.unit;
}

static char *label_of(const po_survey *survey, const po_counts *group) {
    const po_quantity *by = survey->task->by;
    if (group->group_value == PO_NOT_RECORDED) return g_strdup("missing");
    if (by->kind == PO_CHANCE) return g_strdup(group->group_value ? "yes" : "no");
    char *label = po_metric_label(&survey->scenario->schema.outcomes[by->variable.outcome].metric,
                                  group->group_value);
    return label ? label : g_strdup_printf("%.10g", value_of(survey, group));
}

/* What --of names; otherwise the seats' wins or, without winners, the first metrics. */
static GPtrArray *quantities_to_show(const po_survey *survey) {
    const po_task *task = survey->task;
    const po_request *request = survey->context->request;
    const po_layout *layout = &survey->scenario->schema.layout;
    GPtrArray *shown = g_ptr_array_new();
    for (int i = 0; i < po_given(request, "of"); i++)
        g_ptr_array_add(shown, (void *)po_task_quantity(task, po_given_item(request, "of", i)));
    for (unsigned i = 0; !po_given(request, "of") && i < task->quantities->len; i++) {
        const po_variable *variable = &((const po_quantity *)task->quantities->pdata[i])->variable;
        bool wanted = layout->contest == PO_RIVALS ? variable->kind == PO_VARIABLE_SEAT_WIN
                      : layout->contest == PO_TOGETHER
                          ? variable->kind == PO_VARIABLE_NO_WINNER
                          : variable->outcome >= PO_FIRST_METRIC && shown->len < 3;
        if (wanted) g_ptr_array_add(shown, task->quantities->pdata[i]);
    }
    return shown;
}

static void add_overview(const po_survey *survey, const GPtrArray *shown, const char *title) {
    const po_task *task = survey->task;
    po_sheet *sheet = po_record_sheet(survey->record, "groups", title, PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "group", task->by->text, PO_CELL_TEXT, 0);
    if (task->counts->exact)
        po_sheet_column(sheet, "chance", "Share of games", PO_CELL_REAL, PO_HINT_PERCENT);
    else
        po_sheet_column(sheet, "games", "Games", PO_CELL_INTEGER, 0);
    for (unsigned i = 0; i < shown->len; i++) {
        const po_quantity *quantity = shown->pdata[i];
        po_sheet_column(sheet, quantity->text, NULL, PO_CELL_ESTIMATE, po_hints_for(quantity));
    }
    for (unsigned place = 0; place < task->counts->groups->len; place++) {
        const po_counts *group = task->counts->groups->pdata[place];
        g_autofree char *label = label_of(survey, group);
        po_put_text(sheet, label);
        if (group->exact)
            po_put_real(sheet, group->chance);
        else
            po_put_integer(sheet, (int64_t)group->games);
        for (unsigned i = 0; i < shown->len; i++)
            po_put_estimate(
                sheet,
                po_survey_value(task, group, shown->pdata[i], survey->context->alpha).estimate);
    }
    survey->record->main_sheet = sheet;
}

static const char *label_for(const GPtrArray *shown, bool of_seats) {
    const po_quantity *first = shown->pdata[0];
    if (of_seats) return "Share of wins";
    if (shown->len == 1) return first->text;
    return po_hints_for(first) ? "Share of games" : "Value";
}

/* One picture, of the quantities that share the first one's scale. */
static void add_curves(const po_survey *survey, const GPtrArray *shown, const char *title) {
    const po_task *task = survey->task;
    if (shown->len == 0) return;
    unsigned hints = po_hints_for(shown->pdata[0]);
    po_sheet *sheet = po_record_sheet(survey->record, "group_values", title, PO_SHEET_DATA);
    po_sheet_column(sheet, "group", task->by->text, PO_CELL_TEXT, 0);
    const bool of_seats = !po_given(survey->context->request, "of") &&
                          survey->scenario->schema.layout.contest == PO_RIVALS;
    po_sheet_column(sheet, "quantity", "Quantity", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "seat", "Seat", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "value", label_for(shown, of_seats), PO_CELL_ESTIMATE, hints);
    for (unsigned place = 0; place < task->counts->groups->len; place++) {
        const po_counts *group = task->counts->groups->pdata[place];
        g_autofree char *label = label_of(survey, group);
        for (unsigned i = 0; i < shown->len; i++) {
            const po_quantity *quantity = shown->pdata[i];
            if (po_hints_for(quantity) != hints) continue;
            po_put_text(sheet, label);
            po_put_text(sheet, quantity->text);
            po_put_integer(sheet, of_seats ? (int64_t)i + 1 : PO_MISSING_INTEGER);
            po_put_estimate(
                sheet, po_survey_value(task, group, quantity, survey->context->alpha).estimate);
        }
    }
    po_record_figure(survey->record, &(po_figure){PO_FIGURE_CURVES, "groups", title, .sheet = sheet,
                                                  .x = "group", .y = "value",
                                                  .series = of_seats         ? "seat"
                                                            : shown->len > 1 ? "quantity"
                                                                             : NULL});
}

void po_summarize_groups(const po_survey *survey) {
    const po_task *task = survey->task;
    if (!task->by) return;
    json_t *groups = json_array();
    for (unsigned place = 0; place < task->counts->groups->len; place++) {
        const po_counts *group = task->counts->groups->pdata[place];
        g_autofree char *label = label_of(survey, group);
        json_array_append_new(
            groups, json_pack("{sososIso}", "value", po_json_real(value_of(survey, group)), "label",
                              po_json_text(label), "games", (json_int_t)group->games, "values",
                              po_json_values(task, group, survey->context->alpha)));
        if (group->exact)
            json_object_set_new(json_array_get(groups, place), "chance",
                                po_json_real(group->chance));
        po_store_counts(survey->record, place + 1, &survey->scenario->schema, group);
    }
    json_object_set_new(survey->record->answer, "by", json_string(task->by->text));
    json_object_set_new(survey->record->answer, "groups", groups);
    g_autoptr(GPtrArray) shown = quantities_to_show(survey);
    g_autofree char *title = g_strconcat("By ", task->by->text, NULL);
    add_overview(survey, shown, title);
    add_curves(survey, shown, title);
}
