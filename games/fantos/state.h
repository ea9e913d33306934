#ifndef FANTOS_STATE_H
#define FANTOS_STATE_H

#include "view.h"

enum { MOST_DICE = 3, MOST_SHARDS = 250, MOST_BANK = 10000 };

/* Where each roll is drawn from. The deal is tick 0. Every place has slots of its own, so its rolls
 * do not depend on who else is tasked or granted. Slots are generated in blocks of eight, and are
 * numbered to use few blocks: in a lone war the first four places of both sides share one, and in a
 * campaign a tick lasts eight rounds, so that a block serves one die for eight turns. */
enum { ROUNDS_PER_TICK = 8 };
enum { WAR_SLOTS = MOST_DICE * MOST_PLACES * SIDES };
enum { FIRST_LEGACY_SLOT = 0, FIRST_CARD_SLOT = WAR_SLOTS };
enum { FIRST_CAMPAIGN_SLOT = FIRST_CARD_SLOT + MOST_DEALT * MOST_PLAYERS };

static inline int number_of_die(int side, int place, int die) {
    return (die * MOST_PLACES + place) * SIDES + side;
}

static inline int campaign_slot(const fantos_rules *rules, int die_number, int turn) {
    return FIRST_CAMPAIGN_SLOT + die_number * ROUNDS_PER_TICK * rules->players + turn;
}

/* Lists of all seats' legacies or cards are packed, with `places` or `hand` columns to a seat. What
 * belongs to one war is 0 outside it, so that the exact solver can merge equal positions. */
enum { ALL_PLACES = MOST_PLAYERS * MOST_PLACES };

typedef struct {
    po_column legacy[ALL_PLACES], war[ALL_PLACES], harvest[ALL_PLACES], shards[ALL_PLACES];
    po_column ready[MOST_PLAYERS]; /* the set of untasked legacies */
    po_column bank[MOST_PLAYERS];
    po_column card[ALL_PLACES];
    po_column held[MOST_PLAYERS]; /* the set of unused cards */

    po_column army[SIDES]; /* the set of legacies in the war */
    po_column lead;        /* the attacker's score less the defender's */
    po_column passes;      /* how many more in a row would end the hiring */
    po_column due;         /* what the loser's legacies must give up */
    po_column asked;       /* whether the lane has a question to answer */

    po_column wars, damage, attacks_won, undefended, plunder;
    po_column legacies_lost[MOST_PLAYERS], wars_won[MOST_PLAYERS], spoils[MOST_PLAYERS];
    po_column harvested[MOST_PLAYERS];
    po_column hires[MOST_LABORER_ROWS], owners[MOST_LEGACY_ROWS];

    /* Scratch. */
    po_column move[FIELD_FIRST_TASK + MOST_PLACES];
    po_column harvesters, score[SIDES], own_lead;
    po_column low, high, left, spare; /* for working out a field's legal values */
} state;

enum { SETTING_UP, CHOOSING_ACTION, DEFENDING, HIRING, TAKING_DAMAGE };

typedef struct {
    int phase, round, seat;
    int side;     /* the one that is asked */
    int exchange; /* how often both sides have had a chance to hire in this war */
} cursor;

/* The games in play: what every step of the rules needs. */
typedef struct {
    const fantos_rules *rules;
    po_batch *batch;
    state *s;
    cursor *at;
} table;

static inline table table_of(const void *rules, po_batch *batch) {
    return (table){rules, batch, batch->state, batch->cursor};
}

static inline int seat_of(const table *t, int side) {
    return side == ATTACKER ? t->at->seat : next_seat(t->rules, t->at->seat);
}

/* One seat's part of the state. */
typedef struct {
    int seat, places, cards;
    po_column *legacy, *war, *harvest, *shards, *card;
    po_wide *ready, *bank, *held;
} seat_state;

PO_INLINE seat_state state_of_seat(const table *t, int seat) {
    state *s = t->s;
    const int first = seat * t->rules->places;
    return (seat_state){.seat = seat,
                        .places = t->rules->citadels[seat].legacies.size,
                        .cards = t->rules->citadels[seat].cards.size,
                        .legacy = s->legacy + first,
                        .war = s->war + first,
                        .harvest = s->harvest + first,
                        .shards = s->shards + first,
                        .card = s->card + seat * t->rules->hand,
                        .ready = s->ready[seat],
                        .bank = s->bank[seat],
                        .held = s->held[seat]};
}

/* Builds a set from its last place down, which needs no constant for each place. */
PO_INLINE po_wide with_bit_below(po_wide set, po_mask has_place) {
    return set + set + po_one_if(has_place);
}

/* The cards that a seat holds and can pay for. */
PO_INLINE po_wide affordable_cards(const fantos_rules *rules, const seat_state *own, long v) {
    po_wide too_dear = {0};
    for (int i = own->cards - 1; i >= 0; i--)
        too_dear =
            with_bit_below(too_dear, po_look_up(rules->cost, own->card[i][v]) > own->bank[v]);
    return own->held[v] & ~too_dear;
}

/* The shards on the legacies of an army. Shifting the set along saves instructions. */
PO_INLINE po_wide shards_in(const seat_state *own, po_wide army, long v) {
    po_wide shards = {0};
    for (int place = 0; place < own->places; place++, army >>= 1)
        shards += own->shards[place][v] * bit_at(army, 0);
    return shards;
}

/* deal.c */
void set_up(const table *t);
void redraw(const void *rules, po_batch *batch, int seat);

/* rules.c */
po_step advance(const void *rules, po_batch *batch);

/* questions.c */
void ask(const void *rules, po_batch *batch, po_ask *ask);
void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form);
void show_view(const void *shared, const po_ask *ask, po_page *page);

/* narration.c: call these only when PO_NARRATED. */
void tell_citadels(const table *t);
void tell_action(const table *t);
void tell_defence(const table *t);
void tell_result(const table *t);

/* schema.c */
po_status declare_game(fantos_rules *rules, po_schema *schema, po_error *error);

#endif
