#ifndef AGENTS_DRAGONSLAYER_AGENTS_H
#define AGENTS_DRAGONSLAYER_AGENTS_H

#include "agents/builtin.h"
#include "games/dragonslayer/view.h"

extern const po_agent ascending_agent, descending_agent, order_agent, cover_agent, odds_agent;

#define REROLL_PARAMETER                                                         \
    {                                                                            \
        "reroll", PO_BOOL, "false",                                              \
            .help = "take an offered reroll exactly when the fighter would fall" \
    }

/* The place of the largest die in a set, which has a bit for each die. */
PO_INLINE po_wide largest_die(po_wide dice) {
    static const uint8_t low[16] = {0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3};
    static const uint8_t high[16] = {0, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7};
    return po_max(po_look_up_from_zero(low, dice & 15), po_look_up_from_zero(high, dice >> 4));
}

/* A set that holds only the smallest of these dice. */
PO_INLINE po_wide only_smallest(po_wide dice) {
    return dice & -dice;
}

/* The baseline agents' answer to an offered reroll. */
void reroll_to_survive(bool willing, const po_turn *turn);

#endif
