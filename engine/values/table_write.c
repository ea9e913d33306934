#include "engine/values/bindings.h"

#include "engine/names.h"

static void write_cell(GString *out, int column, const char *text, bool is_number) {
    g_autofree char *cell = is_number ? g_strdup(text) : po_csv_cell(text);
    g_string_append_printf(out, "%s%s", column ? "," : "", cell);
}

static char *write_table(const po_binding *table) {
    const po_parameter *columns = table->parameter->columns;
    GString *out = g_string_new(NULL);
    for (int i = 0; columns[i].name; i++) write_cell(out, i, columns[i].name, false);
    for (int row = 0; row < table->length; row++) {
        g_string_append_c(out, '\n');
        for (int i = 0; columns[i].name; i++)
            write_cell(out, i, po_text(table->rows[row], columns[i].name),
                       columns[i].type == PO_INT || columns[i].type == PO_REAL);
    }
    return g_string_free(g_string_append_c(out, '\n'), false);
}

po_status po_values_write_table(const po_values *values, const char *table, char **csv,
                                po_error *error) {
    *csv = NULL;
    po_suggestion suggestion = {.typed = table};
    for (int i = 0; i < values->count; i++) {
        if (values->parameters[i].type != PO_TABLE) continue;
        po_suggestion_add(&suggestion, values->parameters[i].name);
        if (!po_same_name(values->parameters[i].name, table)) continue;
        *csv = write_table(&values->values[i]);
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "table", values->owner, error);
}
