/* How often each ending and each gain comes about, when every seat's play is given. */
#ifndef SOLVERS_FLOW_H
#define SOLVERS_FLOW_H

#include "solvers/graph.h"

typedef struct {
    po_graph graph; /* its endings have every outcome */
    int *outcomes;  /* every outcome, and then the graph's summed ones */
    bool repeats;
    double *ending_chances, *gain_counts; /* by row; the second is a mean per game */
} po_flow;

/* Zero `flow` first, and release it even after a failure. */
po_status po_flow_follow(po_flow *flow, const po_search *search, po_error *error);
void po_flow_release(po_flow *flow);

#endif
