/* Metatables and raw access, as scripts see them.
 *
 * The host has metatables of its own, on read-only tables and on the globals. A script neither sees
 * nor replaces them, and its raw access goes to the contents behind them. */
#include "scripting/library.h"

#include <string.h>

/* In each of the host's metatables: the one that the script gave the table, or false. */
static const char SCRIPTS_OWN;

void po_lua_mark_hosts(lua_State *lua, int metatable) {
    if (!po_sandbox_of(lua)->has_objects) return;
    metatable = lua_absindex(lua, metatable);
    lua_pushboolean(lua, false);
    lua_rawsetp(lua, metatable, &SCRIPTS_OWN);
}

bool po_lua_is_hosts(lua_State *lua, int metatable) {
    const bool is_marked = lua_rawgetp(lua, metatable, &SCRIPTS_OWN) != LUA_TNIL;
    lua_pop(lua, 1);
    return is_marked;
}

bool po_lua_push_metatable(lua_State *lua, int value) {
    if (!po_sandbox_of(lua)->has_objects || !lua_istable(lua, value) ||
        !lua_getmetatable(lua, value))
        return false;
    const int noted = lua_rawgetp(lua, -1, &SCRIPTS_OWN);
    if (noted == LUA_TBOOLEAN) {
        lua_pop(lua, 2);
        return false;
    }
    if (noted == LUA_TNIL) {
        lua_pop(lua, 1);
        if (lua_rawgetp(lua, LUA_REGISTRYINDEX, lua_topointer(lua, -1)) == LUA_TNIL)
            lua_copy(lua, -2, -1);
    }
    lua_remove(lua, -2);
    return true;
}

/* Lua reads metamethods raw, so for a read-only metatable it gets the table behind. The registry
 * leads back from there. */
void po_lua_set_metatable(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    if (lua_istable(lua, -1) && po_lua_push_frozen(lua, -1)) {
        lua_insert(lua, -2);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, lua_topointer(lua, -2));
    }
    lua_setmetatable(lua, table);
}

/* Its upvalues are a read-only object and its __index, which must not get the table behind. */
static int index_frozen(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 1);
    return 1;
}

void po_lua_freeze_object(lua_State *lua, int object) {
    const int metatable = lua_gettop(lua) + 1, methods = metatable + 1, guard = metatable + 2;
    luaL_checkstack(lua, 8, NULL);
    if (!po_lua_push_metatable(lua, object)) {
        po_lua_freeze(lua, object);
        return;
    }
    po_lua_push_contents(lua, metatable);
    lua_pushnil(lua);
    lua_setmetatable(lua, object);
    po_lua_freeze(lua, object);
    if (lua_rawequal(lua, methods, object)) {
        po_lua_push_contents(lua, object);
        lua_replace(lua, methods);
    }
    lua_getmetatable(lua, object);
    lua_pushvalue(lua, metatable);
    lua_rawsetp(lua, guard, &SCRIPTS_OWN);
    for (lua_pushnil(lua); lua_next(lua, methods); lua_settop(lua, guard + 1)) {
        const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        if (strncmp(name, "__", 2) != 0 || strcmp(name, "__newindex") == 0) continue;
        if (strcmp(name, "__index") != 0) {
            lua_setfield(lua, guard, name);
            continue;
        }
        po_lua_push_contents(lua, object);
        lua_createtable(lua, 0, 1);
        lua_pushvalue(lua, object);
        lua_pushvalue(lua, guard + 2);
        if (lua_isfunction(lua, -1)) lua_pushcclosure(lua, index_frozen, 2);
        lua_setfield(lua, guard + 4, name);
        lua_settop(lua, guard + 4);
        lua_setmetatable(lua, -2);
    }
    lua_settop(lua, metatable - 1);
}

static int get_metatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!po_lua_push_metatable(lua, 1))
        lua_pushnil(lua);
    else
        luaL_getmetafield(lua, 1, "__metatable");
    return 1;
}

static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    if (po_lua_push_frozen(lua, 1))
        po_lua_fail(lua, "this table is read-only, since all games share it: give the metatable to "
                         "a copy(...) of it");
    if (lua_getmetatable(lua, 1) && po_lua_is_hosts(lua, -1))
        po_lua_fail(lua, "the globals cannot have a metatable");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        po_lua_fail(lua, "cannot change a protected metatable");
    lua_settop(lua, 2);
    po_lua_set_metatable(lua, 1);
    return 1;
}

static int raw_get(lua_State *lua) {
    luaL_checkany(lua, 2);
    po_lua_push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

static int raw_set(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 3);
    lua_settop(lua, 3);
    if (po_lua_push_frozen(lua, 1)) return po_lua_refuse_change(lua);
    lua_rawset(lua, 1);
    return 1;
}

static int raw_length(lua_State *lua) {
    lua_settop(lua, 1);
    if (lua_type(lua, 1) != LUA_TSTRING) po_lua_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

const luaL_Reg po_lua_metatable_functions[] = {{"getmetatable", get_metatable},
                                               {"setmetatable", set_metatable},
                                               {"rawget", raw_get},
                                               {"rawset", raw_set},
                                               {"rawlen", raw_length},
                                               {0}};
