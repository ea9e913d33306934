/* Dragoneering as its agents see it: the dragons on the board, and of the players only themselves.
 * docs/games/dragoneering.md has the rules.
 *
 * Each round all players secretly choose among attacking a dragon, training, eating and resting,
 * and may pay garnets for one more action or for a knight. Free attacks are fought in a first wave,
 * and bought ones in a second. Of those who slay a dragon, a fighter for Glory gains a share of its
 * renown in the towns that it threatened, and a fighter for Clout gains a knight.
 *
 * At the end knights steal renown, each town gives points to its two most renowned players, and the
 * players with the most points win. */
#ifndef DRAGONEERING_VIEW_H
#define DRAGONEERING_VIEW_H

#include <playout/game.h>

enum { MOST_PLAYERS = 12, MOST_DRAGONS = 64, MOST_TOWNS = 16, MOST_PLACES = 6, MOST_ROUNDS = 24 };
enum { MOST_DRAGON_STAT = 200, MOST_HEALTH = 1000 };

enum { ATTACK, TRAIN, EAT, REST, ACTIONS };
enum { EXTRA_NONE, EXTRA_ATTACK, EXTRA_TRAIN, EXTRA_EAT, EXTRA_REST };
enum { NO_GOAL, GLORY, CLOUT };
enum { FREE_WAVE, BOUGHT_WAVE, WAVES };

enum { DECIDE_ORDER, DECIDE_KNIGHT };

/* A dragon is its place on the board, from 1. Dragon and goal are 0 without that attack. */
enum {
    ORDER_ACTIONS, /* an index into `choice_actions` */
    ORDER_EXTRA,
    ORDER_HIRE,
    ORDER_DRAGON,
    ORDER_GOAL,
    ORDER_EXTRA_DRAGON,
    ORDER_EXTRA_GOAL,
    ORDER_FIELDS
};

/* The victim is a seat from 1, and the town a row from 0. */
enum { KNIGHT_VICTIM, KNIGHT_TOWN, KNIGHT_FIELDS };

enum {
    SEE_ROUND,
    SEE_KNIGHT,
    SEE_HEALTH,
    SEE_ATTACK,
    SEE_MEAL,
    SEE_GARNETS,
    SEE_KNIGHTS,
    SEE_HIRED,
    SEE_DAMAGE,
    SEE_RENOWN,
    SEE_BATTLE_DAMAGE,
    SEE_BATTLE_WON,
    SEE_SENT,
    SEE_BOARD,
    SEE_DRAGON,
    SEE_DRAGON_HEALTH,
    SEE_DRAGON_ATTACK,
    SEE_DRAGON_GARNETS,
    SEE_DRAGON_RENOWN,
    SEE_DRAGON_TOWNS,
    SEE_DEALT,
    OBSERVATIONS
};

/* A seat at the start, with what it was granted. */
typedef struct {
    int health, attack, meal, garnets, knights, renown;
} starting_stats;

typedef struct {
    const char *name;
    int high, low, tied_second;
    bool hub;
} town_rules;

typedef struct {
    int count;
    const char *name[MOST_DRAGONS];
    uint8_t health[MOST_DRAGONS], attack[MOST_DRAGONS], garnets[MOST_DRAGONS];
    /* The set of towns where it gives renown, hubs included: its low byte, then its high byte. */
    uint8_t towns[2][MOST_DRAGONS];
    /* By position in the deck: the row before shuffling, and where that row's tier ends. */
    int unshuffled[MOST_DRAGONS], tier_end[MOST_DRAGONS];
} dragon_rules;

typedef struct {
    int players, rounds, places, actions;
    int action_cost, knight_cost, hires;
    int training, meal, double_meal;
    int slay_margin;         /* by how much the fighters' strength must exceed a dragon's health */
    uint32_t steal_fraction; /* 2^24 / steal_divisor, rounded up: exact for any renown */
    int least_share, crowded_first, winners, candidates;
    int most_knights; /* no seat can end with more */
    starting_stats start[MOST_PLAYERS];
    dragon_rules dragons;
    int towns;
    town_rules town[MOST_TOWNS];

    /* A choice is a numbered set of free actions, with a bit for each action; these tables convert
     * both ways. The last choice, `recover`, is the lone rest of a player at 0 health. */
    int recover;
    uint8_t choice_actions[16], choice_of_actions[16];
} dragoneering_rules;

/* These loops are unrolled, so that bits and columns are found by constants, and small arrays can
 * live in registers. The bound only tells the compiler how far they can run. */
#define EACH_BELOW(i, count, most)                                                           \
    _Pragma("GCC unroll 16") for (int(i) = 0, i##_end = (count) < (most) ? (count) : (most); \
                                  (i) < i##_end; (i)++)
#define EACH_PLACE(place, places) EACH_BELOW (place, places, MOST_PLACES)
#define EACH_TOWN(town, rules) EACH_BELOW (town, (rules)->towns, MOST_TOWNS)

/* `amount` where the set has that member, and 0 elsewhere. In a loop over the members this takes
 * fewer instructions than po_only_if with po_has_bit. */
PO_INLINE po_wide only_if_in(po_wide amount, po_wide set, int member) {
    return amount * (set >> member & 1);
}

/* The places that a second attack can name, after a first on `dragon`. */
PO_INLINE po_wide places_without(po_wide board, po_wide dragon) {
    return board & ~po_bit(dragon);
}

/* What is left after paying for the extra action, if there is one. */
PO_INLINE po_wide garnets_after(const dragoneering_rules *rules, po_wide garnets, po_wide extra) {
    return garnets - po_only_if(po_all(rules->action_cost), extra != EXTRA_NONE);
}

/* Whether a player with these garnets left could buy a knight. `round` counts from 0. */
PO_INLINE po_mask can_hire(const dragoneering_rules *rules, int round, po_wide health,
                           po_wide hired, po_wide garnets) {
    return po_when(round < rules->rounds - 1) & (health > 0) & (hired < po_all(rules->hires)) &
           (garnets >= po_all(rules->knight_cost));
}

#endif
