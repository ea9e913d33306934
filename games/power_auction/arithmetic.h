/* Exact percentages and shares, whose products do not fit a lane. */
#ifndef POWER_AUCTION_ARITHMETIC_H
#define POWER_AUCTION_ARITHMETIC_H

#include <playout/wide.h>

typedef uint16_t unsigned_wide __attribute__((vector_size(PO_WIDE_BYTES)));

#if PO_LANES > 1
typedef int32_t lane_pairs __attribute__((vector_size(PO_WIDE_BYTES)));
typedef float pair_reals __attribute__((vector_size(PO_WIDE_BYTES)));
typedef uint32_t products __attribute__((vector_size(PO_WIDE_BYTES)));

/* The lesser of x and PO_LANE_MAX. A true comparison sets every bit. */
PO_INLINE products at_most_lane_max(products x) {
    return (x | (products)(x > PO_LANE_MAX)) & PO_LANE_MAX;
}

/* In 65536ths, and never too small, however the division rounds. */
PO_INLINE lane_pairs ratio_of(lane_pairs amount, lane_pairs total) {
    const pair_reals scaled =
        __builtin_convertvector(amount, pair_reals) * (65536 * (1 + 0x1p-22F));
    return __builtin_convertvector(scaled / __builtin_convertvector(total, pair_reals),
                                   lane_pairs) +
           1;
}
#endif

/* Not 0 where x * percent may be too large for small_hundredths. */
PO_INLINE po_wide outgrows_lane(po_wide x, po_wide percent) {
    return po_high_product(x + 10, percent + 10);
}

/* (x * percent + rounding) / 100, for a product below 65436 and rounding below 100. It multiplies
 * by 2^22 / 100, rounded down, which 1 more in the dividend makes up for. */
PO_INLINE po_wide small_hundredths(po_wide x, po_wide percent, int rounding) {
    return (po_wide)((unsigned_wide)po_high_product(x * percent + po_all(rounding + 1),
                                                    po_all(41943)) >>
                     6);
}

/* The same for any factors that are not negative, up to at most PO_LANE_MAX. */
static __attribute__((noinline, const, unused)) po_wide large_hundredths(po_wide x, po_wide percent,
                                                                         int rounding) {
#if PO_LANES == 1
    const int exact = (x[0] * percent[0] + rounding) / 100;
    return po_all(exact < PO_LANE_MAX ? exact : PO_LANE_MAX);
#else
    /* The even lanes and the odd ones are worked out apart, in 32 bits each. */
    const products xs = (products)x, percents = (products)percent;
    products even = ((xs & 0xFFFF) * (percents & 0xFFFF) + (uint32_t)rounding) / 100;
    products odd = ((xs >> 16) * (percents >> 16) + (uint32_t)rounding) / 100;
    return (po_wide)(at_most_lane_max(even) | at_most_lane_max(odd) << 16);
#endif
}

/* An amount to be shared out among parts that add up to `total`. One division serves all the parts:
 * `whole` and `fraction` (in 65536ths) are amount / total, or a shade more. */
typedef struct {
    po_wide amount, total, whole, fraction;
} sharing;

/* Neither is negative. Where `total` is 0, so is every share. */
PO_INLINE sharing share_out(po_wide amount, po_wide total) {
    total = po_max(total, po_all(1));
#if PO_LANES == 1
    int ratio = amount[0] * 65536 / total[0] + 1;
    return (sharing){amount, total, po_all(ratio >> 16), po_all(ratio)};
#else
    const lane_pairs amounts = (lane_pairs)amount, totals = (lane_pairs)total;
    const lane_pairs even = ratio_of(amounts & 0xFFFF, totals & 0xFFFF);
    const lane_pairs odd = ratio_of(amounts >> 16, totals >> 16);
    return (sharing){amount, total, po_interleave((po_wide)(even >> 16), (po_wide)odd),
                     po_interleave((po_wide)even, (po_wide)(odd << 16))};
#endif
}

/* amount * part / total, or 1 more. */
PO_INLINE po_wide rough_share(const sharing *shared, po_wide part) {
    return part * shared->whole + po_high_product(part, shared->fraction);
}

/* Whether rough_share is exact for parts up to `largest`. Its error must be below 1 / total. */
PO_INLINE bool rough_is_exact(const sharing *shared, po_wide largest) {
    return !po_any(po_high_product(largest, shared->total + (shared->amount >> 5) + 1));
}

/* amount * part / total. The remainder tells when the estimate is over. */
PO_INLINE po_wide exact_share(const sharing *shared, po_wide part) {
    po_wide estimate = rough_share(shared, part);
    po_decrement_if(&estimate, part * shared->amount - estimate * shared->total < 0);
    return estimate;
}

#endif
