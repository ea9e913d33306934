/* The only source of chance, for rules and agents alike.
 *
 * A draw is addressed, not consumed: its value depends on the seed, the game's index, the stream
 * (the rules', or one seat's), the game's tick and the slot, and on nothing else. So a draw that is
 * skipped moves no other, and two scenarios can be compared on the same dice. Give each purpose a
 * slot of its own: the same address gives the same number again. Slots come in blocks of eight,
 * and a block is paid for once per tick, if any of its slots is used.
 *
 * Every draw is exactly fair, and can be enumerated. `who` marks the lanes that really draw; the
 * others get some value. */
#ifndef PLAYOUT_DICE_H
#define PLAYOUT_DICE_H

#include <playout/status.h>
#include <playout/wide.h>

enum { PO_MAX_WEIGHTS = 64 };

typedef struct po_dice po_dice;

/* One slot, for the whole batch. Valid until the rules or the agent return, or the tick changes. */
typedef struct {
    const po_wide *bits;
    po_dice *dice;
    int slot;
} po_draw;

/* The engine's side of the functions below. */
PO_API const void *po_dice_bits(po_dice *dice, int slot);
PO_API const void *po_dice_bits_among(po_dice *dice, int slot, const void *who);
/* Being pure, it lets a loop that may call it keep its tables and pointers in registers. */
PO_API __attribute__((pure)) uint32_t po_dice_settle(const po_dice *dice, int slot, int lane,
                                                     uint32_t n);
PO_API int po_dice_scripted(po_dice *dice, int slot, int n, const double *odds);

PO_INLINE po_draw po_draw_at(po_dice *dice, int slot) {
    return (po_draw){po_dice_bits(dice, slot), dice, slot};
}

/* The same numbers, for use in only the lanes of the column `who`. If those are few, it spares the
 * others the block; but the block's other slots must then pay again. */
PO_INLINE po_draw po_draw_among(po_dice *dice, int slot, const po_mask *who) {
    return (po_draw){po_dice_bits_among(dice, slot, who), dice, slot};
}

PO_INLINE bool po_draw_is_scripted(po_draw draw) {
    return PO_LANES == 1 && !draw.bits;
}

/* A draw below n is (bits * n + u) >> 16, with 16 random bits and u uniform below n, which is
 * exactly uniform. This gives it without u, and marks the few lanes where u could still add 1. */
PO_INLINE po_wide po_draw_roughly(po_wide bits, po_wide n, po_mask *unsure) {
#if PO_LANE_BITS == 16
    *unsure = po_reaches_top(bits * n, n);
    return po_high_product(bits, n);
#else
    po_wide product = bits * n;
    *unsure = n > 0x10000 - (product & 0xFFFF);
    return (product >> 16) & 0xFFFF;
#endif
}

static __attribute__((noinline, cold, pure, unused)) po_wide
po_draw_settled(const po_dice *dice, int slot, long v, po_mask unsure, po_wide n, po_wide value) {
    for (uint32_t lanes = po_mask_bits(unsure & (n > 0)); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        value[lane] =
            (po_lane)po_dice_settle(dice, slot, (int)v * PO_LANES + lane, (uint32_t)n[lane]);
    }
    return value;
}

/* Uniform from 0 to n - 1, for n of at least 1. It slows down as n nears a thousand. */
PO_INLINE po_wide po_below(po_draw draw, long v, po_mask who, po_wide n) {
    if (po_draw_is_scripted(draw))
        return po_all(po_any(who) ? po_dice_scripted(draw.dice, draw.slot, n[0], 0) : 0);
    po_mask unsure;
#ifdef PO_TESTS_CARRIES
    /* The common case, without working out which lanes are unsure. */
    if (__builtin_expect(!po_any_carry(draw.bits[v] * n, n & who), 1))
        return po_high_product(draw.bits[v], n);
#endif
    po_wide value = po_draw_roughly(draw.bits[v], n, &unsure);
    if (__builtin_expect(po_any(unsure & who), 0))
        value = po_draw_settled(draw.dice, draw.slot, v, unsure & who, n, value);
    return value;
}

/* Uniform from 1 to `sides`. */
PO_INLINE po_wide po_roll(po_draw draw, long v, po_mask who, po_wide sides) {
    return po_below(draw, v, who, sides) + 1;
}

/* True with probability p, rounded to a multiple of 2^-31, and never outside `who`. */
PO_INLINE po_mask po_chance(po_draw draw, long v, po_mask who, double p) {
    uint32_t limit = p <= 0 ? 0 : p >= 1 ? 1U << 31 : (uint32_t)(p * 0x1p31 + 0.5);
    if (limit == 0 || limit == 1U << 31) return who & po_when(limit != 0);
    if (po_draw_is_scripted(draw)) {
        const double odds[2] = {1 - p, p};
        return po_when(po_any(who) && po_dice_scripted(draw.dice, draw.slot, 2, odds));
    }
    const int to_signed = PO_LANE_BITS == 16 ? 0x8000 : 0;
    po_wide bits = draw.bits[v] ^ po_all(to_signed), edge = po_all((int)(limit >> 15) ^ to_signed);
    po_mask happens = bits < edge, unsure = (bits == edge) & who;
    if (__builtin_expect(po_any(unsure), 0))
        for (int lane = 0; lane < PO_LANES; lane++)
            if (unsure[lane] &&
                po_dice_settle(draw.dice, draw.slot, (int)v * PO_LANES + lane, 1U << 31) < limit)
                happens[lane] = -1;
    return happens & who;
}

/* An index below `count` (at most PO_MAX_WEIGHTS), in proportion to its weight. No weight is
 * negative, and their sum is from 1 to PO_LANE_MAX. Sums up to 32767 are fast. */
PO_INLINE po_wide po_weighted(po_draw draw, long v, po_mask who, const po_wide *weights,
                              int count) {
    po_wide total = {0};
    for (int i = 0; i < count; i++) total += weights[i];
    if (po_draw_is_scripted(draw)) {
        if (!po_any(who & (total > 0))) return po_all(0);
        double odds[PO_MAX_WEIGHTS];
        for (int i = 0; i < count; i++) odds[i] = (double)weights[i][0] / total[0];
        return po_all(po_dice_scripted(draw.dice, draw.slot, count, odds));
    }
    po_mask unsure, on_edge = PO_LANE_BITS == 16 ? po_all(0) : total > PO_LANE_MAX >> 16;
    po_wide value = po_draw_roughly(draw.bits[v], total, &unsure), edge = po_all(-1), index = {0};
    for (int i = 0; i < count - 1; i++) on_edge |= value == (edge += weights[i]);
    if (__builtin_expect(po_any(unsure & on_edge & who), 0))
        value = po_draw_settled(draw.dice, draw.slot, v, unsure & on_edge & who, total, value);
    for (int i = 0; i < count - 1; i++) index -= (value -= weights[i]) > -1;
    return index;
}

/* The index of a uniform set bit among the low `width` (at most 16). */
PO_INLINE po_wide po_one_of(po_draw draw, long v, po_mask who, po_wide bits, int width) {
    return po_nth_bit(bits, width, po_below(draw, v, who, po_bit_count(bits)));
}

#endif
