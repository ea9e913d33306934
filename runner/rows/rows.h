/* --raw: a row for each game of a survey. Rows gather in FILE.h5.rows, whose valid length each
 * checkpoint records, and enter the result at the end. */
#ifndef RUNNER_ROWS_ROWS_H
#define RUNNER_ROWS_ROWS_H

#include "runner/context.h"
#include "runner/rows/side_file.h"

typedef struct po_game_rows {
    po_context *context;
    po_side_file *file;
    bool file_is_needed; /* by a saved checkpoint; otherwise it is deleted at the end */
    uint64_t identity;
    GArray *variables;
    po_raw_column *columns;
    size_t column_count;

    /* While they enter the result. */
    po_raw raw;
    po_side_cursor cursor;
    po_raw_value *values;
    size_t rows_in_hand, rows_given;
} po_game_rows;

/* For a context's only task, before it is played. `games` is 0 if their number is not known yet.
 * Says how large the file will be, and refuses one that the disk cannot hold. */
po_status po_context_keep_rows(po_context *context, po_task *task, uint64_t games, po_error *error);
void po_game_rows_free(po_game_rows *rows);

/* Makes the rows so far last, and has the record refer to them. */
po_status po_game_rows_note(po_game_rows *rows, po_record *record, po_error *error);
/* All rows, to save once. Reading fails if the user interrupts. */
const po_raw *po_game_rows_finish(po_game_rows *rows);

/* Opens the side file with the rows of the context's history in it. */
po_status po_game_rows_inherit(po_game_rows *rows, const char *out, po_error *error);

#define PO_ROWS_ENDING ".rows"
#define PO_ROWS_KEY "side_file_bytes"

#endif
