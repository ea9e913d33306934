/* Numbers as they stand after each round, from games that are played again one by one. */
#ifndef ENGINE_STATE_ROUNDS_H
#define ENGINE_STATE_ROUNDS_H

#include "engine/scenario.h"

enum { PO_STANDING = -1 };

typedef struct po_round_log {
    int first, count; /* consecutive outcomes, or PO_STANDING and the number of seats */
    /* Gets `count` values for each round of a game, and then all its outcomes, each as from
     * po_outcome_value. False asks for no more games. */
    bool (*take)(struct po_round_log *log, const int32_t *values, int rounds,
                 const int32_t *outcomes);
} po_round_log;

/* Plays the first games of a run with that seed. The game must name its round. */
po_status po_log_rounds(const po_scenario *scenario, uint64_t seed, po_round_log *log,
                        po_error *error);

#endif
