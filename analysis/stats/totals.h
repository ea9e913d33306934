/* One side's observations in a block of games, on their way from scores to the sums of paired.h. */
#ifndef ANALYSIS_STATS_TOTALS_H
#define ANALYSIS_STATS_TOTALS_H

#include "analysis/kernels/kernels.h"
#include "analysis/stats/paired.h"

/* For each game, the total X of its scores and their number N. */
typedef struct {
    const po_score_kernels *kernels;
    int count;
    int added;     /* sets of scores, which is every N until a score is missing */
    bool has_gaps; /* from then on N is in `n` */
    int64_t bound; /* on |X|, which is in `wide_x` once this passes 32 bits */
    _Alignas(64) int32_t x[PO_MAX_LANES], n[PO_MAX_LANES];
    int64_t wide_x[PO_MAX_LANES];
} po_totals;

void po_totals_begin(po_totals *totals, po_isa isa, int count);
/* Adds a score for each game, which may be PO_NOT_RECORDED. */
void po_totals_add(po_totals *totals, const int32_t *scores);

/* `versus` is NULL for a side that is compared with nothing. */
void po_sums_add(po_sums *sums, po_totals *own, po_totals *versus);

#endif
