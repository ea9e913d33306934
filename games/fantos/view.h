/* Fantos as its agents see it. Only the labor cards that a citadel was dealt are hidden.
 * docs/games/fantos.md has the rules.
 *
 * Each seat is a citadel with a bank of shards, some legacies (its characters) and some labor
 * cards. In a war both sides task legacies, add a shard die for each to their War stats, and take
 * turns to hire laborers. The loser pays the difference in shards, from its legacies and then from
 * its bank.
 *
 * A game is one war, or a campaign. In a campaign each turn is a war on the next seat, a harvest or
 * a pass, and legacies that left home cannot defend it. The largest bank wins. */
#ifndef FANTOS_VIEW_H
#define FANTOS_VIEW_H

#include <playout/game.h>

enum { MOST_PLAYERS = 6, MOST_ROUNDS = 200 };
enum { MOST_LEGACY_ROWS = 64, MOST_LABORER_ROWS = 16, MOST_FACES = 20 };

/* A legacy has a place in its citadel and a card in its hand, for the whole game. A set of either
 * has a bit for each place. Granted ones follow those that were named or dealt. */
enum { MOST_DEALT = 8, MOST_PLACES = 12 };

enum { ATTACKER, DEFENDER, SIDES };
enum { ACT_PASS, ACT_WAR, ACT_HARVEST };

/* A turn is an action, then 0 or 1 for each place. A defence is 0 or 1 for each place. A hire is a
 * card's place plus 1, or 0 to pass. Damage is a number of shards for each place. */
enum { DECIDE_TURN, DECIDE_DEFENCE, DECIDE_HIRE, DECIDE_DAMAGE, DECISIONS };
enum { FIELD_ACTION, FIELD_FIRST_TASK };

enum {
    SEE_SEAT,
    SEE_FOE,
    SEE_ROUND,
    SEE_LEGACIES,
    SEE_WAR,
    SEE_HARVEST,
    SEE_SHARDS,
    SEE_READY,
    SEE_ARMY,
    SEE_BANK,
    SEE_CARDS,
    SEE_HELD,
    SEE_FOE_WAR,
    SEE_FOE_SHARDS,
    SEE_FOE_READY,
    SEE_FOE_ARMY,
    SEE_FOE_BANK,
    SEE_FOE_HELD,
    SEE_LEAD,
    SEE_DUE,
    SEE_ALL_WAR,
    SEE_ALL_HARVEST,
    SEE_ALL_SHARDS,
    SEE_ALL_READY,
    SEE_BANKS,
    OBSERVATIONS
};

/* The legacies or the cards that a citadel starts with, as rows of their table. */
typedef struct {
    int size, dealt; /* the first `dealt` are drawn at random */
    uint8_t row[MOST_PLACES];
} holding;

typedef struct {
    int bank;
    holding legacies, cards;
} citadel;

typedef struct {
    bool campaign;
    int players, rounds;
    int places, hand; /* the most legacies and cards that any citadel starts with */
    int war_dice, harvest_dice, undefended_dice;
    int faces;
    uint8_t face[32]; /* rising */
    int legacy_rows, laborer_rows, most_shards;
    uint8_t war[MOST_LEGACY_ROWS], harvest[MOST_LEGACY_ROWS], shards[MOST_LEGACY_ROWS];
    uint8_t boost[MOST_LABORER_ROWS], cost[MOST_LABORER_ROWS];
    const char *legacy_name[MOST_LEGACY_ROWS], *laborer_name[MOST_LABORER_ROWS];
    citadel citadels[MOST_PLAYERS];
} fantos_rules;

static inline int next_seat(const fantos_rules *rules, int seat) {
    return seat + 1 < rules->players ? seat + 1 : 0;
}

/* 1 if the set has that place, and else 0. */
PO_INLINE po_wide bit_at(po_wide set, int place) {
    return set >> place & 1;
}

#endif
