/* Adding a column to a histogram, in whichever way is quickest for the values that it has had. */
#include "engine/tally/histogram.h"

#include <glib.h>
#include <stdlib.h>

enum { MOST_KNOWN = 48, LEAST_LANES = 32, WINDOW_BELOW = 1024 };

/* What each way costs for a vector, in rough instructions. */
enum { PER_COMPARED_VALUE = 4, PER_RANGE = 8, PER_VALUE_IN_RANGE = 2, PER_INDEXED_LANE = 5 };

/* Returns false, having counted nothing, if that would be slow or the column has a new value. */
static bool add_known_values(po_histogram *histogram, const po_kernels *kernels, const void *column,
                             int lanes) {
    const int size = histogram->size;
    const int32_t *values = histogram->values;
    if (size == 0 || size > MOST_KNOWN || histogram->coarse) return false;
    if (size == 1) {
        if (!kernels->all_equal(column, lanes, values[0])) return false;
        histogram->counts[0] += (uint64_t)lanes;
        return true;
    }
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (int i = 0; i < size; i++) {
        low = values[i] < low && values[i] != PO_NOT_RECORDED ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    const int64_t range = (int64_t)high - low + 1,
                  by_range = PER_RANGE + range * PER_VALUE_IN_RANGE;
    const bool in_range = range <= MOST_KNOWN && by_range < size * PER_COMPARED_VALUE;
    if ((in_range ? by_range : size * PER_COMPARED_VALUE) >
        kernels->vector_lanes * PER_INDEXED_LANE)
        return false;

    uint16_t of_range[MOST_KNOWN + 4];
    int counts[MOST_KNOWN], total = 0;
    if (in_range) kernels->count_range(column, lanes, low, (int)range, of_range);
    for (int i = 0; i < size; i++)
        total += counts[i] = in_range && values[i] != PO_NOT_RECORDED
                                 ? of_range[values[i] - low]
                                 : kernels->count_equal(column, lanes, values[i]);
    if (total != lanes) return false;
    for (int i = 0; i < size; i++) histogram->counts[i] += (uint64_t)counts[i];
    return true;
}

static int32_t value_at(const void *column, int lane_bytes, int lane) {
    if (lane_bytes == 4) return ((const int32_t *)column)[lane];
    int16_t value = ((const int16_t *)column)[lane];
    return value == INT16_MIN ? PO_NOT_RECORDED : value;
}

static void open_window(po_histogram *histogram) {
    int32_t usual = histogram->values[histogram->size - 1];
    histogram->window_low = usual < INT32_MIN + 2 * WINDOW_BELOW || abs(usual) < WINDOW_BELOW
                                ? -WINDOW_BELOW
                                : usual - WINDOW_BELOW;
    histogram->window = g_new0(uint32_t, PO_WINDOW_VALUES + 1);
}

static inline __attribute__((always_inline)) void
add_by_index(po_histogram *histogram, const void *column, int lane_bytes, int lanes) {
    uint32_t *const window = histogram->window, low = (uint32_t)histogram->window_low;
    for (int lane = 0; lane < lanes; lane++) {
        const int32_t value = value_at(column, lane_bytes, lane);
        const bool missing = value == PO_NOT_RECORDED,
                   inside = missing | ((uint32_t)value - low < PO_WINDOW_VALUES);
        const uint32_t place = missing ? PO_WINDOW_VALUES : (uint32_t)value - low;
        if (__builtin_expect(!inside || !window[place], 0)) po_histogram_add(histogram, value, 1);
        if (inside) window[place]++;
    }
}

void po_histogram_add_column(po_histogram *histogram, const po_kernels *kernels, const void *column,
                             int lanes) {
    if (lanes >= LEAST_LANES && add_known_values(histogram, kernels, column, lanes)) return;
    if (lanes < LEAST_LANES ||
        (histogram->size <= kernels->vector_lanes / 2 && !histogram->window)) {
        for (int lane = 0; lane < lanes; lane++)
            po_histogram_add(histogram, value_at(column, kernels->lane_bytes, lane), 1);
        return;
    }
    if (!histogram->window) open_window(histogram);
    if ((histogram->window_games += (uint32_t)lanes) > INT32_MAX) {
        po_histogram_empty_window(histogram);
        histogram->window_games = (uint32_t)lanes;
    }
    if (kernels->lane_bytes == 2)
        add_by_index(histogram, column, 2, lanes);
    else
        add_by_index(histogram, column, 4, lanes);
}
