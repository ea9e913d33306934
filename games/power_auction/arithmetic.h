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
#endif

/* (x * percent + rounding) / 100, for a product below 65536 and rounding below 100. It halves
 * the sum so that it fits, and divides by 50 as a product with 2^21 / 50. */
PO_INLINE po_wide small_hundredths(po_wide x, po_wide percent, int rounding) {
    unsigned_wide product = (unsigned_wide)(x * percent);
    unsigned_wide half = (rounding % 2 ? product - (product >> 1) : product >> 1);
    return po_high_product((po_wide)half + po_all(rounding / 2), po_all(41944)) >> 5;
}

/* The same for any factors that are not negative, up to at most PO_LANE_MAX. */
PO_INLINE po_wide large_hundredths(po_wide x, po_wide percent, int rounding) {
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
 * `whole` and `fraction` (in 65536ths) are amount / total, or a shade less. */
typedef struct {
    po_wide amount, total, whole, fraction;
} sharing;

/* Neither is negative. Where `total` is 0, so is every share. */
PO_INLINE sharing share_out(po_wide amount, po_wide total) {
    total = po_max(total, po_all(1));
#if PO_LANES == 1
    int ratio = amount[0] * 65536 / total[0];
    return (sharing){amount, total, po_all(ratio >> 16), po_all(ratio)};
#else
    const float scale = 65536 * (1 - 0x1p-20F);
    const lane_pairs amounts = (lane_pairs)amount, totals = (lane_pairs)total;
    lane_pairs even =
        __builtin_convertvector(__builtin_convertvector(amounts & 0xFFFF, pair_reals) * scale /
                                    __builtin_convertvector(totals & 0xFFFF, pair_reals),
                                lane_pairs);
    lane_pairs odd =
        __builtin_convertvector(__builtin_convertvector(amounts >> 16, pair_reals) * scale /
                                    __builtin_convertvector(totals >> 16, pair_reals),
                                lane_pairs);
    return (sharing){amount, total, (po_wide)(even >> 16 | (odd & ~0xFFFF)),
                     (po_wide)((even & 0xFFFF) | odd << 16)};
#endif
}

/* amount * part / total. The estimate is at most 1 over, and the remainder tells when. */
PO_INLINE po_wide share_of(const sharing *shared, po_wide part) {
    po_wide estimate = part * shared->whole + po_high_product(part, shared->fraction) + 1;
    const po_wide remainder = part * shared->amount - estimate * shared->total;
    po_decrement_if(&estimate, remainder < 0);
    return estimate;
}

#endif
