/* --at-least: the chance of each value or more. */
#include "experiments/common/summary/summary.h"

#include "analysis/quantities/exact.h"

enum { MOST_ROWS = 100 };

po_status po_track_at_least(const po_request *request, po_task *task, po_error *error) {
    for (int i = 0; i < po_given(request, "at-least"); i++) {
        const char *text = po_given_item(request, "at-least", i);
        PO_TRY(po_task_track(task, text, error));
        if (po_task_quantity(task, text)->kind != PO_MEAN)
            return PO_REFUSE(error, "--at-least needs a metric or a formula, and '%s' is neither",
                             text);
    }
    return PO_OK;
}

static void tabulate(const po_summary *summary, const po_quantity *quantity, json_t *rows) {
    const po_counts *counts = summary->task->counts;
    g_autoptr(GArray) odds = po_survey_odds(summary->task, counts, quantity);
    g_autofree char *name = g_strconcat("at_least_", quantity->text, NULL),
                    *title = g_strdup_printf("The chance that %s is at least N", quantity->text);
    if (odds->len == 0) {
        po_record_finding(summary->record, PO_TONE_WARNING, "%s has no %s.", quantity->text,
                          counts->exact ? "exact distribution; play games instead"
                                        : "value in any game");
        return;
    }
    po_sheet *sheet = PO_SHEET(
        summary->record, name, title, PO_SHEET_SUMMARY, {"value", "At least", PO_CELL_REAL},
        {"chance", "Chance", PO_CELL_ESTIMATE, PO_HINT_PERCENT | PO_HINT_BAR});
    sheet->objects = json_incref(rows);
    /* Summed from the top, so that a small chance keeps its digits. */
    po_odds *all = (void *)odds->data;
    for (unsigned i = odds->len - 1; i-- > 0;) all[i].chance += all[i + 1].chance;
    const size_t count = MIN(odds->len, MOST_ROWS);
    for (size_t row = 0; row < count; row++) {
        const po_odds one = all[row * (odds->len - 1) / MAX(count - 1, 1)];
        PO_PUT(sheet, one.score / (1 / quantity->variable.unit),
               counts->exact ? po_exactly(one.chance / all->chance)
                             : po_rate_interval(one.chance, all->chance, summary->context->alpha));
    }
    PO_FIGURE(summary->record, PO_FIGURE_CURVES, name, title, .sheet = sheet, .x = "value",
              .y = "chance");
}

void po_summarize_at_least(const po_summary *summary) {
    const po_request *request = summary->context->request;
    if (!po_given(request, "at-least")) return;
    json_t *answer = json_object();
    PO_SET(summary->record->answer, "at_least", answer);
    for (int i = 0; i < po_given(request, "at-least"); i++) {
        const char *text = po_given_item(request, "at-least", i);
        json_t *rows = json_array();
        PO_SET(answer, text, rows);
        tabulate(summary, po_task_quantity(summary->task, text), rows);
    }
}
