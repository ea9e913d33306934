/* What the strategies share: turning wishes into a legal order, and sending knights. */
#ifndef AGENTS_DRAGONEERING_HABITS_H
#define AGENTS_DRAGONEERING_HABITS_H

#include "agents.h"

/* Appeal is how much a strategy wants to attack a dragon. A point of renown, or of health, is
 * APPEAL_UNIT of it. */
enum { APPEAL_UNIT = 16, MOST_APPEAL = 16000 };

/* The first member of a strategy's plan. */
typedef struct {
    const dragoneering_rules *rules;
    int rest_below, feast, splurge, whim;
    double hire, hub, neighbour;
    int town_weight[MOST_TOWNS];
    uint8_t actions_for[16]; /* the free ones, by its needs */
} habits;

/* Each strategy has these parameters, with presets of its own. */
// clang-format off
#define HABIT_PARAMETERS(rest_below, feast, splurge, whim, hire, hub, neighbour)           \
    {"rest_below", PO_INT, rest_below, 0, 100,                                             \
     .help = "rests if it expects to be left below this percentage of its health"},        \
    {"feast", PO_INT, feast, 0, MOST_ROUNDS,                                               \
     .help = "prefers eating to training in this many rounds before the last"},            \
    {"splurge", PO_INT, splurge, 0, MOST_ROUNDS,                                           \
     .help = "buys a rest, meal or training in this many rounds before the last"},         \
    {"whim", PO_REAL, whim, 0, 30, 0.5,                                                    \
     .help = "adds up to this much, at random, to each dragon's appeal"},                  \
    {"hire", PO_REAL, hire, 0, 1,                                                          \
     .help = "the chance of buying a knight with garnets left over"},                      \
    {"hub", PO_REAL, hub, 0, 1,                                                            \
     .help = "the chance that a knight goes to a hub, and not to its own best other town"}, \
    {"neighbour", PO_REAL, neighbour, 0, 1,                                                \
     .help = "the chance that a knight robs a seat just before it, where it queues first"}
// clang-format on

/* A real parameter as appeal, rounded to the nearest. */
int appeal_of(const po_values *values, const char *name);
void read_habits(habits *own, po_agent_setup *setup);
po_status send_knight(const habits *own, const po_turn *turn);

/* What stays the same throughout one decision, in all lanes. */
typedef struct {
    const habits *own;
    const po_turn *turn;
    int places, rounds_left; /* after this one */
    po_draw whims[MOST_PLACES], hire;
    po_wide weary; /* it rests if it expects less health than this */
} situation;

situation situation_of(const habits *own, const po_turn *turn);

/* What a strategy would like to do this round, whether or not it can. */
typedef struct {
    po_wide dragon, extra_dragon; /* a place from 1, or 0 for no such attack */
    po_mask clout, extra_clout;
    po_wide damage; /* that it expects to take */
    po_mask hungry; /* eats rather than trains, whatever the round */
} wish;

/* Writes the legal order that comes closest. */
void give_order(const situation *now, long v, const wish *wanted);

PO_INLINE po_wide seen(const situation *now, int observation, long v) {
    return po_seen(now->turn, observation, 0)[v];
}

PO_INLINE po_wide seen_at(const situation *now, int observation, long v, int index) {
    return po_seen(now->turn, observation, index)[v];
}

/* A stat of the dragon on each lane's place, from 1; 0 for no place. */
PO_INLINE po_wide seen_of(const situation *now, int observation, long v, po_wide dragon) {
    return po_pick(po_seen(now->turn, observation, 0), now->places, v, dragon - 1);
}

/* Attack times meal, capped at what slays any dragon. */
PO_INLINE po_wide own_strength(const situation *now, long v) {
    return po_min(seen(now, SEE_ATTACK, v) * seen(now, SEE_MEAL, v), po_all(MOST_DRAGON_STAT + 1));
}

PO_INLINE po_wide strength_to_slay(const situation *now, long v, int place) {
    return seen_at(now, SEE_DRAGON_HEALTH, v, place) + po_all(now->own->rules->slay_margin);
}

/* Without whims, seats with the same strategy would all do the same. */
PO_INLINE void add_whims(const situation *now, long v, po_wide *appeal) {
    for (int place = 0; now->own->whim && place < now->places; place++) {
        const po_mask matters = now->turn->who[v] & (seen(now, SEE_HEALTH, v) > 0) &
                                po_has_bit(seen(now, SEE_BOARD, v), place + 1);
        appeal[place] += po_below(now->whims[place], v, matters, po_all(now->own->whim + 1));
    }
}

/* The place, from 1, of the most appealing dragon other than `taken`; 0 if none is above `floor`.
 */
PO_INLINE po_wide best_dragon(const situation *now, long v, const po_wide *appeal, po_wide taken,
                              int floor) {
    const po_wide open = places_without(seen(now, SEE_BOARD, v), taken);
    po_wide best = po_all(floor), dragon = {0};
    EACH_PLACE (place, now->places) {
        const po_mask better = po_has_bit(open, place + 1) & (appeal[place] > best);
        po_set_if(&best, appeal[place], better);
        dragon = po_max(dragon, po_only_if(po_all(place + 1), better));
    }
    return dragon;
}

enum { ANY_APPEAL = -PO_LANE_MAX };

/* x times a fraction from 0 to 1 that `fraction_of` has prepared, for x of at least 0. */
PO_INLINE po_wide part_of(po_wide x, int fraction) {
    return po_high_product(x + x, po_all(fraction));
}

static inline int fraction_of(double real) {
    return (int)(real * 0x8000 + 0.5);
}

#endif
