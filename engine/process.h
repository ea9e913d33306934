/* Runs another program to its end. No shell is involved, and the caller's signal handlers stay as
 * they are: it works even if they ignore SIGCHLD or reap every child. */
#ifndef ENGINE_PROCESS_H
#define ENGINE_PROCESS_H

#include <glib.h>
#include <playout/status.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    const char *name;             /* for messages */
    const char *const *arguments; /* end with NULL; the first is the program, sought on the PATH */
    const char *input;            /* its standard input, or NULL for none */
    GString *output, *complaints; /* gain its standard output and error; either may be NULL */
    /* For work in the background, both or neither. Once `stop` is set, or if the caller dies, the
     * program and all that it started are killed, and `scratch`, their TMPDIR, is removed. */
    const atomic_bool *stop;
    const char *scratch;
} po_process;

/* Fails unless the program exits with 0. The message then quotes its last line of complaint. */
po_status po_process_run(const po_process *process, po_error *error);

/* Removes a folder and the files in it. */
void po_remove_scratch(const char *folder);

#endif
