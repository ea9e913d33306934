#include "experiments/common/design/design.h"

po_status po_design_new(po_context *context, po_design **design, po_error *error) {
    g_autoptr(po_design) made = g_new(po_design, 1);
    *made =
        (po_design){.context = context,
                    .space = po_space_new(),
                    .asked = g_ptr_array_new(),
                    .adapted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .watched = g_ptr_array_new_with_free_func((GDestroyNotify)po_quantity_free)};
    /* Agents, grants and bans are left out, since they may be valid only at the varied points. */
    g_autoptr(po_setup) bare = po_setup_copy(context->setup);
    for (int seat = -1; seat < PO_MAX_SEATS; seat++) po_setup_seat(bare, seat, NULL);
    g_array_set_size(bare->grants, 0);
    g_array_set_size(bare->bans, 0);
    PO_TRY(po_context_build(context, bare, &made->rules, error));
    PO_TRY(po_given_goal(context->request, &made->goal, error));
    *design = g_steal_pointer(&made);
    return PO_OK;
}

void po_design_free(po_design *design) {
    if (!design) return;
    po_scenario_free(design->rules);
    po_space_free(design->space);
    g_ptr_array_unref(design->asked);
    g_hash_table_unref(design->adapted);
    g_ptr_array_unref(design->watched);
    g_free(design);
}

const char *po_design_main_metric(const po_design *design) {
    const po_schema *schema = &design->rules->schema;
    const char *any = NULL;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        if (outcome->kind != PO_AMOUNT || outcome->metric.labels) continue;
        if (outcome->metric.main) return outcome->name;
        if (!any) any = outcome->name;
    }
    return any;
}

const char *po_design_usual_quantity(const po_design *design) {
    const char *metric = po_design_main_metric(design);
    const po_contest contest = design->rules->schema.layout.contest;
    const po_schema *schema = &design->rules->schema;
    if (schema->payoff) return schema->outcomes[schema->payoff].name;
    /* Only once some design has several seats: in a solitaire, win.1 is the same. */
    if (contest == PO_TOGETHER && design->context->seats_share_wins) return PO_TABLE_WIN;
    return contest == PO_NO_WINNER && metric ? metric : "win.1";
}

uint64_t po_games_for_points(const po_context *context, double points) {
    static const uint64_t rungs[] = {1000000, 500000, 200000, 100000, 50000, 20000, 10000};
    int rung = 0;
    while (rung + 1 < PO_COUNT(rungs) && (double)rungs[rung] * points > 1.2e7) rung++;
    return po_context_games(context, rungs[rung]);
}
