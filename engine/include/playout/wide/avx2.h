/* The primitives of <playout/wide.h> for AVX2. */
#ifndef PLAYOUT_WIDE_AVX2_H
#define PLAYOUT_WIDE_AVX2_H

#include <immintrin.h>
#include <playout/wide/types.h>

PO_INLINE po_wide po_select(po_mask mask, po_wide yes, po_wide no) {
    return (po_wide)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}

PO_INLINE bool po_any(po_mask mask) {
    return !_mm256_testz_si256((__m256i)mask, (__m256i)mask);
}

PO_INLINE po_wide po_shuffle_bytes(const uint8_t table[16], po_wide indices) {
    __m256i both_halves = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table));
    return (po_wide)_mm256_shuffle_epi8(both_halves, (__m256i)indices);
}
#define PO_SHUFFLES_BYTES

PO_INLINE int po_sum_bytes(po_wide bytes) {
    __m256i sums = _mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
    __m128i half = _mm256_castsi256_si128(sums) + _mm256_extracti128_si256(sums, 1);
    return _mm_cvtsi128_si32(half + _mm_unpackhi_epi64(half, half));
}

#if PO_LANE_BITS == 16
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    __m128i high = _mm256_extracti128_si256((__m256i)mask, 1);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128((__m256i)mask), high));
}

PO_INLINE po_wide po_high_product(po_wide a, po_wide b) {
    return (po_wide)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

PO_INLINE po_mask po_reaches_top(po_wide a, po_wide b) {
    return (po_wide)_mm256_adds_epu16((__m256i)a, (__m256i)b) == -1;
}

/* It may also be true where a sum is just 65535. */
PO_INLINE bool po_any_carry(po_wide a, po_wide b) {
    return _mm256_movemask_epi8((__m256i)po_reaches_top(a, b)) != 0;
}
#define PO_TESTS_CARRIES

PO_INLINE po_wide po_interleave(po_wide even, po_wide odd) {
    return (po_wide)_mm256_blend_epi16((__m256i)even, (__m256i)odd, 0xAA);
}
#else
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}
#endif

#endif
