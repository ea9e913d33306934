/* The search for the smallest change that meets the targets. docs/methods/balance.md has the
 * method. */
#ifndef EXPERIMENTS_BALANCE_HUNT_H
#define EXPERIMENTS_BALANCE_HUNT_H

#include "analysis/quantities/target.h"
#include "experiments/common/design/probe.h"

typedef struct {
    int *point;
    double distance; /* from the present design */
    po_setup *setup; /* once it has been tried: with the players adapted */
    char *refusal;
    uint64_t games;      /* 0 until it has been measured */
    po_estimate *values; /* by target; the intervals hold for all candidates at once */
    po_verdict verdict;  /* on all the targets together */
    double miss;         /* how far the means are outside the targets; below 0 if all are inside */
} po_candidate;

typedef struct {
    const po_design *design; /* it watches the targets' quantities, in their order */
    const GPtrArray *targets;
    uint64_t games; /* the most for one candidate */
    GPtrArray *candidates;
    GHashTable *seen;
    bool whole; /* every point of the grid is a candidate */
    double alpha, budget;
} po_hunt;

po_hunt *po_hunt_new(const po_design *design, const GPtrArray *targets, uint64_t games);
void po_hunt_free(po_hunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_hunt, po_hunt_free)

/* Leaves the candidates sorted, with the best first. */
po_status po_hunt_run(po_hunt *hunt, po_error *error);

/* From candidates.c. */
void po_hunt_propose_first(po_hunt *hunt);
void po_hunt_propose_around(po_hunt *hunt, const int *centre);

#endif
