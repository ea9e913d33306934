/* The batch loop: plays games on one thread, keeping the lanes full. */
#ifndef ENGINE_PLAY_PLAYER_H
#define ENGINE_PLAY_PLAYER_H

#include "engine/play/stage.h"

typedef struct po_player po_player;

typedef struct {
    uint64_t seed;
    uint64_t first, count;
    const uint64_t *games; /* if given, these `count` rising indices instead of a range */

    /* Each of these may be left out. */
    po_tally *tally;
    bool leads; /* also tally the standings, of the games below PO_WATCHED_GAMES */
    po_status (*take)(void *context, const po_outcomes *outcomes, po_error *error);
    void *context;
    const bool *reads;    /* by outcome, whether `take` looks at it; otherwise it may look at all */
    po_narrator narrator; /* for a player on one lane */
    po_meter *meter;
    const atomic_bool *abandon; /* once it is set, the job soon fails */
} po_job;

/* The player uses `isa` if the scenario can, and must not outlive it. */
po_status po_player_create(const po_scenario *scenario, po_isa isa, po_player **player,
                           po_error *error);
void po_player_free(po_player *player);

/* After a failure the tally holds part of the job, and is of no use. */
po_status po_player_play(po_player *player, const po_job *job, po_error *error);

/* The game that the last failure came from, if one is to blame. */
bool po_player_failed_game(const po_player *player, uint64_t *game);

#endif
