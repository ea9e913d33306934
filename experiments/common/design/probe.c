#include "experiments/common/design/probe.h"

#include "experiments/common/design/adapt.h"
#include "runner/exact.h"
#include <string.h>

enum { QUICK_PROBES_AT_ONCE = 256 };

static po_status prepare(const po_design *design, po_probe *probe, po_error *error) {
    PO_TRY(po_context_build(design->context, probe->setup, &probe->scenario, error));
    g_autoptr(po_task) task = po_task_new(design->context, 0, 0);
    PO_TRY(po_task_survey(task, probe->scenario, error));
    for (unsigned i = 0; i < design->watched->len; i++) {
        /* A point may lack a quantity, as one with three players lacks win.4. */
        po_error lacking;
        po_task_track(task, ((const po_quantity *)design->watched->pdata[i])->text, &lacking);
    }
    probe->task = g_steal_pointer(&task);
    return PO_OK;
}

static po_status excuse(const po_design *design, po_status status, po_probe *probe,
                        const po_error *error) {
    if (design->context->stopped) return PO_OK;
    if (status != PO_BAD_INPUT) return status;
    probe->refusal = g_strdup(error->message);
    return PO_OK;
}

po_status po_probe_new(const po_design *design, const int *point, po_probe **probe,
                       po_error *error) {
    g_autoptr(po_probe) made = g_new0(po_probe, 1);
    po_status status = po_design_setup(design, point, &made->setup, error);
    if (status == PO_OK) status = po_adapt(design, made->setup, error);
    if (status == PO_OK && !design->context->stopped) status = prepare(design, made, error);
    PO_TRY(excuse(design, status, made, error));
    *probe = g_steal_pointer(&made);
    return PO_OK;
}

po_status po_probe_again(const po_design *design, const po_setup *setup, po_probe **probe,
                         po_error *error) {
    g_autoptr(po_probe) made = g_new0(po_probe, 1);
    made->setup = po_setup_copy(setup);
    PO_TRY(excuse(design, prepare(design, made, error), made, error));
    *probe = g_steal_pointer(&made);
    return PO_OK;
}

void po_probe_free(po_probe *probe) {
    if (!probe) return;
    po_task_free(probe->task);
    po_scenario_free(probe->scenario);
    po_setup_free(probe->setup);
    g_free(probe->refusal);
    g_free(probe);
}

GPtrArray *po_probes_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)po_probe_free);
}

static bool names_optimal(const po_request *request, const char *option) {
    for (int i = 0; i < po_given(request, option); i++)
        if (strstr(po_given_item(request, option, i), "optimal")) return true;
    return false;
}

unsigned po_probes_at_once(const po_design *design) {
    const po_request *request = design->context->request;
    bool slow = po_given(request, "adapt") || po_given(request, "exact") ||
                names_optimal(request, "agent") || names_optimal(request, "vary");
    return slow ? 1 : QUICK_PROBES_AT_ONCE;
}

po_status po_probes_measure(const po_design *design, const GPtrArray *probes, uint64_t first,
                            uint64_t games, po_error *error) {
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    for (unsigned i = 0; i < probes->len; i++) {
        po_task *task = ((po_probe *)probes->pdata[i])->task;
        if (!task) continue;
        task->first = first;
        task->games = games;
        g_ptr_array_add(tasks, task);
    }
    return po_context_answer(design->context, (po_task *const *)tasks->pdata, (int)tasks->len,
                             error);
}

bool po_probe_has_values(const po_probe *probe) {
    const po_counts *counts = probe->task ? probe->task->counts : NULL;
    return counts && (counts->exact ? counts->exact[0]->positions > 0 : counts->games > 0);
}

po_estimate po_probe_value(const po_probe *probe, const char *quantity, double alpha) {
    const po_quantity *found =
        po_probe_has_values(probe) ? po_task_quantity(probe->task, quantity) : NULL;
    return found ? po_survey_value(probe->task, probe->task->counts, found, alpha).estimate
                 : po_no_estimate();
}

json_t *po_json_agents(const po_scenario *scenario) {
    json_t *agents = json_array();
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        json_array_append_new(agents, po_json_text(scenario->seats[seat]->spec));
    return agents;
}

char *po_say_agents(const po_scenario *scenario) {
    int seats = scenario->schema.layout.seats;
    bool alike = true;
    GString *text = g_string_new(NULL);
    for (int seat = 0; seat < seats; seat++) {
        alike &= g_str_equal(scenario->seats[seat]->spec, scenario->seats[0]->spec);
        g_string_append_printf(text, "%s%d=%s", seat ? " " : "", seat + 1,
                               scenario->seats[seat]->spec);
    }
    if (alike) g_string_assign(text, scenario->seats[0]->spec);
    return g_string_free(text, false);
}
