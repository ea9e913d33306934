/* Where the normal approximation fails: at few events, and far out in a tail, which is where an
 * alpha that is shared among many tests looks. */
#ifndef ANALYSIS_STATS_TAILS_H
#define ANALYSIS_STATS_TAILS_H

#include <playout/estimate.h>
#include <stdbool.h>

/* How often one end of an approximate interval may miss, before a safer one replaces it. It is
 * never above `alpha`, so a verdict on a bound keeps its rate. */
double po_tolerated_miss(double alpha);

/* The chance of at least `events`, which is 1 or more, to within a few percent of itself. It may be
 * NaN where it is about a half. */
double po_binomial_tail(double events, double games, double rate);

/* The rate at which that chance is `tail`: Clopper and Pearson's lower bound. */
double po_rate_with_tail(double events, double games, double tail);

/* The noise in a mean, if rare games cause it. The numbers are in the mean's units. */
typedef struct {
    double error;     /* the standard error */
    double lean;      /* how far one such game moves the mean, if they all move it the same way */
    double swing;     /* how far, if they move it either way */
    bool may_reverse; /* games that lean the other way may just not have come up yet */
} po_rare_games;

/* Widens each end that would miss more often than is tolerated. */
po_estimate po_allow_for_rare(po_estimate estimate, po_rare_games rare, double alpha);

#endif
