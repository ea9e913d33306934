/* --raw: a row for each game of a survey. Rows gather in FILE.h5.rows, whose valid length each
 * checkpoint records, and enter the result at the end. */
#ifndef RUNNER_ROWS_ROWS_H
#define RUNNER_ROWS_ROWS_H

#include "runner/journal.h"
#include "runner/request/request.h"
#include "runner/rows/side_file.h"

typedef struct {
    const po_host *host;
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
    size_t block_rows, rows_given;
} po_game_rows;

/* `identity` tells this run's rows from another's. */
po_game_rows *po_game_rows_new(const po_host *host, GArray *variables, uint64_t identity);
void po_game_rows_free(po_game_rows *rows);

/* Flushes the rows so far to the disk, and has the record refer to them. */
po_status po_game_rows_note(po_game_rows *rows, po_record *record, po_error *error);
/* All rows, to save once. Reading fails if the user interrupts. */
const po_raw *po_game_rows_finish(po_game_rows *rows);

/* Opens the side file of `out`, with the rows of the earlier results in it. */
po_status po_game_rows_open(po_game_rows *rows, const po_history *history, const char *out,
                            po_error *error);
/* Says how large the result will be, and refuses one that the disk cannot hold. `games` is 0 if
 * their number is not known yet. */
po_status po_game_rows_forecast(const po_game_rows *rows, const po_request *request, uint64_t games,
                                double bytes_per_game, po_error *error);

#define PO_ROWS_ENDING ".rows"
#define PO_ROWS_KEY "side_file_bytes"

#endif
