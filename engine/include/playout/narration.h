/* Who hears a game's narration. A replay hears all of it, and so does a person who plays a game
 * that hides nothing. In a hidden game a person hears only what is addressed to their seat. */
#ifndef PLAYOUT_NARRATION_H
#define PLAYOUT_NARRATION_H

#include <playout/game.h>

enum { PO_EVERY_SEAT = (1 << PO_MAX_SEATS) - 1 };

/* Addresses this game's later lines to `seats`, with a bit for each; at first they go to none. Call
 * it only if PO_NARRATED. */
PO_API void po_set_audience(po_batch *batch, unsigned seats);

#endif
