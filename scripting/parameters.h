/* A script's parameters and tables.
 *
 * A first run of the script finds them, and gives it their defaults. Later runs get the values that
 * the engine has checked. */
#ifndef SCRIPTING_PARAMETERS_H
#define SCRIPTING_PARAMETERS_H

#include "engine/pool.h"
#include "scripting/sandbox.h"

enum { PO_LUA_MOST_PARAMETERS = 128 };

typedef struct po_lua_parameters {
    po_pool *pool;
    po_parameter *list; /* NULL while there are none */
    int count;
    po_values *trial; /* held here, so that an error cannot lose it */
} po_lua_parameters;

int po_lua_parameter(lua_State *lua);
int po_lua_rows(lua_State *lua);

/* Pushes a read-only table of all the values by name. */
void po_lua_push_values(lua_State *lua, const po_values *values);
/* Makes `parameter` and `rows` give these values from now on. */
void po_lua_use_values(lua_State *lua, const po_values *values);

#endif
