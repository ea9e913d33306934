/* Arithmetic on many games at once. Rules written with it compile for every instruction set.
 *
 * Idle lanes may hold anything, so no operation faults on any input; outside its stated range it
 * gives some value. From the instruction set's own header come
 *   po_select(mask, yes, no), po_any(mask), po_min(a, b), po_max(a, b), po_mask_bits(mask).
 * po_any also takes numbers, and tells whether any is not 0. */
#ifndef PLAYOUT_WIDE_H
#define PLAYOUT_WIDE_H

#if defined(PO_BUILD_AVX512)
#include <playout/wide/avx512.h>
#elif defined(PO_BUILD_AVX2)
#include <playout/wide/avx2.h>
#elif defined(PO_BUILD_SSE2)
#include <playout/wide/sse2.h>
#elif defined(PO_BUILD_NEON)
#include <playout/wide/neon.h>
#else
#include <playout/wide/one_lane.h>
#endif

/* Visits the vectors of a batch or of a turn. */
#define PO_EACH(v, batch) \
    for (long v##_end = PO_LANES == 1 ? 1 : (batch)->vectors, (v) = 0; (v) < v##_end; (v)++)

/* Before a PO_EACH whose body is so short that counting the vectors would take as long. */
#define PO_UNROLLED _Pragma("GCC unroll 4")

/* A mask that is the same in every lane. */
PO_INLINE po_mask po_when(bool condition) {
    return po_all(-(int)condition);
}

/* These act in the lanes where the mask holds. A true mask is -1, which makes each but po_set_if
 * one or two instructions. */

/* `x` there, and 0 elsewhere. */
PO_INLINE po_wide po_only_if(po_wide x, po_mask mask) {
    return x & mask;
}

PO_INLINE po_wide po_one_if(po_mask mask) {
    return -mask;
}

PO_INLINE void po_set_if(po_wide *x, po_wide value, po_mask mask) {
    *x = po_select(mask, value, *x);
}

/* Makes a number 0, or a mask false. */
PO_INLINE void po_clear_if(po_wide *x, po_mask mask) {
    *x &= ~mask;
}

PO_INLINE void po_add_if(po_wide *x, po_wide amount, po_mask mask) {
    *x += amount & mask;
}

PO_INLINE void po_subtract_if(po_wide *x, po_wide amount, po_mask mask) {
    *x -= amount & mask;
}

PO_INLINE void po_increment_if(po_wide *x, po_mask mask) {
    *x -= mask;
}

PO_INLINE void po_decrement_if(po_wide *x, po_mask mask) {
    *x += mask;
}

PO_INLINE po_wide po_clamp(po_wide x, po_wide low, po_wide high) {
    return po_min(po_max(x, low), high);
}

PO_INLINE po_wide po_abs(po_wide x) {
    return po_max(x, -x);
}

/* table[index], for an index from 0 to 15. One shuffle: the fastest table there is. */
PO_INLINE po_wide po_look_up(const uint8_t table[16], po_wide index) {
#ifdef PO_SHUFFLES_BYTES
    return po_shuffle_bytes(table, index | (PO_LANE_BITS == 16 ? ~0x7FFF : ~0x7F7F7FFF));
#else
    po_wide found = {0};
    for (int lane = 0; lane < PO_LANES; lane++) found[lane] = table[index[lane] & 15];
    return found;
#endif
}

/* The same for a table whose first entry is 0, which saves an instruction. */
PO_INLINE po_wide po_look_up_from_zero(const uint8_t table[16], po_wide index) {
#ifdef PO_SHUFFLES_BYTES
    return po_shuffle_bytes(table, index);
#else
    return po_look_up(table, index);
#endif
}

/* table[index], for an index below `count`, at a shuffle for every 16 entries. The table's size
 * must be a multiple of 16. */
PO_INLINE po_wide po_look_up_long(const uint8_t *table, int count, po_wide index) {
    po_wide found = {0};
#ifdef PO_SHUFFLES_BYTES
    if (count <= 16) return po_look_up(table, index);
    for (int first = 0; first < count; first += 16)
        found |= po_look_up(table + first, index & 15) & ((index & ~15) == po_all(first));
#else
    index = po_clamp(index, po_all(0), po_all(count - 1));
    for (int lane = 0; lane < PO_LANES; lane++) found[lane] = table[index[lane]];
#endif
    return found;
}

/* table[index], for an index below `count`, lane by lane. For large tables and large values. */
PO_INLINE po_wide po_gather(const po_lane *table, int count, po_wide index) {
    po_wide found = {0};
    index = po_clamp(index, po_all(0), po_all(count - 1));
    for (int lane = 0; lane < PO_LANES; lane++) found[lane] = table[index[lane]];
    return found;
}

/* columns[index][v], with an index of its own in each lane; 0 outside 0 to count - 1. */
#define po_pick(columns, count, v, index) po_pick_from((const void *)(columns), count, v, index)

PO_INLINE po_wide po_pick_from(const po_wide *first, int count, long v, po_wide index) {
    const long stride = sizeof(po_column) / sizeof(po_wide);
    po_wide found = {0};
    for (int i = 0; i < count; i++) found |= first[i * stride + v] & (index == po_all(i));
    return found;
}

/* 1 << index, for an index below PO_LANE_BITS. */
PO_INLINE po_wide po_bit(po_wide index) {
#if PO_LANE_BITS == 16 && defined(PO_SHUFFLES_BYTES) && !defined(PO_BUILD_AVX512)
    static const uint8_t bit_of_byte[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return po_shuffle_bytes(bit_of_byte, (index * 0x0101) ^ 0x0800);
#elif defined(PO_BUILD_AVX512)
    return po_shift_left(po_all(1), index);
#elif defined(PO_BUILD_SSE2)
    po_wide bit = 1 + (index & 1);
    for (int shift = 2; shift < PO_LANE_BITS; shift *= 2)
        bit = po_select((index & po_all(shift)) == 0, bit, bit << shift);
    return bit;
#else
    return po_all(1) << (index & (PO_LANE_BITS - 1));
#endif
}

/* The same for an index below 8, which takes fewer instructions. */
PO_INLINE po_wide po_small_bit(po_wide index) {
#if PO_LANE_BITS == 16 && defined(PO_SHUFFLES_BYTES)
    static const uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return po_look_up(bits, index);
#else
    return po_bit(index);
#endif
}

PO_INLINE po_mask po_has_bit(po_wide bits, int index) {
    po_wide bit = po_all((int)(1U << index));
    return (bits & bit) == bit;
}

/* How many of the low 16 bits are set. */
PO_INLINE po_wide po_bit_count(po_wide bits) {
#ifdef PO_SHUFFLES_BYTES
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    bits = po_shuffle_bytes(counts, bits & 0x0F0F) + po_shuffle_bytes(counts, (bits >> 4) & 0x0F0F);
#else
    bits = (bits & 0x5555) + ((bits >> 1) & 0x5555);
    bits = (bits & 0x3333) + ((bits >> 2) & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
#endif
    return (bits + (bits >> 8)) & 31;
}

/* The same for a number below 256. */
PO_INLINE po_wide po_small_bit_count(po_wide bits) {
#ifdef PO_SHUFFLES_BYTES
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return po_shuffle_bytes(counts, bits & 15) + po_shuffle_bytes(counts, bits >> 4);
#else
    return po_bit_count(bits);
#endif
}

/* The index of the lowest set bit among the low 16; 16 if there is none. */
PO_INLINE po_wide po_lowest_bit(po_wide bits) {
    return po_bit_count((bits - 1) & ~bits);
}

/* The index of set bit number `n` (from 0) among the low `width`. */
PO_INLINE po_wide po_nth_bit(po_wide bits, int width, po_wide n) {
    po_wide index = {0};
#ifdef PO_SHUFFLES_BYTES
    /* Finds the nibble that holds the bit, and then its place among that nibble's four. */
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    static const uint8_t places[16] = {0x00, 0x00, 0x40, 0x10, 0x80, 0x20, 0x60, 0x18,
                                       0xC0, 0x30, 0x70, 0x1C, 0xB0, 0x2C, 0x6C, 0x1B};
    static const uint8_t shifts[16] = {1, 4, 16, 64};
    for (int first = 4; first < width; first += 4) {
        po_wide rest = n - po_shuffle_bytes(counts, bits & 15);
        po_mask found = rest >> (PO_LANE_BITS - 1);
        bits = po_select(found, bits, bits >> 4);
        n = po_select(found, n, rest);
        index += ~found & 4;
    }
    return index + ((po_shuffle_bytes(places, bits & 15) * po_look_up(shifts, n) >> 6) & 3);
#else
    for (int i = 1; i < width; i++, bits >>= 1) {
        n -= bits & 1;
        index -= n > -1;
    }
    return index;
#endif
}

/* x / divisor, rounded towards 0, for x above the lowest lane value. A divisor below 1 counts as 1.
 */
PO_INLINE po_wide po_divide(po_wide x, po_wide divisor) {
    divisor = po_max(divisor, po_all(1));
#if PO_LANES == 1
    return x / divisor;
#elif PO_LANE_BITS == 16
    /* A float holds these quotients too closely to round across a whole number. */
    typedef int32_t pairs __attribute__((vector_size(PO_WIDE_BYTES)));
    typedef float reals __attribute__((vector_size(PO_WIDE_BYTES)));
    reals even = __builtin_convertvector((pairs)x << 16 >> 16, reals) /
                 __builtin_convertvector((pairs)divisor & 0xFFFF, reals);
    reals odd = __builtin_convertvector((pairs)x >> 16, reals) /
                __builtin_convertvector((pairs)divisor >> 16, reals);
    return (po_wide)((__builtin_convertvector(even, pairs) & 0xFFFF) |
                     __builtin_convertvector(odd, pairs) << 16);
#else
    typedef double reals __attribute__((vector_size(2 * PO_WIDE_BYTES)));
    return __builtin_convertvector(
        __builtin_convertvector(x, reals) / __builtin_convertvector(divisor, reals), po_wide);
#endif
}

/* Whether any lane of a column of masks is true. */
PO_INLINE bool po_any_in(const po_mask *masks, int vectors) {
    for (int v = 0; v < vectors; v++)
        if (po_any(masks[v])) return true;
    return false;
}

#endif
