/* Turns a view, and a script's moves, into amounts under keys. Nothing says what a list means, so
 * it is read in each way that may be right: by place, from its end, as a bag, and by seat from the
 * viewer. The census then drops the readings that tell nothing.
 *
 * A policy file depends on every path in here. Another reading is another kind of policy. */
#ifndef AGENTS_NETWORK_READER_H
#define AGENTS_NETWORK_READER_H

#include "agents/network/amounts.h"
#include "engine/state/walk.h"

enum { PO_READER_DEPTH = 6, PO_MOST_TABLE_ITEMS = 1024, PO_READER_BUCKETS = 128 };

/* An item of one of the view's own tables, which a move may name: `supply.Smithy`, `board[3]`. */
typedef struct {
    po_view_item item;
    uint64_t table; /* its key */
    int next;       /* in its bucket, counted from 1 */
} po_named_item;

/* Zero it, and fill in `seats` and what `amounts` needs. */
typedef struct {
    po_amounts amounts;
    po_view_walk walk;
    int seats, seat;
    int items_read; /* for anyone to reset */
    GArray *named;  /* of po_named_item */
    int named_count, buckets[PO_READER_BUCKETS];
    po_view_item items[PO_READER_DEPTH][PO_MOST_TABLE_ITEMS];
} po_view_features;

/* Opens the walk, which the caller closes. */
void po_read_view(po_view_features *reader, const po_state *state);
/* Adds a move, and what the view has under its name. */
void po_read_move(po_view_features *reader, uint64_t path, const po_view_item *move);
/* Whether the view has anything under the name of this move, which is no table. */
bool po_view_names(const po_view_features *reader, const po_view_item *move);
/* A word for a value that is no table; 0 for a table, and for a number too odd to count by. */
uint64_t po_item_word(const po_view_item *item);

#endif
