/* Exact answers: every way that chance can fall, through the game's own rules and agents.
 * docs/methods/exact.md has the method and what it assumes. */
#ifndef SOLVERS_EXACT_H
#define SOLVERS_EXACT_H

#include "engine/scenario.h"

#define PO_MOST_EVALUATED UINT64_C(10000000)
#define PO_MOST_SOLVED UINT64_C(100000000)
#define PO_MOST_POSITIONS UINT64_C(2000000000)

/* Zeroed, it has the default size and reports to nobody. */
typedef struct {
    /* A game with more is refused with PO_BAD_INPUT. Up to PO_MOST_POSITIONS. */
    uint64_t most_positions;
    po_watch watch;
} po_exact_limits;

/* How a scenario's games end. Values are as from po_outcome_value: multiply by the metric's step.
 */
typedef struct {
    uint64_t positions;
    bool repeats; /* some position can come round again */

    int outcome_count;
    /* By outcome: whether `endings` has its distribution. Winners and capped always do. */
    bool *whole;
    /* By outcome, over the games that record it. NaN where it cannot be known. */
    double *means;

    /* The joint distribution: distinct rows of `outcome_count` values, in rising order, and the
     * chance of each. An outcome that is not whole is 0 in every row. */
    size_t ending_count;
    int32_t *endings;
    double *chances;
} po_evaluation;

/* `limits` may be NULL. */
po_status po_evaluate(const po_scenario *scenario, const po_exact_limits *limits,
                      po_evaluation **evaluation, po_error *error);
/* One that knows nothing, with room for so many endings; NULL without memory. */
po_evaluation *po_evaluation_new(int outcome_count, size_t room);
void po_evaluation_free(po_evaluation *evaluation);

static inline const int32_t *po_evaluation_ending(const po_evaluation *evaluation, size_t ending) {
    return evaluation->endings + ending * (size_t)evaluation->outcome_count;
}

/* The mean share of the win that goes to the seats with a bit in `seats`. */
double po_evaluation_share(const po_evaluation *evaluation, unsigned seats);

/* It hashes values rounded to 1e-9. */
uint64_t po_evaluation_digest(const po_evaluation *evaluation);

#endif
