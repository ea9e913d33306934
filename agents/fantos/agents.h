/* The agents, and the pieces of play that they share. */
#ifndef AGENTS_FANTOS_AGENTS_H
#define AGENTS_FANTOS_AGENTS_H

#include "agents/builtin.h"
#include "games/fantos/view.h"

extern const po_agent general_agent, opportunist_agent, garrison_agent, farmer_agent, raider_agent;

PO_INLINE po_wide seen(const po_turn *turn, int observation, int index, long v) {
    return po_seen(turn, observation, index)[v];
}

/* Writes a set of places as the fields of a turn or of a defence. */
PO_INLINE void task(po_column *fields, int places, long v, po_wide set) {
    for (int place = 0; place < places; place++, set >>= 1) fields[place][v] = bit_at(set, 0);
}

/* The same for a column of sets. */
PO_INLINE void task_each(const po_turn *turn, po_column *fields, int places, const po_wide *sets) {
    for (int place = 0; place < places; place++) {
        PO_UNROLLED
        PO_EACH (v, turn) fields[place][v] = bit_at(sets[v], place);
    }
}

/* The choice of highest worth among those considered, and the first of them on a tie. */
typedef struct {
    po_wide worth, choice;
} best_so_far;

PO_INLINE void consider(best_so_far *best, po_mask allowed, po_wide worth, po_wide choice) {
    const po_mask better = allowed & (worth > best->worth);
    po_set_if(&best->worth, worth, better);
    po_set_if(&best->choice, choice, better);
}

/* The card in one place of the seat's hand. */
typedef struct {
    po_wide row, boost, cost;
    po_mask playable; /* unused, and the bank can pay for it */
} labor_card;

PO_INLINE labor_card card_at(const fantos_rules *rules, const po_turn *turn, int place, long v) {
    const po_wide row = seen(turn, SEE_CARDS, place, v), cost = po_look_up(rules->cost, row);
    return (labor_card){row, po_look_up(rules->boost, row), cost,
                        po_has_bit(seen(turn, SEE_HELD, 0, v), place) &
                            (cost <= seen(turn, SEE_BANK, 0, v))};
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
