/* The functions that every script has: a part of Lua's standard library that is bounded and gives
 * the same results in every run, and dice. */
#ifndef SCRIPTING_LIBRARY_H
#define SCRIPTING_LIBRARY_H

#include "scripting/sandbox.h"
#include <lua.h>

/* Builds PO_LUA_LIBRARY and PO_LUA_INHERIT. */
int po_lua_open_library(lua_State *lua);
/* "roll", "math" or "math.floor". It raises no error. */
void po_lua_push_library_member(lua_State *lua, const char *name);

/* chance.c: dice and cards for scripts. Every one of them comes down to the sandbox's `draw`. */

extern const luaL_Reg po_lua_chance_functions[];
int po_lua_random(lua_State *lua);

_Noreturn void po_lua_refuse_enumerating(lua_State *lua);

/* tables.c: tables that behave alike in every run: ordered keys, stable sorting, and read-only
 * tables. */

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
int po_lua_next(lua_State *lua);
/* For an assignment to a read-only table, with that and the key as its arguments. */
int po_lua_refuse_change(lua_State *lua);
int po_lua_sort(lua_State *lua);
int po_lua_copy(lua_State *lua);

/* patterns.c: these have Lua's own function as their upvalue, and bound the steps that it takes. */

int po_lua_guard_find(lua_State *lua);
int po_lua_guard_match(lua_State *lua);
int po_lua_guard_gmatch(lua_State *lua);
int po_lua_guard_gsub(lua_State *lua);

/* metatables.c: a script's own metatables, kept apart from the host's. */

extern const luaL_Reg po_lua_metatable_functions[];

/* Only a script that may have metatables needs these marks, so only its sandbox gets them. */
void po_lua_mark_hosts(lua_State *lua, int metatable);
bool po_lua_is_hosts(lua_State *lua, int metatable);
/* Pushes the metatable that the script gave a value. Otherwise pushes nothing and gives false. */
bool po_lua_push_metatable(lua_State *lua, int value);
/* Pops a metatable or nil, for a table that is not frozen. */
void po_lua_set_metatable(lua_State *lua, int table);
/* As po_lua_freeze, but the table keeps its metamethods. Its metatable must be frozen too before
 * the script runs again. The index counts from the bottom. */
void po_lua_freeze_object(lua_State *lua, int object);

/* modules.c */

int po_lua_require(lua_State *lua);
int po_lua_keep_modules(lua_State *lua);

/* text.c: values as text, never with an address in it. */

/* Pushes a value's text: for a table what its __tostring gives, or its `name`, or its contents. */
const char *po_lua_push_text(lua_State *lua, int value);
/* The same without __tostring, for a card that stands for a named move. */
const char *po_lua_push_name(lua_State *lua, int value);
/* The same for a seat's view: a table with its fields, or unless `in_full` a row by its name. */
const char *po_lua_push_shown(lua_State *lua, int value, bool in_full);
/* The same for messages, where a string is quoted. */
const char *po_lua_push_quoted(lua_State *lua, int value);

/* Names are short, and for them this is faster than a call of strcmp. */
static inline bool po_lua_same(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

int po_lua_tostring(lua_State *lua);
int po_lua_format(lua_State *lua);

/* The library keeps Lua's own string.format in the registry under this name. */
#define PO_LUA_FORMAT "format"

#endif
