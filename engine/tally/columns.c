/* Adding a column to a histogram, in whichever way is quickest for the values that it has had. */
#include "engine/tally/histogram.h"

#include <glib.h>

enum { MOST_KNOWN = 64, LEAST_LANES = 32 };
/* How far the window may begin below the commonest value, and below the least. */
enum { BELOW_COMMONEST = PO_WINDOW_VALUES / 2, BELOW_LEAST = 128 };

/* What each way costs for a vector, in rough instructions. */
enum { PER_COMPARED_VALUE = 3, PER_RANGE = 6, PER_VALUE_IN_RANGE = 1, PER_INDEXED_LANE = 3 };

typedef enum { BY_COMPARING, BY_RANGE, BY_INDEX } way;

typedef struct {
    int32_t low, high;
} bounds;

static bounds recorded_bounds(const po_histogram *histogram) {
    bounds found = {INT32_MAX, INT32_MIN};
    for (int i = 0; i < histogram->size; i++) {
        const int32_t value = histogram->values[i];
        found.low = value < found.low && value != PO_NOT_RECORDED ? value : found.low;
        found.high = value > found.high ? value : found.high;
    }
    return found;
}

static way quickest_way(const po_histogram *histogram, const po_kernels *kernels, bounds *known) {
    if (histogram->size > MOST_KNOWN || histogram->coarse) return BY_INDEX;
    if (histogram->size < 2) return BY_COMPARING;
    *known = recorded_bounds(histogram);
    const int64_t range = (int64_t)known->high - known->low + 1,
                  by_range = PER_RANGE + range * PER_VALUE_IN_RANGE,
                  by_comparing = (int64_t)histogram->size * PER_COMPARED_VALUE;
    const bool in_range = range <= MOST_KNOWN && by_range < by_comparing;
    if ((in_range ? by_range : by_comparing) > (int64_t)kernels->vector_lanes * PER_INDEXED_LANE)
        return BY_INDEX;
    return in_range ? BY_RANGE : BY_COMPARING;
}

/* `range` is NULL to compare with each value. Returns false, having counted nothing, if the column
 * has a new one. */
static bool add_known_values(po_histogram *histogram, const po_kernels *kernels, const void *column,
                             int lanes, const bounds *range) {
    const int size = histogram->size;
    const int32_t *values = histogram->values;
    if (size == 1) {
        if (!kernels->all_equal(column, lanes, values[0])) return false;
        histogram->counts[0] += (uint64_t)lanes;
        return true;
    }
    uint16_t of_range[MOST_KNOWN + 4];
    int counts[MOST_KNOWN], total = 0;
    if (range)
        kernels->count_range(column, lanes, range->low, range->high - range->low + 1, of_range);
    for (int i = 0; i < size; i++)
        total += counts[i] = range && values[i] != PO_NOT_RECORDED
                                 ? of_range[values[i] - range->low]
                                 : kernels->count_equal(column, lanes, values[i]);
    if (total != lanes) return false;
    for (int i = 0; i < size; i++) histogram->counts[i] += (uint64_t)counts[i];
    return true;
}

static int32_t value_at(const po_kernels *kernels, const void *column, int lane) {
    const int32_t value = po_lane_get(kernels, column, lane);
    return kernels->lane_bytes == 2 && value == INT16_MIN ? PO_NOT_RECORDED : value;
}

static void open_window(po_histogram *histogram, const po_kernels *kernels) {
    int64_t commonest = 0;
    uint64_t most = 0;
    for (int i = 0; i < histogram->size; i++) {
        if (histogram->values[i] == PO_NOT_RECORDED || histogram->counts[i] <= most) continue;
        most = histogram->counts[i];
        commonest = histogram->values[i];
    }
    const int64_t top = kernels->lane_bytes == 2 ? INT16_MAX : INT32_MAX,
                  least = recorded_bounds(histogram).low,
                  low = MAX(commonest - BELOW_COMMONEST, least - BELOW_LEAST);
    histogram->window_low = (int32_t)CLAMP(low, -top, top - PO_WINDOW_VALUES);
    histogram->window = g_new0(uint32_t, PO_WINDOW_VALUES + 2);
}

static void add_by_index(po_histogram *histogram, const po_kernels *kernels, const void *column,
                         int lanes) {
    if (!histogram->window) open_window(histogram, kernels);
    if (histogram->window_games > INT32_MAX) po_histogram_empty_window(histogram);
    histogram->window_games += (uint32_t)lanes;
    uint32_t *const window = histogram->window;
    kernels->count_by_index(column, lanes, histogram->window_low, PO_WINDOW_VALUES, window);

    const int missing = window[0] ? kernels->count_equal(column, lanes, PO_NOT_RECORDED) : 0;
    int outside = (int)(window[0] + window[PO_WINDOW_VALUES + 1]) - missing;
    window[0] = window[PO_WINDOW_VALUES + 1] = 0;
    po_histogram_add(histogram, PO_NOT_RECORDED, (uint64_t)missing);
    for (int lane = 0; outside > 0; lane++) {
        const int32_t value = value_at(kernels, column, lane);
        const int64_t place = (int64_t)value - histogram->window_low;
        if (value == PO_NOT_RECORDED || (place >= 0 && place < PO_WINDOW_VALUES)) continue;
        po_histogram_add(histogram, value, 1);
        outside--;
    }
}

void po_histogram_add_column(po_histogram *histogram, const po_kernels *kernels, const void *column,
                             int lanes) {
    if (lanes >= LEAST_LANES) {
        bounds known = {0};
        const way chosen = quickest_way(histogram, kernels, &known);
        if (chosen == BY_INDEX) {
            add_by_index(histogram, kernels, column, lanes);
            return;
        }
        if (add_known_values(histogram, kernels, column, lanes, chosen == BY_RANGE ? &known : NULL))
            return;
    }
    for (int lane = 0; lane < lanes; lane++)
        po_histogram_add(histogram, value_at(kernels, column, lane), 1);
}
