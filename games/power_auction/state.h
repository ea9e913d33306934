/* The state of a batch of games, and the steps of the rules that change it. */
#ifndef POWER_AUCTION_STATE_H
#define POWER_AUCTION_STATE_H

#include "view.h"

#include <playout/wide/across.h>

enum { MOST_FIELDS = 2 * MOST_IN_POOL + MOST_PLAYERS + 5 };
enum { PAGE_HALVES = 2, COUNT_COLUMNS = 2 * PAGE_HALVES }; /* see minors.c */
enum { FIRST_OFFER_SLOT = 0, FIRST_TIE_SLOT = MOST_IN_POOL, FIRST_MINOR_SLOT = 2 * MOST_IN_POOL };

typedef struct {
    po_column alive[MOST_PLAYERS]; /* and the game goes on */
    po_column living;              /* the same, as a bit for each seat */
    po_column health[MOST_PLAYERS];
    po_column energy[MOST_PLAYERS];           /* between rounds, the carry */
    po_column caused[MOST_PLAYERS];           /* damage, in the whole game */
    po_column incoming[MOST_PLAYERS];         /* the hits aimed at a seat in the last round */
    po_column passive[EFFECTS][MOST_PLAYERS]; /* the sums over a seat's passive powers */
    po_column offered[MOST_IN_POOL], owners[MOST_IN_POOL];
    po_column uses[MOST_IN_POOL * MOST_PLAYERS];
    po_column good[MOST_IN_POOL * MOST_PLAYERS], bad[MOST_IN_POOL * MOST_PLAYERS];
    po_column drawn[MOST_PLAYERS * DRAWS];
    po_column sealed[MOST_PLAYERS][MOST_FIELDS]; /* bids or orders */

    /* Metrics. */
    po_column rounds, survivors, all_dead, purges;
    po_column spent[MOST_PLAYERS], powers[MOST_PLAYERS], tax[MOST_PLAYERS];
    po_column price[MOST_IN_POOL], casts[MOST_IN_POOL];

    /* Scratch. */
    po_column in_round, too_large;
    po_column health_left, energy_left, count_left, low, high; /* while a move is filled in */
    po_column opponents; /* likewise: a bit for each answer that names a living one */
    po_column arriving[MOST_PLAYERS][COUNT_COLUMNS],
        given[MOST_PLAYERS][COUNT_COLUMNS]; /* minors */
} state;

enum { SETTING_UP, BIDDING, BETWEEN_ROUNDS, ORDERING };

typedef struct {
    int phase, round, seat;
} cursor;

/* All that a step of the rules works on. */
typedef struct {
    const auction_rules *rules;
    po_batch *batch;
    state *s;
    cursor *at;
} table;

static inline int sealed_columns(const auction_rules *rules) {
    const int bids = rules->pool_size[MAJOR];
    return bids > rules->field.count ? bids : rules->field.count;
}

/* A seat's column for power 0 of a minor pool; the next power's is `players` columns on. */
PO_INLINE po_column *minors_of(state *s, int pool, int seat) {
    return (pool == GOOD ? s->good : s->bad) + seat;
}

/* powers.c */
extern const po_parameter power_columns[];
extern const char *const effect_names[EFFECTS];
po_status read_powers(auction_rules *rules, const po_values *values, po_error *error);
po_status declare_powers(auction_rules *rules, po_schema *schema, po_error *error);
/* How much of an effect a power has, whatever the sign. */
int effect_size(const power *of, int effect);

/* auction.c */
void hand_out_granted_majors(table t);
void offer_powers(table t);
void sell_powers(table t);

/* minors.c */
void hand_out_granted_minors(table t);
void draw_minors(table t);
void purge_minors(table t);
void deliver_minors(table t);
/* The name of an effect that has grown too large to count, or NULL. Marks `too_large`. */
const char *oversized_effect(table t);

/* combat.c. Returns the name of a quantity that grew too large, or NULL. Marks `too_large`. */
const char *carry_out_orders(table t);

/* narration.c */
void tell_bids(table t, int major);
void tell_round_begins(table t);
void tell_orders(table t, int seat);

/* rules.c and orders.c */
po_step advance(const void *rules, po_batch *batch);
void redraw(const void *rules, po_batch *batch, int seat);
void ask(const void *rules, po_batch *batch, po_ask *ask);
void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form);
void show_view(const void *shared, const po_ask *ask, po_page *page);

#endif
