/* The primitives of <playout/wide.h> for AVX-512 (F, BW, DQ and VL). */
#ifndef PLAYOUT_WIDE_AVX512_H
#define PLAYOUT_WIDE_AVX512_H

#include <immintrin.h>
#include <playout/wide/types.h>

PO_INLINE po_wide po_select(po_mask mask, po_wide yes, po_wide no) {
    return (mask & yes) | (~mask & no);
}

PO_INLINE bool po_any(po_mask mask) {
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
}

PO_INLINE po_wide po_shuffle_bytes(const uint8_t table[16], po_wide indices) {
    __m512i all_quarters = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table));
    return (po_wide)_mm512_shuffle_epi8(all_quarters, (__m512i)indices);
}
#define PO_SHUFFLES_BYTES

PO_INLINE int po_sum_bytes(po_wide bytes) {
    return (int)_mm512_reduce_add_epi64(_mm512_sad_epu8((__m512i)bytes, _mm512_setzero_si512()));
}

#if PO_LANE_BITS == 16
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return _mm512_movepi16_mask((__m512i)mask);
}

PO_INLINE po_wide po_shift_left(po_wide bits, po_wide count) {
    return (po_wide)_mm512_sllv_epi16((__m512i)bits, (__m512i)count);
}

PO_INLINE bool po_any_carry(po_wide a, po_wide b) {
    return _mm512_cmplt_epu16_mask((__m512i)(a + b), (__m512i)b) != 0;
}
#define PO_TESTS_CARRIES

PO_INLINE po_wide po_high_product(po_wide a, po_wide b) {
    return (po_wide)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

PO_INLINE po_mask po_reaches_top(po_wide a, po_wide b) {
    return (po_wide)_mm512_adds_epu16((__m512i)a, (__m512i)b) == -1;
}

PO_INLINE po_wide po_interleave(po_wide even, po_wide odd) {
    return (po_wide)_mm512_mask_blend_epi16(0xAAAAAAAA, (__m512i)even, (__m512i)odd);
}
#else
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

PO_INLINE po_wide po_shift_left(po_wide bits, po_wide count) {
    return (po_wide)_mm512_sllv_epi32((__m512i)bits, (__m512i)count);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return _mm512_movepi32_mask((__m512i)mask);
}
#endif

#endif
