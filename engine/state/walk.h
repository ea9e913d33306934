/* Watching a game as it is played at full speed, without stepping it. */
#ifndef ENGINE_STATE_WALK_H
#define ENGINE_STATE_WALK_H

#include "engine/state/state.h"
#include "engine/view_walk.h"

/* At a seat's turn. Nothing may play until the walk is closed. */
void po_view_open(const po_state *state, po_view_walk *walk);

typedef struct po_game_follower {
    /* After each decision, with a borrowed state that still stands at it. May be NULL. */
    void (*decided)(struct po_game_follower *follower, const po_state *state, const int32_t *move);
    /* Compiled code has handed the game back, so it begins again and takes the same course. */
    void (*restarts)(struct po_game_follower *follower);
} po_game_follower;

/* Lets the agents play a new game to its end, where po_state_payoff can be read. */
po_status po_state_follow_game(po_state *state, po_game_follower *follower, po_error *error);

#endif
