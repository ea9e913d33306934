/* From C to a shared object, by the system's compiler. */
#ifndef SCRIPTING_COMPILE_TOOLCHAIN_H
#define SCRIPTING_COMPILE_TOOLCHAIN_H

#include <glib.h>
#include <playout/status.h>
#include <stdatomic.h>

/* A hash of all that decides what the text is compiled to. To g_free. */
char *po_toolchain_key(const char *text);

/* Fails soon once `stop` is set. It leaves no file and no process behind. */
po_status po_toolchain_compile(const char *text, const atomic_bool *stop, GBytes **object,
                               po_error *error);

#endif
