/* A solution in words: a short table of what to play when. */
#ifndef SOLVERS_ADVICE_H
#define SOLVERS_ADVICE_H

#include "solvers/solution.h"

/* The figures cover the decisions that arise under best play and in which the choice matters. */
typedef struct {
    const char *role, *decision; /* the role is NULL in a game without any */
    char when[512];              /* "round = 2, deficit <= 3", or "always" */
    char play[512];              /* "d6, else d8": the first that is legal */
    double times;                /* that the line applies in a game */
    double best;                 /* the part of those times that its move is a best one */
    double loss;                 /* what following it costs each time, in the goal's own units */
} po_advice_line;

/* Free its `at`. */
typedef PO_LIST(po_advice_line) po_advice;

/* For a best reply, the scenario's agents must be the ones that were replied to. Zero `advice`
 * first. `limits` may be NULL. */
po_status po_advise(const po_scenario *scenario, const po_solution *solution,
                    const po_exact_limits *limits, po_advice *advice, po_error *error);

#endif
