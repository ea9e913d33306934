/* Rules of thumb for one kind of decision: a small tree of conditions, with an order of preference
 * at each leaf, that loses as little as it can against best play. */
#ifndef SOLVERS_THUMB_H
#define SOLVERS_THUMB_H

#include "solvers/cases.h"

enum { PO_MOST_THUMB_RULES = 10, PO_MOST_PREFERRED = 8 };

/* The cue is from `low` to `high`. An end that no case lies beyond is open. */
typedef struct {
    size_t cue;
    int32_t low, high;
    bool open_below, open_above;
} po_bound;

typedef struct {
    po_bound bounds[PO_MOST_THUMB_RULES];
    int bound_count;
    uint32_t preferred[PO_MOST_PREFERRED]; /* play the first that is legal */
    int preferred_count;
    double weight, best_weight, loss; /* sums over its cases; the second where it loses nothing */
} po_thumb_rule;

/* Exactly one rule fits each case. `count` is 0 if that decision never matters to that role. */
po_status po_thumb_rules_fit(const po_cases *cases, int decision, int role,
                             po_thumb_rule rules[PO_MOST_THUMB_RULES], int *count, po_error *error);

#endif
