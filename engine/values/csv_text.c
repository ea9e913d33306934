#include "engine/values/csv_text.h"

#include "engine/values/pool.h"
#include "engine/values/spelling.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RECORD_KIB = 256 };

/* Looking past apostrophes lets a name that really begins with '= read back too. */
static bool looks_like_formula(const char *text) {
    char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r", first);
}

char *po_csv_cell(const char *text) {
    size_t length = strlen(text);
    char *guarded = malloc(length + 2);
    if (!guarded) return NULL;
    size_t guard = looks_like_formula(text);
    guarded[0] = '\'';
    memcpy(guarded + guard, text, length + 1);
    if (!strpbrk(text, ",;\"\t\r\n")) return guarded;

    size_t size = csv_write(NULL, 0, guarded, guard + length);
    char *quoted = calloc(size + 1, 1);
    if (quoted) csv_write(quoted, size, guarded, guard + length);
    free(guarded);
    return quoted;
}

void po_csv_skip_line(po_csv_cursor *cursor) {
    cursor->text += strcspn(cursor->text, "\r\n");
    cursor->text += *cursor->text == '\r';
    cursor->text += *cursor->text == '\n';
    cursor->line++;
}

const char *po_csv_next_cell(const char *cell) {
    return cell + strlen(cell) + 1;
}

typedef struct {
    po_csv_record *record;
    bool ended, out_of_memory;
} reading;

static void add_cell(void *bytes, size_t length, void *context) {
    reading *state = context;
    po_csv_record *record = state->record;
    size_t needed = record->size + length + 1;
    if (needed > record->capacity) {
        char *grown = realloc(record->cells, 2 * needed);
        if (!grown) {
            state->out_of_memory = true;
            return;
        }
        record->cells = grown;
        record->capacity = 2 * needed;
    }
    char *cell = record->cells + record->size;
    if (length) memcpy(cell, bytes, length);
    cell[length] = '\0';
    po_tidy(cell);
    if (*cell == '\'' && looks_like_formula(cell)) memmove(cell, cell + 1, strlen(cell));
    record->size += strlen(cell) + 1;
    record->count++;
    if (*cell) record->filled = record->count;
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    ((reading *)context)->ended = true;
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
        if (csv_parse(parser, line, length, add_cell, end_record, state) == length) continue;
        if (csv_error(parser) != CSV_EPARSE) return PO_NO_MEMORY(error);
        return PO_REFUSE(error, "a quotation mark is unclosed or stray; put the cell in quotation "
                                "marks, and double those inside it");
    }
    if (csv_fini(parser, add_cell, end_record, state) != 0)
        return PO_REFUSE(error, "a quotation mark is never closed");
    return state->out_of_memory ? PO_NO_MEMORY(error) : PO_OK;
}

/* libcsv's own test counts tabs too, even where they separate the cells. */
static int is_space(unsigned char character) {
    return character == ' ';
}

po_status po_csv_read(po_csv_cursor *cursor, po_csv_record *record, po_error *error) {
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0)
        return PO_NO_MEMORY(error);
    csv_set_delim(&parser, (unsigned char)cursor->delimiter);
    if (cursor->delimiter == '\t') csv_set_space_func(&parser, is_space);
    *record = (po_csv_record){.cells = record->cells, .capacity = record->capacity};
    po_status status = feed_record(&parser, cursor, &(reading){.record = record}, error);
    csv_free(&parser);
    return status;
}
