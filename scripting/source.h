/* The text of a script, and what its file says about it. */
#ifndef SCRIPTING_SOURCE_H
#define SCRIPTING_SOURCE_H

#include "engine/values/values.h"

typedef struct {
    char *path, *text;
    char *metered; /* the text that is run; see meter.h */
    char *name;    /* the file's, without folder and extension */
    char *help;    /* the comment on its first line */
} po_lua_source;

/* Release the source even after a failure. */
po_status po_lua_source_read(po_lua_source *source, const char *path, const po_file_source *files,
                             po_error *error);
void po_lua_source_release(po_lua_source *source);

#endif
