/* Finds a table in text as a spreadsheet saved it. */
#include "engine/names.h"
#include "engine/values/csv_text.h"
#include "engine/values/files.h"
#include "engine/values/store.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TITLE_LINES = 100, HEADING_BYTES = 128 };

typedef struct {
    po_values *root;
    po_value *table;
    const char *source; /* for messages */
    int column_count;
    po_csv_cursor cursor;
    po_csv_record record;
    int *column_at; /* for each cell of the header: its column, or -1 for an extra one */
    int width;
} reader;

/* "Energy Cost" and "energy-cost" both head energy_cost. */
static int column_headed(const reader *in, const char *heading) {
    char joined[HEADING_BYTES];
    size_t length = strlen(heading);
    if (length >= sizeof joined) return -1;
    memcpy(joined, heading, length + 1);
    for (char *gap = strpbrk(joined, " -"); gap; gap = strpbrk(gap, " -")) *gap = '_';

    const po_parameter *columns = in->table->parameter->columns;
    for (int i = 0; i < in->column_count; i++)
        if (po_same_name(columns[i].name, heading) || po_same_name(columns[i].name, joined))
            return i;
    return -1;
}

static int count_headings(reader *in, po_csv_cursor at) {
    if (po_csv_read(&at, &in->record, NULL) != PO_OK) return 0;
    int count = 0;
    const char *cell = in->record.cells;
    for (int i = 0; i < in->record.filled; i++, cell = po_csv_next_cell(cell))
        count += column_headed(in, cell) >= 0;
    return count;
}

static po_status refuse_headless(const reader *in, po_error *error) {
    const po_parameter *columns = in->table->parameter->columns;
    po_error names;
    po_error_set(&names, "%s", columns[0].name);
    for (int i = 1; i < in->column_count; i++)
        po_error_set(&names, "%s, %s", names.message, columns[i].name);
    return PO_REFUSE(error, "%s has no header row; the table %s needs the columns %s", in->source,
                     in->table->parameter->name, names.message);
}

/* The line and delimiter that name the most columns. That passes over titles and "sep=;". */
static po_status find_header(reader *in, const char *text, po_error *error) {
    int best = 0;
    po_csv_cursor at = {.text = text, .line = 1};
    for (; *at.text && at.line <= MOST_TITLE_LINES + 1; po_csv_skip_line(&at)) {
        for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
            at.delimiter = *delimiter;
            int count = count_headings(in, at);
            if (count <= best) continue;
            best = count;
            in->cursor = at;
            if (best >= in->column_count) return PO_OK;
        }
    }
    return best ? PO_OK : refuse_headless(in, error);
}

static po_status read_record(reader *in, po_error *error) {
    int line = in->cursor.line;
    po_error cause;
    po_status status = po_csv_read(&in->cursor, &in->record, &cause);
    if (status != PO_OK)
        po_error_set(error, "%s, line %d, column %d: %s", in->source, line, in->record.count + 1,
                     cause.message);
    return status;
}

/* Even a column that may be left empty must be there, or a misspelt heading would lose it. */
static po_status check_column(const reader *in, int column, int line, po_error *error) {
    const char *name = in->table->parameter->columns[column].name;
    int count = 0;
    for (int i = 0; i < in->width; i++) count += in->column_at[i] == column;
    if (count == 1) return PO_OK;
    if (count > 1)
        return PO_REFUSE(error, "%s, line %d: the column %s appears twice", in->source, line, name);

    po_suggestion extra = {.typed = name};
    const char *cell = in->record.cells;
    for (int i = 0; i < in->width; i++, cell = po_csv_next_cell(cell))
        if (in->column_at[i] < 0) po_suggestion_add(&extra, cell);
    if (!extra.nearest[0])
        return PO_REFUSE(error, "%s, line %d: the column %s is missing", in->source, line, name);
    return PO_REFUSE(error, "%s, line %d: the column %s is missing; is '%s' meant to be it?",
                     in->source, line, name, extra.nearest);
}

static po_status read_header(reader *in, po_error *error) {
    int line = in->cursor.line;
    PO_TRY(read_record(in, error));
    in->width = in->record.count;
    in->column_at = po_pool_take(&in->root->pool, (size_t)in->width * sizeof(int));
    if (!in->column_at) return PO_NO_MEMORY(error);
    const char *cell = in->record.cells;
    for (int i = 0; i < in->width; i++, cell = po_csv_next_cell(cell))
        in->column_at[i] = column_headed(in, cell);
    for (int column = 0; column < in->column_count; column++)
        PO_TRY(check_column(in, column, line, error));
    return PO_OK;
}

