/* Scripts as native code, as an experiment sees that. */
#ifndef SCRIPTING_COMPILING_H
#define SCRIPTING_COMPILING_H

#include <glib.h>
#include <playout/status.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
    PO_COMPILE_AUTO,   /* from the cache, or else in the background while the interpreter plays */
    PO_COMPILE_ALWAYS, /* as the script is loaded, which fails if it cannot be compiled */
    PO_COMPILE_NEVER,
} po_compile_mode;

/* For NULL it reads PLAYOUT_COMPILE, and without that gives auto. */
po_status po_compile_mode_parse(const char *name, po_compile_mode *mode, po_error *error);

/* It serves any number of scenarios and threads, and must outlive them. Freeing it stops the builds
 * that are under way. */
typedef struct po_compiler po_compiler;
po_compiler *po_compiler_new(po_compile_mode mode);
void po_compiler_free(po_compiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_compiler, po_compiler_free)
/* Once `interrupt` is set, `always` waits no longer, and fails. It may be NULL. */
void po_compiler_heed(po_compiler *compiler, const atomic_bool *interrupt);
po_compile_mode po_compiler_mode(const po_compiler *compiler);

/* The share of the scripts' games that native code played, on the stages that have been closed.
 * Negative if no script was loaded. */
double po_compiled_share(po_compiler *compiler);
/* Why scripts play more slowly than they could, to g_free. NULL if there is nothing worth saying
 * that has not been said. `is_final` adds what is only known once the games are over. */
char *po_compiler_advice(po_compiler *compiler, bool is_final);

/* For another process to add to its own: what has happened since the last call. It is floating. */
GVariant *po_compiler_take_news(po_compiler *compiler);
void po_compiler_add_news(po_compiler *compiler, GVariant *news);

#endif
