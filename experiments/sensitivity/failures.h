/* A change after which some game stops, as with an overflow, must not cost the other changes. */
#ifndef EXPERIMENTS_SENSITIVITY_FAILURES_H
#define EXPERIMENTS_SENSITIVITY_FAILURES_H

#include "experiments/sensitivity/effects.h"

/* Refuses the changes that an earlier run found to fail within that many games. */
void po_failures_recall(po_effects *all, uint64_t games);

/* After the changes have failed together, with `error`: tries each alone, and refuses those that
 * fail. The failure stands if it is the present design's, or no change's. */
po_status po_failures_find(po_effects *all, uint64_t games, po_error *error);

#endif
