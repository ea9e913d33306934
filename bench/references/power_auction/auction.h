#ifndef BENCH_REFERENCES_POWER_AUCTION_AUCTION_H
#define BENCH_REFERENCES_POWER_AUCTION_AUCTION_H

#include "bench/references/reference.h"

enum { SEATS = 8, ROWS = 32 };
enum { MAJORS, GOODS, BADS };
enum { SELF, ONE, ALL };
enum { PAY_OWN, PAY_SECOND, ALL_PAY };
enum { FOR_POWERS, FOR_ANYTHING, FOR_NOTHING };
enum { WEAKEST, STRONGEST, ANY };
enum { BIDS, ORDERS };

enum {
    ENERGY,
    ATTACK_FLAT,
    ATTACK_PCT,
    TAKEN_PCT,
    SHIELD,
    SHIELD_PCT,
    ARMOR,
    THORNS_PCT,
    TAX_PCT,
    HEAL,
    LEECH_PCT,
    BOUNTY,
    BANK_PCT,
    DAMAGE,
    PIERCE,
    BREAK,
    WEAKEN,
    SAP,
    REVIVE,
    NO_EFFECT,
    EFFECTS
};

enum {
    ROUNDS,
    SURVIVORS,
    ALL_DEAD,
    PURGES,
    SPENT,
    POWERS = SPENT + SEATS,
    HEALTH = POWERS + SEATS,
    CAUSED = HEALTH + SEATS,
    TAX = CAUSED + SEATS,
    OWNERS = TAX + SEATS,
    PRICE = OWNERS + ROWS,
    CASTS = PRICE + ROWS,
};

typedef struct {
    const char *name;
    bool active;
    int target, energy_cost, health_cost, uses;
    int effect[2], amount[2];
    int revive;
} power;

typedef struct {
    int health, carry, energy;
    int passive[EFFECTS];
    unsigned castable, revives, bad_kinds; /* a bit for each row */
    uint8_t casts_made[ROWS];
    uint16_t bads[ROWS];
} player;

typedef struct {
    bool recorded;
    int bid, attack, defend, target, purge_above;
} split;

typedef struct {
    int players, rounds, max_bids, offered, purge_cost, minors_from, pricing, burn;
    bool ties_copy, auras;
    int taxes, shield_tax[100];
    int size[3];
    power pool[3][ROWS];
    player at_start[SEATS];
    unsigned granted_to[ROWS];
    split agents[SEATS];
} setup;

typedef struct {
    int purges, purge[ROWS][2]; /* the row, and how many */
    int casts, cast[ROWS][2];   /* the row, and its target */
    unsigned attacked;          /* `attack` is set only for these seats */
    int attack[SEATS];
    int defend, burn, keep_bad, keep_good, give;
} order;

typedef struct {
    const setup *s;
    ref_game *game;
    int round; /* from 0 */
    unsigned alive;
    player players[SEATS];
} match;

/* Visits the set bits, lowest first. */
#define EACH_BIT(index, bits)                                                  \
    for (int index##_rest = (int)(bits), (index) = 0;                          \
         index##_rest && ((index) = __builtin_ctz((unsigned)index##_rest), 1); \
         index##_rest = (int)((unsigned)index##_rest & ((unsigned)index##_rest - 1)))

static inline int at_least_0(int x) {
    return x > 0 ? x : 0;
}

static inline void add_passive(player *p, const power *gained, int copies) {
    p->passive[gained->effect[0]] += copies * gained->amount[0];
    p->passive[gained->effect[1]] += copies * gained->amount[1];
}

static inline void gain_major(const setup *s, player *p, int row) {
    const power *gained = &s->pool[MAJORS][row];
    if (gained->active)
        p->castable |= 1U << row;
    else
        add_passive(p, gained, 1);
    if (gained->revive) p->revives |= 1U << row;
}

static inline void gain_minor(const setup *s, player *p, int pool, int row) {
    add_passive(p, &s->pool[pool][row], 1);
    if (pool != BADS) return;
    p->bads[row]++;
    p->bad_kinds |= 1U << row;
}

static inline bool minors_are_on(const match *m) {
    return m->s->minors_from > 0 && m->round + 1 >= m->s->minors_from;
}

/* `bids` starts as zeros. */
void auction_get_bids(const match *m, int seat, unsigned offered, int *bids);
void auction_get_order(const match *m, int seat, order *o);
void auction_play(const void *memory, ref_game *game);

#endif
