#include "engine/kernels/bytes.h"
#include "engine/kernels/parts.h"

/* Values outside the window become -1 or 15, so it counts 15 of them. */
PO_INLINE int pack_window(const po_wide *column, int lanes, int32_t low, bytes *packed) {
    const po_wide first = po_all(low), before = first - 1;
    const po_wide after = po_all(low < PO_LANE_MAX - WINDOW ? low + WINDOW - 1 : PO_LANE_MAX);
    int count = 0;
    long v = 0;
    for (; v + BYTES_PER_LANE <= lanes / PO_LANES; v += BYTES_PER_LANE) {
        po_wide clamped[BYTES_PER_LANE];
#pragma GCC unroll 4
        for (int i = 0; i < BYTES_PER_LANE; i++)
            clamped[i] = po_clamp(column[v + i], before, after) - first;
        packed[count++] = as_bytes(clamped);
    }
    for (; v * PO_LANES < lanes; v++)
        packed[count++] =
            (bytes)((po_clamp(column[v], before, after) - first) | ~lanes_before(v, lanes) | ~0xFF);
    return count;
}

void count_range(const void *column, int lanes, int32_t low, int range, uint16_t *counts) {
    for (int done = 0; done < range; done += WINDOW - 1) {
        bytes packed[PO_VECTORS];
        const int count = pack_window(column, lanes, low + done, packed);
        const int width = range - done < WINDOW ? range - done : WINDOW - 1;
        for (int first = 0; first < width; first += 4) {
            uint64_t four = count_four(packed, count, first, width);
            for (int i = 0; i < 4; i++) counts[done + first + i] = (uint16_t)(four >> 16 * i);
        }
    }
}

void count_by_index(const void *column, int lanes, int32_t low, int range, uint32_t *counts) {
    const po_wide *values = column, before = po_all(low - 1), after = po_all(low + range);
    po_wide places[PO_VECTORS];
    for (long v = 0; v * PO_LANES < lanes; v++)
        places[v] = po_clamp(values[v], before, after) - before;
    const po_lane *place = (const po_lane *)places;
#pragma GCC unroll 8
    for (long lane = 0; lane < lanes; lane++) counts[place[lane]]++;
}

int count_equal(const void *column, int lanes, int32_t value) {
    const po_wide *values = column, wanted = po_all(value == INT32_MIN ? PO_MISSING : value);
    po_wide equal = {0};
    long v = 0;
#pragma GCC unroll 8
    for (; v < lanes / PO_LANES; v++) equal -= values[v] == wanted;
    if (lanes % PO_LANES) equal -= (values[v] == wanted) & lanes_before(v, lanes);
    return po_sum_bytes(equal);
}

bool all_equal(const void *column, int lanes, int32_t value) {
    const po_wide *values = column, wanted = po_all(value == INT32_MIN ? PO_MISSING : value);
    po_wide differences = {0};
    long v = 0;
#pragma GCC unroll 8
    for (; v < lanes / PO_LANES; v++) differences |= values[v] ^ wanted;
    if (lanes % PO_LANES) differences |= (values[v] ^ wanted) & lanes_before(v, lanes);
    return !po_any(differences != 0);
}

void code_owners(const void *owners, const void *winners, int vectors, void *codes) {
    for (int v = 0; v < vectors; v++) {
        po_wide own = ((const po_wide *)owners)[v], won = ((const po_wide *)winners)[v];
        ((po_wide *)codes)[v] = po_bit_count(own) << (int)PO_OWNERS_SHIFT |
                                po_bit_count(own & won) << (int)PO_WINNING_OWNERS_SHIFT |
                                (po_bit_count(won) & (own != 0)) << (int)PO_JOINT_WINNERS_SHIFT;
    }
}
