#include "engine/values/csv_text.h"
#include "engine/values/store.h"

#include "engine/names.h"

#include <stdio.h>
#include <stdlib.h>

static bool write_cell(FILE *out, int column, const char *text, bool is_number) {
    char *quoted = is_number ? NULL : po_csv_cell(text);
    const char *cell = is_number ? text : quoted;
    bool written = cell && fprintf(out, "%s%s", column ? "," : "", cell) >= 0;
    free(quoted);
    return written;
}

static bool write_header(FILE *out, const po_parameter *columns) {
    for (int i = 0; columns[i].name; i++)
        if (!write_cell(out, i, columns[i].name, false)) return false;
    return fputc('\n', out) != EOF;
}

static bool write_row(FILE *out, const po_values *row) {
    for (int i = 0; i < row->count; i++) {
        const po_value *cell = &row->values[i];
        bool is_number = cell->parameter->type == PO_INT || cell->parameter->type == PO_REAL;
        if (!write_cell(out, i, cell->text ? cell->text : "", is_number)) return false;
    }
    return fputc('\n', out) != EOF;
}

static po_status find_table(const po_values *values, const char *name, const po_value **table,
                            po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < values->count; i++) {
        if (values->parameters[i].type != PO_TABLE) continue;
        *table = &values->values[i];
        if (po_same_name(values->parameters[i].name, name)) return PO_OK;
        po_suggestion_add(&suggestion, values->parameters[i].name);
    }
    po_refuse_unknown(&suggestion, "table", values->owner, error);
    return PO_BAD_INPUT;
}

po_status po_values_write_table(const po_values *values, const char *table, char **csv,
                                po_error *error) {
    *csv = NULL;
    const po_value *found = NULL;
    PO_TRY(find_table(values, table, &found, error));

    size_t size = 0;
    FILE *out = open_memstream(csv, &size);
    if (!out) return PO_NO_MEMORY(error);
    bool written = write_header(out, found->parameter->columns);
    for (int i = 0; written && i < found->length; i++) written = write_row(out, found->rows[i]);
    if (fclose(out) == 0 && written) return PO_OK;
    free(*csv);
    *csv = NULL;
    return PO_NO_MEMORY(error);
}
