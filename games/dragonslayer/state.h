#ifndef DRAGONSLAYER_STATE_H
#define DRAGONSLAYER_STATE_H

#include "view.h"

/* Each round has a slot of the dice for each piece. Rerolls are rare, so their slots come last,
 * in blocks that seldom have to be generated. */
enum { FIRST_REROLL_SLOT = MOST_DICE * MOST_PIECES, SLOTS = 2 * FIRST_REROLL_SLOT };

/* A fighter's total is kept as its deficit: the dragon's total less its own. A fallen piece is all
 * zeros, so that the exact solver can merge equal positions. */
typedef struct {
    po_column alive[MOST_PIECES];   /* the dragon is alive while the fight goes on */
    po_column hand[MOST_PIECES];    /* a bit for each unused die */
    po_column deficit[MOST_PIECES]; /* the dragon's is scratch */
    po_column dragon_total;
    po_column move;
    po_column sides, roll, offered; /* while a reroll is on offer */
    po_column points[MOST_PLAYERS], rerolls[MOST_PLAYERS];
    po_column fights, rounds, instant_wins;
    po_column standing[MOST_PLAYERS], in_round;
} state;

typedef struct {
    int phase, dragon_seat, round, piece;
} cursor;

po_step advance(const void *rules, po_batch *batch);
void ask(const void *rules, po_batch *batch, po_ask *ask);
void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form);
void show_view(const void *shared, const po_ask *ask, po_page *page);

#endif
