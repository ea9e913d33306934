/* The legal moves of the decision that is due on a one-lane stage, from the game's own `legal`.
 * A move is a row of the schema's `most_fields` numbers, with 0 for a field that is not in use. */
#ifndef SOLVERS_MOVES_H
#define SOLVERS_MOVES_H

#include "engine/play/stage.h"
#include "solvers/list.h"

typedef PO_LIST(int32_t) po_move_list;

static inline size_t po_move_width(const po_schema *schema) {
    return schema->most_fields > 0 ? (size_t)schema->most_fields : 1;
}

/* Replaces `moves` by the first `most` + 1 moves in rising order, so that more than `most` means
 * that the list is not complete. */
po_status po_moves_list(po_stage *stage, size_t most, po_move_list *moves, po_error *error);

/* Gives one field, chosen by `luck` among those with a choice, another legal value. Later fields
 * move as little as it takes to stay legal. */
void po_move_vary(po_stage *stage, uint64_t luck, int32_t *move);

/* These two take a stage of any width. The first writes one lane of `columns`, and the second reads
 * one lane of the pending move, which must be legal. */
void po_move_put(const po_stage *stage, void *columns, int lane, const int32_t *move);
void po_move_get(po_stage *stage, int lane, int32_t *move);

#endif
