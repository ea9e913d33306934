/* The text of a script, and what its file says about it. */
#ifndef SCRIPTING_SOURCE_H
#define SCRIPTING_SOURCE_H

#include "engine/values/values.h"

typedef struct {
    char *path, *text;
    char *metered; /* the text that is run; see meter.c */
    char *name;    /* the file's, without folder and extension */
    char *help;    /* the comment on its first line */
} po_lua_source;

/* Release the source even after a failure. */
po_status po_lua_source_read(po_lua_source *source, const char *path, const po_file_source *files,
                             po_error *error);
void po_lua_source_release(po_lua_source *source);

/* meter.c: bounds a script's time by counting down a variable in every loop and function.
 *
 * Lua's own count hook would do, but it is consulted at every instruction, which took a quarter of
 * the time of Pig. The statements that are added here keep every line's number. */

#define PO_LUA_FUEL 10000000
/* A local of the chunk, and the first upvalue of each of its functions. */
#define PO_LUA_FUEL_NAME "_PLAYOUT_FUEL"
/* The global function that is called when it runs out. */
#define PO_LUA_STOP_NAME "_PLAYOUT_STOP"

/* The caller frees it. */
char *po_lua_metered(const char *text);

#endif
