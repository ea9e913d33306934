/* Tables that behave alike in every run: ordered keys, stable sorting, and read-only tables. */
#ifndef SCRIPTING_TABLES_H
#define SCRIPTING_TABLES_H

#include "scripting/sandbox.h"

enum { PO_LUA_MOST_DEPTH = 16 };

/* Makes a table read-only in place, by moving its contents to a table behind it. */
void po_lua_freeze(lua_State *lua, int table);
/* For a frozen table, pushes the one behind it. Otherwise pushes nothing and gives false. */
bool po_lua_push_frozen(lua_State *lua, int table);
/* Pushes a table that raw access can read: the same one, the one behind it, or a snapshot of an
 * object with the metamethod "__contents". */
void po_lua_push_contents(lua_State *lua, int table);

/* Pushes a list of the keys (numbers, then texts, then booleans, each rising), and gives its
 * length. */
int po_lua_push_keys(lua_State *lua, int contents);

/* Checks that an argument is a list, and gives its length. */
int po_lua_check_list(lua_State *lua, int argument);
/* False if walking from item 1 would miss what the table holds: it has gaps, or only names. */
bool po_lua_is_list(lua_State *lua, int table);
/* Fails if it finds an item outside places 1 to `count`, the table's length. */
void po_lua_refuse_strays(lua_State *lua, int table, int count, const char *what);

int po_lua_pairs(lua_State *lua);
int po_lua_sort(lua_State *lua);
int po_lua_copy(lua_State *lua);

#endif
