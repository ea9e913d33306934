/* Explores every position that can arise, and hands them over from the end of the game backwards,
 * in components: a position alone, or a set in which each can lead to all the others. */
#ifndef SOLVERS_GRAPH_H
#define SOLVERS_GRAPH_H

#include "solvers/branches.h"

/* A target is a position's number, or an ending's plus this. */
#define PO_ENDING UINT32_C(0x80000000)
/* Not a real edge: those up to the next such one follow the move in its `gain`. */
#define PO_OPENS_MOVE UINT32_MAX

typedef struct {
    uint32_t target;
    uint32_t gain; /* the row of what the summed outcomes gain on the way; row 0 is all zeros */
    double chance;
} po_edge;

/* Position 0 is the start. */
typedef struct {
    double value;  /* 0 at first, and the caller's */
    uint32_t mark; /* the exploration's own */
    uint32_t tag;  /* the caller's, once the position is handed over */
} po_node;

typedef struct {
    uint32_t node;
    int due;
    size_t first_edge, end_edge;
} po_vertex;

typedef struct {
    const po_vertex *vertices; /* in the order found */
    size_t count;
    const po_edge *edges; /* what the vertices count from */
    bool repeats;
} po_component;

/* A position between two laps, and the ending that it is if the limit falls there. */
typedef struct {
    uint32_t node, capped;
} po_lap;

typedef struct po_graph {
    /* Zero the rest. Positions that a component leads to outside itself were settled before it. */
    po_status (*settle)(void *context, struct po_graph *graph, const po_component *component,
                        po_error *error);
    void *context;
    const int *ending_outcomes, *summed_outcomes;
    po_rows endings, gains; /* set their widths to the lengths of those two lists */
    bool check_pasts;
    size_t bytes_held; /* by `settle`, to count against the limit */

    const po_search *search;
    po_index index;
    PO_LIST(po_node) nodes;
    po_rows moves;
    PO_LIST(po_lap) laps; /* of a folded search */
    bool pasts_differ;    /* with `check_pasts`: some games were merged whose metrics differ */
} po_graph;

po_status po_graph_explore(po_graph *graph, const po_search *search, po_error *error);
void po_graph_release(po_graph *graph);

/* Sweeps over a component that take longer than this would no longer reach 1e-12. */
enum { PO_MOST_SWEEPS = 100000 };

/* Returns PO_BAD_INPUT. */
po_status po_refuse_endless(const po_search *search, po_error *error);

#endif
