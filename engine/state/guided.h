/* Imagined games, one at a time, that go on from a state as far as the deciding seat knows it. A
 * guide makes the first moves, and a base agent the rest. The guide is called as the game runs, so
 * a script goes through its history only once for each game. */
#ifndef ENGINE_STATE_GUIDED_H
#define ENGINE_STATE_GUIDED_H

#include "engine/state/state.h"

typedef struct po_guided_games po_guided_games;

/* One decision of an imagined game. */
typedef struct {
    po_state state; /* borrowed */
    /* It is the decision that the games go on from. In a sealed one, other seats may come first. */
    bool is_root;
    /* Nothing is hidden, and no die has fallen since the root: the moves tell the position. */
    bool is_certain;
    uint64_t view; /* a hash of what the seat sees and may do; 0 if the position is certain */
    int32_t *move; /* the base agent's, for the guide to change */
} po_guided_turn;

typedef struct po_guide {
    /* Before each game, and again if compiled code hands it back. */
    void (*begin)(struct po_guide *guide);
    po_status (*decide)(struct po_guide *guide, const po_guided_turn *turn, po_error *error);
    bool is_done; /* `decide` sets this to leave the rest of the game to the base agent */
} po_guide;

typedef struct {
    double payoffs[PO_MAX_SEATS]; /* as from po_state_payoff */
    bool is_certain;              /* the guide's moves alone led to them */
} po_guided_result;

/* `base` must outlive the result. */
po_status po_guided_create(po_strategy *base, po_goal goal, po_guided_games **games,
                           po_error *error);
void po_guided_free(po_guided_games *games);

/* `from` is at a seat's turn, and must stay there meanwhile. The dice come from `seed` alone. */
po_status po_guided_begin(po_guided_games *games, const po_state *from, uint64_t seed,
                          po_error *error);
/* Games of the same `number` have the same redraw and the same dice. */
po_status po_guided_play(po_guided_games *games, uint64_t number, po_guide *guide,
                         po_guided_result *result, po_error *error);

#endif
