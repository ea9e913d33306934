/* Finds a table in text as a spreadsheet saved it. */
#include "engine/names.h"
#include "engine/values/bindings.h"

#include <string.h>

typedef struct {
    po_values *root;
    po_binding *table;
    const char *source; /* for messages */
    int first_line;
    int column_count;
    const char **words; /* of a deck's columns; see po_heading_word */
    po_csv_cursor cursor;
    GPtrArray *cells; /* of the row that was read last */
    int *column_at;   /* for each cell of the header: its column, or -1 for an extra one */
    int width;
} reader;

static const char *cell_at(const reader *in, int index) {
    return in->cells->pdata[index];
}

/* The count of cells, without the empty ones at the end. */
static int count_filled(const reader *in) {
    int count = (int)in->cells->len;
    while (count > 0 && !*cell_at(in, count - 1)) count--;
    return count;
}

/* "Energy Cost" and "energy-cost" both head energy_cost. */
static int column_headed(const reader *in, const char *heading) {
    g_autofree char *joined = g_strdelimit(g_strdup(heading), " -", '_');
    const po_parameter *columns = in->table->parameter->columns;
    for (int i = 0; i < in->column_count; i++)
        if (po_same_name(columns[i].name, heading)) return i;
    for (int i = 0; i < in->column_count; i++)
        if (po_same_name(columns[i].name, joined)) return i;
    return -1;
}

/* In a deck, "Cost ($)" heads cost too, where no heading is closer. */
static int column_loosely_headed(const reader *in, const char *heading) {
    g_autofree char *word = in->words ? po_heading_word(heading) : NULL;
    for (int i = 0; word && *word && i < in->column_count; i++)
        if (po_same_name(in->words[i], word)) return i;
    return -1;
}

/* Fills `column_at` for the cells that were read last, and counts those that head a column. */
static int match_headings(const reader *in, int *column_at) {
    g_autofree bool *headed = g_new0(bool, (size_t)in->column_count);
    int count = 0;
    for (int i = 0; i < (int)in->cells->len; i++)
        if ((column_at[i] = column_headed(in, cell_at(in, i))) >= 0) headed[column_at[i]] = true;
    for (int i = 0; i < (int)in->cells->len; i++) {
        const int loose = column_at[i] < 0 ? column_loosely_headed(in, cell_at(in, i)) : -1;
        if (loose >= 0 && !headed[loose]) column_at[i] = loose;
        count += column_at[i] >= 0;
    }
    return count;
}

