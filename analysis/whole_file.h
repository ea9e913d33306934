/* Files that are written whole or not at all: a temporary file beside the target, fsync, rename.
 * The program should ignore SIGXFSZ, so that a size limit is an error like a full disk. */
#ifndef ANALYSIS_WHOLE_FILE_H
#define ANALYSIS_WHOLE_FILE_H

#include <playout/status.h>
#include <stdbool.h>
#include <stddef.h>

/* Finds out before any work that `path` can be written and, unless `replace`, is not taken.
 * Otherwise PO_BAD_INPUT. Leaves nothing behind. */
po_status po_file_check(const char *path, bool replace, po_error *error);

po_status po_file_write(const char *path, const void *bytes, size_t size, bool replace,
                        po_error *error);

/* The same for a writer that needs a path: `fill` writes the file `draft`, which exists empty. */
typedef po_status po_file_filler(const char *draft, void *context, po_error *error);
po_status po_file_fill(const char *path, bool replace, po_file_filler *fill, void *context,
                       po_error *error);

#endif
