/* Intervals for any smooth function of totals, from how it moves when each group of game indices is
 * left out. All games of an index stay in one group, so shared dice are accounted for. */
#ifndef ANALYSIS_STATS_JACKKNIFE_H
#define ANALYSIS_STATS_JACKKNIFE_H

#include "analysis/stats/intervals.h"
#include <glib.h>

typedef struct {
    int groups, width;
    const double *games; /* by group; an empty one is ignored */
    const double *sums;  /* `width` for each group */
} po_grouped_sums;

/* Writes the statistics of some groups together. */
typedef void po_statistics(void *context, const double *sums, double games, double *values);

typedef struct {
    int groups, count;
    double games;
    double *values;    /* of all groups; NaN without any games */
    double *inflation; /* by group: all games over its own */
    double *without;   /* `count` for each group */
} po_jackknife;

/* The last call of `statistics` is the one for all groups. */
po_jackknife *po_jackknife_new(po_grouped_sums data, po_statistics *statistics, void *context,
                               int count);
void po_jackknife_free(po_jackknife *jackknife);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_jackknife, po_jackknife_free)

enum { PO_MINUS_NOTHING = -1 };

/* Statistic `first` minus statistic `second`. The groups cannot show what has not happened yet, so
 * the interval also allows for a few games that each move the difference by `one_game`. */
po_estimate po_jackknife_difference(const po_jackknife *jackknife, int first, int second,
                                    double one_game, double alpha);

/* Of a statistic that is a mean of scores from 0 to 1. */
po_estimate po_jackknife_rate(const po_jackknife *jackknife, int statistic, double alpha);

#endif
