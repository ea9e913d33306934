#include "analysis/render/render.h"
#include "engine/names.h"
#include "engine/values/spelling.h"
#include "engine/values/values.h"

#include <inttypes.h>
#include <math.h>

/* Each cell is followed by a comma, and the last of a row then becomes its end. */
static void append_text(GString *out, const char *text, const char *suffix) {
    g_autofree char *whole = g_strconcat(text, suffix, NULL);
    g_autofree char *cell = po_csv_cell(whole);
    g_string_append_printf(out, "%s,", cell);
}

/* A column of text holds numbers too, as the values of a rule do. Those without a sign need no
 * care, and a negative one is no formula. */
static bool is_negative_number(const char *text) {
    return *text == '-' &&
           g_regex_match_simple("^-(0|[1-9][0-9]*|(?=\\.))(\\.[0-9]+)?(e[-+][0-9]+)?\\z", text, 0,
                                0);
}

static void append_real(GString *out, double value) {
    if (!isnan(value)) g_string_append(out, po_spell_number(value).text);
    g_string_append_c(out, ',');
}

static void append_cell(GString *out, const po_cells *column, size_t row) {
    po_estimate number = po_cell_number(column, row);
    if (column->type == PO_CELL_TEXT && is_negative_number(po_cell_text(column, row))) {
        g_string_append_printf(out, "%s,", po_cell_text(column, row));
    } else if (column->type == PO_CELL_TEXT) {
        append_text(out, po_cell_text(column, row), "");
    } else if (column->type == PO_CELL_INTEGER && !isnan(number.mean)) {
        g_string_append_printf(out, "%" PRId64 ",", ((const int64_t *)column->cells)[row]);
    } else {
        append_real(out, number.mean);
    }
    if (column->type == PO_CELL_ESTIMATE) {
        append_real(out, number.low);
        append_real(out, number.high);
    }
}

static po_status refuse_sheet(const po_record *record, const char *name, po_error *error) {
    if (!name) return PO_REFUSE(error, "this result has no table to print as CSV");
    po_suggestion suggestion = {.typed = name};
    for (unsigned i = 0; i < record->sheets->len; i++)
        po_suggestion_add(&suggestion, ((const po_sheet *)record->sheets->pdata[i])->name);
    po_refuse_unknown(&suggestion, "table", NULL, error);
    return po_record_explain_lack(record, error);
}

po_status po_render_csv(const po_record *record, const char *name, char **csv, po_error *error) {
    const po_sheet *sheet = name ? po_record_find_sheet(record, name) : record->main_sheet;
    if (!sheet || sheet->column_count == 0) return refuse_sheet(record, name, error);
    GString *out = g_string_new(NULL);
    for (int i = 0; i < sheet->column_count; i++)
        for (int part = 0; part < po_column_parts(&sheet->columns[i]); part++)
            append_text(out, sheet->columns[i].name, po_part_suffix(part));
    out->str[out->len - 1] = '\n';
    for (size_t row = 0; row < sheet->rows; row++) {
        for (int i = 0; i < sheet->column_count; i++) append_cell(out, &sheet->columns[i], row);
        out->str[out->len - 1] = '\n';
    }
    *csv = g_string_free(out, false);
    return PO_OK;
}
