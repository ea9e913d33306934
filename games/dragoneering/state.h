#ifndef DRAGONEERING_STATE_H
#define DRAGONEERING_STATE_H

#include "view.h"

enum { MOST_HIRES = 4, MOST_GRANTED_KNIGHTS = 10 };
enum { MOST_KNIGHTS = WAVES * (MOST_ROUNDS - 1) + MOST_HIRES + MOST_GRANTED_KNIGHTS };

/* The tick is the round. The deck has a slot for each position, and the lots one for each seat. */
enum { FIRST_LOT_SLOT = MOST_DRAGONS, FIRST_REDRAW_SLOT = FIRST_LOT_SLOT + 16, REDRAWN_STATS = 8 };

enum { STEAL_BITS = 24 }; /* of steal_fraction */

/* An errand is where a knight is sent: its victim times ERRAND_VICTIM, plus its town. It is 0
 * until the knight is sent. */
enum { ERRAND_SHIFT = 4, ERRAND_VICTIM = 1 << ERRAND_SHIFT };

/* A dragon's fate is the round in which it was slain times FATE_ROUND, plus the number of its
 * slayers. It is 0 while the dragon lives. */
enum { FATE_SHIFT = 4, FATE_ROUND = 1 << FATE_SHIFT };

typedef struct {
    po_column health[MOST_PLAYERS], attack[MOST_PLAYERS], meal[MOST_PLAYERS];
    po_column garnets[MOST_PLAYERS], knights[MOST_PLAYERS], hired[MOST_PLAYERS];
    po_column damage[MOST_PLAYERS], knockouts[MOST_PLAYERS];
    po_column renown[MOST_PLAYERS][MOST_TOWNS];
    po_column battle_damage[MOST_PLAYERS][WAVES], battle_won[MOST_PLAYERS][WAVES];
    po_column order[MOST_PLAYERS][ORDER_FIELDS]; /* all 0 until it is given */
    po_column errand[MOST_PLAYERS][MOST_KNIGHTS];

    po_column deck[MOST_DRAGONS];  /* rows of the table, from 1 */
    po_column dealt;               /* how many have left the deck */
    po_column board;               /* bit n is set if place n, from 1, holds a dragon */
    po_column dragon[MOST_PLACES]; /* an empty place is 0 here and in the five below */
    po_column dragon_health[MOST_PLACES], dragon_attack[MOST_PLACES];
    po_column dragon_garnets[MOST_PLACES], dragon_renown[MOST_PLACES], dragon_towns[MOST_PLACES];
    po_column dragons_slain, fate[MOST_DRAGONS];

    /* Written when the game ends. */
    po_column points[MOST_PLAYERS], total_renown[MOST_PLAYERS], stolen[MOST_PLAYERS];
    po_column token[MOST_PLAYERS], candidate[MOST_PLAYERS], knight_owners, tokens;
    po_column slain[MOST_DRAGONS], slain_round[MOST_DRAGONS], slayers[MOST_DRAGONS];
    po_column paid[MOST_TOWNS], top_renown[MOST_TOWNS];
    po_column first_wins[MOST_TOWNS], second_wins[MOST_TOWNS];

    /* Scratch. */
    po_column standing[MOST_PLAYERS], sending, knight_move[KNIGHT_FIELDS], options, overflow;
    po_column slayers_at[MOST_PLACES]; /* in this round; 0 while the place's dragon lives */
} state;

enum { SETTING_UP, ORDERING, SENDING_KNIGHTS };

typedef struct {
    int phase, round, seat, knight;
} cursor;

/* The games in play: what every step of the rules needs. */
typedef struct {
    const dragoneering_rules *rules;
    po_batch *batch;
    state *s;
    cursor *at;
} table;

static inline table table_of(const void *rules, po_batch *batch) {
    return (table){rules, batch, batch->state, batch->cursor};
}

/* A part that was rounded down, raised to the least share unless the whole is smaller still. */
PO_INLINE po_wide at_least_a_share(const dragoneering_rules *rules, po_wide part, po_wide whole) {
    return po_max(part, po_min(whole, po_all(rules->least_share)));
}

/* The lanes in which the seat has yet to send that knight. A player at 0 health sends none. */
PO_INLINE po_mask must_send(table t, int seat, int knight, long v) {
    return t.batch->playing[v] & (t.s->health[seat][v] > 0) &
           (t.s->knights[seat][v] > po_all(knight)) & (t.s->errand[seat][knight][v] == 0);
}

/* setup.c */
extern const po_parameter parameters[];
void read_rules(dragoneering_rules *rules, const po_values *values);
void give_starting_stats(table t, int seat);

/* deck.c */
void stack_deck(table t);
void shuffle_undealt(table t);
/* How many of the deck's first positions hold all dragons that can have been dealt by now. */
int deck_in_play(table t);
/* Puts the next dragon, or none if the deck is empty, on that place where `vacant` is not 0. */
void deal(table t, int place, const po_wide *vacant);

typedef struct {
    po_wide health, attack, garnets, towns;
} card;

/* What is printed on the dragon of a row, from 1 to `rows`; all 0 for none. One look-up reads a
 * page of 16 rows. */
PO_INLINE card card_of(const dragon_rules *dragons, int rows, po_wide dragon) {
    const po_wide page = (dragon - 1) & ~15, row = (dragon - 1) & 15;
    card found = {0};
    for (int first = 0; first < rows; first += 16) {
        const po_mask here = page == po_all(first);
        const po_wide towns = po_look_up(dragons->towns[0] + first, row) |
                              po_look_up(dragons->towns[1] + first, row) << 8;
        po_add_if(&found.health, po_look_up(dragons->health + first, row), here);
        po_add_if(&found.attack, po_look_up(dragons->attack + first, row), here);
        po_add_if(&found.garnets, po_look_up(dragons->garnets + first, row), here);
        po_add_if(&found.towns, towns, here);
    }
    return found;
}

/* round.c */
void play_round(table t);

/* knights.c */
/* Moves the cursor to the first knight, from the present one on, that some lane has yet to send. */
bool find_knight(table t);
void note_errand(table t);
void steal_renown(table t, long v);

/* scoring.c */
void work_out_standing(table t);
void score(table t, long v);

/* narration.c, for one lane */
void tell_board(table t);
void tell_order(table t, int seat);
void tell_renown(table t, int renown, unsigned towns);
void tell_ranking(table t);

po_step advance(const void *rules, po_batch *batch);
void ask(const void *rules, po_batch *batch, po_ask *ask);
void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form);
void show_view(const void *shared, const po_ask *ask, po_page *page);
void redraw(const void *rules, po_batch *batch, int seat);

#endif