/* A note in an extra column does not make a row, nor does the end of a Markdown code block. */
static bool holds_values(const reader *in) {
    const char *cell = in->record.cells;
    if (in->record.count == 1 && strcmp(cell, "```") == 0) return false;
    for (int i = 0; i < in->record.filled; i++, cell = po_csv_next_cell(cell))
        if (*cell && (i >= in->width || in->column_at[i] >= 0)) return true;
    return false;
}

static po_status add_row(reader *in, int line, po_error *error) {
    po_value *table = in->table;
    if (in->record.filled > in->width)
        return PO_REFUSE(error,
                         "%s, line %d, column %d: the header has only %d columns; a cell that "
                         "holds the separator needs quotation marks",
                         in->source, line, in->record.filled, in->width);

    po_values *row = po_pool_take(&in->root->pool, sizeof *row);
    const char *cell = po_pool_copy(&in->root->pool, in->record.cells, in->record.size);
    if (!row || !cell) return PO_NO_MEMORY(error);
    *row = (po_values){.root = in->root,
                       .table = table,
                       .line = line,
                       .dot_may_group = in->cursor.delimiter != ','};
    PO_TRY(po_values_declare(row, table->parameter->columns, error));
    for (int i = 0; i < in->record.filled; i++, cell = po_csv_next_cell(cell))
        if (in->column_at[i] >= 0) row->values[in->column_at[i]].written = cell;
    po_row_rename(row, row->values[0].written ? row->values[0].written : "");
    table->rows[table->length++] = row;
    return PO_OK;
}

static po_status check_length(const reader *in, po_error *error) {
    const po_value *table = in->table;
    const po_parameter *parameter = table->parameter;
    int most = po_parameter_most(parameter);
    if (table->length > most)
        return PO_REFUSE(error, "%s, line %d: too many rows; the table %s holds at most %d",
                         in->source, table->rows[most]->line, parameter->name, most);
    if (table->length < parameter->fewest)
        return PO_REFUSE(error, "%s: too few rows (%d); the table %s needs at least %d", in->source,
                         table->length, parameter->name, parameter->fewest);
    return PO_OK;
}

static po_status read_rows(reader *in, const char *text, po_error *error) {
    po_value *table = in->table;
    int room = po_parameter_most(table->parameter) + 2; /* for totals, and for one row too many */
    table->rows = (po_values **)po_pool_take(&in->root->pool, (size_t)room * sizeof(po_values *));
    if (!table->rows) return PO_NO_MEMORY(error);

    PO_TRY(find_header(in, text, error));
    PO_TRY(read_header(in, error));
    while (*in->cursor.text && table->length < room) {
        int line = in->cursor.line;
        PO_TRY(read_record(in, error));
        if (holds_values(in)) PO_TRY(add_row(in, line, error));
    }
    if (table->written && table->length < room) PO_TRY(po_table_drop_totals(table, error));
    table->text = table->written ? table->written : "";
    table->number = -1;
    return check_length(in, error);
}

static po_status load_text(const char *path, const po_file_source *files, char **text,
                           po_error *error) {
    size_t size = 0;
    if (files) {
        const char *bytes = NULL;
        PO_TRY(files->read(files->context, path, &bytes, &size, error));
        return po_decode_text(path, bytes, size, text, error);
    }
    char *bytes = NULL;
    PO_TRY(po_read_file(path, &bytes, &size, error));
    po_status status = po_decode_text(path, bytes, size, text, error);
    free(bytes);
    return status;
}

po_status po_table_read(po_values *values, po_value *table, const po_file_source *files,
                        po_error *error) {
    const po_parameter *parameter = table->parameter;
    const char *path = table->written;
    if (!path && !parameter->preset) return PO_OK;
    if (path && !*path)
        return PO_REFUSE(error, "the table %s needs the path of a CSV file", parameter->name);

    reader in = {.root = values, .table = table, .source = path ? path : parameter->name};
    while (parameter->columns && parameter->columns[in.column_count].name) in.column_count++;
    if (in.column_count == 0)
        return PO_REFUSE(error, "the table %s is declared without columns", parameter->name);

    char *text = NULL;
    if (path) PO_TRY(load_text(path, files, &text, error));
    po_status status = read_rows(&in, text ? text : parameter->preset, error);
    free(in.record.cells);
    free(text);
    return status;
}
