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
    return written && po_read_cell_number(row, written, row->number_style, number, NULL) == PO_OK;
}

static double sum_above_last(const po_binding *table, int column) {
    double sum = 0;
    for (int i = 0; i < table->length - 1; i++) {
        double number = 0;
        if (read_cell(table->rows[i], column, &number)) sum += number;
    }
    return sum;
}

bool po_ends_in_totals(const po_binding *table) {
    return table->length > 1 && is_named_total(table->rows[table->length - 1]);
}

/* Counts the last row's numbers, up to the first that is not its column's sum. */
static int count_sums(const po_binding *table, int *other) {
    const po_values *last = table->rows[table->length - 1];
    int sums = 0;
    for (int column = 1; column < last->count; column++) {
        po_type type = last->parameters[column].type;
        double stated = 0;
        if ((type != PO_INT && type != PO_REAL) || !read_cell(last, column, &stated)) continue;
        double sum = sum_above_last(table, column);
        if (fabs(stated - sum) > 1e-9 * fmax(1, fabs(sum))) {
            *other = column;
            break;
        }
        sums++;
    }
    return sums;
}

static bool only_last_is_unnamed(const po_binding *table) {
    return table->length > 2 && table->parameter->columns[0].type == PO_TEXT &&
           po_table_find_row(table, "") == table->length - 1;
}

po_status po_drop_totals(po_binding *table, po_error *error) {
    const po_deck *deck = po_deck_of(table->parameter);
    const bool is_named = po_ends_in_totals(table);
    if (!is_named && !(deck && only_last_is_unnamed(table))) return PO_OK;
    const po_values *last = table->rows[table->length - 1];
    int other = 0;
    const int sums = count_sums(table, &other);
    if (!table->written && (!deck || deck->plain)) {
        if (deck && (sums || other))
            po_values_warn(last,
                           "%s, line %d: '%s' counts as a row. Delete it if it holds totals, or "
                           "else move it up.",
                           deck->source, last->line, last->name);
        return PO_OK;
    }
    if (other && is_named)
        return po_refuse_cell(last, last->parameters[other].name, error,
                              "'%s' is named like a row of totals, but the column's sum is %s; "
                              "delete the row, or move it up if it belongs to the table",
                              last->name, po_spell_number(sum_above_last(table, other)).text);
    if (sums && !other) table->length--;
    return PO_OK;
}
