#ifndef AGENTS_DRAGONEERING_AGENTS_H
#define AGENTS_DRAGONEERING_AGENTS_H

#include "agents/builtin.h"
#include "games/dragoneering/view.h"

extern const po_agent veteran_agent, planner_agent, timetable_agent, crowd_agent, hunter_agent,
    mix_agent, idle_agent;

/* A seat other than the deciding one, from 1: number `index` of them, in the order of seats. */
PO_INLINE po_wide other_seat(const po_turn *turn, po_wide index) {
    return index + 1 + po_one_if(index >= po_all(turn->ask->seat));
}

/* The goal field of an order. */
PO_INLINE po_wide goal_of(po_mask attacks, po_mask clout) {
    return po_only_if(GLORY + po_only_if(po_all(CLOUT - GLORY), clout), attacks);
}

#endif
