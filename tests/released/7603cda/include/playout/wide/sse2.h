/* The primitives of <playout/wide.h> for SSE2, which every x86-64 processor has. */
#ifndef PLAYOUT_WIDE_SSE2_H
#define PLAYOUT_WIDE_SSE2_H

#include <emmintrin.h>
#include <playout/wide/types.h>

PO_INLINE po_wide po_select(po_mask mask, po_wide yes, po_wide no) {
    return no ^ (mask & (yes ^ no));
}

PO_INLINE bool po_any(po_mask mask) {
    return _mm_movemask_epi8((__m128i)(mask == 0)) != 0xFFFF;
}

PO_INLINE int po_sum_bytes(po_wide bytes) {
    __m128i sums = _mm_sad_epu8((__m128i)bytes, _mm_setzero_si128());
    return _mm_cvtsi128_si32(sums + _mm_unpackhi_epi64(sums, sums));
}

#if PO_LANE_BITS == 16
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)_mm_min_epi16((__m128i)a, (__m128i)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)_mm_max_epi16((__m128i)a, (__m128i)b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((__m128i)mask, _mm_setzero_si128()));
}

PO_INLINE po_wide po_high_product(po_wide a, po_wide b) {
    return (po_wide)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
}

PO_INLINE po_mask po_reaches_top(po_wide a, po_wide b) {
    return (po_wide)_mm_adds_epu16((__m128i)a, (__m128i)b) == -1;
}

PO_INLINE po_wide po_interleave(po_wide even, po_wide odd) {
    return po_select((po_wide){-1, 0, -1, 0, -1, 0, -1, 0}, even, odd);
}
#else
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return po_select(a < b, a, b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return po_select(a > b, a, b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return (uint32_t)_mm_movemask_ps((__m128)mask);
}
#endif

#endif
