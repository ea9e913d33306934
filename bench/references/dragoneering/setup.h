#ifndef BENCH_REFERENCES_DRAGONEERING_SETUP_H
#define BENCH_REFERENCES_DRAGONEERING_SETUP_H

#include "bench/references/reference.h"

enum { SEATS = 12, TOWNS = 16, DRAGONS = 64, PLACES = 6, KNIGHTS_EACH = 64 };
enum { ATTACK, TRAIN, EAT, REST, KINDS, NOTHING = -1 };
enum { RECORDED, IDLE, MIX };

/* Where each metric, or the first of its family, lies. */
enum {
    DRAGONS_SLAIN,
    TOKENS,
    KNIGHT_OWNERS,
    POINTS,
    RENOWN = POINTS + SEATS,
    STOLEN = RENOWN + SEATS,
    KNIGHTS = STOLEN + SEATS,
    KNOCKOUTS = KNIGHTS + SEATS,
    DAMAGE = KNOCKOUTS + SEATS,
    GARNETS = DAMAGE + SEATS,
    FINAL_ATTACK = GARNETS + SEATS,
    TOKEN = FINAL_ATTACK + SEATS,
    CANDIDATE = TOKEN + SEATS,
    SLAIN = CANDIDATE + SEATS,
    SLAIN_ROUND = SLAIN + DRAGONS,
    SLAYERS = SLAIN_ROUND + DRAGONS,
    PAID = SLAYERS + DRAGONS,
    TOP_RENOWN = PAID + TOWNS,
    FIRST_WINS = TOP_RENOWN + TOWNS,
    SECOND_WINS = FIRST_WINS + TOWNS,
};

typedef struct {
    int health, attack, multiplier, garnets, knights, hired, damage, knockouts, stolen, points;
    int renown[TOWNS];
} player;

typedef struct {
    int kind;
    /* By the set of actions allowed: the running sums of their weights. */
    int running[1 << KINDS][KINDS];
    uint32_t clout, extra, hire; /* of 2^31 */
} agent;

typedef struct {
    int tier, health, attack, garnets;
    unsigned towns;
} dragon;

typedef struct {
    int high, low, tied_second;
} town;

typedef struct {
    const po_values *values;
    int players, rounds, places, free_actions, action_cost, knight_cost, hires, steal_divisor;
    int training, multiplier[3], least_share, crowded_first, winners, candidates;
    bool must_exceed;
    int dragon_count, town_count;
    dragon dragons[DRAGONS];
    int deck[DRAGONS], same_tier_from_here[DRAGONS];
    town towns[TOWNS];
    int choice_count;
    unsigned choices[8]; /* the engine's numbering of the sets of free actions */
    player start[SEATS];
    agent agents[SEATS];
} setup;

void dragoneering_play(const void *memory, ref_game *game);

#endif
