/* The breakdown that --by asks for. */
#include "experiments/common/summary/summary.h"

#include <math.h>

static double value_of(const po_summary *summary, const po_counts *group) {
    return group->group_value == PO_NOT_RECORDED
               ? NAN
               : group->group_value * summary->task->by->variable.unit;
}

static char *label_of(const po_summary *summary, const po_counts *group) {
    const po_quantity *by = summary->task->by;
    if (group->group_value == PO_NOT_RECORDED) return g_strdup("missing");
    if (by->kind == PO_CHANCE) return g_strdup(group->group_value ? "yes" : "no");
    char *label = po_metric_label(&summary->scenario->schema.outcomes[by->variable.outcome].metric,
                                  group->group_value);
    return label ? label : g_strdup_printf("%.10g", value_of(summary, group));
}

/* What --of names; otherwise the seats' wins or, without winners, the first metrics. */
static GPtrArray *quantities_to_show(const po_summary *summary) {
    const po_task *task = summary->task;
    const po_request *request = summary->context->request;
    const po_layout *layout = &summary->scenario->schema.layout;
    GPtrArray *shown = g_ptr_array_new();
    for (int i = 0; i < po_given(request, "of"); i++)
        g_ptr_array_add(shown, (void *)po_task_quantity(task, po_given_item(request, "of", i)));
    for (unsigned i = 0; !po_given(request, "of") && i < task->quantities->len; i++) {
        const po_variable *variable = &((const po_quantity *)task->quantities->pdata[i])->variable;
        bool wanted = layout->contest == PO_RIVALS ? variable->kind == PO_VARIABLE_SEAT_WIN
                      : layout->contest == PO_TOGETHER
                          ? variable->kind == PO_VARIABLE_TABLE_WIN
                          : variable->outcome >= PO_FIRST_METRIC && shown->len < 3;
        if (wanted) g_ptr_array_add(shown, task->quantities->pdata[i]);
    }
    return shown;
}

static void add_overview(const po_summary *summary, const GPtrArray *shown, const char *title) {
    const po_task *task = summary->task;
    const double alpha = summary->context->alpha;
    po_sheet *sheet = PO_SHEET(summary->record, "groups", title, PO_SHEET_SUMMARY,
                               {"group", task->by->text, PO_CELL_TEXT, .key = "label"});
    if (task->counts->exact)
        PO_HEADINGS(sheet, {"chance", "Share of games", PO_CELL_REAL, PO_HINT_PERCENT});
    else
        PO_HEADINGS(sheet, {"games", "Games", PO_CELL_INTEGER});
    for (unsigned i = 0; i < shown->len; i++) {
        const po_quantity *quantity = shown->pdata[i];
        PO_HEADINGS(sheet,
                    {quantity->text, NULL, PO_CELL_ESTIMATE, po_hints_for(quantity), PO_NO_KEY});
    }
    po_answer_rows(summary->record, "groups", sheet);
    po_order_keys(sheet, "value label games values");
    for (unsigned place = 0; place < task->counts->groups->len; place++) {
        const po_counts *group = task->counts->groups->pdata[place];
        g_autofree char *label = label_of(summary, group);
        json_t *row =
            group->exact ? PO_PUT(sheet, label, group->chance) : PO_PUT(sheet, label, group->games);
        for (unsigned i = 0; i < shown->len; i++)
            PO_PUT(sheet, po_survey_value(task, group, shown->pdata[i], alpha).estimate);
        PO_SET(row, "value", value_of(summary, group), "games", group->games);
        PO_SET(row, "values", po_json_values(task, group, alpha));
        po_store_counts(summary->record, place + 1, &summary->scenario->schema, group);
    }
    summary->record->main_sheet = sheet;
}

/* One picture, of the quantities that share the first one's scale. */
static void add_curves(const po_summary *summary, const GPtrArray *shown, const char *title) {
    const po_task *task = summary->task;
    if (shown->len == 0) return;
    const po_quantity *first = shown->pdata[0];
    const unsigned hints = po_hints_for(first);
    const bool of_seats = !po_given(summary->context->request, "of") &&
                          summary->scenario->schema.layout.contest == PO_RIVALS;
    const char *several = hints ? "Share of games" : "Value",
               *heading = shown->len > 1 ? several : first->text,
               *series = shown->len > 1 ? "quantity" : NULL;
    po_sheet *sheet =
        PO_SHEET(summary->record, "group_values", title, PO_SHEET_DATA,
                 {"group", task->by->text, PO_CELL_TEXT}, {"quantity", "Quantity", PO_CELL_TEXT},
                 {"seat", "Seat", PO_CELL_INTEGER},
                 {"value", of_seats ? "Share of wins" : heading, PO_CELL_ESTIMATE, hints});
    for (unsigned place = 0; place < task->counts->groups->len; place++) {
        const po_counts *group = task->counts->groups->pdata[place];
        g_autofree char *label = label_of(summary, group);
        for (unsigned i = 0; i < shown->len; i++) {
            const po_quantity *quantity = shown->pdata[i];
            if (po_hints_for(quantity) != hints) continue;
            PO_PUT(sheet, label, quantity->text, of_seats ? (int64_t)i + 1 : PO_MISSING_INTEGER,
                   po_survey_value(task, group, quantity, summary->context->alpha).estimate);
        }
    }
    PO_FIGURE(summary->record, PO_FIGURE_CURVES, "groups", title, .sheet = sheet, .x = "group",
              .y = "value", .series = of_seats ? "seat" : series);
}

void po_summarize_groups(const po_summary *summary) {
    const po_task *task = summary->task;
    if (!task->by) return;
    PO_SET(summary->record->answer, "by", task->by->text);
    g_autoptr(GPtrArray) shown = quantities_to_show(summary);
    g_autofree char *title = g_strconcat("By ", task->by->text, NULL);
    add_overview(summary, shown, title);
    add_curves(summary, shown, title);
}
