/* The graph of a game's positions, and the passes over it that the exact solvers share. */
#ifndef SOLVERS_GRAPH_H
#define SOLVERS_GRAPH_H

#include "solvers/exact.h"
#include "solvers/index.h"

/* ---- branches.c ---- */

enum { PO_BRANCH_BATCH = 64 };

/* One way from a position to the next: a move, and then the rules' draws. */
typedef struct {
    const po_snapshot *to;
    po_fingerprint key; /* unless the game has ended */
    uint64_t past;      /* a hash of the position with its metrics, if asked for */
    double chance;      /* given the move, where a free seat made one */
    uint32_t move;      /* a free seat's, in `moves`; else PO_UNKNOWN */
} po_branch;

typedef po_status po_take_branches(void *context, const po_snapshot *from,
                                   const po_branch *branches, int count, po_error *error);

/* What is to be enumerated, and how. */
typedef struct {
    const po_scenario *scenario;
    po_strategy *const *seats; /* NULL takes the scenario's */
    unsigned free_seats;       /* try every move; the others ask their agents */
    po_detail detail;
    bool folded; /* positions of different laps are merged, and no game is capped for its laps */
    po_exact_limits limits; /* with `most_positions` set */
    const char *verb;       /* for refusals: "solve" */
    const char *advice;     /* to append to them, in place of the game's own */
} po_enumeration;

/* Lists the branches of positions. */
typedef struct {
    po_enumeration search;
    po_state *state;
    po_key_plan key_plan, past_plan;
    po_row_set moves;
    bool with_past;     /* may be changed at any time */
    uint64_t positions; /* to report; the caller keeps it true */
    uint64_t steps;

    po_bytes origin, arrivals; /* snapshots of `from`, and of where the batch leads */
    po_branch batch[PO_BRANCH_BATCH];
    int batch_count;
} po_brancher;

po_status po_brancher_create(const po_enumeration *search, po_brancher **brancher, po_error *error);
void po_brancher_free(po_brancher *brancher);

/* Appends the position before the game has begun. */
po_status po_brancher_start(po_brancher *brancher, po_bytes *to, po_error *error);

/* Hands over the branches in batches, those of one move together. `from` is copied first. */
po_status po_branch_out(po_brancher *brancher, const po_snapshot *from, po_take_branches *take,
                        void *context, po_error *error);

/* Whether the search can be `folded`, and is likely to gain by it. */
bool po_enumeration_may_fold(const po_enumeration *search);

/* Tells of the progress, and fails if the work is to stop. */
po_status po_enumeration_report(const po_enumeration *search, uint64_t positions, po_error *error);

/* "GAME is too large to VERB: " and the reason. Returns PO_BAD_INPUT. */
po_status po_refuse_size(const po_enumeration *search, po_error *error, const char *format, ...)
    PO_PRINTF(3, 4);

/* ---- estimate_size.c ---- */

typedef struct {
    double positions; /* usually too low */
    size_t levels;    /* that this counts, from the start of the game */
    bool to_the_end;
} po_size_estimate;

/* Samples how many positions an enumeration would meet, so that a hopeless one is refused. It
 * ends early once it has evidence of more than `enough`. */
po_status po_estimate_size(po_brancher *brancher, double enough, po_size_estimate *size,
                           po_error *error);

/* ---- explore.c ---- */

/* A target is a position's number, or an ending's plus this. */
#define PO_ENDING UINT32_C(0x80000000)
/* Not a real edge: those up to the next such one follow the move in its `gain`. */
#define PO_OPENS_MOVE UINT32_MAX

typedef struct {
    uint32_t target;
    uint32_t gain; /* the row of what the summed outcomes gain on the way; row 0 is all zeros */
    double chance;
} po_edge;

/* What is kept of every position. Position 0 is the start. */
typedef struct {
    double value;  /* 0 at first, and the caller's */
    uint32_t mark; /* the exploration's own */
    uint32_t tag;  /* the caller's, once the position is handed over */
} po_graph_node;

