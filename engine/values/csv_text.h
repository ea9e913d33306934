/* CSV text: records in, cells out. */
#ifndef ENGINE_VALUES_CSV_TEXT_H
#define ENGINE_VALUES_CSV_TEXT_H

#include <playout/status.h>
#include <stddef.h>

/* Text as one cell, quoted if need be. What a spreadsheet would run as a formula gains a leading
 * apostrophe, so print numbers yourself. The caller frees it; NULL if there is no memory. */
char *po_csv_cell(const char *text);

typedef struct {
    const char *text; /* what is still unread */
    int line;         /* where that begins, from 1 */
    char delimiter;
} po_csv_cursor;

/* Start it zeroed, reuse it for each record, and free `cells` at the end. */
typedef struct {
    char *cells; /* `count` strings end to end: tidied, and without po_csv_cell's apostrophe */
    size_t size, capacity;
    int count;
    int filled; /* the count without the empty cells at the end */
} po_csv_record;

void po_csv_skip_line(po_csv_cursor *cursor);
po_status po_csv_read(po_csv_cursor *cursor, po_csv_record *record, po_error *error);
const char *po_csv_next_cell(const char *cell);

#endif
