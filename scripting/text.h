/* Values as text, never with an address in it. */
#ifndef SCRIPTING_TEXT_H
#define SCRIPTING_TEXT_H

#include "scripting/sandbox.h"

/* Pushes a value's text: a table's `name` if it has one, else its contents. */
const char *po_lua_push_text(lua_State *lua, int value);
/* The same for messages, where a string is quoted. */
const char *po_lua_push_quoted(lua_State *lua, int value);

/* Names are short, and for them this is faster than a call of strcmp. */
static inline bool po_lua_same(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

int po_lua_tostring(lua_State *lua);
int po_lua_format(lua_State *lua);
int po_lua_print(lua_State *lua);
int po_lua_say(lua_State *lua);

/* The library keeps Lua's own string.format in the registry under this name. */
#define PO_LUA_FORMAT "format"

#endif
