#include "scripting/library.h"

#include <string.h>

enum { DEPTH_SHOWN = 3, ITEMS_SAID = 64, ITEMS_SHOWN = 1000 };

/* A seat is shown a table's own fields, as an agent is, and never what __tostring makes of it. */
typedef enum { AS_SAID, IN_BRIEF, IN_FULL } wording;

static const char *push_text(lua_State *lua, int value, int depth, wording how);

static bool is_name(lua_State *lua, int key) {
    return lua_type(lua, key) == LUA_TSTRING && po_lua_same(lua_tostring(lua, key), "name");
}

static void push_table_text(lua_State *lua, int contents, int depth, wording how, bool is_named) {
    const int count = po_lua_push_keys(lua, contents), keys = lua_gettop(lua);
    const int most = how == AS_SAID ? ITEMS_SAID : ITEMS_SHOWN;
    lua_pushliteral(lua, "{");
    for (int i = 1, items = 0; i <= count && i <= most; i++) {
        lua_pushstring(lua, items > 0 ? ", " : "");
        lua_rawgeti(lua, keys, i);
        int key = lua_gettop(lua);
        if (is_named && is_name(lua, key)) {
            lua_pop(lua, 2);
            continue;
        }
        bool listed = lua_isinteger(lua, key) && lua_tointeger(lua, key) == i;
        if (listed)
            lua_pushliteral(lua, "");
        else
            push_text(lua, key, depth, how);
        lua_pushstring(lua, listed ? "" : " = ");
        lua_rotate(lua, key, -1);
        lua_rawget(lua, contents);
        push_text(lua, -1, depth + 1, how);
        lua_remove(lua, -2);
        lua_concat(lua, 5);
        items++;
    }
    lua_pushstring(lua, count > most ? ", ...}" : "}");
    lua_concat(lua, 2);
}

static const char *push_own_text(lua_State *lua, int value, int depth, wording how) {
    int type = lua_type(lua, value), result = lua_gettop(lua) + 1;
    luaL_checkstack(lua, 12, NULL);
    if (type == LUA_TFUNCTION) return lua_pushliteral(lua, "function");
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) return luaL_tolstring(lua, value, NULL);
    value = lua_absindex(lua, value);
    po_lua_push_contents(lua, value);
    const bool is_read_only = !lua_rawequal(lua, value, result);
    lua_pushliteral(lua, "name");
    const bool is_named = lua_rawget(lua, result) == LUA_TSTRING;
    if (!is_named || how == IN_FULL || (how == IN_BRIEF && !is_read_only)) {
        if (depth < DEPTH_SHOWN)
            push_table_text(lua, result, depth, how, is_named);
        else
            lua_pushliteral(lua, "{...}");
        if (is_named)
            lua_pushfstring(lua, "%s %s", lua_tostring(lua, result + 1), lua_tostring(lua, -1));
    }
    lua_replace(lua, result);
    lua_settop(lua, result);
    return lua_tostring(lua, -1);
}

static const char *push_text(lua_State *lua, int value, int depth, wording how) {
    luaL_checkstack(lua, 3, NULL);
    if (how != AS_SAID || !lua_istable(lua, value) || !luaL_callmeta(lua, value, "__tostring"))
        return push_own_text(lua, value, depth, how);
    if (!lua_isstring(lua, -1))
        po_lua_fail(lua, "__tostring must return a text, not a %s", luaL_typename(lua, -1));
    return lua_tostring(lua, -1);
}

const char *po_lua_push_name(lua_State *lua, int value) {
    return push_own_text(lua, value, 0, AS_SAID);
}

const char *po_lua_push_text(lua_State *lua, int value) {
    return push_text(lua, value, 0, AS_SAID);
}

const char *po_lua_push_shown(lua_State *lua, int value, bool in_full) {
    return push_text(lua, value, 0, in_full ? IN_FULL : IN_BRIEF);
}

const char *po_lua_push_quoted(lua_State *lua, int value) {
    if (lua_type(lua, value) != LUA_TSTRING) return po_lua_push_text(lua, value);
    return lua_pushfstring(lua, "'%s'", lua_tostring(lua, value));
}

int po_lua_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    po_lua_push_text(lua, 1);
    return 1;
}

int po_lua_format(lua_State *lua) {
    size_t size = 0;
    const char *format = luaL_checklstring(lua, 1, &size);
    for (const char *c = format; c < format + size; c++) {
        if (*c != '%') continue;
        c += 1 + strspn(c + 1, "-+ #.0123456789");
        if (*c == 'p') po_lua_fail(lua, "%%p would print an address, which differs between runs");
    }
    int count = lua_gettop(lua);
    for (int i = 2; i <= count; i++) {
        if (lua_type(lua, i) < LUA_TTABLE) continue;
        po_lua_push_text(lua, i);
        lua_replace(lua, i);
    }
    lua_getfield(lua, LUA_REGISTRYINDEX, PO_LUA_FORMAT);
    lua_CFunction original = lua_tocfunction(lua, -1);
    lua_pop(lua, 1);
    return original(lua);
}
