/* A deck is a table that a script declares by showing a sheet. Nothing refers to its rows, so their
 * names may repeat or be missing, and any cell may be empty. */
#ifndef ENGINE_VALUES_DECK_H
#define ENGINE_VALUES_DECK_H

#include "engine/pool.h"
#include "engine/values/values.h"

/* po_parameter cannot grow, so these marks are in `arrangement`, which only lists use otherwise. */
enum {
    PO_DECK = 16, /* a table whose columns are those of a po_deck */
    PO_GUESSED,   /* a column whose type the cells decided */
    PO_MIXED,     /* a column of numbers that takes texts too */
};

static inline bool po_is_marked(const po_parameter *parameter, int mark) {
    return (int)parameter->arrangement == mark;
}

typedef struct {
    const char *source; /* for messages: the file that holds the preset */
    int first_line;     /* of the preset in that file */
    int copies;         /* the column that tells how often a row counts, or -1 */
    /* Release 1 could read this declaration, and its script may rely on how: the first column,
     * dashes and percentages are text, and a row of totals in the preset is a row. */
    bool plain;
    po_parameter columns[];
} po_deck;

/* NULL for any other parameter. */
const po_deck *po_deck_of(const po_parameter *table);

typedef struct {
    const char *text, *source;
    int first_line;
    bool pasted;
    const po_setting *types; /* a column, and "whole", "real", "boolean", "text" or "mixed" */
    int type_count;
    const char *copies; /* a column, or NULL */
    /* Whether the script has this text in its code; with `as_field`, after a dot. */
    bool (*spells)(const void *script, const char *text, bool as_field);
    const void *script;
} po_deck_request;

/* Completes a table that has its name. The pool must already hold the request's text and source. */
po_status po_deck_declare(const po_deck_request *request, po_pool *pool, po_parameter *table,
                          po_error *error);

/* What follows TABLE. in the key of this row's cells: its name, or else #NUMBER. NULL for a copy of
 * an earlier row, since their name sets both. The caller frees it. */
char *po_row_key(const po_values *values, const char *table, int index);

#endif