static int count_headings(reader *in, po_csv_cursor at) {
    if (po_csv_read(&at, in->cells, NULL) != PO_OK) return 0;
    g_autofree int *column_at = g_new(int, in->cells->len + 1);
    return match_headings(in, column_at);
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
    po_csv_cursor at = {.text = text, .line = in->first_line};
    for (; *at.text && at.line - in->first_line <= PO_MOST_TITLE_LINES; po_csv_skip_line(&at)) {
        for (const char *delimiter = PO_DELIMITERS; *delimiter; delimiter++) {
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
    po_status status = po_csv_read(&in->cursor, in->cells, &cause);
    if (status != PO_OK)
        po_error_set(error, "%s, line %d, column %d: %s", in->source, line, (int)in->cells->len + 1,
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
    for (int i = 0; i < in->width; i++)
        if (in->column_at[i] < 0) po_suggestion_add(&extra, cell_at(in, i));
    if (!extra.nearest[0])
        return PO_REFUSE(error, "%s, line %d: the column %s is missing", in->source, line, name);
    return PO_REFUSE(error, "%s, line %d: the column %s is missing; is '%s' meant to be it?",
                     in->source, line, name, extra.nearest);
}

static po_status read_header(reader *in, po_error *error) {
    int line = in->cursor.line;
    PO_TRY(read_record(in, error));
    in->width = (int)in->cells->len;
    in->column_at = po_pool_take(&in->root->pool, (size_t)in->width * sizeof(int));
    match_headings(in, in->column_at);
    for (int column = 0; column < in->column_count; column++)
        PO_TRY(check_column(in, column, line, error));
    return PO_OK;
}

/* A note in an extra column does not make a row, nor does the end of a Markdown code block. */
static bool holds_values(const reader *in) {
    if (in->cells->len == 1 && strcmp(cell_at(in, 0), "```") == 0) return false;
    for (int i = 0; i < (int)in->cells->len; i++)
        if (*cell_at(in, i) && (i >= in->width || in->column_at[i] >= 0)) return true;
    return false;
}

static po_status add_row(reader *in, int line, po_error *error) {
    po_binding *table = in->table;
    const int filled = count_filled(in);
    if (filled > in->width)
        return PO_REFUSE(error,
                         "%s, line %d, column %d: the header has only %d columns; a cell that "
                         "holds the separator needs quotation marks",
                         in->source, line, filled, in->width);

    po_values *row = po_pool_take(&in->root->pool, sizeof *row);
    *row = (po_values){.root = in->root,
                       .table = table,
                       .line = line,
                       .number_style =
                           in->cursor.delimiter == ',' ? PO_NUMBER_PLAIN : PO_NUMBER_DOT_MAY_GROUP};
    po_values_declare(row, table->parameter->columns);
    for (int i = 0; i < filled; i++)
        if (in->column_at[i] >= 0)
            row->values[in->column_at[i]].written = po_pool_copy(&in->root->pool, cell_at(in, i));
    po_row_rename(row, row->values[0].written ? row->values[0].written : "");
    table->rows[table->length++] = row;
    return PO_OK;
}

static po_status check_length(const reader *in, po_error *error) {
    const po_binding *table = in->table;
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
    po_binding *table = in->table;
    /* Two more, for totals and for one row too many. A row takes at least a byte of the text. */
    int room = MIN(po_parameter_most(table->parameter), (int)strlen(text)) + 2;
    table->rows = (po_values **)po_pool_take(&in->root->pool, (size_t)room * sizeof(po_values *));

    PO_TRY(find_header(in, text, error));
    PO_TRY(read_header(in, error));
    while (*in->cursor.text && table->length < room) {
        int line = in->cursor.line;
        PO_TRY(read_record(in, error));
        if (holds_values(in)) PO_TRY(add_row(in, line, error));
    }
    if (table->length < room) PO_TRY(po_drop_totals(table, error));
    table->text = table->written ? table->written : "";
    table->number = -1;
    return check_length(in, error);
}

static po_status read_file(reader *in, const po_file_source *files, po_error *error) {
    g_autofree char *bytes = NULL, *text = NULL;
    size_t size = 0;
    PO_TRY(po_read_file_from(files, in->source, &bytes, &size, error));
    PO_TRY(po_decode_text(in->source, bytes, size, &text, error));
    return read_rows(in, text, error);
}

static void prepare_for_deck(reader *in, const po_deck *deck) {
    po_pool *pool = &in->root->pool;
    in->words = (const char **)po_pool_take(pool, (size_t)in->column_count * sizeof(char *));
    for (int i = 0; i < in->column_count; i++)
        in->words[i] = po_pool_adopt(pool, po_heading_word(deck->columns[i].name));
    if (in->table->written) return;
    in->source = deck->source;
    in->first_line = deck->first_line;
}

po_status po_table_read(po_values *values, po_binding *table, const po_file_source *files,
                        po_error *error) {
    const po_parameter *parameter = table->parameter;
    const char *path = table->written;
    if (!path && !parameter->preset) return PO_OK;
    if (path && !*path)
        return PO_REFUSE(error, "the table %s needs the path of a CSV file", parameter->name);

    reader in = {values, table, path ? path : parameter->name, .first_line = 1};
    while (parameter->columns && parameter->columns[in.column_count].name) in.column_count++;
    if (in.column_count == 0)
        return PO_REFUSE(error, "the table %s is declared without columns", parameter->name);
    if (po_deck_of(parameter)) prepare_for_deck(&in, po_deck_of(parameter));

    in.cells = g_ptr_array_new_with_free_func(g_free);
    po_status status =
        path ? read_file(&in, files, error) : read_rows(&in, parameter->preset, error);
    g_ptr_array_unref(in.cells);
    return status;
}
