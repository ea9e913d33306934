/* Means and differences of scores that were measured on the same game indices.
 *
 * One index is one observation: the total X of its scores (one for each seat rotation, say) and the
 * number N of them that counted. A mean is the ratio of their sums, by the delta method. */
#ifndef ANALYSIS_STATS_PAIRED_H
#define ANALYSIS_STATS_PAIRED_H

#include "analysis/stats/intervals.h"

/* All exact, so they merge in any order. A "v" is the same index's value on the other side. */
typedef struct {
    po_int128 n, x, xx, xn, nn;
    po_int128 x_vx, x_vn, n_vx, n_vn, differing;
    po_int128 largest; /* |X|; the only one that is not a sum */
} po_sums;

void po_sums_merge(po_sums *into, const po_sums *from);

typedef struct {
    const po_sums *sums;
    double unit;    /* what a score of 1 stands for */
    bool is_rate;   /* each score, in those units, is from 0 to 1 */
    bool is_signed; /* a score may be below 0 */
} po_side;

po_estimate po_side_mean(po_side side, uint64_t games, double alpha);

/* `own` minus the side that it was added against, at a number of games fixed beforehand. */
po_estimate po_paired_difference(po_side own, po_side versus, uint64_t games, double alpha);

/* A test may look at these numbers of games (`look` counts from 1) and stop when it likes, if each
 * look uses its share of alpha and the empirical-Bernstein interval below. */
uint64_t po_look_games(int look);
double po_look_alpha(int look, double alpha);
po_estimate po_bernstein_difference(po_side own, po_side versus, uint64_t games, double alpha);

#endif
