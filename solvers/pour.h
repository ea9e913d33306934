/* Moving chance along edges, and into the totals of a flow. */
#ifndef SOLVERS_POUR_H
#define SOLVERS_POUR_H

#include "solvers/flow.h"

/* Less than this of a chance is not followed further. */
#define PO_TRACE 1e-16

/* Between these two, each of the flow's totals is two numbers, for po_add_to. The first puts all
 * the chance in the start. */
po_status po_pour_begin(po_flow *flow, po_error *error);
void po_pour_end(po_flow *flow);

/* Millions of tiny terms go into each total, so their rounding errors are carried (Kahan, 1965). */
static inline void po_add_to(double total[2], double term) {
    double corrected = term - total[1], sum = total[0] + corrected;
    total[1] = (sum - total[0]) - corrected;
    total[0] = sum;
}

/* Sends an amount along the edges of a position. */
static inline void po_pour(po_flow *flow, double amount, const po_edge *edge, size_t count) {
    po_node *nodes = flow->graph.nodes.at;
    for (const po_edge *last = edge + count; edge < last; edge++) {
        const double part = amount * edge->chance;
        if (edge->gain) po_add_to(flow->gain_counts + 2 * (size_t)edge->gain, part);
        if (edge->target < PO_ENDING)
            nodes[edge->target].value += part;
        else
            po_add_to(flow->ending_chances + 2 * (size_t)(edge->target - PO_ENDING), part);
    }
}

#endif
