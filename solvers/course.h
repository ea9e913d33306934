/* The whole graph of a folded search, laid out to be gone through one lap at a time. */
#ifndef SOLVERS_COURSE_H
#define SOLVERS_COURSE_H

#include "solvers/graph.h"

/* Zero it first, and release it even after a failure. */
typedef struct {
    /* The graph's `laps`, then the start, then the rest. Edges lead forward, or to those laps. */
    PO_LIST(po_vertex) vertices;
    PO_LIST(po_edge) edges;
    bool repeats;
} po_course;

/* Explores `graph`, whose `settle` it sets. It refuses a game in which positions repeat within a
 * lap. */
po_status po_course_explore(po_course *course, po_graph *graph, const po_search *search,
                            po_error *error);
void po_course_release(po_course *course);

#endif
