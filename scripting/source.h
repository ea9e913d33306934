/* The text of a script, and what its file says about it. */
#ifndef SCRIPTING_SOURCE_H
#define SCRIPTING_SOURCE_H

#include "engine/values/values.h"
#include "scripting/compile/compiler.h"
#include "scripting/host.h"

/* Lua cuts long chunk names short, so the path is put in afterwards. */
#define PO_LUA_CHUNK_NAME "script"

typedef struct {
    char *path, *text;
    char *metered;       /* the text that is run; see meter.c */
    char *name;          /* the file's, without folder and extension */
    char *help;          /* the comment on its first line */
    po_program *program; /* NULL if the text is not Lua */
    po_unit *unit;
    const struct po_lua_backend *backend; /* NULL if it is only ever interpreted */
} po_lua_source;

/* `variant` is that of its code in plain play. Release the source even after a failure. */
po_status po_lua_source_read(po_lua_source *source, const char *path, po_lua_loader loader,
                             unsigned variant, po_error *error);
void po_lua_source_release(po_lua_source *source);

#endif
