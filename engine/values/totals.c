/* A spreadsheet often ends in a row of sums, which must not become one more card or dragon. */
#include "engine/names.h"
#include "engine/values/bindings.h"

#include <math.h>

static bool is_named_total(const po_values *row) {
    static const char *const words[] = {
        "total", "totals", "total:", "grand total", "sum",   "summe", "gesamt",
        "somme", "suma",   "totale", "totaal",      "итого", "合計",  "合计",
    };
    for (int i = 0; i < PO_COUNT(words); i++)
        if (po_same_name(row->name, words[i])) return true;
    return false;
}

static bool read_cell(const po_values *row, int column, double *number) {
    const char *written = row->values[column].written;
    return written && po_read_number(written, row->number_style, number, NULL) == PO_OK;
}

static double sum_above_last(const po_binding *table, int column) {
    double sum = 0;
    for (int i = 0; i < table->length - 1; i++) {
        double number = 0;
        if (read_cell(table->rows[i], column, &number)) sum += number;
    }
    return sum;
}

po_status po_table_drop_totals(po_binding *table, po_error *error) {
    const po_values *last = table->length > 1 ? table->rows[table->length - 1] : NULL;
    if (!last || !is_named_total(last)) return PO_OK;
    bool holds_sums = false;
    for (int column = 1; column < last->count; column++) {
        po_type type = last->parameters[column].type;
        double stated = 0;
        if ((type != PO_INT && type != PO_REAL) || !read_cell(last, column, &stated)) continue;
        double sum = sum_above_last(table, column);
        if (fabs(stated - sum) > 1e-9 * fmax(1, fabs(sum)))
            return po_refuse_cell(last, last->parameters[column].name, error,
                                  "'%s' is named like a row of totals, but the column's sum is %s; "
                                  "delete the row, or move it up if it belongs to the table",
                                  last->name, po_spell_number(sum).text);
        holds_sums = true;
    }
    if (holds_sums) table->length--;
    return PO_OK;
}
