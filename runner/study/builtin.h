/* The files of games/NAME/studies/, which are part of the program. */
#ifndef RUNNER_STUDY_BUILTIN_H
#define RUNNER_STUDY_BUILTIN_H

#include <stddef.h>

/* They are read like any input, from this folder that is on no disk. */
#define PO_BUILTIN_FOLDER "@studies"

typedef struct {
    const char *name, *bytes; /* followed by a NUL that `size` leaves out */
    size_t size;
} po_builtin_file;

/* Sorted by name; the last is zeroed. */
extern const po_builtin_file po_builtin_files[];

#endif
