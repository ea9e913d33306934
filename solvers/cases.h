/* The decisions that come up under best play: what the seat sees, and what each move would cost. */
#ifndef SOLVERS_CASES_H
#define SOLVERS_CASES_H

#include "solvers/solution.h"

enum { PO_MOST_CUES = 256 };

/* One number that a seat is shown. */
typedef struct {
    int observation; /* -1 for the seat itself, counted from 1 */
    int index;
} po_cue;

/* In place of a cue that is not shown, or that only lists the legal moves. */
#define PO_NO_CUE INT32_MIN

typedef struct {
    uint32_t move; /* a row of the brancher's `moves` */
    double loss;   /* to the deciding side, against the best move */
} po_case_move;

typedef struct {
    int decision, role;
    double weight; /* times in a game */
    size_t first_move, move_count;
} po_case;

typedef struct {
    po_brancher *brancher;
    po_cue cues[PO_MOST_CUES];
    size_t cue_count;
    PO_LIST(po_case) cases; /* only those where the choice matters */
    PO_LIST(int32_t) seen;  /* `cue_count` for each case */
    PO_LIST(po_case_move) moves;
} po_cases;

/* Likely positions have their exact weight, and unlikely ones are sampled, always in the same way.
 * Zero `cases` first, and release it even after a failure. */
po_status po_cases_gather(po_cases *cases, const po_scenario *scenario, const po_solution *solution,
                          const po_exact_limits *limits, po_error *error);
void po_cases_release(po_cases *cases);

#endif
