/* Games and agents declare their parameters as data, and read the checked values by name. */
#ifndef PLAYOUT_PARAMETERS_H
#define PLAYOUT_PARAMETERS_H

#include <playout/status.h>
#include <stdbool.h>

typedef enum {
    PO_INT,    /* from `low` to `high` */
    PO_REAL,   /* likewise */
    PO_BOOL,   /* read as 0 or 1 */
    PO_CHOICE, /* one of `choices`, or a row of the table `of`; read as its index */
    PO_TEXT,
    PO_INTS,  /* 4/6/8: `fewest` to `most` numbers, each from `low` to `high` */
    PO_NAMES, /* a/b: `fewest` to `most` names as for PO_CHOICE; "none" is the empty list */
    PO_TABLE, /* `fewest` to `most` rows of `columns`; the first column names the row */
} po_type;

/* How a list relates to the game's list or table `of`. It is checked, and searches rely on it. */
typedef enum {
    PO_FREE,     /* any items, repeats too */
    PO_ORDER,    /* all of its items, in any order */
    PO_SUBSET,   /* some of its items, none twice */
    PO_ONE_EACH, /* a number for each of its items */
} po_arrangement;

/* An array of these ends with a zeroed one. */
typedef struct po_parameter {
    const char *name;
    po_type type;
    /* As a user would write it; CSV text for a table. NULL leaves the parameter unset. For a
     * column it stands in for an empty cell, which is otherwise refused; "" leaves the cell unset.
     */
    const char *preset;
    double low, high;
    double step; /* a small change that a designer would try; 0 means 1, or 1/20 of a real range */
    const char *choices; /* "fight/match" */
    int fewest, most;
    const char *of; /* another parameter of the game */
    po_arrangement arrangement;
    const struct po_parameter *columns;
    bool assumed; /* the rulebook does not say: this is our guess */
    const char *help;
} po_parameter;

/* The values of one array of parameters, or of one table row. A name that was not declared reads
 * as unset, and an unset value as -1, "" or an empty list. Pointers live as long as the scenario.
 */
typedef struct po_values po_values;

PO_API bool po_is_set(const po_values *values, const char *name);
PO_API int po_int(const po_values *values, const char *name);
PO_API double po_real(const po_values *values, const char *name);
/* Any value but a table, in its canonical spelling. */
PO_API const char *po_text(const po_values *values, const char *name);

/* The number of items in a list, or of rows in a table. */
PO_API int po_length(const po_values *values, const char *name);
PO_API int po_item(const po_values *values, const char *list, int index);
PO_API const po_values *po_row(const po_values *values, const char *table, int index);

/* Refuses a row for a reason of the game's own. The message gains the file, line and column. */
PO_API po_status po_refuse_cell(const po_values *row, const char *column, po_error *error,
                                const char *format, ...) PO_PRINTF(4, 5);

#endif
