/* Files that are written whole or not at all: a temporary file beside the target, fsync, rename.
 * The program should ignore SIGXFSZ, so that a size limit is an error like a full disk. */
#ifndef ANALYSIS_WHOLE_FILE_H
#define ANALYSIS_WHOLE_FILE_H

#include <glib.h>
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

/* The path that writing really replaces, with all links followed, to g_free. */
char *po_file_target(const char *path);
/* Whether two paths lead to one file, or would once it is written. */
bool po_same_file(const char *one, const char *other);

/* Keeps other playouts from writing `path`, until it is unlocked or the process ends. Refuses only
 * if another holds it; where the folder allows no lock, *lock is NULL. */
typedef struct po_file_lock po_file_lock;
po_status po_file_lock_take(const char *path, po_file_lock **lock, po_error *error);
void po_file_unlock(po_file_lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_file_lock, po_file_unlock)

#endif
