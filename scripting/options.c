#include "scripting/rules.h"

#include "engine/text.h"
#include "scripting/library.h"
#include <math.h>
#include <string.h>

static void check_key(lua_State *lua, const char *const *known) {
    if (lua_type(lua, -1) != LUA_TSTRING)
        po_lua_fail(lua, "options have names, as in { %s = ... }", known[0]);
    const char *key = lua_tostring(lua, -1);
    for (const char *const *name = known; *name; name++)
        if (strcmp(*name, key) == 0) return;
    po_suggestion suggestion = {.typed = key};
    for (; *known; known++) po_suggestion_add(&suggestion, *known);
    po_lua_fail_unknown(lua, &suggestion, "option");
}

po_options po_options_at(lua_State *lua, int argument, po_pool *pool, const char *const *known) {
    if (lua_gettop(lua) > argument)
        po_lua_fail(lua, "too many arguments: options go in one table, as in { %s = ... }",
                    known[0]);
    lua_settop(lua, argument);
    if (lua_isnil(lua, argument) || lua_type(lua, argument) == LUA_TSTRING) {
        lua_newtable(lua);
        lua_insert(lua, argument);
        lua_setfield(lua, argument, "help");
    }
    luaL_checktype(lua, argument, LUA_TTABLE);
    int count = po_lua_push_keys(lua, argument);
    for (int i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        check_key(lua, known);
    }
    lua_pop(lua, 1);
    return (po_options){lua, argument, pool};
}

bool po_option_push(po_options options, const char *name, int type) {
    lua_State *lua = options.lua;
    int found = lua_getfield(lua, options.table, name);
    if (found == type) return true;
    if (found != LUA_TNIL)
        po_lua_fail(lua, "%s must be a %s, not %s", name, lua_typename(lua, type),
                    po_lua_push_quoted(lua, -1));
    lua_pop(lua, 1);
    return false;
}

double po_option_number(po_options options, const char *name, double otherwise) {
    if (!po_option_push(options, name, LUA_TNUMBER)) return otherwise;
    double number = lua_tonumber(options.lua, -1);
    lua_pop(options.lua, 1);
    if (!isfinite(number)) po_lua_fail(options.lua, "%s must be a finite number", name);
    return number;
}

int po_option_int(po_options options, const char *name, int otherwise, int low, int high) {
    double number = po_option_number(options, name, otherwise);
    if (number < low || number > high || number != floor(number))
        po_lua_fail(options.lua, "%s must be a whole number from %d to %d, not %g", name, low, high,
                    number);
    return (int)number;
}

bool po_option_bool(po_options options, const char *name, bool otherwise) {
    if (!po_option_push(options, name, LUA_TBOOLEAN)) return otherwise;
    bool truth = lua_toboolean(options.lua, -1);
    lua_pop(options.lua, 1);
    return truth;
}

const char *po_option_text(po_options options, const char *name, const char *otherwise) {
    if (!po_option_push(options, name, LUA_TSTRING)) return otherwise;
    const char *text = po_lua_keep(options.lua, options.pool, lua_tostring(options.lua, -1));
    lua_pop(options.lua, 1);
    return text;
}

const char *po_option_names(po_options options, const char *name) {
    if (!po_option_push(options, name, LUA_TTABLE)) return NULL;
    const char *names = po_lua_keep_joined(options.lua, options.pool, lua_gettop(options.lua));
    lua_pop(options.lua, 1);
    return names;
}

void *po_lua_take(lua_State *lua, po_pool *pool, size_t size) {
    po_lua_charge(lua, (double)size);
    return po_pool_take(pool, size);
}

const char *po_lua_keep(lua_State *lua, po_pool *pool, const char *text) {
    size_t size = strlen(text) + 1;
    char *kept = memcpy(po_lua_take(lua, pool, size), text, size);
    po_sanitize(kept);
    return kept;
}

const char *po_lua_keep_word(lua_State *lua, po_pool *pool) {
    luaL_checktype(lua, 1, LUA_TSTRING);
    const char *word = lua_tostring(lua, 1);
    bool fits = *word > '9' || *word < 0;
    for (const char *c = word; *c; c++) fits &= (*c & 0x80) || *c == '_' || g_ascii_isalnum(*c);
    if (!fits || strlen(word) != lua_rawlen(lua, 1))
        po_lua_fail(lua, "'%s' cannot be a name: use letters, digits and _, with a letter first",
                    word);
    return po_lua_keep(lua, pool, word);
}

const char *po_lua_keep_joined(lua_State *lua, po_pool *pool, int list) {
    int count = po_lua_check_list(lua, list);
    lua_pushstring(lua, count ? "" : "none");
    for (int i = 1; i <= count; i++) {
        lua_pushstring(lua, i > 1 ? "/" : "");
        lua_geti(lua, list, i);
        if (!lua_isstring(lua, -1) || strchr(lua_tostring(lua, -1), '/'))
            po_lua_fail(lua, "%s cannot be in this list, which takes numbers or names without /",
                        po_lua_push_quoted(lua, -1));
        lua_concat(lua, 3);
    }
    const char *joined = po_lua_keep(lua, pool, lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return joined;
}
