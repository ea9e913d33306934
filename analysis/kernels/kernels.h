/* The loops that turn finished games into scores and sums, compiled for each instruction set. Each
 * takes up to PO_MAX_LANES games, in arrays that need no alignment and no room to spare. Every set
 * gives the same bits. */
#ifndef ANALYSIS_KERNELS_KERNELS_H
#define ANALYSIS_KERNELS_KERNELS_H

#include "engine/tally/outcomes.h"

/* Products of two numbers below this add up within 64 bits. */
enum { PO_SMALL_SCORE = 1 << 26 };

/* The ways that two numbers may compare, as bits. */
enum { PO_LESS = 1, PO_EQUAL = 2, PO_GREATER = 4 };

typedef struct {
    int64_t sum, squares; /* the second holds only if `largest` is below PO_SMALL_SCORE */
    int32_t largest;      /* in magnitude */
} po_block_moments;

typedef struct {
    /* Writes each game's po_outcome_value. */
    void (*read)(const po_outcomes *outcomes, int outcome, int32_t *values);
    /* Whether the tickets rise by one from the first. */
    bool (*is_in_order)(const po_outcomes *outcomes);

    /* Scores from sets of seats. */
    void (*win_shares)(const int32_t *winners, int count, int seat, int seats, int32_t *scores);
    void (*has_any)(const int32_t *sets, int count, unsigned seats, bool wanted, int32_t *scores);
    void (*count_seats)(const int32_t *sets, int count, int32_t *scores);

    /* Formulas and conditions, in which NaN stands for PO_NOT_RECORDED. */
    void (*fill)(double number, int count, double *numbers);
    void (*to_numbers)(const int32_t *scores, int count, double unit, double *numbers);
    /* Returns false if one is too large for a score. */
    bool (*to_scores)(const double *numbers, int count, double unit, int32_t *scores);
    /* Applies + - * or /. A sum is rounded to a multiple of `unit`, if that is above 0. */
    void (*combine)(double *left, char operation, const double *right, int count, double unit);
    void (*compare)(const double *left, int accepted, const double *right, int count, bool *holds);
    /* Applies & or |, or else ! to the first alone. */
    void (*connect)(bool *holds, char operation, const bool *other, int count);
    void (*score_truth)(const bool *holds, int count, int32_t *scores);
    /* Scores where a game `fits`, and PO_NOT_RECORDED elsewhere. */
    void (*keep_fitting)(const int32_t *scores, const bool *fits, int count, int32_t *kept);

    /* The bits of all magnitudes together, which is below 0 if a score is PO_NOT_RECORDED. */
    int32_t (*magnitude_bits)(const int32_t *scores, int count);
    void (*add)(const int32_t *scores, int count, int32_t *totals);
    void (*add_recorded)(const int32_t *scores, int count, int32_t *totals, int32_t *counted);
    po_block_moments (*moments)(const int32_t *x, int count);
    /* For numbers below PO_SMALL_SCORE. */
    int64_t (*dot)(const int32_t *a, const int32_t *b, int count);
    /* The games in which the totals differ or, unless they are NULL, the counts. */
    int (*count_differing)(const int32_t *x, const int32_t *other_x, const int32_t *n,
                           const int32_t *other_n, int count);
} po_score_kernels;

static inline const po_score_kernels *po_score_kernels_for(po_isa isa) {
    extern const po_builds po_score_kernel_builds;
    return po_score_kernel_builds.by_isa[isa];
}

#endif
