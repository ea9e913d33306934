/* Draws that few lanes need: those lanes are packed together, and their bits are put back. */
#include "engine/kernels/parts.h"

/* Packing and unpacking a lane cost about as much as its block, so this leaves a margin. */
enum { FEWEST_LANES_PER_DRAW = 4 };

enum { VECTORS_PER_WORD = PO_LANES == 1 ? 1 : 64 / PO_LANES };

bool generate_among(const po_block *block, const void *who, int vectors, int slot, void *column) {
    if (PO_LANES == 1 || block->seats) return false;
    const po_mask *masks = who;
    uint16_t lanes[PO_MAX_LANES];
    int count = 0;
    for (int first = 0; first < vectors; first += VECTORS_PER_WORD) {
        uint64_t bits = 0;
        for (int i = 0; i < VECTORS_PER_WORD && first + i < vectors; i++)
            bits |= (uint64_t)po_mask_bits(masks[first + i]) << i * PO_LANES;
        for (; bits; bits &= bits - 1)
            lanes[count++] = (uint16_t)(first * PO_LANES + __builtin_ctzll(bits));
        if (count * FEWEST_LANES_PER_DRAW > vectors * PO_LANES) return false;
    }

    /* `generate` may read two vectors at a time. */
    po_column tickets, ticks, packed[PO_BLOCK_SLOTS];
    for (int v = count / PO_LANES; v <= count / PO_LANES + 1; v++)
        tickets[v] = ticks[v] = po_all(0);
    for (int i = 0; i < count; i++) {
        ((po_lane *)tickets)[i] = ((const po_lane *)block->tickets)[lanes[i]];
        ((po_lane *)ticks)[i] = ((const po_lane *)block->ticks)[lanes[i]];
    }
    po_block few = *block;
    few.tickets = tickets;
    few.ticks = ticks;
    few.only_two_slots = slot < 2;
    if (count > 0) generate(&few, (count + PO_LANES - 1) / PO_LANES, packed);
    for (int i = 0; i < count; i++) ((po_lane *)column)[lanes[i]] = ((po_lane *)packed[slot])[i];
    return true;
}
