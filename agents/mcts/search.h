#ifndef AGENTS_MCTS_SEARCH_H
#define AGENTS_MCTS_SEARCH_H

#include "agents/mcts/mcts.h"

typedef struct {
    po_strategy *base;
    po_goal goal;
    int effort;
    double exploration;
} po_mcts_plan;

/* It belongs to one thread, and keeps nothing from one search to the next but memory. */
typedef struct po_mcts_search po_mcts_search;

/* Free the search even after a failure. */
po_status po_mcts_search_create(const po_mcts_plan *plan, po_mcts_search **search, po_error *error);
void po_mcts_search_free(po_mcts_search *search);

/* As po_mcts_rank_moves. */
po_status po_mcts_search_run(po_mcts_search *search, const po_state *state, uint64_t seed,
                             po_mcts_move **moves, int *count, po_error *error);

#endif
