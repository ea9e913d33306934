/* Counting a few distinct values in registers, which beats a scalar histogram many times over. */
#include "engine/kernels/parts.h"
#include <playout/wide/across.h>
#include <string.h>

enum { WINDOW = 16, MOST_WINDOWS = PO_LANES >= 16 ? 4 : 1, BYTES_PER_LANE = PO_LANE_BITS / 8 };

#if PO_LANES == 1

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    (void)vectors;
    const po_lane *who = request->who, *move = request->move, *seats = request->seats;
    if (*who) counts[(seats ? (size_t)*seats * request->seat_stride : 0) + (size_t)*move]++;
}

bool count_values(const void *column, int lanes, po_value_counts *counts) {
    (void)column, (void)lanes, (void)counts;
    return false;
}

#else

typedef int8_t bytes __attribute__((vector_size(PO_WIDE_BYTES)));

/* Packs values below 128 into bytes, in no order, and returns how many vectors they fill. Lanes
 * outside `who` become -1. */
PO_INLINE int pack(const po_wide *values, const po_mask *who, int vectors, bytes *packed) {
    int count = 0, v = 0;
    for (; v + BYTES_PER_LANE <= vectors; v += BYTES_PER_LANE) {
        po_wide lanes = values[v] | ~who[v];
#pragma GCC unroll 4
        for (int i = 1; i < BYTES_PER_LANE; i++)
            lanes = (lanes & po_all((1 << 8 * i) - 1)) | (values[v + i] | ~who[v + i]) << 8 * i;
        packed[count++] = (bytes)lanes;
    }
    for (; v < vectors; v++) packed[count++] = (bytes)(values[v] | ~who[v] | ~0xFF);
    return count;
}

#ifdef PO_CROSSES_LANES

/* A shuffle turns two values into a count in each half of a byte, which has room for eight vectors.
 */
PO_INLINE po_quads count_pair(const bytes *packed, int count, int value) {
    static const uint8_t marks[2 * WINDOW] = {[WINDOW] = 0x01, 0x10};
    const uint8_t *table = marks + WINDOW - value;
    const po_wide low_halves = po_all((int)0x0F0F0F0F);
    po_quads sums = {0};
    for (int first = 0; first < count; first += 8) {
        po_wide both = {0};
        if (first + 8 <= count) {
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) both += po_shuffle_bytes(table, (po_wide)packed[first + i]);
        } else {
            for (int i = first; i < count; i++) both += po_shuffle_bytes(table, (po_wide)packed[i]);
        }
        sums += po_sum_eights(both & low_halves) + (po_sum_eights(both & ~low_halves) << 12);
    }
    return sums;
}

/* The counts of four values from `first` on, in 16 bits each. Bytes are below WINDOW, or -1. */
PO_INLINE uint64_t count_four(const bytes *packed, int count, int first, int range) {
    po_quads sums = count_pair(packed, count, first);
    if (first + 2 < range) sums += count_pair(packed, count, first + 2) << 32;
    return po_sum_quads(sums);
}

#else

PO_INLINE uint64_t count_four(const bytes *packed, int count, int first, int range) {
    uint64_t four = 0;
    for (int i = 0; i < 4 && first + i < range; i++) {
        bytes equal = {0};
        for (int k = 0; k < count; k++) equal -= (bytes)(packed[k] == (int8_t)(first + i));
        four |= (uint64_t)po_sum_bytes((po_wide)equal) << 16 * i;
    }
    return four;
}

#endif

PO_INLINE void add_options(const bytes *packed, int count, int options, uint64_t *counts) {
    for (int first = 0; first < options; first += 4) {
        uint64_t four = count_four(packed, count, first, options);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            if (first + i < options) counts[first + i] += four >> 16 * i & 0xFFFF;
    }
}

static __attribute__((noinline)) void count_by_seat(const po_choice_count *request, int vectors,
                                                    uint64_t *counts) {
    bytes moves[PO_VECTORS], seats[PO_VECTORS], of_seat[PO_VECTORS];
    int count = pack(request->move, request->who, vectors, moves);
    pack(request->seats, request->who, vectors, seats);
    for (int seat = 0; seat < request->seat_count; seat++) {
        bytes in_all = (bytes){0} - 1;
        for (int i = 0; i < count; i++)
            in_all &= of_seat[i] = moves[i] | (bytes)(seats[i] != (int8_t)seat);
        if (po_any((po_wide)in_all != -1))
            add_options(of_seat, count, request->options,
                        counts + (size_t)seat * request->seat_stride);
    }
}

void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    bytes moves[PO_VECTORS];
    if (request->seats)
        count_by_seat(request, vectors, counts);
    else
        add_options(moves, pack(request->move, request->who, vectors, moves), request->options,
                    counts);
}

