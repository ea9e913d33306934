#include "experiments/common/design/design.h"

#include "runner/exact.h"
#include <string.h>

enum { QUICK_VARIANTS_AT_ONCE = 256 };

static po_status prepare(const po_design *design, po_variant *variant, po_error *error) {
    PO_TRY(po_context_build(design->context, variant->setup, &variant->scenario, error));
    g_autoptr(po_task) task = po_task_new(design->context, 0, 0);
    PO_TRY(po_task_survey(task, variant->scenario, error));
    for (unsigned i = 0; i < design->watched->len; i++) {
        /* A point may lack a quantity, as one with three players lacks win.4. */
        po_error lacking;
        po_task_track(task, ((const po_quantity *)design->watched->pdata[i])->text, &lacking);
    }
    variant->task = g_steal_pointer(&task);
    return PO_OK;
}

po_status po_variant_new(const po_design *design, const int *point, const po_setup *known,
                         po_variant **variant, po_error *error) {
    g_autoptr(po_variant) made = g_new0(po_variant, 1);
    made->setup = known ? po_setup_copy(known) : NULL;
    po_status status = known ? PO_OK : po_design_setup(design, point, &made->setup, error);
    if (status == PO_OK && !known) status = po_adapt(design, made->setup, error);
    if (status == PO_OK && (known || !design->context->stopped))
        status = prepare(design, made, error);
    if (status != PO_OK && !design->context->stopped) {
        if (status != PO_BAD_INPUT) return status;
        made->refusal = g_strdup(error->message);
    }
    *variant = g_steal_pointer(&made);
    return PO_OK;
}

void po_variant_free(po_variant *variant) {
    if (!variant) return;
    po_task_free(variant->task);
    po_scenario_free(variant->scenario);
    po_setup_free(variant->setup);
    g_free(variant->refusal);
    g_free(variant);
}

GPtrArray *po_variants_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)po_variant_free);
}

unsigned po_variants_at_once(const po_design *design) {
    const po_request *request = design->context->request;
    bool slow =
        po_given(request, "adapt") || po_given(request, "exact") || design->context->traits.solves;
    return slow ? 1 : QUICK_VARIANTS_AT_ONCE;
}

po_status po_variants_measure(const po_design *design, const GPtrArray *variants, uint64_t first,
                              uint64_t games, po_error *error) {
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    for (unsigned i = 0; i < variants->len; i++) {
        po_task *task = ((po_variant *)variants->pdata[i])->task;
        if (!task) continue;
        task->first = first;
        task->games = games;
        g_ptr_array_add(tasks, task);
    }
    return po_context_answer(design->context, (po_task *const *)tasks->pdata, (int)tasks->len,
                             error);
}

bool po_variant_has_values(const po_variant *variant) {
    const po_counts *counts = variant->task ? variant->task->counts : NULL;
    return counts && (counts->exact ? counts->exact[0]->positions > 0 : counts->games > 0);
}

po_estimate po_variant_value(const po_variant *variant, const char *quantity, double alpha) {
    const po_quantity *found =
        po_variant_has_values(variant) ? po_task_quantity(variant->task, quantity) : NULL;
    return found ? po_survey_value(variant->task, variant->task->counts, found, alpha).estimate
                 : po_no_estimate();
}
