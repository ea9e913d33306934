#include "experiments/common/design/design.h"

#include "runner/failures.h"

enum { QUICK_VARIANTS_AT_ONCE = 256 };

static void free_variant(void *item) {
    po_variant *variant = item;
    po_task_free(variant->task);
    po_scenario_free(variant->scenario);
    po_setup_free(variant->setup);
    g_free(variant->refusal);
    g_free(variant->failure);
    g_free(variant);
}

GPtrArray *po_variants_new(void) {
    return g_ptr_array_new_with_free_func(free_variant);
}

static po_status prepare(const po_design *design, const int *point, po_variant *variant,
                         po_error *error) {
    if (!variant->setup) {
        PO_TRY(po_design_setup(design, point, &variant->setup, error));
        PO_TRY(po_adapt(design, variant->setup, error));
        if (design->context->stopped) return PO_OK;
    }
    PO_TRY(po_context_build(design->context, variant->setup, &variant->scenario, error));
    g_autoptr(po_task) task = po_task_new(design->context, 0, 0);
    PO_TRY(po_task_survey(task, variant->scenario, error));
    /* A point may lack a quantity, as one with three players lacks win.4. */
    po_error lacking;
    for (unsigned i = 0; i < design->watched->len; i++)
        po_task_track(task, ((const po_quantity *)design->watched->pdata[i])->text, &lacking);
    variant->task = g_steal_pointer(&task);
    return PO_OK;
}

po_status po_variants_add(GPtrArray *variants, const po_design *design, const int *point,
                          const po_setup *known, po_error *error) {
    po_variant *variant = g_new0(po_variant, 1);
    g_ptr_array_add(variants, variant);
    if (known) variant->setup = po_setup_copy(known);
    po_status status = prepare(design, point, variant, error);
    if (status == PO_OK || design->context->stopped) return PO_OK;
    *(status == PO_BAD_INPUT ? &variant->refusal : &variant->failure) = g_strdup(error->message);
    return PO_OK;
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
        if (!task || task->failure) continue;
        task->first = first;
        task->games = games;
        g_ptr_array_add(tasks, task);
    }
    PO_TRY(po_context_attempt(design->context, (po_task *const *)tasks->pdata, (int)tasks->len,
                              error));
    for (unsigned i = 0; i < variants->len; i++) {
        po_variant *variant = variants->pdata[i];
        if (variant->task && !variant->failure) variant->failure = g_strdup(variant->task->failure);
    }
    return PO_OK;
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
