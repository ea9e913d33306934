/* A script's views, for engine/view_walk.h. */
#ifndef SCRIPTING_WALK_H
#define SCRIPTING_WALK_H

#include "engine/view_walk.h"

/* It hands a match in compiled code to its backend's reader. */
extern const po_view_reader po_lua_view_reader;

#endif
