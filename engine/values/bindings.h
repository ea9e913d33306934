/* How values are held, and the steps that fill them in. Private to this folder. */
#ifndef ENGINE_VALUES_BINDINGS_H
#define ENGINE_VALUES_BINDINGS_H

#include "engine/pool.h"
#include "engine/values/deck.h"
#include "engine/values/spelling.h"
#include "engine/values/values.h"

#include <glib.h>
#include <stdint.h>

/* For a list or table that declares no `most`. */
enum { PO_MAX_ITEMS = 1024 };
enum { PO_MOST_TITLE_LINES = 100 };
#define PO_DELIMITERS ",;\t|"

/* A parameter with its value. A table's rows are values too, with a binding for each column. */
typedef struct {
    const po_parameter *parameter;
    const char *written; /* before parsing; for a table, the path of its file */
    bool given;          /* by a setting */
    const char *text;    /* canonical; NULL while unset */
    double number;
    int length;
    int *items;
    po_values **rows;
} po_binding;

struct po_values {
    const po_parameter *parameters;
    po_binding *values;
    int count;
    po_values *root; /* these values, or those that hold this row's table */

    /* Only in the root. */
    po_pool pool;
    const char *owner;
    const po_values *game;
    const char **warnings; /* NULL, or a list that ends with NULL */
    int warning_count;

    /* Only in a row. */
    const po_binding *table;
    const char *name;
    uint32_t name_hash;
    int line;
    po_number_style number_style;
};

/* Gives `values` an unset value for each parameter. */
void po_values_declare(po_values *values, const po_parameter *parameters);
/* The value declared under exactly this name, or NULL. */
po_binding *po_binding_named(const po_values *values, const char *name);
/* The list or table that a parameter's `of` names, or NULL. */
const po_binding *po_binding_referred(const po_values *values, const po_parameter *parameter);

/* The limits of a declaration, with those that it leaves out filled in. */
int po_parameter_most(const po_parameter *parameter);
bool po_parameter_has_range(const po_parameter *parameter);

/* These give the cause alone; the caller says where. */
po_status po_binding_parse(const po_values *values, po_binding *value, po_error *error);
po_status po_binding_check_arrangement(const po_values *values, po_binding *list, po_error *error);

typedef struct {
    const char *text; /* what is still unread */
    int line;         /* where that begins, from 1 */
    char delimiter;
} po_csv_cursor;

void po_csv_skip_line(po_csv_cursor *cursor);
/* Replaces `cells` with those of the next row: tidied, and without po_csv_cell's apostrophe. */
po_status po_csv_read(po_csv_cursor *cursor, GPtrArray *cells, po_error *error);

/* Splits the table's file or preset into rows of written cells. */
po_status po_table_read(po_values *values, po_binding *table, const po_file_source *files,
                        po_error *error);
void po_row_rename(po_values *row, const char *name);
/* The index of the first row of that name, or -1. */
int po_table_find_row(const po_binding *table, const char *name);
po_status po_table_refuse_row(const po_binding *table, const char *name, po_error *error);

bool po_ends_in_totals(const po_binding *table);
/* Drops a last row of sums, and refuses one that is only named like it. */
po_status po_drop_totals(po_binding *table, po_error *error);

typedef struct {
    po_values *row;
    bool by_name; /* so that the rows which share its name are meant too */
} po_row_choice;

/* By a name or a number from 1. */
po_status po_table_locate_row(const po_binding *table, const char *key, po_row_choice *choice,
                              po_error *error);
bool po_rows_share_name(const po_values *a, const po_values *b);
/* "#3". The caller frees it. */
char *po_row_number_key(const po_values *row);

/* "Energy Cost (GP)" as energy_cost_gp. The caller frees it. */
char *po_heading_word(const char *heading);
/* Replaces `headings`. True if they are the first line, parted by commas, and none is empty. */
bool po_guess_header(const char *text, GPtrArray *headings);

/* How many of a column's cells are of each kind. A dash does not count as filled. */
typedef struct {
    int filled, dashes, pluses;
    int numbers, reals, percentages;
    int doubtful; /* such as 1,000 */
    int truths;
} po_census;

po_census po_census_of(const po_binding *table, int column);
bool po_is_dash(const char *cell);
/* In a deck, 50% is 0.5. */
po_status po_read_cell_number(const po_values *row, const char *cell, po_number_style style,
                              double *number, po_error *error);
int po_deck_most_rows(const po_parameter *table);
/* Once its cells are parsed. */
void po_deck_warn(const po_binding *table);

#endif
