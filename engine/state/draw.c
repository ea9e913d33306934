/* An agent's own chance, for one game of its batch. */
#include "engine/state/internal.h"

int po_turn_draw(const po_turn *turn, const po_state *state, int slot, int count,
                 const double *odds) {
    if (count < 2) return 0;
    if (state->stage->dice_override.choose) return po_dice_scripted(turn->dice, slot, count, odds);
    if (!odds) return (int)po_dice_settle(turn->dice, slot, state->lane, (uint32_t)count);
    double left = po_dice_settle(turn->dice, slot, state->lane, 1U << 31) * 0x1p-31;
    int drawn = 0;
    for (int i = 0; i < count && left >= 0; i++)
        if (odds[i] > 0) left -= odds[drawn = i];
    return drawn;
}

uint64_t po_turn_seed(const po_turn *turn) {
    uint64_t seed = 0;
    for (int slot = 0; slot < PO_SEED_DRAWS; slot++)
        seed = seed << 31 | po_dice_settle(turn->dice, slot, 0, 1U << 31);
    return seed;
}
