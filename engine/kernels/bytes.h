/* Counting small values packed into bytes, which beats a scalar histogram many times over. */
#ifndef ENGINE_KERNELS_BYTES_H
#define ENGINE_KERNELS_BYTES_H

#include <playout/wide/across.h>

enum { WINDOW = 16, BYTES_PER_LANE = PO_LANE_BITS / 8 };

typedef int8_t bytes __attribute__((vector_size(PO_WIDE_BYTES)));

/* The lanes of BYTES_PER_LANE vectors, each of which must fit a byte, in some fixed order. */
PO_INLINE bytes as_bytes(const po_wide *vectors) {
#if defined(PO_CROSSES_LANES) && PO_LANE_BITS == 16
    return (bytes)po_narrow(vectors[0], vectors[1]);
#else
    po_wide lanes = vectors[0];
#pragma GCC unroll 4
    for (int i = 1; i < BYTES_PER_LANE; i++)
        lanes = (lanes & po_all((1 << 8 * i) - 1)) | vectors[i] << 8 * i;
    return (bytes)lanes;
#endif
}

#ifdef PO_CROSSES_LANES

/* A shuffle turns two values into a count in each half of a byte, which has room for eight vectors.
 */
PO_INLINE po_quads count_pair(const bytes *packed, int count, int value) {
    static const uint8_t marks[2 * WINDOW] = {[WINDOW] = 0x01, 0x10};
    const uint8_t *table = marks + WINDOW - value;
    const po_wide low_halves = po_all((int)0x0F0F0F0F);
    po_quads sums = {0};
    for (long first = 0; first < count; first += 8) {
        po_wide both = {0};
        if (first + 8 <= count) {
#pragma GCC unroll 8
            for (long i = 0; i < 8; i++)
                both += po_shuffle_bytes(table, (po_wide)packed[first + i]);
        } else {
            for (long i = first; i < count; i++)
                both += po_shuffle_bytes(table, (po_wide)packed[i]);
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

#endif
