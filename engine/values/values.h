/* Turns what users write into checked values. */
#ifndef ENGINE_VALUES_VALUES_H
#define ENGINE_VALUES_VALUES_H

#include <playout/parameters.h>
#include <stddef.h>

/* KEY=VALUE. The key is a parameter, or TABLE.ROW.COLUMN. */
typedef struct {
    const char *key, *value;
} po_setting;

/* Where the files that a scenario names come from: the disk, or a result file that holds copies.
 * `read` gives bytes that live as long as the source, followed by a NUL that `size` leaves out. */
typedef struct {
    po_status (*read)(void *context, const char *path, const char **bytes, size_t *size,
                      po_error *error);
    void *context;
} po_file_source;

enum { PO_MAX_FILE_MIB = 16 };

/* Reads a whole file or pipe, followed by a NUL that `size` leaves out. The caller frees it. */
po_status po_read_file(const char *path, char **bytes, size_t *size, po_error *error);
/* The same from `files`, or from the disk if that is NULL. */
po_status po_read_file_from(const po_file_source *files, const char *path, char **bytes,
                            size_t *size, po_error *error);

/* Turns UTF-8, UTF-16 or Windows-1252 into UTF-8 without a byte order mark. `bytes` is followed by
 * a NUL, and `path` is for messages. The caller frees the text. */
po_status po_decode_text(const char *path, const char *bytes, size_t size, char **text,
                         po_error *error);

typedef struct {
    const char *owner;              /* for messages: "dragonslayer", "agent cover" */
    const po_parameter *parameters; /* may be NULL; must outlive the values */
    const po_setting *settings;     /* a later one wins; cells apply after whole tables */
    int setting_count;
    const po_values *game;       /* where `of` is looked up; NULL for a game's own values */
    const po_file_source *files; /* NULL reads the disk */
} po_values_request;

po_status po_values_create(const po_values_request *request, po_values **values, po_error *error);
void po_values_free(po_values *values);

enum { PO_MOST_WARNINGS = 20 };

/* Notes a likely slip in a table or a script, in whole sentences, while a scenario is being made.
 * The values are those of its game, of an agent or of a row. A repeat is dropped. */
void po_values_warn(const po_values *values, const char *format, ...) PO_PRINTF(2, 3);
/* NULL past the last. A scenario's values also hold the warnings of its agents. */
const char *po_values_warning(const po_values *values, int index);

const po_parameter *po_values_parameters(const po_values *values);
/* Whether the value differs from its preset. */
bool po_values_changed(const po_values *values, const char *name);

/* What a key of a setting refers to: its declaration, and its present value as text. */
po_status po_values_find(const po_values *values, const char *key, const po_parameter **parameter,
                         const char **text, po_error *error);

/* A table as clean UTF-8 CSV that reads back to the same values. The caller frees it. */
po_status po_values_write_table(const po_values *values, const char *table, char **csv,
                                po_error *error);

/* Text as one CSV cell, quoted if need be. What a spreadsheet would run as a formula gains a
 * leading apostrophe, so print numbers yourself. The caller frees it. */
char *po_csv_cell(const char *text);

/* What a parameter allows, for people: "2 to 3", "fight or match", "1 to 8 numbers from 2 to 100".
 */
void po_parameter_describe_range(const po_parameter *parameter, char *text, size_t capacity);

#endif
