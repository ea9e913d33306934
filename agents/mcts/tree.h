/* What a search has learnt: for each decision that it met, the moves tried and how they did. */
#ifndef AGENTS_MCTS_TREE_H
#define AGENTS_MCTS_TREE_H

#include "engine/state/state.h"

typedef struct {
    int visits;
    int proposals; /* how often the base agent would have made it */
    double total;  /* of the deciding seat's payoffs */
    /* Once the search has reached every end that matters: its payoff, and where those of all seats
     * are. */
    bool is_exact;
    double exact;
    size_t payoffs;
} po_tree_edge;

/* All positions that a seat cannot tell apart. */
typedef struct {
    uint64_t key;
    int visits;
    int proposals;   /* in all, listed or not */
    int latest_game; /* that added to them */
    size_t first;    /* of its edges, which lie side by side */
    int count;       /* 0 until it is expanded */
    int open;        /* the first so many may be chosen */
    int room;        /* for edges */
    bool is_listed;  /* the edges are all the legal moves, and not a growing sample */
    bool has_exact;
} po_tree_node;

/* Zero it, and set `width`. */
typedef struct {
    size_t width; /* of a move */
    PO_LIST(po_tree_node) nodes;
    PO_LIST(po_tree_edge) edges;
    po_move_list moves; /* by edge */
    PO_LIST(double) payoffs;
    po_move_list legal;
    PO_LIST(uint32_t) slots; /* a hash table of nodes, counted from 1 */
} po_tree;

void po_tree_release(po_tree *tree);
/* Leaves it empty. */
po_status po_tree_clear(po_tree *tree, po_error *error);
/* Adds the node if it is new, which may move the others. */
po_status po_tree_find(po_tree *tree, uint64_t key, po_tree_node **node, po_error *error);

static inline po_tree_edge *po_tree_edge_at(const po_tree *tree, const po_tree_node *node,
                                            int number) {
    return tree->edges.at + node->first + number;
}

static inline int32_t *po_tree_move(const po_tree *tree, const po_tree_node *node, int number) {
    return tree->moves.at + (node->first + (size_t)number) * tree->width;
}

/* Gives it its edges, all closed, if the legal moves are few enough to list. */
po_status po_tree_expand(po_tree *tree, po_tree_node *node, const po_state *state, po_error *error);
/* -1 if the move has none. */
int po_tree_edge_of(const po_tree *tree, const po_tree_node *node, const int32_t *move);
/* Makes a closed edge the last open one. */
void po_tree_open(po_tree *tree, po_tree_node *node, int number);
/* Gives a node that is not listed one more open edge. */
po_status po_tree_add(po_tree *tree, po_tree_node *node, const int32_t *move, po_error *error);

#endif
