/* What the strategies share: bidding, casting, purging and choosing minor powers. Each adds a
 * combat style, which decides how much to defend and whom to attack. */
#ifndef AGENTS_POWER_AUCTION_STRATEGY_H
#define AGENTS_POWER_AUCTION_STRATEGY_H

#include "agents.h"

/* The first parameters of every strategy, given their presets. */
/* clang-format off */
#define STRATEGY_PARAMETERS(bidding, shade, budget, thrift, opening)                             \
    {"bidding", PO_CHOICE, bidding, .choices = "value/few/thin/bargain/none",                    \
     .help = "by each power's value, all on a few, thinly on many, on the overlooked, or not"},  \
    VALUES_PARAMETER,                                                                            \
    {"shade", PO_INT, shade, 0, 200, .step = 5,                                                  \
     .help = "percent of a power's value to bid, with bidding=value"},                           \
    BUDGET_PARAMETER(budget),                                                                    \
    {"picks", PO_INT, "2", 1, MOST_IN_POOL, .help = "powers to bid on, with bidding=few"},       \
    HABIT_PARAMETERS("30", thrift, opening)

#define VALUES_PARAMETER                                                                         \
    {"values", PO_INTS, NULL, -MOST_HEALTH, MOST_HEALTH, .step = 2, .fewest = 1,                 \
     .most = POOLS * MOST_IN_POOL, .of = "powers", .arrangement = PO_ONE_EACH,                   \
     .help = "the health that each power is worth; estimated from its effects unless set"}

#define BUDGET_PARAMETER(budget)                                                                 \
    {"budget", PO_INT, budget, 0, 100, .step = 5,                                                \
     .help = "percent of its health that all bids together may reach"}

#define HABIT_PARAMETERS(noise, thrift, opening)                                                 \
    {"noise", PO_INT, noise, 0, 100, .step = 10,                                                 \
     .help = "percent by which each bid varies at random, either way"},                          \
    {"thrift", PO_INT, thrift, 0, 1000, .step = 25,                                              \
     .help = "percent of a health cost that a purge or a cast must be worth"},                   \
    {"opening", PO_INT, opening, 0, 100, .step = 5,                                              \
     .help = "least percent of its energy that defends while shields are untaxed"}

/* For styles that defend by their place in the standing. */
#define GUARD_PARAMETERS(last, middle, first)                                                    \
    {"guard_last", PO_INT, last, 0, 100, .step = 5,                                              \
     .help = "percent of its energy that defends while it has the least health"},                \
    {"guard_middle", PO_INT, middle, 0, 100, .step = 5,                                          \
     .help = "the same while it is neither last nor first"},                                     \
    {"guard_first", PO_INT, first, 0, 100, .step = 5, .help = "the same while it has the most"}
/* clang-format on */

/* A player's place by health. */
enum { LAST, MIDDLE, FIRST, PLACES };

typedef struct {
    int listed, order[MOST_IN_POOL]; /* the major powers that it wants, in the order of its bids */
    int amount[MOST_IN_POOL];        /* by place in that order, */
    bool evenly;                     /* unless the budget is split evenly */
    int count, budget, noise;        /* the most bids, and the parameters of those names */
} bid_plan;

enum { NEUTRAL_RANK = 128 };

/* The draws of an order. A style may declare the last two. */
enum { DRAW_TIE_BREAK, DRAW_TARGET, DRAW_SECOND, ORDER_DRAWS };

/* What one cast brings, in points of damage. */
typedef struct {
    int fixed;        /* less its costs */
    int of_energy;    /* percent of the caster's energy */
    int shields, tax; /* these count only as far as the caster wants shields */
} cast_worth;

typedef struct {
    const auction_rules *rules;
    int value[POOLS][MOST_IN_POOL]; /* in health, for a whole game */
    bid_plan bids;
    cast_worth casts[MOST_IN_POOL];
    int purge_until[MOST_IN_POOL];     /* the last round in which purging a bad power pays */
    uint8_t rank[POOLS][MOST_IN_POOL]; /* NEUTRAL_RANK + a minor power's value, within a byte */
    int opening, guard[PLACES];
    int order_draws;
    int duel_powers, duel_power[MOST_IN_POOL]; /* the usable powers that count in a duel */
} strategy;

