/* From a user's file to UTF-8 text. */
#ifndef ENGINE_VALUES_FILES_H
#define ENGINE_VALUES_FILES_H

#include <playout/status.h>
#include <stddef.h>

enum { PO_MAX_FILE_MIB = 16 };

/* Reads a whole file or pipe, followed by a NUL that `size` leaves out. The caller frees it. */
po_status po_read_file(const char *path, char **bytes, size_t *size, po_error *error);

/* Turns UTF-8, UTF-16 or Windows-1252 into UTF-8 without a byte order mark. `bytes` is followed by
 * a NUL, and `path` is for messages. The caller frees the text. */
po_status po_decode_text(const char *path, const char *bytes, size_t size, char **text,
                         po_error *error);

#endif
