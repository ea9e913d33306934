/* The parts of the command `balance`. docs/methods/balance.md has the method. */
#ifndef EXPERIMENTS_BALANCE_BALANCE_H
#define EXPERIMENTS_BALANCE_BALANCE_H

#include "analysis/quantities/target.h"
#include "experiments/common/design/design.h"

typedef struct {
    int *point;
    double distance; /* from the present design */
    po_setup *setup; /* once it has been tried: with the players adapted */
    char *refusal;   /* why it is out: the game refuses it, or it `fails` in play */
    bool fails;
    uint64_t games;      /* 0 until it has been measured */
    po_estimate *values; /* by target; the intervals hold for all candidates at once */
    po_verdict verdict;  /* on all the targets together */
    double miss;         /* how far the means are outside the targets; below 0 if all are inside */
} po_balance_candidate;

/* The search for the smallest change that meets the targets. */
typedef struct {
    const po_design *design; /* it watches the targets' quantities, in their order */
    const GPtrArray *targets;
    uint64_t games; /* the most for one candidate */
    GPtrArray *candidates;
    GHashTable *seen; /* their points, while the search runs */
    bool whole;       /* every point of the grid is a candidate */
    double alpha;     /* of one interval */
    double budget;    /* games left for closer looks */
} po_balance_search;

void po_balance_candidate_free(void *item);

/* Needs the first four fields, with no candidates yet. Leaves them sorted, with the best first. */
po_status po_balance_search_run(po_balance_search *search, po_error *error);
/* Puts a candidate out that fails in play, and notes the failure. */
void po_balance_drop(const po_balance_search *search, po_balance_candidate *candidate,
                     const char *cause);
/* After the best was dropped: also tries the candidates that were too far to beat it. */
po_status po_balance_search_on(po_balance_search *search, po_error *error);
/* On all the targets together, with `alpha` for each. */
po_verdict po_balance_judge(const po_balance_search *search, const po_variant *variant,
                            double alpha);

/* These add candidates: the first ones, and those near a good point. */
void po_balance_propose_first(po_balance_search *search);
void po_balance_propose_around(po_balance_search *search, const int *centre);

/* The chosen design and the present one, on games that the search never saw. */
typedef struct {
    const po_balance_search *search;
    const po_balance_candidate *choice;
    po_variant *chosen, *present;
    double alpha; /* for one target at this look */
} po_confirmation;

/* The answer, the findings and the table of targets. */
void po_summarize_confirmation(const po_confirmation *confirmation, po_record *record);
/* The candidates, and pictures of them. */
void po_summarize_candidates(const po_balance_search *search, po_record *record);

#endif
