#include "scripting/library.h"

#include "scripting/match.h"
#include "scripting/narration.h"
#include "scripting/rules.h"
#include "scripting/source.h"
#include <lualib.h>
#include <math.h>
#include <string.h>

/* A guard has Lua's own function as its upvalue, and charges for the worst that it may do. */
static int call_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int guard_shift(lua_State *lua) {
    if (lua_gettop(lua) > 1 && lua_isinteger(lua, 2))
        po_lua_charge(lua, po_lua_check_list(lua, 1) - lua_tonumber(lua, 2));
    return call_original(lua);
}

static int guard_insert(lua_State *lua) {
    return lua_gettop(lua) > 2 ? guard_shift(lua) : call_original(lua);
}

static int guard_whole_list(lua_State *lua) {
    po_lua_charge(lua, po_lua_check_list(lua, 1));
    return call_original(lua);
}

static int guard_whole_text(lua_State *lua) {
    po_lua_charge(lua, (double)lua_rawlen(lua, 1) / 4);
    return call_original(lua);
}

static int guard_unpack(lua_State *lua) {
    int results = call_original(lua);
    po_lua_charge(lua, results);
    return results;
}

static int guard_rep(lua_State *lua) {
    po_lua_charge(lua, luaL_checknumber(lua, 2));
    return call_original(lua);
}

static int range(lua_State *lua) {
    lua_Integer first = luaL_checkinteger(lua, 1), last = luaL_checkinteger(lua, 2);
    double count = fmax(0, (double)last - (double)first + 1);
    po_lua_charge(lua, count);
    lua_createtable(lua, (int)count, 0);
    for (int i = 0; i < (int)count; i++) {
        lua_pushinteger(lua, luaL_intop(+, first, i));
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int best(lua_State *lua) {
    int count = po_lua_check_list(lua, 1), found = 0;
    if (!po_lua_is_list(lua, 1))
        po_lua_fail(lua, "best() takes a list of numbers from place 1, without gaps or names");
    double highest = -HUGE_VAL;
    lua_newtable(lua);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 1; i <= count; i++) {
            if (lua_geti(lua, 1, i) != LUA_TNUMBER)
                po_lua_fail(lua, "best() takes a list of numbers, but item %d is %s", i,
                            po_lua_push_quoted(lua, -1));
            double value = lua_tonumber(lua, -1);
            lua_pop(lua, 1);
            if (isnan(value))
                po_lua_fail(lua, "best() takes a list of numbers, but item %d is NaN, as from 0/0",
                            i);
            highest = fmax(highest, value);
            if (pass == 0 || value != highest) continue;
            lua_pushinteger(lua, i);
            lua_rawseti(lua, -2, ++found);
        }
    return 1;
}

static const struct {
    const char *names, *reason;
} withheld[] = {
    {" io os package debug ", "a script has no files, processes or clock"},
    {" dofile loadfile load ", "require(\"name\") loads name.lua from beside the script"},
    {" pcall xpcall ", "every error stops the run"},
    {" unpack ", "use table.unpack"},
    {" pow ", "write x ^ y"},
    {" getn ", "write #list"},
    {" randomseed ", "--seed sets all chance"},
    {" notes ", "it is the fourth argument of decide(decision, see, moves, notes)"},
    {" game ", "this script is used as a strategy; a game is named before --agent"},
    {" rules ", "only a strategy has it, and a strategy goes after --agent"},
};

static void suggest_locals(lua_State *lua, po_suggestion *suggestion) {
    lua_Debug frame;
    if (!lua_getstack(lua, 1, &frame)) return;
    const char *name = NULL;
    for (int i = 1; (name = lua_getlocal(lua, &frame, i)); i++, lua_pop(lua, 1))
        if (*name != '(') po_suggestion_add(suggestion, name);
    lua_getinfo(lua, "f", &frame);
    for (int i = 1; (name = lua_getupvalue(lua, -1, i)); i++, lua_pop(lua, 1))
        po_suggestion_add(suggestion, name);
}

/* An agent is left out: it would take a variable that only `play` sets for nil. */
static bool may_be_nil(lua_State *lua, int key) {
    const po_sandbox *sandbox = po_sandbox_of(lua);
    return sandbox->is_game && !sandbox->declaring && lua_type(lua, key) == LUA_TSTRING &&
           sandbox->source->program &&
           g_hash_table_contains(sandbox->source->program->assigned_globals,
                                 lua_tostring(lua, key));
}

/* Reading a name that is set nowhere is nearly always a slip, so it is an error and not nil. */
static int refuse_name(lua_State *lua) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_LIBRARY);
    const bool global = lua_rawequal(lua, 1, -1);
    if (global && may_be_nil(lua, 2)) return 0;
    const char *name = po_lua_push_text(lua, 2), *word = lua_pushfstring(lua, " %s ", name);
    for (int i = 0; i < PO_COUNT(withheld); i++)
        if (strstr(withheld[i].names, word))
            po_lua_fail(lua, "'%s' is not available: %s", name, withheld[i].reason);
    po_suggestion suggestion = {.typed = name};
    if (global) {
        suggest_locals(lua, &suggestion);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
        po_lua_suggest_keys(lua, -1, &suggestion);
    }
    po_lua_suggest_keys(lua, 1, &suggestion);
    if (suggestion.nearest[0]) po_lua_fail_unknown(lua, &suggestion, "name");
    po_lua_fail(lua, "unknown name '%s'%s", name,
                global ? " (a variable that may be nil must be declared with 'local')" : "");
}

