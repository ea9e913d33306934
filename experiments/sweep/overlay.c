/* The distribution of one quantity at a few points, in one picture. */
#include "experiments/sweep/sweep.h"

#include "analysis/quantities/exact.h"

enum { MOST_OVERLAID = 5 };

static const po_quantity *amount_named(const po_task *task, const char *text) {
    const po_quantity *quantity = text ? po_task_quantity(task, text) : NULL;
    return quantity && quantity->kind == PO_MEAN && !quantity->variable.is_rate ? quantity : NULL;
}

/* The first amount that is asked for, or else the game's main metric. */
static const po_quantity *choose_amount(const po_design *design, const po_task *task) {
    for (unsigned i = 0; i < design->asked->len; i++)
        if (amount_named(task, design->asked->pdata[i]))
            return amount_named(task, design->asked->pdata[i]);
    return amount_named(task, po_design_main_metric(design));
}

/* The first and last points, and others evenly between them. */
static bool is_overlaid(size_t number, size_t planned) {
    for (size_t i = 0; i < MOST_OVERLAID; i++)
        if (i * (planned - 1) / (MOST_OVERLAID - 1) == number) return true;
    return false;
}

void po_sweep_overlay(po_sweep *sweep, const GPtrArray *plan, size_t number,
                      const po_variant *variant) {
    if (sweep->sampled || !is_overlaid(number, plan->len) || !po_variant_has_values(variant))
        return;
    const po_task *task = variant->task;
    const po_quantity *quantity = sweep->overlay
                                      ? amount_named(task, sweep->overlay->columns[1].label)
                                      : choose_amount(sweep->design, task);
    if (!quantity) return;
    if (!sweep->overlay) {
        sweep->overlay =
            PO_SHEET(sweep->record, "overlay", "The overlaid distributions", PO_SHEET_DATA,
                     {"point", "Point", PO_CELL_TEXT}, {"value", quantity->text, PO_CELL_REAL},
                     {"weight", "Games", PO_CELL_REAL});
    }
    g_autofree char *name = po_design_say(sweep->design, plan->pdata[number]);
    g_autoptr(GArray) odds = po_survey_odds(task, task->counts, quantity);
    PO_FOR_ITEMS (po_odds, one, odds)
        PO_PUT(sweep->overlay, name, one->score * quantity->variable.unit, one->chance);
    sweep->overlaid += odds->len > 2;
}

void po_sweep_draw_overlay(const po_sweep *sweep) {
    if (sweep->overlaid < 2) return;
    g_autofree char *title =
        g_strconcat("Distribution of ", sweep->overlay->columns[1].label, NULL);
    PO_FIGURE(sweep->record, PO_FIGURE_DISTRIBUTION, "overlay", title, .sheet = sweep->overlay,
              .x = "value", .y = "weight", .series = "point");
}
