#include "scripting/library.h"

#include "engine/text.h"
#include <stdio.h>
#include <string.h>

enum { DEPTH_SHOWN = 3, ITEMS_SHOWN = 64 };

static const char *push_text(lua_State *lua, int value, int depth);

static void push_table_text(lua_State *lua, int contents, int depth) {
    int count = po_lua_push_keys(lua, contents), keys = lua_gettop(lua);
    lua_pushliteral(lua, "{");
    for (int i = 1; i <= count && i <= ITEMS_SHOWN; i++) {
        lua_pushstring(lua, i > 1 ? ", " : "");
        lua_rawgeti(lua, keys, i);
        int key = lua_gettop(lua);
        bool listed = lua_isinteger(lua, key) && lua_tointeger(lua, key) == i;
        if (listed)
            lua_pushliteral(lua, "");
        else
            push_text(lua, key, depth);
        lua_pushstring(lua, listed ? "" : " = ");
        lua_rotate(lua, key, -1);
        lua_rawget(lua, contents);
        push_text(lua, -1, depth + 1);
        lua_remove(lua, -2);
        lua_concat(lua, 5);
    }
    lua_pushstring(lua, count > ITEMS_SHOWN ? ", ...}" : "}");
    lua_concat(lua, 2);
}

static const char *push_own_text(lua_State *lua, int value, int depth) {
    int type = lua_type(lua, value), result = lua_gettop(lua) + 1;
    luaL_checkstack(lua, 12, NULL);
    if (type == LUA_TFUNCTION) return lua_pushliteral(lua, "function");
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) return luaL_tolstring(lua, value, NULL);
    po_lua_push_contents(lua, value);
    lua_pushliteral(lua, "name");
    if (lua_rawget(lua, result) != LUA_TSTRING) {
        if (depth < DEPTH_SHOWN)
            push_table_text(lua, result, depth);
        else
            lua_pushliteral(lua, "{...}");
    }
    lua_replace(lua, result);
    lua_settop(lua, result);
    return lua_tostring(lua, -1);
}

static const char *push_text(lua_State *lua, int value, int depth) {
    luaL_checkstack(lua, 3, NULL);
    if (!lua_istable(lua, value) || !luaL_callmeta(lua, value, "__tostring"))
        return push_own_text(lua, value, depth);
    if (!lua_isstring(lua, -1))
        po_lua_fail(lua, "__tostring must return a text, not a %s", luaL_typename(lua, -1));
    return lua_tostring(lua, -1);
}

const char *po_lua_push_name(lua_State *lua, int value) {
    return push_own_text(lua, value, 0);
}

const char *po_lua_push_text(lua_State *lua, int value) {
    return push_text(lua, value, 0);
}

const char *po_lua_push_quoted(lua_State *lua, int value) {
    if (lua_type(lua, value) != LUA_TSTRING) return push_text(lua, value, 0);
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

static bool is_narrated(lua_State *lua) {
    const po_batch *batch = po_sandbox_of(lua)->batch;
    return batch && batch->narrated;
}

static uint32_t refuse_draw(lua_State *lua, uint32_t n, const double *weights) {
    (void)n, (void)weights;
    po_lua_fail(lua, "__tostring cannot draw here: only a replay calls it, which would then differ "
                     "from the game");
}

/* Tells the text that `compose` pushes. */
static int tell(lua_State *lua, lua_CFunction compose) {
    po_sandbox *sandbox = po_sandbox_of(lua);
    if (sandbox->held_draw) return 0;
    sandbox->held_draw = sandbox->draw;
    sandbox->draw = refuse_draw;
    compose(lua);
    sandbox->draw = sandbox->held_draw;
    sandbox->held_draw = NULL;
    char line[1024];
    snprintf(line, sizeof line, "%s", lua_tostring(lua, -1));
    po_sanitize(line);
    po_tell(sandbox->batch, "%s", line);
    return 0;
}

static int join_arguments(lua_State *lua) {
    int count = lua_gettop(lua);
    lua_pushliteral(lua, "");
    for (int i = 1; i <= count; i++) {
        lua_pushstring(lua, i > 1 ? " " : "");
        po_lua_push_text(lua, i);
        lua_concat(lua, 3);
    }
    return 1;
}

int po_lua_print(lua_State *lua) {
    return is_narrated(lua) ? tell(lua, join_arguments) : 0;
}

int po_lua_say(lua_State *lua) {
    if (!is_narrated(lua)) return 0;
    const bool has_format = lua_type(lua, 1) == LUA_TSTRING && strchr(lua_tostring(lua, 1), '%');
    return tell(lua, lua_gettop(lua) > 1 && has_format ? po_lua_format : join_arguments);
}
