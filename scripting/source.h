/* The text of a script, and what its file says about it. */
#ifndef SCRIPTING_SOURCE_H
#define SCRIPTING_SOURCE_H

#include "engine/values/values.h"
#include "scripting/compile/compiler.h"
#include "scripting/compile/places.h"
#include "scripting/host.h"

/* Lua cuts long chunk names short, so the path is put in afterwards. */
#define PO_LUA_CHUNK_NAME "script"

/* The global function that takes the list of the required files' functions, and the global table
 * of what they have returned. */
#define PO_LUA_MODULES_NAME "_PLAYOUT_MODULES"
#define PO_LUA_LOADED_NAME "_PLAYOUT_LOADED"

/* A file that `require` names. */
typedef struct {
    char *name, *path, *text;
    char *fault; /* why it cannot be loaded, or NULL */
} po_lua_module;

typedef struct {
    char *path, *text;
    GPtrArray *modules;
    GArray *starts;      /* of its files; see po_lua_place_of */
    char *metered;       /* the chunk that is run; see meter.c */
    char *name;          /* the file's, without folder and extension */
    char *help;          /* the comment on its first line */
    po_program *program; /* NULL if the text is not Lua */
    po_unit *unit;
    const po_file_source *files;          /* only while the scenario is being made */
    const struct po_lua_backend *backend; /* NULL if it is only ever interpreted */
} po_lua_source;

/* `variant` is that of its code in plain play. Release the source even after a failure. */
po_status po_lua_source_read(po_lua_source *source, const char *path, po_lua_loader loader,
                             unsigned variant, po_error *error);
void po_lua_source_release(po_lua_source *source);

bool po_lua_is_library_module(const char *name);
/* -1 if the script does not write that name out. */
int po_lua_module_number(const po_lua_source *source, const char *name);

/* Takes a line of the chunk, or 0 for none. */
void po_lua_note_hand_back(const po_lua_source *source, int line, const char *cause);

#endif
