/* The distribution of one outcome. Histograms merge to the same counts in any order. */
#ifndef ENGINE_TALLY_HISTOGRAM_H
#define ENGINE_TALLY_HISTOGRAM_H

#include "engine/kernels/kernels.h"

#define PO_NOT_RECORDED INT32_MIN

enum { PO_MOST_EXACT_VALUES = 65536, PO_WINDOW_VALUES = 4096 };

__extension__ typedef __int128 po_int128;

/* Zeroed, it is empty. It allocates only when the number of distinct values doubles. */
typedef struct {
    int size;
    int32_t *values; /* in no order until po_histogram_sort; PO_NOT_RECORDED may be one of them */
    uint64_t *counts;
    /* Past PO_MOST_EXACT_VALUES, values keep only their top 11 bits. What that takes from the sums
     * is kept here, so that the mean and the variance stay exact. */
    bool coarse;
    po_int128 sum_lost, squares_lost;

    int capacity;
    int32_t *slots; /* a hash table of positions + 1, four times the capacity */

    /* Columns with many values are counted here first, by plain indexing. Place 1 is for
     * `window_low`, and there is a spare place at each end. */
    uint32_t *window;
    int32_t window_low;
    uint32_t window_games;
} po_histogram;

void po_histogram_add(po_histogram *histogram, int32_t value, uint64_t count);
void po_histogram_add_column(po_histogram *histogram, const po_kernels *kernels, const void *column,
                             int lanes);
void po_histogram_merge(po_histogram *into, const po_histogram *from);

/* Sorting does this too. */
void po_histogram_empty_window(po_histogram *histogram);

/* Needed after adding columns, before any reading. Into rising order, in which PO_NOT_RECORDED
 * comes first. */
void po_histogram_sort(po_histogram *histogram);
void po_histogram_release(po_histogram *histogram);

typedef struct {
    uint64_t count; /* of recorded values */
    po_int128 sum, squares;
} po_moments;

po_moments po_histogram_moments(const po_histogram *histogram);

#endif