/* A position with its edges. */
typedef struct {
    uint32_t node;
    int turn;
    size_t first_edge, end_edge;
} po_vertex;

/* A position alone, or a set in which each can lead to all the others. */
typedef struct {
    const po_vertex *vertices; /* in the order found */
    size_t count;
    const po_edge *edges; /* what the vertices count from */
    bool repeats;
} po_component;

/* A position between two laps, and the ending that it is if the limit falls there. */
typedef struct {
    uint32_t node, capped;
} po_lap_node;

typedef struct po_graph {
    /* Zero the rest. Positions that a component leads to outside itself were settled before it. */
    po_status (*settle)(void *context, struct po_graph *graph, const po_component *component,
                        po_error *error);
    void *context;
    const int *ending_outcomes, *summed_outcomes;
    po_row_set endings, gains; /* set their widths to the lengths of those two lists */
    bool check_pasts;
    size_t bytes_held; /* by `settle`, to count against the limit */

    const po_enumeration *search;
    po_index index;
    PO_LIST(po_graph_node) nodes;
    po_row_set moves;
    PO_LIST(po_lap_node) laps; /* of a folded search */
    double cut;        /* no less than the chance of the positions that were left without edges */
    bool pasts_differ; /* with `check_pasts`: some games were merged whose metrics differ */
} po_graph;

/* Finds every position that can arise, and passes them to `settle` by components, from the end of
 * the game backwards. */
po_status po_graph_explore(po_graph *graph, const po_enumeration *search, po_error *error);
void po_graph_release(po_graph *graph);

/* Sweeps over a component that take longer than this would no longer reach 1e-12. */
enum { PO_MOST_SWEEPS = 100000 };

/* Returns PO_BAD_INPUT. */
po_status po_refuse_endless(const po_enumeration *search, po_error *error);

/* ---- lap_graph.c ---- */

/* A folded graph, sorted so that one pass over its vertices plays one lap. Zero it first, and
 * release it even after a failure. */
typedef struct {
    /* The graph's `laps`, then the start, then the rest. Edges lead forward, or to those laps. */
    PO_LIST(po_vertex) vertices;
    PO_LIST(po_edge) edges;
    bool repeats;
} po_lap_graph;

/* Explores `graph`, whose `settle` it sets. It refuses a game in which positions repeat within a
 * lap. */
po_status po_lap_graph_explore(po_lap_graph *lap_graph, po_graph *graph,
                               const po_enumeration *search, po_error *error);
void po_lap_graph_release(po_lap_graph *lap_graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_lap_graph, po_lap_graph_release)

typedef struct {
    const po_lap_graph *lap_graph;
    po_graph *graph;
    const po_enumeration *search;
    const double *ending_worths; /* by row */
    unsigned minimizing;         /* seats; the others maximize */
} po_horizon;

/* Sets every node's value, with all the laps up to the limit still to come. The seats in `keeping`
 * play the moves in the nodes' tags in every lap, and the others play their best, knowing how many
 * laps are left. */
po_status po_horizon_work_back(const po_horizon *horizon, unsigned keeping, po_error *error);

/* ---- propagate.c ---- */

/* Millions of tiny terms go into a total, so their rounding errors are carried (Kahan, 1965). */
typedef struct {
    double sum, error;
} po_kahan_sum;

/* How often each ending and each gain comes about, when every seat's play is given. */
typedef struct {
    po_graph graph; /* its endings have every outcome */
    int *outcomes;  /* every outcome, and then the graph's summed ones */
    bool repeats;
    po_kahan_sum *ending_chances, *gain_counts; /* by row; the second is a mean per game */
} po_flow;

/* Zero `flow` first, and release it even after a failure. */
po_status po_propagate(po_flow *flow, const po_enumeration *search, po_error *error);
void po_flow_release(po_flow *flow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_flow, po_flow_release)

#endif
