/* Draws that few lanes need: those lanes are packed together, and their bits are put back. */
#include "engine/kernels/parts.h"

#include <playout/wide/across.h>

/* Packing and unpacking a lane cost about as much as its block, so this leaves a margin. */
enum { FEWEST_LANES_PER_DRAW = 4 };

bool generate_among(const po_block *block, const void *who, int vectors, int slot, void *column) {
    if (PO_LANES == 1 || block->seats) return false;
    uint16_t lanes[PO_MAX_LANES];
    const int most = vectors * PO_LANES / FEWEST_LANES_PER_DRAW;
    const int count = po_list_lanes(who, vectors, most, lanes);
    if (count > most) return false;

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
