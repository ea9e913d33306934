#include "engine/tally/histogram.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { COARSE_BITS = 11 };

static inline int32_t *slot_of(const po_histogram *histogram, int32_t value) {
    uint32_t size = 4 * (uint32_t)histogram->capacity;
    uint32_t at = ((uint32_t)value * 0x9E3779B1U) >> (__builtin_clz(size) + 1);
    while (histogram->slots[at] && histogram->values[histogram->slots[at] - 1] != value)
        at = (at + 1) & (size - 1);
    return &histogram->slots[at];
}

static void index_values(po_histogram *histogram) {
    memset(histogram->slots, 0, 4 * (size_t)histogram->capacity * sizeof *histogram->slots);
    for (int i = 0; i < histogram->size; i++) *slot_of(histogram, histogram->values[i]) = i + 1;
}

/* Counts, values and slots share one allocation, which `counts` owns. */
static void grow(po_histogram *histogram) {
    size_t capacity = histogram->capacity ? 2 * (size_t)histogram->capacity : 16;
    uint64_t *counts = g_malloc(capacity * (sizeof *counts + 5 * sizeof(int32_t)));
    int32_t *values = (int32_t *)(counts + capacity);
    for (int i = 0; i < histogram->size; i++) {
        counts[i] = histogram->counts[i];
        values[i] = histogram->values[i];
    }
    g_free(histogram->counts);
    histogram->counts = counts;
    histogram->values = values;
    histogram->slots = values + capacity;
    histogram->capacity = (int)capacity;
    index_values(histogram);
}

static int32_t coarsened(po_histogram *histogram, int32_t value, uint64_t count) {
    if (value == PO_NOT_RECORDED || abs(value) < 1 << COARSE_BITS) return value;
    int32_t unit = 1 << (32 - __builtin_clz((unsigned)abs(value)) - COARSE_BITS);
    int32_t kept = value / unit * unit;
    histogram->sum_lost += (po_int128)(value - kept) * count;
    histogram->squares_lost += ((po_int128)value * value - (po_int128)kept * kept) * count;
    return kept;
}

/* There must be room for one more value. */
static void insert(po_histogram *histogram, int32_t value, uint64_t count) {
    if (histogram->coarse) value = coarsened(histogram, value, count);
    int32_t *slot = slot_of(histogram, value);
    if (*slot) {
        histogram->counts[*slot - 1] += count;
        return;
    }
    histogram->values[histogram->size] = value;
    histogram->counts[histogram->size] = count;
    *slot = ++histogram->size;
}

/* In place: the rebuilt entries never overtake the ones being read. */
static void coarsen(po_histogram *histogram) {
    int size = histogram->size;
    histogram->coarse = true;
    if (size == 0) return;
    histogram->size = 0;
    index_values(histogram);
    for (int i = 0; i < size; i++) insert(histogram, histogram->values[i], histogram->counts[i]);
}

void po_histogram_add(po_histogram *histogram, int32_t value, uint64_t count) {
    if (count == 0) return;
    if (histogram->size == histogram->capacity) grow(histogram);
    insert(histogram, value, count);
    if (histogram->size > PO_MOST_EXACT_VALUES) coarsen(histogram);
}

static void add_window(po_histogram *into, const po_histogram *from) {
    for (int i = 0; from->window_games && i < PO_WINDOW_VALUES; i++)
        if (from->window[1 + i]) po_histogram_add(into, from->window_low + i, from->window[1 + i]);
}

void po_histogram_empty_window(po_histogram *histogram) {
    if (histogram->window_games == 0) return;
    add_window(histogram, histogram);
    memset(histogram->window + 1, 0, PO_WINDOW_VALUES * sizeof *histogram->window);
    histogram->window_games = 0;
}

void po_histogram_merge(po_histogram *into, const po_histogram *from) {
    if (from->coarse && !into->coarse) coarsen(into);
    into->sum_lost += from->sum_lost;
    into->squares_lost += from->squares_lost;
    for (int i = 0; i < from->size; i++) po_histogram_add(into, from->values[i], from->counts[i]);
    add_window(into, from);
}

typedef struct {
    int32_t value;
    uint32_t count[2];
} sortable;

static int by_value(const void *a, const void *b) {
    int32_t first = ((const sortable *)a)->value, second = ((const sortable *)b)->value;
    return (first > second) - (first < second);
}

/* The hash table lends its room. */
void po_histogram_sort(po_histogram *histogram) {
    po_histogram_empty_window(histogram);
    if (histogram->size < 2) return;
    sortable *entries = (sortable *)histogram->slots;
    for (int i = 0; i < histogram->size; i++) {
        entries[i].value = histogram->values[i];
        memcpy(entries[i].count, &histogram->counts[i], sizeof(uint64_t));
    }
    qsort(entries, (size_t)histogram->size, sizeof *entries, by_value);
    for (int i = 0; i < histogram->size; i++) {
        histogram->values[i] = entries[i].value;
        memcpy(&histogram->counts[i], entries[i].count, sizeof(uint64_t));
    }
    index_values(histogram);
}

void po_histogram_release(po_histogram *histogram) {
    g_free(histogram->counts);
    g_free(histogram->window);
    *histogram = (po_histogram){0};
}

po_moments po_histogram_moments(const po_histogram *histogram) {
    po_moments moments = {0, histogram->sum_lost, histogram->squares_lost};
    for (int i = 0; i < histogram->size; i++) {
        po_int128 value = histogram->values[i];
        if (value == PO_NOT_RECORDED) continue;
        moments.count += histogram->counts[i];
        moments.sum += value * histogram->counts[i];
        moments.squares += value * value * histogram->counts[i];
    }
    return moments;
}
