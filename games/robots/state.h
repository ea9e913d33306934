/* The state of a batch of games, and the steps of the rules that change it. */
#ifndef ROBOTS_STATE_H
#define ROBOTS_STATE_H

#include "view.h"

/* Tick 0 sets the game up. A battle's rounds have ticks of their own, whatever came before it. */
enum { TICKS_PER_BATTLE = 1024, MOST_ROUNDS = 1000 };
enum { RING_SLOT, BRACKET_SLOT, FIRST_BUDGET_SLOT };
/* Dice that are thrown together are one draw, so that a round needs one block of random numbers. */
enum { INITIATIVE_SLOT, SPOT_SLOT, CAP_SLOT, FIRST_ACTION_SLOT };

typedef struct {
    po_column full_hp, offense, defense, maneuver, traits;
} build;

typedef struct {
    build built;
    po_column hp, tile, seat;
} robot;

typedef struct {
    robot robot[2];       /* in the order of their turns; without HP between battles */
    po_column round;      /* 0 between battles */
    po_column ring, spot; /* the spot is the spiked, red or healing tile, or NO_TILE */

    /* A duel does without these. */
    build team[MOST_TEAMS];
    po_column next_battle[MOST_TEAMS]; /* counted from 1; 0 once the team is out */
    po_column bracket, unbeaten;       /* the seat that won the winners' bracket */

    /* Metrics. */
    po_column battles, rounds, capped_battles;
    po_column budget[MOST_TEAMS], battles_won[MOST_TEAMS], owners[FEATURES];
    po_column richest_wins; /* until the end, the richest seat */
    po_column winner_by_ring[RINGS], rounds_by_ring[RINGS];

    /* Scratch. */
    po_column move[BUILD_FIELDS];
    po_column points, limit;
    po_column acting, actions, steps, adjacent, tiles;
    po_column standing[MOST_TEAMS];
    po_column over, winner, loser; /* of the battles that this round ended */
} state;

enum { SETTING_UP, BUILDING, FIGHTING, BETWEEN_ROUNDS };

typedef struct {
    int phase, seat, side, action;
} cursor;

/* The batch's shortcuts: what no game has in this round. RESTING does not count as a trait. */
enum { NO_TRAITS = 1, NO_RED_TILE = 2, NO_HEALING_SPOT = 4 };

/* All that a step of the rules works on. */
typedef struct {
    const robots_rules *rules;
    po_batch *batch;
    state *s;
    cursor *at;
} table;

extern const char *const feature_names[FEATURES], *const attribute_names[ATTRIBUTES];
extern const char *const ring_names[RINGS];

/* A duel's robots are built right in the ring, which leaves fewer columns to move with a lane. */
static inline build *build_of(const table *t, int seat) {
    return t->rules->duel ? &t->s->robot[seat].built : &t->s->team[seat];
}

PO_INLINE void gain_trait(po_wide *traits, int trait, po_mask who) {
    *traits |= member_if(trait, who);
}

PO_INLINE void lose_trait(po_wide *traits, int trait, po_mask who) {
    *traits &= ~member_if(trait, who);
}

PO_INLINE fighter fighter_of(const robot *r, long v) {
    const build *b = &r->built;
    return (fighter){r->hp[v],       b->full_hp[v], b->offense[v], b->defense[v],
                     b->maneuver[v], b->traits[v],  r->tile[v]};
}

/* A robot loses the moment it has no HP left. */
PO_INLINE po_mask both_stand(const state *s, long v) {
    return po_min(s->robot[0].hp[v], s->robot[1].hp[v]) > 0;
}

/* Fast division by a number up to 32, exact for dividends up to 1023. Its main use is to split one
 * draw into two dice: the quotient and the remainder are their faces, counted from 0. */
typedef struct {
    po_wide by, reciprocal;
} divisor;

typedef struct {
    po_wide quotient, remainder;
} division;

PO_INLINE divisor divisor_of(int by) {
    return (divisor){po_all(by), po_all((0x8000 + by - 1) / by)};
}

PO_INLINE division divide(po_wide x, divisor d) {
    po_wide quotient = po_high_product(x + x, d.reciprocal);
    return (division){quotient, x - quotient * d.by};
}

/* building.c */
void set_up(const table *t);
void ask_build(const table *t, po_ask *ask);
void allow_builds(const table *t, const po_ask *ask, po_form *form);
void take_build(const table *t);
void reveal_builds(const table *t);
void redraw(const void *rules, po_batch *batch, int seat);

/* actions.c */
void ask_action(const table *t, po_ask *ask);
void allow_actions(const table *t, const po_ask *ask, po_form *form);
void take_action(const table *t);

/* rounds.c */
void begin_round(const table *t);
void end_round(const table *t);

/* bracket.c */
void draw_up_bracket(robots_rules *rules);
void tell_battle(const table *t);
void record_battles(const table *t);

/* rules.c */
po_step advance(const void *rules, po_batch *batch);
void ask(const void *rules, po_batch *batch, po_ask *ask);
void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form);
void show_view(const void *shared, const po_ask *ask, po_page *page);

/* schema.c */
po_status declare_schema(robots_rules *rules, po_schema *schema, po_error *error);

#endif
