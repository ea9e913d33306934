/* Records as HDF5 files; docs/files.md has the layout. Call these from one thread at a time. */
#ifndef ANALYSIS_STORE_STORE_H
#define ANALYSIS_STORE_STORE_H

#include "analysis/record.h"
#include "analysis/whole_file.h"

#define PO_FORMAT_NAME "playout"
/* The newest that is read. A file says 1 unless it has a table that only 2 can hold. */
#define PO_FORMAT_VERSION 2

typedef struct {
    const char *name;
    bool is_real; /* otherwise integers, with PO_MISSING_INTEGER for none */
} po_raw_column;

typedef union {
    int64_t integer;
    double real;
} po_raw_value;

/* One row per game, too many to hold in memory, so they are pulled in blocks. */
typedef struct {
    const po_raw_column *columns;
    int column_count;
    uint64_t rows;
    /* Fills values[column][0 .. count) with rows [first, first + count). Saving asks for each row
     * once, in order. */
    po_status (*read)(void *context, uint64_t first, size_t count, po_raw_value *const *values,
                      po_error *error);
    void *context;
} po_raw;

/* Writes the whole file or leaves `path` as it was. `raw` may be NULL. Equal records give equal
 * bytes. Call po_file_check before the work, and pass `replace` for each checkpoint after the
 * first. */
po_status po_store_save(const po_record *record, const po_raw *raw, const char *path, bool replace,
                        po_error *error);

/* Gives a record equal to the one saved, without its per-game rows. A missing, truncated, damaged,
 * foreign or newer file is PO_BAD_INPUT. */
po_status po_store_load(const char *path, po_record **record, po_error *error);
/* Only what running the experiment again needs: the answer and the sheets stay empty. */
po_status po_store_load_log(const char *path, po_record **record, po_error *error);

/* The per-game rows of a file, to read in any order or to save again; *raw is NULL if it has none.
 */
po_status po_store_open_raw(const char *path, po_raw **raw, po_error *error);
void po_store_close_raw(po_raw *raw);

/* The words of a record as JSON: its title, facts, findings, columns and figures. */
json_t *po_description_write(const po_record *record);

/* A record whose sheets have their columns but no rows, or NULL if the description is not valid.
 * The paths of its attachments are left in the description, under "inputs". */
po_record *po_description_read(json_t *description);

#endif
