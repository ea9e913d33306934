#include "analysis/stats/totals.h"

#include <stdlib.h>
#include <string.h>

void po_totals_begin(po_totals *totals, po_isa isa, int count) {
    totals->kernels = po_score_kernels_for(isa);
    totals->count = count;
    totals->added = 0;
    totals->has_gaps = false;
    totals->bound = 0;
    memset(totals->x, 0, (size_t)count * sizeof *totals->x);
}

static bool is_wide(const po_totals *totals) {
    return totals->bound > INT32_MAX;
}

static void write_out_n(po_totals *totals) {
    if (totals->has_gaps) return;
    totals->has_gaps = true;
    /* A fixed length lets the compiler use vectors. */
    const int added = totals->added;
    for (int row = 0; row < PO_MAX_LANES; row++) totals->n[row] = added;
}

static void add_wide(po_totals *totals, const int32_t *scores, bool was_wide) {
    write_out_n(totals);
    for (int row = 0; row < totals->count; row++) {
        const bool is_recorded = scores[row] != PO_NOT_RECORDED;
        if (!was_wide) totals->wide_x[row] = totals->x[row];
        totals->wide_x[row] += is_recorded ? scores[row] : 0;
        totals->n[row] += is_recorded;
    }
}

void po_totals_add(po_totals *totals, const int32_t *scores) {
    const int32_t bits = totals->kernels->magnitude_bits(scores, totals->count);
    const bool was_wide = is_wide(totals);
    totals->bound += bits & INT32_MAX;
    if (bits < 0) write_out_n(totals);
    if (is_wide(totals))
        add_wide(totals, scores, was_wide);
    else if (totals->has_gaps)
        totals->kernels->add_recorded(scores, totals->count, totals->x, totals->n);
    else if (bits != 0)
        totals->kernels->add(scores, totals->count, totals->x);
    totals->added++;
}

static po_int128 x_at(const po_totals *totals, int row) {
    return is_wide(totals) ? totals->wide_x[row] : totals->x[row];
}

/* Holds for totals of any size. */
static po_sums sum_one_by_one(po_totals *own, po_totals *versus) {
    po_sums sums = {0};
    write_out_n(own);
    if (versus) write_out_n(versus);
    for (int row = 0; row < own->count; row++) {
        const po_int128 x = x_at(own, row), n = own->n[row];
        sums.n += n, sums.x += x, sums.xx += x * x, sums.xn += x * n, sums.nn += n * n;
        if (llabs((int64_t)x) > sums.largest) sums.largest = llabs((int64_t)x);
        if (!versus) continue;
        const po_int128 vx = x_at(versus, row), vn = versus->n[row];
        sums.x_vx += x * vx, sums.x_vn += x * vn, sums.n_vx += n * vx, sums.n_vn += n * vn;
        sums.differing += x != vx || n != vn;
    }
    return sums;
}

static po_block_moments moments_of_x(const po_totals *totals) {
    return totals->bound ? totals->kernels->moments(totals->x, totals->count)
                         : (po_block_moments){0};
}

/* The usual case, in which no score is missing. */
static po_sums sum_even(const po_totals *own, const po_totals *versus) {
    const po_score_kernels *kernels = own->kernels;
    const po_block_moments x = moments_of_x(own);
    const po_int128 n = own->added, games = own->count;
    po_sums sums = {n * games, x.sum, x.squares, x.sum * n, n * n * games, .largest = x.largest};
    if (!versus) return sums;
    const po_int128 vn = versus->added;
    sums.x_vx = kernels->dot(own->x, versus->x, own->count);
    sums.x_vn = x.sum * vn;
    sums.n_vx = n * moments_of_x(versus).sum;
    sums.n_vn = n * vn * games;
    sums.differing =
        n == vn ? kernels->count_differing(own->x, versus->x, NULL, NULL, own->count) : games;
    return sums;
}

static po_sums sum_with_gaps(po_totals *own, po_totals *versus) {
    const po_score_kernels *kernels = own->kernels;
    const int count = own->count;
    write_out_n(own);
    const po_block_moments x = moments_of_x(own), n = kernels->moments(own->n, count);
    po_sums sums = {n.sum,     x.sum,
                    x.squares, kernels->dot(own->x, own->n, count),
                    n.squares, .largest = x.largest};
    if (!versus) return sums;
    write_out_n(versus);
    sums.x_vx = kernels->dot(own->x, versus->x, count);
    sums.x_vn = kernels->dot(own->x, versus->n, count);
    sums.n_vx = kernels->dot(own->n, versus->x, count);
    sums.n_vn = kernels->dot(own->n, versus->n, count);
    sums.differing = kernels->count_differing(own->x, versus->x, own->n, versus->n, count);
    return sums;
}

static bool is_small(const po_totals *totals) {
    return totals->bound < PO_SMALL_SCORE && totals->added < PO_SMALL_SCORE;
}

void po_sums_add(po_sums *sums, po_totals *own, po_totals *versus) {
    const po_totals *other = versus ? versus : own;
    const po_sums added = !is_small(own) || !is_small(other) ? sum_one_by_one(own, versus)
                          : own->has_gaps || other->has_gaps ? sum_with_gaps(own, versus)
                                                             : sum_even(own, versus);
    po_sums_merge(sums, &added);
}
