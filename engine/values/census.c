/* What the cells of a deck look like, and warnings where a few of them decide how it is read. */
#include "engine/names.h"
#include "engine/values/bindings.h"
#include "engine/values/deck.h"

#include <limits.h>
#include <math.h>
#include <string.h>

bool po_is_dash(const char *cell) {
    static const char *const dashes[] = {"-", "--", "–", "—", "−", NULL};
    return g_strv_contains(dashes, cell);
}

po_status po_read_cell_number(const po_values *row, const char *cell, po_number_style style,
                              double *number, po_error *error) {
    if (!row->table || !po_deck_of(row->table->parameter) || !g_str_has_suffix(cell, "%"))
        return po_read_number(cell, style, number, error);
    g_autofree char *percent = g_strchomp(g_strndup(cell, strlen(cell) - 1));
    if (po_read_number(percent, style, number, NULL) != PO_OK)
        return PO_REFUSE(error, "'%s' is not a number", cell);
    *number /= 100;
    return PO_OK;
}

static const char *cell_in(const po_values *row, int column) {
    return row->values[column].written ? row->values[column].written : "";
}

static bool is_number(const po_values *row, const char *cell) {
    double number = 0;
    return po_read_cell_number(row, cell, row->number_style, &number, NULL) == PO_OK;
}

static bool is_truth(const char *cell) {
    bool truth = false;
    return !strchr(cell, ' ') && po_read_truth(cell, &truth, NULL) == PO_OK;
}

static void count_cell(po_census *census, const po_values *row, const char *cell) {
    double number = 0;
    census->filled++;
    census->pluses += strcmp(cell, "+") == 0;
    if (po_read_cell_number(row, cell, row->number_style, &number, NULL) != PO_OK) {
        census->truths += is_truth(cell);
        census->doubtful += po_may_be_thousands(cell, row->number_style);
        return;
    }
    const bool is_percentage = strchr(cell, '%');
    census->numbers++;
    census->percentages += is_percentage;
    census->truths += !is_percentage && (number == 0 || number == 1);
    census->reals += number != floor(number) || fabs(number) > INT_MAX ||
                     strpbrk(cell, row->number_style == PO_NUMBER_PLAIN ? ".%" : ".,%");
}

po_census po_census_of(const po_binding *table, int column) {
    po_census census = {0};
    for (int i = 0; i < table->length; i++) {
        const char *cell = cell_in(table->rows[i], column);
        if (po_is_dash(cell))
            census.dashes++;
        else if (*cell)
            count_cell(&census, table->rows[i], cell);
    }
    return census;
}

typedef bool cell_test(const po_values *row, const char *cell);

static bool is_no_number(const po_values *row, const char *cell) {
    return !po_is_dash(cell) && !is_number(row, cell);
}

static bool is_no_truth(const po_values *row, const char *cell) {
    (void)row;
    return !po_is_dash(cell) && !is_truth(cell);
}

static bool is_dash_or_percentage(const po_values *row, const char *cell) {
    (void)row;
    return po_is_dash(cell) || strchr(cell, '%');
}

static bool has_comma_in_commas(const po_values *row, const char *cell) {
    return row->number_style == PO_NUMBER_PLAIN && strchr(cell, ',');
}

static bool is_longer_than_letter(const po_values *row, const char *cell) {
    (void)row;
    return !po_is_dash(cell) && (cell[1] || g_ascii_isdigit(*cell));
}

/* The first whose cell is filled, was not set by an option, and passes the test, if there is one.
 */
static const po_values *first_row(const po_binding *table, int column, cell_test *test) {
    for (int i = 0; i < table->length; i++) {
        const po_values *row = table->rows[i];
        const char *cell = cell_in(row, column);
        if (*cell && !row->values[column].given && (!test || test(row, cell))) return row;
    }
    return NULL;
}

static bool warn(const po_values *row, int column, const char *doubt, const char *type,
                 const char *otherwise) {
    if (!row) return false;
    const char *name = row->parameters[column].name;
    g_autofree char *word = po_heading_word(name);
    g_autofree char *key = g_ascii_isalpha(*word) && g_str_is_ascii(word)
                               ? g_strdup(word)
                               : g_strdup_printf("[\"%s\"]", name);
    const char *cell = cell_in(row, column);
    g_autofree char *shown = *cell ? g_strdup_printf("'%.60s'", cell) : g_strdup("the empty cell");
    po_error place;
    po_refuse_cell(row, name, &place, "%s %s", shown, doubt);
    po_values_warn(row, "%s. Give rows() the option columns = { %s = \"%s\" }, or \"%s\".",
                   place.message, key, type, otherwise);
    return true;
}

