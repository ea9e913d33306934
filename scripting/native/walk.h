/* A compiled script's views, item for item as the interpreter gives them. */
#ifndef SCRIPTING_NATIVE_WALK_H
#define SCRIPTING_NATIVE_WALK_H

#include "engine/view_walk.h"

extern const po_view_reader po_native_view_reader;

#endif
