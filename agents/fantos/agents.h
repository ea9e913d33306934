/* The agents, and the pieces of play that they share. */
#ifndef AGENTS_FANTOS_AGENTS_H
#define AGENTS_FANTOS_AGENTS_H

#include "games/fantos/view.h"
#include <playout/agent.h>

extern const po_agent general_agent, opportunist_agent, garrison_agent, farmer_agent, raider_agent;

PO_INLINE po_wide seen(const po_turn *turn, int observation, int index, long v) {
    return po_seen(turn, observation, index)[v];
}

/* Writes a set of places as the fields of a turn or of a defence. */
PO_INLINE void task(po_column *fields, int places, long v, po_wide set) {
    for (int place = 0; place < places; place++, set >>= 1) fields[place][v] = set & 1;
}

/* How many of its own turns the seat still has, after this one if it is its own. */
static inline int turns_left(const fantos_rules *rules, const po_ask *ask) {
    return rules->rounds - ask->facts[SEE_ROUND] + (ask->role == DEFENDER && ask->seat > 0);
}

/* On the seat's own turn: whether the seat before it can still attack it. */
static inline bool home_is_at_risk(const fantos_rules *rules, const po_ask *ask) {
    return rules->campaign && (turns_left(rules, ask) > 0 || ask->seat == 0);
}

enum { DAMAGE_SPREAD, DAMAGE_TRIAGE, DAMAGE_WEAKEST };

#define DAMAGE_PARAMETER(preset)                                                               \
    {                                                                                          \
        "damage", PO_CHOICE, preset, .choices = "spread/triage/weakest",                       \
                                     .help = "take it from the most shards; so, but lose the " \
                                             "weakest if any must go; or all from the weakest" \
    }

/* Whole answers to a decision, from tactics.c. */
void defend_with_all(const fantos_rules *rules, bool defend, const po_turn *turn);
void hire_no_one(const po_turn *turn);
void fight_lone_war(const fantos_rules *rules, const po_turn *turn);
void split_damage(const fantos_rules *rules, int style, const po_turn *turn);

#endif
