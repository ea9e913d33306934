/* A Lua agent at work on one stage. It answers a batch lane by lane, and a move field by field. */
#ifndef SCRIPTING_SEAT_H
#define SCRIPTING_SEAT_H

#include "engine/play/stage.h"
#include "scripting/match.h"

enum { PO_LUA_AGENT_DRAWS = 256 };

/* Its places in the registry. */
enum {
    PO_LUA_DECIDE = PO_LUA_OWN,
    PO_LUA_SEE,
    PO_LUA_NOTES,
    PO_LUA_WATCHED, /* the variables that must not change: function, upvalue, value, function... */
    PO_LUA_LISTS,   /* list observations, by number */
    PO_LUA_COPIES,  /* of a Lua game's tables in this call, by their address there */
    PO_LUA_ROWS,    /* the same for its read-only tables, for good */
    PO_LUA_ORDERS,  /* whole moves that decide has returned, by lane */
    PO_LUA_DECISIONS, /* the first of their names */
};

typedef struct {
    po_sandbox sandbox; /* first */
    const po_schema *schema;
    int arguments; /* how many `decide` takes; the others are not made */
    int watched;

    /* The decision in hand. */
    const po_turn *turn;
    const po_kernels *kernels;
    const po_lua_match *match; /* if the game is a script too */
    const po_decision_entry *decision;
    bool has_orders, has_drawn;
    uint16_t slots[PO_MAX_LANES]; /* draws made so far */
    uint8_t *answered;            /* for each field */

    /* The call in hand. */
    int field, lane;
    const po_domain *domain;
    uint64_t call, checked_call, copies_call, list_calls[PO_MAX_OBSERVATIONS];
} po_lua_seat;

static inline po_lua_seat *po_lua_seat_of(lua_State *lua) {
    return (po_lua_seat *)po_sandbox_of(lua);
}

static inline int32_t po_lua_in_lane(const po_lua_seat *seat, const void *column) {
    return po_lane_get(seat->kernels, column, seat->lane);
}

/* answer.c */
po_status po_lua_decide(const void *plan, const po_turn *turn);
uint32_t po_lua_seat_draw(lua_State *lua, uint32_t n, const double *weights);

/* see.c */
void po_lua_make_see(lua_State *lua);
/* Pushes a copy of the value on top of the game's stack, and pops it there. */
void po_lua_fetch(lua_State *lua);
/* Whether the value on top of the game's stack, which it pops, was fetched as `value`. */
bool po_lua_fetched_as(lua_State *lua, int value);
/* Pushes a field's value as scripts see it: its label, or else the number. */
void po_lua_push_move(lua_State *lua, int field, int value);

/* constants.c: one state serves many games in any order, so nothing but notes may change. */
/* Freezes all that the function on top of the stack can reach, and notes its variables. */
void po_lua_make_constant(lua_State *lua);
void po_lua_check_constant(lua_State *lua, int decide);
bool po_lua_check_is_due(const po_lua_seat *seat);

#endif
