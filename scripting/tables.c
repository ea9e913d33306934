#include "scripting/library.h"

#include <math.h>
#include <string.h>

enum { BEHIND = 1 }; /* in a frozen table's metatable */

bool po_lua_push_frozen(lua_State *lua, int table) {
    if (!lua_getmetatable(lua, table)) return false;
    if (lua_rawgeti(lua, -1, BEHIND) == LUA_TTABLE &&
        (!po_sandbox_of(lua)->has_objects || po_lua_is_hosts(lua, -2))) {
        lua_remove(lua, -2);
        return true;
    }
    lua_pop(lua, 2);
    return false;
}

void po_lua_push_contents(lua_State *lua, int table) {
    if (po_lua_push_frozen(lua, table)) return;
    if (lua_type(lua, table) == LUA_TUSERDATA && luaL_callmeta(lua, table, "__contents")) return;
    luaL_checktype(lua, table, LUA_TTABLE);
    lua_pushvalue(lua, table);
}

static int frozen_length(lua_State *lua) {
    po_lua_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

static void refuse_change_to_library(lua_State *lua) {
    static const char *const modules[] = {"math", "string", "table", "utf8"};
    for (int i = 0; i < PO_COUNT(modules); i++) {
        po_lua_push_library_member(lua, modules[i]);
        if (lua_rawequal(lua, 1, -1))
            po_lua_fail(lua, "the library's '%s' is read-only: name yours without '%s.'",
                        modules[i], modules[i]);
    }
}

int po_lua_refuse_change(lua_State *lua) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
    if (lua_rawequal(lua, 1, -1))
        po_lua_fail(lua, "the global '%s' cannot change during play: make it local, or use notes",
                    lua_isstring(lua, 2) ? lua_tostring(lua, 2) : "?");
    refuse_change_to_library(lua);
    po_lua_fail(lua, "this table is read-only, since all games share it: change a copy(...) of it");
}

void po_lua_freeze(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, 8, NULL);
    lua_createtable(lua, 1, 3);
    lua_createtable(lua, (int)lua_rawlen(lua, table), 0);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    if (lua_getmetatable(lua, table)) {
        po_lua_mark_hosts(lua, -1);
        lua_setmetatable(lua, -2);
    }
    po_lua_mark_hosts(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, BEHIND);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, po_lua_refuse_change);
    lua_setfield(lua, -2, "__newindex");
    lua_pushcfunction(lua, frozen_length);
    lua_setfield(lua, -2, "__len");
    lua_setmetatable(lua, table);
}

int po_lua_check_list(lua_State *lua, int argument) {
    luaL_checktype(lua, argument, LUA_TTABLE);
    lua_Integer length = luaL_len(lua, argument);
    luaL_argcheck(lua, length < 1 << 30, argument, "the list is too long");
    return (int)length;
}

bool po_lua_is_list(lua_State *lua, int table) {
    lua_Number numbered = 0, lowest = 1, highest = 0;
    bool named = false;
    po_lua_push_contents(lua, table);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pop(lua, 1);
        po_lua_charge(lua, 1);
        named |= lua_type(lua, -1) != LUA_TNUMBER;
        if (lua_type(lua, -1) != LUA_TNUMBER) continue;
        numbered++;
        lowest = fmin(lowest, lua_tonumber(lua, -1));
        highest = fmax(highest, lua_tonumber(lua, -1));
    }
    lua_pop(lua, 1);
    return lowest == 1 && highest == numbered && (numbered > 0 || !named);
}

/* A full walk would slow every draw. What lies past the last item is nearly always met after it. */
void po_lua_refuse_strays(lua_State *lua, int table, int count, const char *what) {
    po_lua_push_contents(lua, table);
    if (count > 0)
        lua_pushinteger(lua, count);
    else
        lua_pushnil(lua);
    while (lua_next(lua, -2)) {
        lua_pop(lua, 1);
        if (lua_isinteger(lua, -1) &&
            (lua_tointeger(lua, -1) < 1 || lua_tointeger(lua, -1) > count))
            po_lua_fail(lua,
                        "%s must be a list from place 1 without gaps, but place %lld is not part "
                        "of it: add items with table.insert",
                        what, lua_tointeger(lua, -1));
    }
    lua_pop(lua, 1);
}

/* Whether the value on top of the stack belongs before the one below it. */
typedef bool comes_first(lua_State *lua, int comparison);

/* Merges the runs [first, middle) and [middle, end) of the list `from` into the list `to`. */
static void merge(lua_State *lua, int from, int to, const int run[3], comes_first *before,
                  int comparison) {
    for (int left = run[0], right = run[1], place = run[0]; place < run[2]; place++) {
        bool take_right = left == run[1];
        if (!take_right && right < run[2]) {
            lua_rawgeti(lua, from, left);
            lua_rawgeti(lua, from, right);
            take_right = before(lua, comparison);
            lua_pop(lua, 2);
        }
        lua_rawgeti(lua, from, take_right ? right++ : left++);
        lua_rawseti(lua, to, place);
    }
}

/* Replaces the list on top of the stack by a sorted one. Lua's own sort picks pivots by the clock,
 * so its ties would differ between runs. */
