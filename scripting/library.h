/* The part of Lua's standard library that is bounded and gives the same results in every run. */
#ifndef SCRIPTING_LIBRARY_H
#define SCRIPTING_LIBRARY_H

#include <lua.h>

/* Builds PO_LUA_LIBRARY and PO_LUA_INHERIT. */
int po_lua_open_library(lua_State *lua);

#endif
