#ifndef AGENTS_DRAGONSLAYER_AGENTS_H
#define AGENTS_DRAGONSLAYER_AGENTS_H

#include "engine/games/dragonslayer/view.h"
#include <playout/agent.h>

extern const po_agent ascending_agent, descending_agent, order_agent, cover_agent;

#define REROLL_PARAMETER                                                         \
    {                                                                            \
        "reroll", PO_BOOL, "false",                                              \
            .help = "take an offered reroll exactly when the fighter would fall" \
    }

/* The baseline agents' answer to an offered reroll. */
void reroll_to_survive(bool willing, const po_turn *turn);

#endif