static void merge_sort(lua_State *lua, int count, comes_first *before, int comparison) {
    if (count < 2) return;
    lua_createtable(lua, count, 0);
    const int to = lua_gettop(lua), from = to - 1, end = count + 1;
    for (int width = 1; width < count; width *= 2) {
        po_lua_charge(lua, count);
        for (int first = 1; first < end; first += 2 * width) {
            int middle = end - first > width ? first + width : end;
            const int run[3] = {first, middle, end - middle > width ? middle + width : end};
            merge(lua, from, to, run, before, comparison);
        }
        lua_insert(lua, from);
    }
    lua_pop(lua, 1);
}

static bool script_prefers(lua_State *lua, int comparison) {
    if (lua_isnil(lua, comparison)) return lua_compare(lua, -1, -2, LUA_OPLT);
    lua_pushvalue(lua, comparison);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -4);
    lua_call(lua, 2, 1);
    bool before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return before;
}

int po_lua_sort(lua_State *lua) {
    int count = po_lua_check_list(lua, 1);
    if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    lua_createtable(lua, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, -2, i);
    }
    merge_sort(lua, count, script_prefers, 2);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        lua_seti(lua, 1, i);
    }
    return 0;
}

static int key_rank(lua_State *lua, int key) {
    int type = lua_type(lua, key);
    if (type == LUA_TNUMBER || type == LUA_TSTRING) return type == LUA_TSTRING;
    if (type == LUA_TBOOLEAN) return 2 + lua_toboolean(lua, key);
    po_lua_fail(lua, "a table or a function as a key has no fixed order: use its name or number");
}

static bool key_comes_first(lua_State *lua, int unused) {
    (void)unused;
    int rank = key_rank(lua, -1), other = key_rank(lua, -2);
    if (rank != other || rank > 1) return rank < other;
    if (rank == 0) return lua_compare(lua, -1, -2, LUA_OPLT);
    int order = memcmp(lua_tostring(lua, -1), lua_tostring(lua, -2),
                       1 + (lua_rawlen(lua, -1) < lua_rawlen(lua, -2) ? lua_rawlen(lua, -1)
                                                                      : lua_rawlen(lua, -2)));
    return order ? order < 0 : lua_rawlen(lua, -1) < lua_rawlen(lua, -2);
}

int po_lua_push_keys(lua_State *lua, int contents) {
    contents = lua_absindex(lua, contents);
    luaL_checkstack(lua, 8, NULL);
    lua_createtable(lua, (int)lua_rawlen(lua, contents), 0);
    int count = 0;
    bool in_order = true;
    for (lua_pushnil(lua); lua_next(lua, contents);) {
        lua_pop(lua, 1);
        count++;
        in_order &= key_rank(lua, -1) == 0 && lua_tointeger(lua, -1) == count;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, count);
    }
    if (!in_order) merge_sort(lua, count, key_comes_first, 0);
    return count;
}

static int next_pair(lua_State *lua) {
    const int contents = lua_upvalueindex(1), keys = lua_upvalueindex(2),
              place = lua_upvalueindex(3);
    for (lua_Integer i = lua_tointeger(lua, place) + 1; lua_rawgeti(lua, keys, i) != LUA_TNIL;
         i++) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, contents) != LUA_TNIL) {
            lua_pushinteger(lua, i);
            lua_replace(lua, place);
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 0;
}

int po_lua_pairs(lua_State *lua) {
    po_lua_push_contents(lua, 1);
    po_lua_push_keys(lua, -1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

static bool is_before(lua_State *lua, int key, int other) {
    lua_pushvalue(lua, other);
    lua_pushvalue(lua, key);
    return key_comes_first(lua, 0);
}

/* The least key after the given one. Nothing is kept between calls, so each looks at all keys. */
int po_lua_next(lua_State *lua) {
    enum { TABLE = 1, AFTER, CONTENTS, LEAST, KEY };
    lua_settop(lua, AFTER);
    po_lua_push_contents(lua, TABLE);
    if (!lua_isnil(lua, AFTER)) key_rank(lua, AFTER);
    lua_pushnil(lua);
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, CONTENTS); lua_settop(lua, KEY), count++) {
        key_rank(lua, KEY);
        if (!lua_isnil(lua, AFTER) && !is_before(lua, AFTER, KEY)) continue;
        if (lua_isnil(lua, LEAST) || is_before(lua, KEY, LEAST)) lua_copy(lua, KEY, LEAST);
    }
    po_lua_charge(lua, count);
    if (lua_isnil(lua, LEAST)) return 1;
    lua_pushvalue(lua, LEAST);
    lua_rawget(lua, CONTENTS);
    return 2;
}

int po_lua_copy(lua_State *lua) {
    po_lua_push_contents(lua, 1);
    lua_createtable(lua, (int)lua_rawlen(lua, -1), 0);
    for (lua_pushnil(lua); lua_next(lua, -3);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    if (po_sandbox_of(lua)->has_objects && po_lua_push_metatable(lua, 1))
        po_lua_set_metatable(lua, -2);
    return 1;
}
