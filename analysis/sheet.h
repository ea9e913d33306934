/* A table of results. ("Table" alone means a game's input, such as its dragons.)
 *
 * Each result is written once. Declare the columns and put the rows; if the sheet is listed in the
 * answer, each row also becomes an object there, with a key for each column.
 *
 *     po_sheet *wins = PO_SHEET(record, "wins", "Who wins", PO_SHEET_SUMMARY,
 *                               {"seat", "Seat", PO_CELL_INTEGER},
 *                               {"agent", "Agent", PO_CELL_TEXT, .key = PO_NO_KEY},
 *                               {"win", "Wins", PO_CELL_ESTIMATE, PO_HINT_PERCENT, "share"});
 *     po_answer_rows(record, "seats", wins);
 *     for (int seat = 0; seat < seats; seat++) {
 *         json_t *row = PO_PUT(wins, seat + 1, agents[seat], shares[seat]);
 *         PO_SET(row, "best", json_boolean(seat == best));
 *     }
 *
 * That answers "seats": [{"seat": 1, "share": {...}, "best": true}, ...]. Where the columns are
 * only known at run time, add more with PO_HEADINGS, and put a row in several calls.
 *
 * All text is copied, and invalid UTF-8 is replaced. Renderers do the escaping. */
#ifndef ANALYSIS_SHEET_H
#define ANALYSIS_SHEET_H

#include "analysis/datum.h"
#include "analysis/spool.h"
#include <glib.h>
#include <playout/status.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { PO_CELL_TEXT, PO_CELL_INTEGER, PO_CELL_REAL, PO_CELL_ESTIMATE } po_cell_type;

/* How people see a column. CSV and HDF5 always hold the plain numbers. */
enum {
    PO_HINT_PERCENT = 1, /* 0.25 reads 25% */
    PO_HINT_SIGNED = 2,  /* a difference: +1.5 */
    PO_HINT_BAR = 4,     /* with a bar beside it */
    PO_HINT_HIDDEN = 8,  /* only in CSV, the file and figures */
};

typedef enum {
    PO_SHEET_SUMMARY, /* on the terminal, in the report and in the file */
    PO_SHEET_DETAIL,  /* in the report and the file */
    PO_SHEET_DATA,    /* in the file, and for figures */
} po_visibility;

typedef struct {
    const char *name;  /* gets a suffix if it is taken */
    const char *label; /* NULL repeats the name */
    po_cell_type type;
    unsigned hints;
    const char *key; /* in the answer; NULL repeats the name, and PO_NO_KEY leaves it out */
} po_heading;

#define PO_NO_KEY ""

/* A column. A missing text is "", a missing number NaN or PO_MISSING_INTEGER. */

typedef struct {
    const char *name;  /* in CSV and HDF5, where an estimate is NAME, NAME_low and NAME_high */
    const char *label; /* for people */
    po_cell_type type;
    unsigned hints;
    void *cells; /* const char *, int64_t, double or po_estimate; equal texts share one address */
    const char *key;
    size_t longest_shelved; /* text */
} po_cells;

/* Read the fields freely; change them through the functions. */
typedef struct {
    const char *name, *title, *note; /* note: NULL, or a sentence to stand under it */
    po_visibility visibility;
    po_cells *columns;
    int column_count;
    size_t rows; /* complete ones */

    size_t capacity;
    int next_column;
    GStringChunk *texts;
    json_t *objects; /* the array that gets an object for each row, or NULL */
    size_t next_object;
    char **first_keys;
    po_spool *shelf;
    size_t shelved_rows; /* not counted in `rows` */
} po_sheet;

/* Adds po_headings, before any cell. Returns the name of the last, which has a suffix if it was
 * taken: where users choose names, give figures the returned one. */
#define PO_HEADINGS(sheet, ...) po_sheet_headings(sheet, (const po_heading[]){__VA_ARGS__, {0}})
const char *po_sheet_headings(po_sheet *sheet, const po_heading *headings);

void po_sheet_note(po_sheet *sheet, const char *format, ...) PO_PRINTF(2, 3);

/* Fills the next cells from left to right; a full row starts the next. Each value (see datum.h) has
 * its column's type, or is NULL. Lends the row's object in the answer, if the sheet is listed. */
#define PO_PUT(sheet, ...) po_put_data(sheet, PO_DATA(__VA_ARGS__))
json_t *po_put_data(po_sheet *sheet, const po_datum *data);
/* Fills the next cell with text. */
void po_put_format(po_sheet *sheet, const char *format, ...) PO_PRINTF(2, 3);

/* Makes each row's object begin with these keys, separated by spaces. They are null until set. */
void po_order_keys(po_sheet *sheet, const char *keys);
/* Where the answer has another order than the sheet: the next row's object gets this index. */
void po_place_next_object(po_sheet *sheet, size_t index);

/* Moves the rows out of memory, for a long sheet that only the result file shows. Call it from time
 * to time, and after the last row. */
void po_sheet_shelve(po_sheet *sheet);
/* A new sheet with some of the shelved rows. It borrows their texts. */
po_sheet *po_sheet_recall(const po_sheet *sheet, size_t first, size_t count);

/* NULL if there is none, or `name` is NULL. */
const po_cells *po_sheet_find(const po_sheet *sheet, const char *name);

/* In CSV and HDF5 an estimate has three parts, whose names end in "", "_low" and "_high". */
int po_column_parts(const po_cells *column);
const char *po_part_suffix(int part);

bool po_cell_missing(const po_cells *column, size_t row);
/* NULL unless the column holds text. */
const char *po_cell_text(const po_cells *column, size_t row);
/* Any number as an estimate, without width if it has none; NaN if missing or text. */
po_estimate po_cell_number(const po_cells *column, size_t row);

/* For the record, which owns its sheets. */
po_sheet *po_sheet_create(const char *name, const char *title, po_visibility visibility);
void po_sheet_free(po_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_sheet, po_sheet_free)
/* A valid UTF-8 copy that lives as long as `texts`; NULL stays NULL. */
const char *po_keep_text(GStringChunk *texts, const char *text);

#endif
