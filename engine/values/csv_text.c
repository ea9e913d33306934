/* CSV text: reading its rows, and writing cells and tables. */
#include "engine/names.h"
#include "engine/text.h"
#include "engine/values/bindings.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { MAX_RECORD_KIB = 256 };
enum { STRICT_OPTIONS = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL };

/* Looking past apostrophes lets a name that really begins with '= read back too. */
static bool looks_like_formula(const char *text) {
    char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r", first);
}

char *po_csv_cell(const char *text) {
    g_autofree char *guarded = g_strconcat(looks_like_formula(text) ? "'" : "", text, NULL);
    if (!strpbrk(text, ",;\"\t\r\n")) return g_steal_pointer(&guarded);
    size_t size = csv_write(NULL, 0, guarded, strlen(guarded));
    char *quoted = g_malloc0(size + 1);
    csv_write(quoted, size, guarded, strlen(guarded));
    return quoted;
}

static void write_cell(GString *out, int column, const char *text, bool is_number) {
    g_autofree char *cell = is_number ? g_strdup(text) : po_csv_cell(text);
    g_string_append_printf(out, "%s%s", column ? "," : "", cell);
}

static bool is_empty(const po_values *row) {
    for (int i = 0; i < row->count; i++)
        if (row->values[i].text) return false;
    return true;
}

static char *write_table(const po_binding *table) {
    const po_parameter *columns = table->parameter->columns;
    GString *out = g_string_new(NULL);
    for (int i = 0; columns[i].name; i++) write_cell(out, i, columns[i].name, false);
    for (int row = 0; row < table->length; row++) {
        g_string_append_c(out, '\n');
        for (int i = 0; columns[i].name; i++) {
            const po_binding *cell = &table->rows[row]->values[i];
            write_cell(out, i, cell->text ? cell->text : "",
                       (columns[i].type == PO_INT || columns[i].type == PO_REAL) &&
                           !isnan(cell->number));
        }
        /* A row with nothing in it would be skipped. */
        if (is_empty(table->rows[row])) g_string_append_c(out, '-');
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

void po_csv_skip_line(po_csv_cursor *cursor) {
    cursor->text += strcspn(cursor->text, "\r\n");
    cursor->text += *cursor->text == '\r';
    cursor->text += *cursor->text == '\n';
    cursor->line++;
}

typedef struct {
    GPtrArray *cells;
    bool ended;
} reading;

static void add_cell(void *bytes, size_t length, void *context) {
    char *cell = g_strndup(length ? bytes : "", length);
    po_tidy(cell);
    if (*cell == '\'' && looks_like_formula(cell)) memmove(cell, cell + 1, strlen(cell));
    g_ptr_array_add(((reading *)context)->cells, cell);
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    ((reading *)context)->ended = true;
}

/* A quotation mark inside an unquoted cell is an inch mark. libcsv takes it only if it is lenient
 * throughout, and a stray one in a quoted cell would then swallow the rows after it. */
static bool feed_line(struct csv_parser *parser, const char *line, size_t length, reading *state) {
    for (size_t fed = 0;; fed++) {
        fed += csv_parse(parser, line + fed, length - fed, add_cell, end_record, state);
        if (fed == length) return true;
        if (csv_error(parser) != CSV_EPARSE || parser->quoted) return false;
        csv_set_opts(parser, CSV_REPALL_NL);
        const bool taken = csv_parse(parser, line + fed, 1, add_cell, end_record, state) == 1;
        csv_set_opts(parser, STRICT_OPTIONS);
        if (!taken) return false;
    }
}

/* Feeds whole lines, which is how the cursor knows its line. */
static po_status feed_record(struct csv_parser *parser, po_csv_cursor *cursor, reading *state,
                             po_error *error) {
    const char *start = cursor->text;
    while (*cursor->text && !state->ended) {
        const char *line = cursor->text;
        po_csv_skip_line(cursor);
        if (cursor->text - start > (ptrdiff_t)MAX_RECORD_KIB * 1024)
            return PO_REFUSE(error, "the row is longer than %d KiB", MAX_RECORD_KIB);
        size_t length = (size_t)(cursor->text - line);
        if (feed_line(parser, line, length, state)) continue;
        if (csv_error(parser) != CSV_EPARSE) return PO_NO_MEMORY(error);
        return PO_REFUSE(error, "a quotation mark is unclosed or stray; put the cell in quotation "
                                "marks, and double those inside it");
    }
    if (csv_fini(parser, add_cell, end_record, state) != 0)
        return PO_REFUSE(error, "a quotation mark is never closed");
    return PO_OK;
}

/* libcsv's own test counts tabs too, even where they separate the cells. */
static int is_space(unsigned char character) {
    return character == ' ';
}

static po_status read_record(po_csv_cursor *cursor, char quote, GPtrArray *cells, po_error *error) {
    struct csv_parser parser;
    csv_init(&parser, STRICT_OPTIONS);
    csv_set_delim(&parser, (unsigned char)cursor->delimiter);
    csv_set_quote(&parser, (unsigned char)quote);
    if (cursor->delimiter == '\t') csv_set_space_func(&parser, is_space);
    g_ptr_array_set_size(cells, 0);
    po_status status = feed_record(&parser, cursor, &(reading){.cells = cells}, error);
    csv_free(&parser);
    return status;
}

po_status po_csv_read(po_csv_cursor *cursor, GPtrArray *cells, po_error *error) {
    const po_csv_cursor start = *cursor;
    const po_status status = read_record(cursor, '"', cells, error);
    if (status != PO_BAD_INPUT || start.delimiter != '\t' || cursor->line != start.line + 1)
        return status;
    /* Between tabs, spreadsheets leave a cell such as "Big" Jim as it is. */
    *cursor = start;
    return read_record(cursor, '\0', cells, error);
}