/* Beside dice, "mixed" would turn a flat 2 into roll(2), which is a die. */
static void doubt_numbers(const po_values *row, int column) {
    if (row && g_regex_match_simple("^\\d* *d *[\\d%f]", cell_in(row, column),
                                    G_REGEX_CASELESS | G_REGEX_RAW, 0))
        warn(row, column,
             "looks like dice, so the column's numbers are read as text too, which roll() needs",
             "text", "mixed");
    else
        warn(row, column, "is not a plain number, so the column's numbers are read as text too",
             "mixed", "text");
}

static void doubt_text(const po_binding *table, int column) {
    const char *name = table->parameter->columns[column].name;
    if (po_same_name(name, "name") || (column == 0 && po_same_name(name, "id"))) return;
    const po_census cells = po_census_of(table, column);
    const char *number = cells.reals ? "real" : "whole";
    if (!cells.filled) return;
    if (cells.numbers == cells.filled) {
        if (!warn(first_row(table, column, is_dash_or_percentage), column,
                  "is read as text, and so is the whole column", number, "text"))
            warn(first_row(table, column, NULL), column,
                 "is read as text, though the column holds only numbers", number, "text");
    } else if (cells.truths == cells.filled) {
        warn(first_row(table, column, NULL), column,
             "is read as text, though the column holds only yes and no", "boolean", "text");
    } else if (2 * (cells.numbers + cells.doubtful) >= cells.filled) {
        doubt_numbers(first_row(table, column, is_no_number), column);
    } else if (2 * cells.truths >= cells.filled) {
        warn(first_row(table, column, is_no_truth), column,
             "is neither yes nor no, so the whole column is read as text", "boolean", "text");
    }
}

/* Y and N together are yes and no, but one of them alone may stand for anything. */
static void doubt_truth(const po_binding *table, int column) {
    bool seen[2] = {false, false};
    for (int i = 0; i < table->length; i++)
        if (table->rows[i]->values[column].text)
            seen[table->rows[i]->values[column].number != 0] = true;
    if (seen[0] != seen[1] && !first_row(table, column, is_longer_than_letter))
        warn(first_row(table, column, NULL), column,
             seen[1] ? "is read as true" : "is read as false", "text", "boolean");
}

static void doubt_gap(const po_binding *table, int column) {
    for (int i = 0; i < table->length; i++) {
        const po_values *row = table->rows[i];
        if (*cell_in(row, column) || row->values[column].given) continue;
        const po_type type = row->parameters[column].type;
        warn(row, column, "is read as nil, though the script's own sheet has none there",
             type == PO_BOOL   ? "boolean"
             : type == PO_REAL ? "real"
                               : "whole",
             "mixed");
        return;
    }
}

static bool has_only_name(const po_values *row) {
    for (int column = 1; column < row->count; column++)
        if (*cell_in(row, column)) return false;
    return true;
}

static bool has_no_name(const po_values *row) {
    return !*row->name && row->parameters[0].type == PO_TEXT;
}

/* Designers put subheadings and notes among their cards. */
static void doubt_rows(const po_binding *table, bool is_odd(const po_values *), const char *how) {
    const po_values *first = NULL;
    int count = 0;
    for (int i = 0; i < table->length; i++)
        if (is_odd(table->rows[i]) && count++ == 0) first = table->rows[i];
    if (!first || 2 * count >= table->length) return;
    po_error place;
    po_refuse_cell(first, first->parameters[0].name, &place, "this row %s", how);
    po_values_warn(first,
                   "%s, but counts like any other. Delete it if it is a heading or a note, or "
                   "else fill a cell with a dash.",
                   place.message);
}

void po_deck_warn(const po_binding *table) {
    int column = 0;
    for (const po_parameter *own = table->parameter->columns; own->name; own++, column++) {
        if (!po_is_marked(own, PO_GUESSED)) continue;
        if (!own->preset) doubt_gap(table, column);
        if (own->type == PO_TEXT)
            doubt_text(table, column);
        else if (own->type == PO_BOOL)
            doubt_truth(table, column);
        else
            warn(first_row(table, column, has_comma_in_commas), column,
                 "is read as one number with a decimal comma", "text", "real");
    }
    doubt_rows(table, has_no_name, "has no name");
    if (column > 2) doubt_rows(table, has_only_name, "has only a name");
}
