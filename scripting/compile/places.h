/* A script and the files that it requires are one chunk. This leads from its lines to theirs. */
#ifndef SCRIPTING_COMPILE_PLACES_H
#define SCRIPTING_COMPILE_PLACES_H

#include <glib.h>

typedef struct {
    const char *path;
    int line;
} po_lua_place;

/* `starts` has a place for each file, with the line of the chunk where that begins. The script
 * comes last, and line 0, which is none, counts as its. */
static inline po_lua_place po_lua_place_of(const GArray *starts, int line) {
    const po_lua_place *file = &g_array_index(starts, po_lua_place, starts->len - 1);
    if (line <= 0) return (po_lua_place){file->path};
    while (file->line > line) file--;
    return (po_lua_place){file->path, line - file->line + 1};
}

#endif
