/* How values are held, and the steps that fill them in. Private to this folder. */
#ifndef ENGINE_VALUES_STORE_H
#define ENGINE_VALUES_STORE_H

#include "engine/values/pool.h"
#include "engine/values/values.h"

#include <stdint.h>

/* For a list or table that declares no `most`. */
enum { PO_MAX_ITEMS = 1024 };

typedef struct {
    const po_parameter *parameter;
    const char *written; /* before parsing; for a table, the path of its file */
    bool given;          /* by a setting */
    const char *text;    /* canonical; NULL while unset */
    double number;
    int length;
    int *items;
    po_values **rows;
} po_value;

struct po_values {
    const po_parameter *parameters;
    po_value *values;
    int count;
    po_values *root; /* these values, or those that hold this row's table */

    /* Of a root. */
    po_pool pool;
    const char *owner;
    const po_values *game;

    /* Of a row. */
    const po_value *table;
    const char *name;
    uint32_t name_hash;
    int line;
    bool dot_may_group; /* its file may come from where 1.000 is a thousand */
};

/* Gives `values` an unset value for each parameter. */
po_status po_values_declare(po_values *values, const po_parameter *parameters, po_error *error);
/* The value declared under exactly this name, or NULL. */
po_value *po_value_named(const po_values *values, const char *name);
/* The list or table that a parameter's `of` names, or NULL. */
const po_value *po_value_referred(const po_values *values, const po_parameter *parameter);

/* The limits of a declaration, with those that it leaves out filled in. */
int po_parameter_most(const po_parameter *parameter);
bool po_parameter_has_range(const po_parameter *parameter);

/* These give the cause alone; the caller says where. */
po_status po_value_parse(const po_values *values, po_value *value, po_error *error);
po_status po_value_check_arrangement(const po_values *values, const po_value *list,
                                     po_error *error);

/* Splits the table's file or preset into rows of written cells. */
po_status po_table_read(po_values *values, po_value *table, const po_file_source *files,
                        po_error *error);
/* Leaves out a last row that is named "Total" or the like and holds the columns' sums. */
po_status po_table_drop_totals(po_value *table, po_error *error);
void po_row_rename(po_values *row, const char *name);
/* The index of the first row of that name, or -1. */
int po_table_find_row(const po_value *table, const char *name);
po_status po_table_refuse_row(const po_value *table, const char *name, po_error *error);

#endif
