/* How the key of a cell, TABLE.ROW.COLUMN, names its row. */
#include "engine/names.h"
#include "engine/values/bindings.h"
#include "engine/values/deck.h"

#include <string.h>

bool po_rows_share_name(const po_values *a, const po_values *b) {
    return *a->name && a->name_hash == b->name_hash && po_same_name(a->name, b->name);
}

/* 0 if the text is no number. A name comes first, so ##3 serves where a row is named #3. */
static int row_number(const char *text) {
    guint64 number = 0;
    g_ascii_string_to_unsigned(text + strspn(text, "#"), 10, 1, G_MAXINT, &number, NULL);
    return (int)number;
}

static int count_namesakes(const po_binding *table, const po_values *row) {
    int count = 0;
    for (int i = 0; i < table->length; i++) count += po_rows_share_name(row, table->rows[i]);
    return count;
}

po_status po_table_locate_row(const po_binding *table, const char *key, po_row_choice *choice,
                              po_error *error) {
    const po_parameter *parameter = table->parameter;
    const int named = *key ? po_table_find_row(table, key) : -1, number = row_number(key);
    const bool is_numbered = number >= 1 && number <= table->length;
    if (named < 0 && number && !is_numbered)
        return PO_REFUSE(error, "there is no row %s: the table %s has rows 1 to %d", key,
                         parameter->name, table->length);
    if (named < 0 && !number) return po_table_refuse_row(table, key, error);
    *choice = (po_row_choice){table->rows[named < 0 ? number - 1 : named], named >= 0};
    if (named < 0 || !is_numbered || !po_deck_of(parameter) || *key == '#') return PO_OK;
    if (count_namesakes(table, choice->row) == 1 &&
        (named == number - 1 || parameter->columns[0].type == PO_TEXT))
        return PO_OK;
    return PO_REFUSE(error,
                     "%s.%s could be row %s, or a row whose %s is %s; write #%s or another row's "
                     "number after #",
                     parameter->name, key, key, parameter->columns[0].name, key, key);
}

static bool are_copies(const po_values *a, const po_values *b) {
    for (int column = 1; column < a->count; column++)
        if (g_strcmp0(a->values[column].text, b->values[column].text) != 0) return false;
    return true;
}

char *po_row_number_key(const po_values *row) {
    int index = 0;
    while (index < row->table->length && row->table->rows[index] != row) index++;
    GString *key = g_string_new(NULL);
    g_string_printf(key, "#%d", index + 1);
    while (po_table_find_row(row->table, key->str) >= 0) g_string_prepend_c(key, '#');
    return g_string_free(key, false);
}

char *po_row_key(const po_values *values, const char *table, int index) {
    const po_binding *whole = po_binding_named(values, table);
    const po_values *row = whole->rows[index];
    if (!po_deck_of(whole->parameter)) return g_strdup(row->name);
    po_row_choice first = {0};
    bool by_name = *row->name && row->parameters[0].type == PO_TEXT &&
                   po_table_locate_row(whole, row->name, &first, NULL) == PO_OK;
    for (int i = 0; by_name && i < whole->length; i++)
        by_name = !po_rows_share_name(row, whole->rows[i]) || are_copies(row, whole->rows[i]);
    if (!by_name) return po_row_number_key(row);
    return first.row == row ? g_strdup(row->name) : NULL;
}
