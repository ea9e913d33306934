#include "scripting/library.h"
#include "scripting/seat.h"
#include "scripting/source.h"
#include <math.h>
#include <string.h>

/* A check costs more than a call, so after the first calls it is made only now and then. */
enum { CALLS_BETWEEN_CHECKS = 101 };

typedef struct {
    int visited, pending, watched; /* stack indices */
    int pending_count;
} walk;

/* Pops a value, and lists it for a visit if it is new and can hold others. */
static void reach(lua_State *lua, walk *state) {
    if (lua_istable(lua, -1) || (lua_isfunction(lua, -1) && !lua_iscfunction(lua, -1))) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, state->visited) == LUA_TNIL) {
            lua_pushvalue(lua, -2);
            lua_pushboolean(lua, true);
            lua_rawset(lua, state->visited);
            lua_pushvalue(lua, -2);
            lua_rawseti(lua, state->pending, ++state->pending_count);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void visit_table(lua_State *lua, walk *state, int table) {
    if (po_lua_push_frozen(lua, table)) return;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        reach(lua, state);
        lua_pushvalue(lua, -1);
        reach(lua, state);
    }
    if (po_lua_push_metatable(lua, table)) reach(lua, state);
    po_lua_freeze_object(lua, table);
}

/* Nothing can trap an assignment to a local variable, so its value is kept for comparison. */
static void visit_function(lua_State *lua, walk *state, int function) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    const char *name = NULL;
    for (int upvalue = 1; (name = lua_getupvalue(lua, function, upvalue)); upvalue++) {
        if (strcmp(name, "_ENV") != 0 && strcmp(name, PO_LUA_FUEL_NAME) != 0) {
            lua_pushvalue(lua, function);
            lua_rawseti(lua, state->watched, ++seat->watched);
            lua_pushinteger(lua, upvalue);
            lua_rawseti(lua, state->watched, ++seat->watched);
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, state->watched, ++seat->watched);
        }
        reach(lua, state);
    }
}

void po_lua_make_constant(lua_State *lua) {
    const int decide = lua_gettop(lua);
    walk state = {decide + 1, decide + 2, decide + 3};
    for (int i = 0; i < 3; i++) lua_newtable(lua);
    lua_pushvalue(lua, decide);
    reach(lua, &state);
    while (state.pending_count > 0) {
        if (lua_rawgeti(lua, state.pending, state.pending_count--) == LUA_TTABLE)
            visit_table(lua, &state, lua_gettop(lua));
        else
            visit_function(lua, &state, lua_gettop(lua));
        lua_settop(lua, state.watched);
    }
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_WATCHED);
    lua_settop(lua, decide);
}

bool po_lua_check_is_due(const po_lua_seat *seat) {
    return seat->call <= CALLS_BETWEEN_CHECKS ||
           seat->call - seat->checked_call >= CALLS_BETWEEN_CHECKS;
}

void po_lua_check_constant(lua_State *lua, int decide) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    if (!po_lua_check_is_due(seat)) return;
    seat->checked_call = seat->call;
    const int count = seat->watched, watched = lua_gettop(lua) + 1;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_WATCHED);
    for (int i = 1; i < count; i += 3) {
        lua_rawgeti(lua, watched, i);
        lua_rawgeti(lua, watched, i + 1);
        const char *name = lua_getupvalue(lua, -2, (int)lua_tointeger(lua, -1));
        lua_rawgeti(lua, watched, i + 2);
        if (!lua_rawequal(lua, -1, -2) &&
            !(isnan(lua_tonumber(lua, -1)) && isnan(lua_tonumber(lua, -2))))
            po_lua_fail_in(lua, decide,
                           "the variable '%s' changed during play, but all games share it: keep "
                           "it in notes, as in decide(decision, see, moves, notes)",
                           name);
        lua_settop(lua, watched);
    }
    lua_pop(lua, 1);
}