PO_INLINE po_mask first_lanes(int lanes) {
    po_wide number = {0};
    for (int i = 0; i < PO_LANES; i++) number[i] = (po_lane)i;
    return number < po_all(lanes);
}

/* Less 1, a missing value becomes the highest, and so leaves the lowest alone. */
PO_INLINE int64_t find_range(const po_wide *values, int vectors, po_wide last, int32_t *low) {
    po_wide least = last - 1, most = last;
#pragma GCC unroll 4
    for (long v = 0; v < vectors - 1; v++) {
        least = po_min(least, values[v] - 1);
        most = po_max(most, values[v]);
    }
    po_lane lowest = PO_LANE_MAX, highest = PO_MISSING, lows[PO_LANES], highs[PO_LANES];
    memcpy(lows, &least, sizeof lows);
    memcpy(highs, &most, sizeof highs);
#pragma omp simd reduction(min : lowest) reduction(max : highest)
    for (int lane = 0; lane < PO_LANES; lane++) {
        lowest = (po_lane)(lows[lane] < lowest ? lows[lane] : lowest);
        highest = (po_lane)(highs[lane] > highest ? highs[lane] : highest);
    }
    *low = lowest + 1;
    return (int64_t)highest - lowest;
}

static void count_windows(const po_wide *values, int vectors, po_wide last,
                          po_value_counts *result) {
    po_wide offsets[PO_VECTORS];
    po_mask recorded[PO_VECTORS];
    for (long v = 0; v < vectors; v++) {
        po_wide value = v < vectors - 1 ? values[v] : last;
        offsets[v] = value - po_all(result->low);
        recorded[v] = value != PO_MISSING;
    }
    bytes packed[PO_VECTORS], within[PO_VECTORS];
    int count = pack(offsets, recorded, vectors, packed);
    for (int window = 0; window < result->range; window += WINDOW) {
        for (int i = 0; i < count; i++)
            within[i] =
                (packed[i] & (WINDOW - 1)) | (bytes)((packed[i] & -WINDOW) != (int8_t)window);
        for (int first = 0; first < WINDOW && window + first < result->range; first += 4) {
            uint64_t four = count_four(within, count, first, result->range - window);
            for (int i = 0; i < 4; i++)
                result->counts[window + first + i] = (uint16_t)(four >> 16 * i);
        }
    }
}

bool count_values(const void *column, int lanes, po_value_counts *result) {
    const po_wide *values = column;
    const int vectors = (lanes + PO_LANES - 1) / PO_LANES;
    const po_mask in_use = first_lanes(lanes - (vectors - 1) * PO_LANES);
    const po_wide first = po_all(values[0][0]);
    po_wide differences = (values[vectors - 1] ^ first) & in_use;
    for (long v = 0; v < vectors - 1 && (v != 1 || !po_any(differences != 0)); v++)
        differences |= values[v] ^ first;
    if (!po_any(differences != 0)) {
        result->low = first[0];
        result->range = first[0] != PO_MISSING;
        result->counts[0] = (uint16_t)lanes;
        return true;
    }
    const po_wide last = po_select(in_use, values[vectors - 1], po_all(PO_MISSING));
    int64_t range = find_range(values, vectors, last, &result->low);
    if (range > lanes) return false;
    result->range = (int)range;
    if (range <= MOST_WINDOWS * WINDOW) {
        count_windows(values, vectors, last, result);
        return true;
    }
    memset(result->counts, 0, (size_t)range * sizeof result->counts[0]);
    for (const po_lane *value = column; value < (const po_lane *)column + lanes; value++)
        if (*value != PO_MISSING) result->counts[*value - result->low]++;
    return true;
}

#endif

int count_true(const void *masks, int lanes) {
    const po_mask *all = masks;
    po_wide counts = {0};
    long v = 0;
#pragma GCC unroll 4
    for (; v < lanes / PO_LANES; v++) counts -= all[v];
    uint32_t rest = lanes % PO_LANES ? po_mask_bits(all[v]) & ((1U << lanes % PO_LANES) - 1) : 0;
    return po_sum_bytes(counts) + (rest ? __builtin_popcount(rest) : 0);
}

void code_owners(const void *owners, const void *winners, int vectors, void *codes) {
    for (int v = 0; v < vectors; v++) {
        po_wide own = ((const po_wide *)owners)[v], won = ((const po_wide *)winners)[v];
        ((po_wide *)codes)[v] = po_bit_count(own) << (int)PO_OWNERS_SHIFT |
                                po_bit_count(own & won) << (int)PO_WINNING_OWNERS_SHIFT |
                                (po_bit_count(won) & (own != 0)) << (int)PO_JOINT_WINNERS_SHIFT;
    }
}
