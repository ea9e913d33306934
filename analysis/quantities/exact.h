/* Any quantity, from an exact evaluation. */
#ifndef ANALYSIS_QUANTITIES_EXACT_H
#define ANALYSIS_QUANTITIES_EXACT_H

#include "analysis/quantities/quantity.h"
#include "solvers/exact.h"

typedef struct {
    int32_t score;
    double chance;
} po_odds;

static inline GArray *po_odds_new(void) {
    return g_array_new(false, false, sizeof(po_odds));
}

/* The score of one ending. For seat_gap that is its winners. */
int32_t po_exact_score(const po_quantity *quantity, const int32_t *ending);

/* Adds the quantity's scores to a GArray of po_odds, which stays rising and without repeats.
 * Returns false, and adds nothing, if the evaluation lacks a distribution that this takes. */
bool po_exact_odds_add(const po_evaluation *evaluation, const po_quantity *quantity, GArray *odds);

/* These are in the quantity's units and over the recorded scores, and NaN if there are none. */
double po_odds_value(const GArray *odds, const po_quantity *quantity);
double po_odds_deviation(const GArray *odds, const po_quantity *quantity);
double po_odds_percentile(const GArray *odds, const po_quantity *quantity, double share);

/* NaN if the evaluation cannot tell. */
double po_exact_value(const po_evaluation *evaluation, const po_quantity *quantity);

#endif