/* One vector of games, as the deciding seat weighs them. Seat numbers count from 1. */
typedef struct {
    const po_turn *turn;
    long v;
    int players, own;
    po_draw draws[ORDER_DRAWS];
    po_mask opponent[MOST_PLAYERS];
    po_wide healths[MOST_PLAYERS];
    po_wide opponents;          /* how many are alive */
    po_wide weakest, strongest; /* their seats */
    po_wide least, most;        /* and their health */
    po_wide health, energy;     /* what is left of its own */

    /* What the style intends. */
    po_wide target;  /* of its casts */
    po_wide second;  /* of what a kill leaves over, for a style that draws one */
    po_wide shields; /* wanted */
    po_wide to_burn; /* at most */
} situation;

typedef struct {
    void (*intend)(const strategy *plan, situation *now);
    /* Spends the energy that is left through attack_seat. The rest goes to the target. Optional. */
    void (*attack)(const strategy *plan, situation *now);
} style;

/* An agent's own plan starts with a `strategy`, so a style may cast `plan` to it. */
void configure_strategy(strategy *plan, po_agent_setup *setup);
po_status play_strategy(const strategy *plan, const style *combat, const po_turn *turn);

/* worth.c */
int reach_percent(const auction_rules *rules, const power *of, int effect);
int estimated_value(const auction_rules *rules, const power *of);
cast_worth estimated_cast(const auction_rules *rules, const power *of, int thrift);

/* market.c */
int market_value(const auction_rules *rules, const power *of);

/* duel.c */
void plan_duels(strategy *plan);
/* None if it would win an exchange of all-out attacks, and else all that can block. */
po_wide shields_in_duel(const strategy *plan, const situation *now, po_mask is_duel);

/* bidding.c */
void plan_bids(strategy *plan, const po_values *values);
void place_bids(const strategy *plan, const po_turn *turn);

PO_INLINE po_wide seen(const situation *now, int observation, int index) {
    return po_seen(now->turn, observation, index)[now->v];
}

/* x * percent / 100 for any percent, as long as that fits a lane. */
PO_INLINE po_wide scaled(po_wide x, int percent) {
    return x * po_all(percent / 100) + percent_of(x, percent % 100);
}

/* part / whole in 64ths, at most 64. */
PO_INLINE po_wide in_64ths(po_wide part, po_wide whole) {
    po_mask large = whole > 511;
    part = po_clamp(part, po_all(0), whole);
    po_wide fraction =
        po_divide(po_select(large, part, part * 64), po_select(large, whole >> 6, whole));
    return po_min(fraction, po_all(64));
}

/* x * fraction / 64, for x from 0 to PO_LANE_MAX. */
PO_INLINE po_wide times_64ths(po_wide x, po_wide fraction) {
    return po_high_product(x + x, fraction << 9);
}

/* With one opponent left, the healthier side wins by attacking, so it never defends. */
PO_INLINE po_mask leads_a_duel(const situation *now) {
    return (now->opponents == 1) & (now->health >= now->most);
}

/* Whether it has the most health or the least. If all are level, all are in the middle. */
PO_INLINE po_mask is_first_or_last(const situation *now) {
    return (now->health >= now->most) ^ (now->health <= now->least);
}

/* Adds as much of `amount` as there is energy for to the attack on a living opponent. */
PO_INLINE void attack_seat(const strategy *plan, situation *now, po_wide number, po_wide amount) {
    po_column *attacks = now->turn->move + plan->rules->field.attack;
    amount = po_clamp(amount, po_all(0), now->energy);
    now->energy -= amount;
    if (!po_any(amount)) return;
    EACH_SEAT (seat, now->players)
        po_add_if(&attacks[seat][now->v], amount, names_seat(number, seat));
}

#endif
