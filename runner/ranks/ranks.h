/* Under mpirun or srun only rank 0 runs the command. The others follow: they play the assignments
 * of games that it sends them, along with the tables and scripts, and send back counts. */
#ifndef RUNNER_RANKS_RANKS_H
#define RUNNER_RANKS_RANKS_H

#include "runner/request/setup.h"
#include "runner/workers/workers.h"

typedef struct po_ranks po_ranks;

/* Gives NULL, and loads nothing, unless a launcher started several ranks. `words` ends with NULL,
 * and must be the same on all of them. A failure has an empty message on all ranks but the first.
 */
po_status po_ranks_join(const char *const *words, po_ranks **ranks, po_error *error);
/* The first rank dismisses the others. `ranks` may be NULL. */
void po_ranks_leave(po_ranks *ranks);

bool po_ranks_is_follower(const po_ranks *ranks);
/* Serves the first rank until it is dismissed. `stop` is passed on to it. */
void po_ranks_follow(po_ranks *ranks, const atomic_bool *stop);

int po_ranks_count(const po_ranks *ranks);
/* This rank's part of its host's cores. */
int po_ranks_own_threads(const po_ranks *ranks);
/* Of all other ranks together. */
int po_ranks_other_threads(const po_ranks *ranks, const po_request *request);

/* What the first rank needs to give an experiment's games to the others. */
typedef struct {
    po_ranks *ranks;
    const po_request *request;
    const po_inputs *inputs;
    po_workers *workers;       /* of the present play */
    uint64_t experiment, play; /* numbers, by which the followers tell them apart */
} po_dealer;

/* Lets the followers share the workers' games. Does nothing without `ranks`. */
void po_dealer_attach(po_dealer *dealer, po_workers *workers);

#endif
