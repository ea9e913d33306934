/* A quick estimate of how many positions a search would meet, so that a hopeless one is refused. */
#ifndef SOLVERS_SURVEY_H
#define SOLVERS_SURVEY_H

#include "solvers/branches.h"

typedef struct {
    double positions; /* usually too low */
    size_t levels;    /* that this counts, from the start of the game */
    bool to_the_end;
} po_size;

/* The survey ends early once it has evidence of more than `enough` positions. */
po_status po_survey(po_brancher *brancher, double enough, po_size *size, po_error *error);

#endif
