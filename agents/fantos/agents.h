/* The agents, and the pieces of play that they share. */
#ifndef AGENTS_FANTOS_AGENTS_H
#define AGENTS_FANTOS_AGENTS_H

#include "engine/games/fantos/view.h"
#include <playout/agent.h>

extern const po_agent raider_agent;

PO_INLINE po_wide seen(const po_turn *turn, int observation, int index, long v) {
    return po_seen(turn, observation, index)[v];
}

/* Writes a set of places as the fields of a turn or of a defence. */
PO_INLINE void task(po_column *fields, int places, long v, po_wide set) {
    for (int place = 0; place < places; place++, set >>= 1) fields[place][v] = set & 1;
}

/* Takes `due` one shard at a time from the place with the most, the first on ties. No place holds
 * more than `most`. */
PO_INLINE void level_down(const po_wide *shards, int places, int most, po_wide due, po_column *paid,
                          long v) {
    /* The highest level that cutting everything down to would still pay at least `due`. */
    po_wide level = {0};
    for (int step = 1 << (31 - __builtin_clz((unsigned)most)); step > 0; step >>= 1) {
        po_wide higher = level + po_all(step), above = {0};
        for (int place = 0; place < places; place++)
            above += po_max(shards[place], higher) - higher;
        level = po_select(above < due, level, higher);
    }
    for (int place = 0; place < places; place++)
        due -= paid[place][v] = po_max(shards[place] - level - 1, po_all(0));
    for (int place = 0; place < places; place++) {
        po_mask one_more = (shards[place] > level) & (due > 0);
        paid[place][v] -= one_more;
        due += one_more;
    }
}

/* Whole answers to a decision. */
void defend_with_all(const fantos_rules *rules, bool defend, const po_turn *turn);
void hire_no_one(const po_turn *turn);
void spread_damage(const fantos_rules *rules, const po_turn *turn);

#endif
