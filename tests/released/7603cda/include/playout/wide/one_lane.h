/* The primitives of <playout/wide.h> in plain C, which also define what the others must do. */
#ifndef PLAYOUT_WIDE_ONE_LANE_H
#define PLAYOUT_WIDE_ONE_LANE_H

#include <playout/wide/types.h>

PO_INLINE po_wide po_select(po_mask mask, po_wide yes, po_wide no) {
    return po_all(mask[0] ? yes[0] : no[0]);
}

PO_INLINE bool po_any(po_mask mask) {
    return mask[0] != 0;
}

PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return po_all(a[0] < b[0] ? a[0] : b[0]);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return po_all(a[0] > b[0] ? a[0] : b[0]);
}

/* Bit i tells whether lane i is true. */
PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return mask[0] != 0;
}

PO_INLINE int po_sum_bytes(po_wide bytes) {
    int sum = 0;
    for (int shift = 0; shift < PO_LANE_BITS; shift += 8) sum += (bytes[0] >> shift) & 0xFF;
    return sum;
}

#if PO_LANE_BITS == 16
/* The high half of the unsigned product. */
PO_INLINE po_wide po_high_product(po_wide a, po_wide b) {
    return po_all((int)((uint32_t)(uint16_t)a[0] * (uint16_t)b[0] >> 16));
}

/* Whether the unsigned sum is at least 65535. */
PO_INLINE po_mask po_reaches_top(po_wide a, po_wide b) {
    return po_all(-((uint16_t)a[0] + (uint16_t)b[0] >= 0xFFFF));
}
#endif

#endif
