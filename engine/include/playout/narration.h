/* What a person hears and sees. A replay hears all narration, and so does a person who plays a game
 * that hides nothing. In a hidden game a person hears only what is addressed to their seat. */
#ifndef PLAYOUT_NARRATION_H
#define PLAYOUT_NARRATION_H

#include <playout/game.h>

enum { PO_EVERY_SEAT = (1 << PO_MAX_SEATS) - 1 };

/* Addresses this game's later lines to `seats`, with a bit for each; at first they go to none. Call
 * it only if PO_NARRATED. */
PO_API void po_set_audience(po_batch *batch, unsigned seats);

/* The rest is for a game's `show`. Each of these appends to the page, whose lines end with \n. */
PO_API void po_write(po_page *page, const char *format, ...) PO_PRINTF(2, 3);
/* An item of a list that follows a colon: it comes after a blank, or a comma if it is not first. */
PO_API void po_write_item(po_page *page, const char *format, ...) PO_PRINTF(2, 3);
/* Ends such a list and its line, with "none" if it is empty. */
PO_API void po_end_list(po_page *page);

/* Item `index` of an observation that is not a fact, or 0 if the seat is not shown it. */
static inline int po_shown(const po_ask *ask, int observation, int index) {
    const po_wide *columns = ask->seen[observation];
    return columns ? columns[index * (long)(sizeof(po_column) / sizeof(po_wide))][0] : 0;
}

#endif