static void make_strict(lua_State *lua) {
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, refuse_name);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

/* Pushes a table of the listed members of the module on top of the stack, in its place. An entry
 * without a function is taken as it is. */
static void select_members(lua_State *lua, const luaL_Reg *members) {
    lua_createtable(lua, 0, 32);
    for (; members->name; members++) {
        lua_getfield(lua, -2, members->name);
        if (members->func) lua_pushcclosure(lua, members->func, 1);
        lua_setfield(lua, -2, members->name);
    }
    lua_remove(lua, -2);
    make_strict(lua);
}

static const luaL_Reg base_members[] = {{"assert"},   {"error"}, {"ipairs"},   {"select"},
                                        {"tonumber"}, {"type"},  {"rawequal"}, {0}};

static const luaL_Reg own_functions[] = {{"pairs", po_lua_pairs},
                                         {"tostring", po_lua_tostring},
                                         {"print", po_lua_print},
                                         {"say", po_lua_say},
                                         {"copy", po_lua_copy},
                                         {"range", range},
                                         {"best", best},
                                         {"parameter", po_lua_parameter},
                                         {"rows", po_lua_rows},
                                         {"next", po_lua_next},
                                         {"require", po_lua_require},
                                         {"say_to", po_lua_say_to},
                                         {"say_all", po_lua_say_all},
                                         {0}};

static const luaL_Reg math_members[] = {{"abs"},
                                        {"acos"},
                                        {"asin"},
                                        {"atan"},
                                        {"ceil"},
                                        {"cos"},
                                        {"deg"},
                                        {"exp"},
                                        {"floor"},
                                        {"fmod"},
                                        {"huge"},
                                        {"log"},
                                        {"max"},
                                        {"maxinteger"},
                                        {"min"},
                                        {"mininteger"},
                                        {"modf"},
                                        {"pi"},
                                        {"rad"},
                                        {"sin"},
                                        {"sqrt"},
                                        {"tan"},
                                        {"tointeger"},
                                        {"type"},
                                        {"ult"},
                                        {"random", po_lua_random},
                                        {0}};

static const luaL_Reg table_members[] = {
    {"concat", guard_whole_list}, {"insert", guard_insert}, {"pack"}, {"remove", guard_shift},
    {"sort", po_lua_sort},        {"unpack", guard_unpack}, {0}};

static const luaL_Reg string_members[] = {{"byte", guard_unpack},
                                          {"char"},
                                          {"find", po_lua_guard_find},
                                          {"format", po_lua_format},
                                          {"gmatch", po_lua_guard_gmatch},
                                          {"gsub", po_lua_guard_gsub},
                                          {"len"},
                                          {"lower"},
                                          {"match", po_lua_guard_match},
                                          {"rep", guard_rep},
                                          {"reverse"},
                                          {"sub"},
                                          {"upper"},
                                          {0}};

static const luaL_Reg utf8_members[] = {
    {"char"},  {"charpattern"},           {"codepoint", guard_unpack},
    {"codes"}, {"len", guard_whole_text}, {"offset", guard_whole_text},
    {0}};

static void open_module(lua_State *lua, lua_CFunction open) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
}

static void add_module(lua_State *lua, const char *name) {
    po_lua_freeze(lua, -1);
    lua_setfield(lua, -2, name);
}

/* Texts find their methods through a metatable, which must lead to the guarded ones as well. */
static void add_strings(lua_State *lua) {
    open_module(lua, luaopen_string);
    lua_getfield(lua, -1, "format");
    lua_setfield(lua, LUA_REGISTRYINDEX, PO_LUA_FORMAT);
    select_members(lua, string_members);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
    add_module(lua, "string");
}

int po_lua_open_library(lua_State *lua) {
    open_module(lua, luaopen_base);
    select_members(lua, base_members);
    luaL_setfuncs(lua, own_functions, 0);
    luaL_setfuncs(lua, po_lua_chance_functions, 0);
    luaL_setfuncs(lua, po_lua_verbs, 0);
    luaL_setfuncs(lua, po_lua_metatable_functions, 0);
    open_module(lua, luaopen_math);
    select_members(lua, math_members);
    add_module(lua, "math");
    open_module(lua, luaopen_table);
    select_members(lua, table_members);
    add_module(lua, "table");
    open_module(lua, luaopen_utf8);
    select_members(lua, utf8_members);
    add_module(lua, "utf8");
    add_strings(lua);

    lua_createtable(lua, 0, 1);
    lua_pushvalue(lua, -2);
    lua_setfield(lua, -2, "__index");
    po_lua_mark_hosts(lua, -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_INHERIT);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_LIBRARY);
    return 0;
}

void po_lua_push_library_member(lua_State *lua, const char *name) {
    const size_t size = strcspn(name, ".");
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_LIBRARY);
    lua_pushlstring(lua, name, size);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
    if (!name[size]) return;
    lua_getfield(lua, -1, name + size + 1);
    lua_remove(lua, -2);
}
