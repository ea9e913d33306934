/* What the two passes of po_graph_explore share. */
#ifndef SOLVERS_EXPLORER_H
#define SOLVERS_EXPLORER_H

#include "solvers/graph.h"

/* A node's mark is its place among the open vertices, or one of these. */
#define PO_SETTLED UINT32_MAX
#define PO_WAITING UINT32_C(0x80000000) /* plus the place of its snapshot, in words */

enum { PO_SNAPSHOT_WORD = 8 };

typedef struct {
    uint32_t vertex, lowest; /* the earliest open vertex that it is known to reach */
    bool loops;
    size_t next_edge, snapshots;
} po_path_frame;

typedef PO_LIST(po_edge) po_edge_list;

typedef struct {
    po_graph *graph;
    po_brancher *brancher;
    PO_LIST(po_path_frame) path;
    PO_LIST(po_vertex) open;
    po_edge_list edges;
    po_bytes snapshots;
    int32_t *row;
    uint32_t move;
    size_t first_edge;     /* of the position being expanded */
    po_size_estimate size; /* zeroed until it is estimated */
    bool repeats;

    /* The whole graph by node, if it was found breadth first. */
    PO_LIST(po_vertex) found;
    po_edge_list found_edges;
} po_explorer;

static inline const po_snapshot *po_waiting_snapshot(const po_explorer *own, size_t node) {
    const size_t word = own->graph->nodes.at[node].mark - PO_WAITING;
    return po_snapshot_at(&own->snapshots, word * PO_SNAPSHOT_WORD);
}

/* Appends the edges of a waiting position, and numbers those that they lead to. */
typedef po_status po_expand(po_explorer *own, uint32_t node, po_vertex *vertex, po_error *error);

/* breadth.c: fills `found`, from the start alone. */
po_status po_explore_breadth(po_explorer *explorer, po_expand *expand_node, po_error *error);

#endif
