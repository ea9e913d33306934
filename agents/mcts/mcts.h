/* Monte Carlo tree search, as an agent and for whoever wants to see its reasons. */
#ifndef AGENTS_MCTS_MCTS_H
#define AGENTS_MCTS_MCTS_H

#include "engine/state/state.h"

extern const po_agent po_mcts_agent;

typedef struct {
    const int32_t *move;
    int visits;    /* the imagined games that began with it */
    double value;  /* the seat's mean po_state_payoff in those; a game that nobody wins is shared */
    bool is_exact; /* the search has reached every end that matters, and `value` is best play's */
} po_mcts_move;

/* Searches from a seat's turn, which may be borrowed, with the settings of a strategy whose agent
 * is `mcts`. Gives the moves that it tried, its own choice first, as one block to g_free. Equal
 * seeds give equal results, and the state stays as it is. */
po_status po_mcts_rank_moves(const po_strategy *mcts, const po_state *state, uint64_t seed,
                             po_mcts_move **moves, int *count, po_error *error);

/* The agent that plays beyond the tree. It belongs to `mcts`. */
po_strategy *po_mcts_base(const po_strategy *mcts);

#endif
