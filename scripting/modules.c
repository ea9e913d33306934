/* `require`. The files are part of the script's chunk already; see source.c. */
#include "scripting/library.h"

#include <string.h>

int po_lua_keep_modules(lua_State *lua) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_MODULES);
    return 0;
}

/* Pushes what the module returns. */
static void run_module(lua_State *lua, const char *name) {
    const po_lua_source *source = po_sandbox_of(lua)->source;
    const int number = po_lua_module_number(source, name);
    if (number < 0)
        po_lua_fail(lua,
                    "write the name out, as in require(\"%s\"): a script's files are read before "
                    "it runs",
                    name);
    const po_lua_module *module = source->modules->pdata[number];
    if (module->fault) po_lua_fail(lua, "cannot require '%s': %s", name, module->fault);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_MODULES);
    lua_rawgeti(lua, -1, number + 1);
    lua_pushnil(lua);
    lua_pushstring(lua, name);
    lua_call(lua, 2, 1);
}

/* The modules are kept among the globals, so they are made anew, frozen and compiled like those.
 * One that is still running is false there. */
int po_lua_require(lua_State *lua) {
    enum { NAME = 1, GLOBALS, CONTENTS, LOADED };
    const char *name = luaL_checkstring(lua, NAME);
    lua_settop(lua, NAME);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
    po_lua_push_contents(lua, GLOBALS);
    lua_pushliteral(lua, PO_LUA_LOADED_NAME);
    if (lua_rawget(lua, CONTENTS) == LUA_TNIL) {
        lua_newtable(lua);
        lua_replace(lua, LOADED);
    }
    const int known = lua_getfield(lua, LOADED, name);
    if (lua_toboolean(lua, -1)) return 1;
    if (known != LUA_TNIL)
        po_lua_fail(lua,
                    "'%s' is required while it is still loading: of two files that need each "
                    "other, one can call require inside its functions",
                    name);
    if (!po_sandbox_of(lua)->declaring)
        po_lua_fail(lua, "files are loaded before play begins: require '%s' at the top level too",
                    name);
    lua_pushvalue(lua, LOADED);
    lua_setfield(lua, CONTENTS, PO_LUA_LOADED_NAME);
    lua_pushboolean(lua, false);
    lua_setfield(lua, LOADED, name);
    if (po_lua_is_library_module(name))
        po_lua_push_library_member(lua, name);
    else
        run_module(lua, name);
    if (!lua_toboolean(lua, -1)) lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LOADED, name);
    return 1;
}
