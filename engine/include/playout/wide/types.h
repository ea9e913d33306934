/* The types of <playout/wide.h>. The build defines one PO_BUILD_* macro, or none for one lane. */
#ifndef PLAYOUT_WIDE_TYPES_H
#define PLAYOUT_WIDE_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#ifndef PO_LANE_BITS
#define PO_LANE_BITS 16
#endif

#if PO_LANE_BITS == 16
typedef int16_t po_lane;
#define PO_LANE_MAX INT16_MAX
#elif PO_LANE_BITS == 32
typedef int32_t po_lane;
#define PO_LANE_MAX INT32_MAX
#else
#error "PO_LANE_BITS must be 16 or 32"
#endif

#if defined(PO_BUILD_AVX512)
#define PO_WIDE_BYTES 64
#elif defined(PO_BUILD_AVX2)
#define PO_WIDE_BYTES 32
#elif defined(PO_BUILD_SSE2) || defined(PO_BUILD_NEON)
#define PO_WIDE_BYTES 16
#else
#define PO_WIDE_BYTES (PO_LANE_BITS / 8)
#endif

#define PO_LANES (PO_WIDE_BYTES * 8 / PO_LANE_BITS)

/* One number of PO_LANES games, in exactly one register. C's operators work lane by lane, but use
 * po_divide for `/`, and po_bit for a shift whose count differs between lanes. */
typedef po_lane po_wide __attribute__((vector_size(PO_WIDE_BYTES)));

/* What comparisons give: -1 for true and 0 for false. Apply a mask with the helpers in
 * playout/wide.h, such as po_only_if, po_set_if and po_increment_if. */
typedef po_wide po_mask;

/* One number of a whole batch. A cache line of padding keeps columns out of each other's sets. */
#if PO_LANES == 1
#define PO_VECTORS 1
typedef po_wide po_column[1];
#else
#define PO_VECTORS (2048 / PO_WIDE_BYTES)
typedef po_wide po_column[PO_VECTORS + 64 / PO_WIDE_BYTES];
#endif

#define PO_INLINE static inline __attribute__((always_inline, unused))

/* The value in every lane. */
PO_INLINE po_wide po_all(int value) {
    return (po_wide){0} + (po_lane)value;
}

#endif
