#include "solvers/pour.h"

po_status po_pour_begin(po_flow *flow, po_error *error) {
    flow->ending_chances = calloc(2 * (size_t)flow->graph.endings.index.count + 1, sizeof(double));
    flow->gain_counts = calloc(2 * (size_t)flow->graph.gains.index.count, sizeof(double));
    if (!flow->ending_chances || !flow->gain_counts) return PO_FAIL(error, "out of memory");
    flow->graph.nodes.at[0].value = 1;
    return PO_OK;
}

static void drop_corrections(double *totals, size_t count) {
    for (size_t i = 0; i < count; i++) totals[i] = totals[2 * i];
}

void po_pour_end(po_flow *flow) {
    drop_corrections(flow->ending_chances, flow->graph.endings.index.count);
    drop_corrections(flow->gain_counts, flow->graph.gains.index.count);
}
