/* What the positions of a folded search are worth with all the laps up to the limit to go. */
#ifndef SOLVERS_HORIZON_H
#define SOLVERS_HORIZON_H

#include "solvers/course.h"

typedef struct {
    const po_course *course;
    po_graph *graph;
    const po_search *search;
    const double *ending_worths; /* by row */
    unsigned minimizing;         /* seats; the others maximize */
} po_horizon;

/* Sets every node's value. The seats in `keeping` play the moves in the nodes' tags in every lap,
 * and the others play their best, knowing how many laps are left. */
po_status po_horizon_work_back(const po_horizon *horizon, unsigned keeping, po_error *error);

#endif
