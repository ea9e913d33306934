/* The file in which blocks of rows gather during a run, since appending to HDF5 does not survive a
 * kill. It only grows, so any length that it once had describes a valid state. */
#ifndef RUNNER_ROWS_SIDE_FILE_H
#define RUNNER_ROWS_SIDE_FILE_H

#include "runner/rows/block.h"

/* Blocks that follow each other both in the file and in their games. */
typedef struct {
    uint64_t from, to, offset;
} po_stretch;

typedef struct {
    char *path;
    int descriptor;
    uint64_t length, games, rows;
    GArray *stretches;
} po_side_file;

typedef enum { PO_SIDE_CREATE, PO_SIDE_CONTINUE, PO_SIDE_READ } po_side_mode;

/* `identity` tells one run's rows from another's. Of an existing file the first `length` bytes are
 * checked, and to continue it the rest is cut off. */
po_status po_side_file_open(const char *path, po_side_mode mode, uint64_t identity, uint64_t length,
                            po_side_file **file, po_error *error);
void po_side_file_close(po_side_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_side_file, po_side_file_close)
/* Leaves alone a file of that name that holds anything else. */
void po_side_file_remove(const char *path);

/* Sorts the blocks, and adds all of them or none. */
po_status po_side_file_append(po_side_file *file, GPtrArray *blocks, po_error *error);
po_status po_side_file_sync(const po_side_file *file, po_error *error);

/* Zeroed, it stands before the first game. */
typedef struct {
    unsigned stretches_begun;
    uint64_t game, offset;
} po_side_cursor;

/* The blocks in the order of their games; NULL after the last. */
po_status po_side_file_next(po_side_file *file, po_side_cursor *cursor, GBytes **block,
                            po_error *error);

#endif
