/* Operations across lanes, for the engine's own loops and the built-in games. They are no
 * part of the stable interface. Without PO_CROSSES_LANES the engine goes lane by lane. */
#ifndef PLAYOUT_WIDE_ACROSS_H
#define PLAYOUT_WIDE_ACROSS_H

#include <playout/wide.h>

/* Whether any lane is not 0. Where the answer is often no, this is faster than po_any_in. */
PO_INLINE bool po_any_nonzero(const po_wide *column, int vectors) {
    po_wide bits = column[0];
    if (po_any(bits)) return true;
#pragma GCC unroll 8
    for (long v = 0; PO_LANES > 1 && v < vectors; v++) bits |= column[v];
    return po_any(bits);
}

/* Lists the true lanes of `vectors` masks, each as its vector times PO_LANES plus its lane, and
 * returns how many. It may stop as soon as it has over `most`. */
PO_INLINE int po_list_lanes(const po_mask *masks, int vectors, int most, uint16_t *lanes) {
    enum { VECTORS_PER_WORD = PO_LANES == 1 ? 1 : 64 / PO_LANES };
    int count = 0;
    for (int first = 0; first < vectors && count <= most; first += VECTORS_PER_WORD) {
        uint64_t bits = 0;
        for (int i = 0; i < VECTORS_PER_WORD && first + i < vectors; i++)
            bits |= (uint64_t)po_mask_bits(masks[first + i]) << i * PO_LANES;
        for (; bits; bits &= bits - 1)
            lanes[count++] = (uint16_t)(first * PO_LANES + __builtin_ctzll(bits));
    }
    return count;
}

#ifdef PO_SHUFFLES_BYTES
#define PO_CROSSES_LANES

/* A piece is the most lanes that one instruction can rearrange. po_piece_order turns the lane
 * numbers that the result is to take, in whichever piece of a column, into that instruction's form.
 * po_narrow puts two vectors' 16-bit numbers into the bytes of one, saturated and in a fixed but
 * mixed order. po_max_bytes takes them as unsigned. po_sum_eights adds each eight bytes into a
 * quad, and po_sum_quads adds those. */
typedef uint64_t po_quads __attribute__((vector_size(PO_WIDE_BYTES)));

#if defined(PO_BUILD_AVX512)
typedef __m512i po_piece;

PO_INLINE po_piece po_piece_order(const uint16_t *lanes) {
    if (PO_LANE_BITS == 16) return _mm512_loadu_si512(lanes);
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)lanes));
}

PO_INLINE po_piece po_piece_rearrange(po_piece piece, po_piece order) {
    return PO_LANE_BITS == 16 ? _mm512_permutexvar_epi16(order, piece)
                              : _mm512_permutexvar_epi32(order, piece);
}

PO_INLINE po_wide po_max_bytes(po_wide a, po_wide b) {
    return (po_wide)_mm512_max_epu8((__m512i)a, (__m512i)b);
}

PO_INLINE po_wide po_narrow(po_wide a, po_wide b) {
    return (po_wide)_mm512_packs_epi16((__m512i)a, (__m512i)b);
}

PO_INLINE po_quads po_sum_eights(po_wide bytes) {
    return (po_quads)_mm512_sad_epu8((__m512i)bytes, _mm512_setzero_si512());
}

PO_INLINE uint64_t po_sum_quads(po_quads quads) {
    return (uint64_t)_mm512_reduce_add_epi64((__m512i)quads);
}

/* Writes 16 numbers, of which the first are those from `first` on whose bit is set. */
PO_INLINE void po_list_sixteen(uint16_t bits, int first, uint16_t *list) {
    __m512i numbers = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    __m512i listed =
        _mm512_maskz_compress_epi32(bits, _mm512_add_epi32(numbers, _mm512_set1_epi32(first)));
    _mm256_storeu_si256((void *)list, _mm512_cvtepi32_epi16(listed));
}
#define PO_LISTS_SIXTEEN

PO_INLINE po_wide po_swap_in_halves(po_wide kept, uint64_t replaced_bytes, po_wide other) {
    const __m512i swap = _mm512_set4_epi32(0x0D0C0F0E, 0x09080B0A, 0x05040706, 0x01000302);
    return (po_wide)_mm512_mask_shuffle_epi8((__m512i)kept, replaced_bytes, (__m512i)other, swap);
}

/* The low, or the high, halves of two vectors' 32-bit words, in turn. */
PO_INLINE po_wide po_low_halves(po_wide even, po_wide odd) {
    return po_swap_in_halves(even, 0xCCCCCCCCCCCCCCCC, odd);
}

PO_INLINE po_wide po_high_halves(po_wide even, po_wide odd) {
    return po_swap_in_halves(odd, 0x3333333333333333, even);
}
#define PO_JOINS_HALVES

#elif defined(PO_BUILD_AVX2)
#if PO_LANE_BITS == 16
typedef __m128i po_piece;

PO_INLINE po_piece po_piece_order(const uint16_t *lanes) {
    __m128i within = _mm_loadu_si128((const void *)lanes) & _mm_set1_epi16(7);
    return _mm_mullo_epi16(within, _mm_set1_epi16(0x0202)) | _mm_set1_epi16(0x0100);
}

PO_INLINE po_piece po_piece_rearrange(po_piece piece, po_piece order) {
    return _mm_shuffle_epi8(piece, order);
}
#else
typedef __m256i po_piece;

PO_INLINE po_piece po_piece_order(const uint16_t *lanes) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)lanes));
}

PO_INLINE po_piece po_piece_rearrange(po_piece piece, po_piece order) {
    return _mm256_permutevar8x32_epi32(piece, order);
}
#endif

PO_INLINE po_wide po_max_bytes(po_wide a, po_wide b) {
    return (po_wide)_mm256_max_epu8((__m256i)a, (__m256i)b);
}

PO_INLINE po_wide po_narrow(po_wide a, po_wide b) {
    return (po_wide)_mm256_packs_epi16((__m256i)a, (__m256i)b);
}

PO_INLINE po_quads po_sum_eights(po_wide bytes) {
    return (po_quads)_mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
}

PO_INLINE uint64_t po_sum_quads(po_quads quads) {
    __m128i half =
        _mm256_castsi256_si128((__m256i)quads) + _mm256_extracti128_si256((__m256i)quads, 1);
    return (uint64_t)_mm_cvtsi128_si64(half + _mm_unpackhi_epi64(half, half));
}

#else
typedef uint8x16_t po_piece;

PO_INLINE po_piece po_piece_order(const uint16_t *lanes) {
    if (PO_LANE_BITS == 16) return (po_piece)((vld1q_u16(lanes) & 7) * 0x0202 + 0x0100);
    return (po_piece)((vmovl_u16(vld1_u16(lanes)) & 3) * 0x04040404 + 0x03020100);
}

PO_INLINE po_piece po_piece_rearrange(po_piece piece, po_piece order) {
    return vqtbl1q_u8(piece, order);
}

PO_INLINE po_wide po_max_bytes(po_wide a, po_wide b) {
    return (po_wide)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
}

PO_INLINE po_wide po_narrow(po_wide a, po_wide b) {
    return (po_wide)vqmovn_high_s16(vqmovn_s16((int16x8_t)a), (int16x8_t)b);
}

PO_INLINE po_quads po_sum_eights(po_wide bytes) {
    return (po_quads)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)bytes)));
}

PO_INLINE uint64_t po_sum_quads(po_quads quads) {
    return quads[0] + quads[1];
}
#endif

enum { PO_PIECE_LANES = sizeof(po_piece) / sizeof(po_lane) };

#endif
#endif
