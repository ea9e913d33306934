/* Power Auction: the rules' numbers, and what its agents see. docs/games/power-auction.md has the
 * rules in full, and schema.c the parameters with their defaults.
 *
 * Players bid their own health, in secret, for major powers, and then fight a free-for-all. Each
 * round a player has about as much energy as health, and writes secret orders that split it between
 * powers, attacks and shields. Shields that block nothing are taxed. Players also draw minor
 * powers, good and bad, keep half of them and give the others away. The last one alive wins, or the
 * healthiest after the last round. Only the bids and orders that are being written are hidden. */
#ifndef POWER_AUCTION_VIEW_H
#define POWER_AUCTION_VIEW_H

#include <playout/game.h>

enum { MOST_PLAYERS = 8, MOST_ROUNDS = 100, MOST_IN_POOL = 32, MOST_HEALTH = 1000 };

/* A run stops if health, energy or a hit passes the first of these, or an effect the second. */
enum { MOST_AMOUNT = 4095, MOST_EFFECT = 3000 };

/* Several rounds share a tick, and so one block of random numbers. */
enum { ROUNDS_PER_TICK = 8 };

/* The choices of a power's `pool` and `target`, and of the parameters `pricing` and `burn`. */
enum { MAJOR, GOOD, BAD, POOLS };
enum { AT_SELF, AT_ONE, AT_ALL };
enum { FIRST_PRICE, SECOND_PRICE, ALL_PAY };
enum { BURN_FOR_POWERS, BURN_FOR_ANYTHING, BURN_FOR_NOTHING };

/* What powers do. The effects from FIRST_AIMED on go to the power's target, not to its owner. */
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
    EFFECTS,
    FIRST_AIMED = DAMAGE,
};

/* A bid has a field for each major power. For the fields of orders, see order_fields. */
enum { DECIDE_BIDS, DECIDE_ORDERS, DECISIONS };

/* A player's draws of one round. */
enum { FIRST_BAD, SECOND_BAD, FIRST_GOOD, SECOND_GOOD, DRAWS };

/* The observations. A list by power and seat has a column for each seat, power after power. */
enum {
    SEE_SEAT,
    SEE_ROUND,
    SEE_SHIELD_TAX,
    SEE_OFFERED,
    SEE_OWNERS,
    SEE_ALIVE,
    SEE_HEALTH,
    SEE_ENERGY,
    SEE_CAUSED,
    SEE_INCOMING,
    SEE_USES,
    SEE_GOOD,
    SEE_BAD,
    SEE_DRAWN,
    SEE_PASSIVE, /* one for each effect */
    OBSERVATIONS = SEE_PASSIVE + EFFECTS
};

typedef struct {
    const char *name;
    int row; /* in the table */
    bool active;
    int target, energy_cost, health_cost, uses;
    int revive; /* the health that it restores, which is not among its effects */
    int effects, effect[2], amount[2];
    int granted[MOST_PLAYERS]; /* the copies that each seat starts with */
} power;

/* Where the parts of an order are. Seats in answers count from 1, so that 0 can mean nobody. */
typedef struct {
    int purge; /* how many to purge, for each bad power */
    int cast;  /* for each active power: 0, or its target's seat, or 1 if it needs none */
    int burn, defend;
    int attack;              /* for each seat */
    int keep_bad, keep_good; /* 0 for the first drawn, 1 for the second */
    int give;
    int count;
} order_fields;

typedef struct {
    int players, health, rounds, max_bids, purge_cost, minors_from;
    int purges_per_health; /* in 65536ths, rounded down; for purges_for */
    int pricing, burn;
    bool ties_copy;                  /* each top bidder wins a copy */
    int offered;                     /* how many major powers are for sale */
    int shield_tax[MOST_ROUNDS + 1]; /* by round, from 1 */
    int first_health[MOST_PLAYERS];  /* after paying for grants */

    int pool_size[POOLS];
    power pool[POOLS][MOST_IN_POOL];
    /* The major powers that can be used up: first the active ones, then those that revive. */
    int actives, usables, usable[MOST_IN_POOL];
    /* The casts that send damage to one opponent: the field that names it, and how much. */
    int damage_casts;
    struct {
        int field, amount;
    } damage_cast[2 * MOST_IN_POOL];
    bool sent_to_all[EFFECTS]; /* some power aims this effect at all opponents */
    bool passive_sent_to_all;  /* and some such power is passive */
    int purges_from;           /* the first round in which anyone can hold a bad power */
    /* The most that major powers add to an effect, and the last round in which minor powers cannot
     * have taken any effect past MOST_EFFECT. */
    int major_reach[EFFECTS], last_safe_round;
    order_fields field;
} auction_rules;

/* Changes no count of players, but tells the compiler how far a loop can run. */
PO_INLINE int at_most_all_seats(int players) {
    return players < MOST_PLAYERS ? players : MOST_PLAYERS;
}

/* Visits the seats in an unrolled loop, so that an array by seat can live in registers. */
#define EACH_SEAT(seat, players)                                                         \
    _Pragma("GCC unroll 8") for (int(seat) = 0, seat##_end = at_most_all_seats(players); \
                                 (seat) < seat##_end; (seat)++)

/* A set of seats has a bit for each. This one holds `seat` where the mask holds, else nobody. */
PO_INLINE po_wide seat_if(int seat, po_mask mask) {
    return po_only_if(po_all(1 << seat), mask);
}

/* Whether an answer, which counts seats from 1, means `seat`. */
PO_INLINE po_mask names_seat(po_wide answer, int seat) {
    return answer == po_all(seat + 1);
}

PO_INLINE po_wide at_least_0(po_wide x) {
    return po_max(x, po_all(0));
}

/* How many purges that much health pays for, from 0 to 16383. A product is faster than a division,
 * and at most 1 short. */
PO_INLINE po_wide purges_for(const auction_rules *rules, po_wide health) {
    const po_wide cost = po_all(rules->purge_cost);
    if (rules->purge_cost == 0) return po_all(MOST_AMOUNT);
    po_wide count = po_high_product(health, po_all(rules->purges_per_health));
    po_increment_if(&count, health - count * cost > cost - 1);
    return count;
}

/* One step of selection sampling (Knuth's Algorithm S): true with the chance wanted / left. The
 * draw is weighted so that an exact solver has two outcomes to follow, and not `left`. */
PO_INLINE po_mask is_selected(po_draw draw, long v, po_mask who, po_wide wanted, po_wide left) {
    const po_mask certain = wanted >= left, in_doubt = who & (wanted > 0) & ~certain;
    const po_wide weights[2] = {wanted, left - wanted};
    return (who & certain) | (in_doubt & (po_weighted(draw, v, in_doubt, weights, 2) == 0));
}

/* Whether any of the lanes in `who` has a use left. Powers with few uses are soon spent in all. */
PO_INLINE bool any_can_use(const po_wide *uses, const po_mask *who, int vectors) {
    po_wide left = po_only_if(uses[0], who[0]);
    if (po_any(left)) return true;
#pragma GCC unroll 4
    for (long v = 1; PO_LANES > 1 && v < vectors; v++) left |= po_only_if(uses[v], who[v]);
    return po_any(left);
}

static inline const power *usable_power(const auction_rules *rules, int usable) {
    return &rules->pool[MAJOR][rules->usable[usable]];
}

static inline bool minors_are_drawn(const auction_rules *rules, int round) {
    return rules->minors_from > 0 && round >= rules->minors_from;
}

#endif
