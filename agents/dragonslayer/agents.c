#include "agents.h"

#include <playout/module.h>

void reroll_to_survive(bool willing, const po_turn *turn) {
    const po_mask would = po_when(willing && turn->ask->role != ROLE_DRAGON);
    const po_wide *deficit = po_seen(turn, SEE_DEFICIT, 0), *roll = po_seen(turn, SEE_ROLL, 0);
    PO_EACH (v, turn) turn->move[0][v] = po_one_if(would & (deficit[v] > roll[v]));
}

static const po_agent *const agents[] = {&odds_agent,       &cover_agent, &ascending_agent,
                                         &descending_agent, &order_agent, NULL};

PO_MODULE(.agents_for = "dragonslayer", .agents = agents);
