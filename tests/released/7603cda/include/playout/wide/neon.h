/* The primitives of <playout/wide.h> for 64-bit Arm. */
#ifndef PLAYOUT_WIDE_NEON_H
#define PLAYOUT_WIDE_NEON_H

#include <arm_neon.h>
#include <playout/wide/types.h>

PO_INLINE po_wide po_select(po_mask mask, po_wide yes, po_wide no) {
    return (po_wide)vbslq_u8((uint8x16_t)mask, (uint8x16_t)yes, (uint8x16_t)no);
}

PO_INLINE bool po_any(po_mask mask) {
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}

PO_INLINE po_wide po_shuffle_bytes(const uint8_t table[16], po_wide indices) {
    return (po_wide)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)indices);
}
#define PO_SHUFFLES_BYTES

PO_INLINE int po_sum_bytes(po_wide bytes) {
    return vaddlvq_u8((uint8x16_t)bytes);
}

#if PO_LANE_BITS == 16
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)vminq_s16((int16x8_t)a, (int16x8_t)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return vaddvq_u16((uint16x8_t)(mask & (po_wide){1, 2, 4, 8, 16, 32, 64, 128}));
}

PO_INLINE po_wide po_high_product(po_wide a, po_wide b) {
    uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    uint32x4_t high = vmull_high_u16((uint16x8_t)a, (uint16x8_t)b);
    return (po_wide)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

PO_INLINE po_mask po_reaches_top(po_wide a, po_wide b) {
    return (po_wide)vqaddq_u16((uint16x8_t)a, (uint16x8_t)b) == -1;
}

PO_INLINE po_wide po_interleave(po_wide even, po_wide odd) {
    return po_select((po_wide){-1, 0, -1, 0, -1, 0, -1, 0}, even, odd);
}
#else
PO_INLINE po_wide po_min(po_wide a, po_wide b) {
    return (po_wide)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

PO_INLINE po_wide po_max(po_wide a, po_wide b) {
    return (po_wide)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

PO_INLINE uint32_t po_mask_bits(po_mask mask) {
    return vaddvq_u32((uint32x4_t)(mask & (po_wide){1, 2, 4, 8}));
}
#endif

#endif
