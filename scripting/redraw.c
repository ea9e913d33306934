#include "scripting/redraw.h"

#include "scripting/compile/builtins.h"

/* In a history. No draw or move has the value of `mark`. */
typedef struct {
    int32_t mark, asking, seat;
} redraw_event;

#define REDRAW_MARK (PO_LUA_EXTRA_SLOT + 1)

bool po_program_redraws(const po_program *program) {
    for (unsigned number = 0; program && number < program->bytecode->functions->len; number++) {
        const po_routine *routine = &program->routines[number];
        for (int pc = 0; routine->facts && pc < routine->function->size; pc++) {
            const po_instruction *call = &routine->function->code[pc];
            if (!po_is_call(call)) continue;
            const po_known callee = po_known_at(routine, pc, call->a);
            if (callee.kind == PO_A_BUILTIN && callee.number == rt_builtin_number("on_redraw"))
                return true;
        }
    }
    return false;
}

void po_lua_match_redraw(const void *rules, po_batch *batch, int seat) {
    (void)rules;
    po_lua_match *match = batch->worker;
    match->events.size = (size_t)match->now.asking.events;
    match->now.stops = match->now.asking.stops + 1;
    match->now.asking.redrawn_seat = seat + 1;
    match->held_by = PO_LUA_NEITHER;
}

static int recall_redraw(po_lua_match *match) {
    redraw_event event;
    if (match->replayed + sizeof event > match->events.size) return 0;
    memcpy(&event, match->events.bytes + match->replayed, sizeof event);
    if (event.mark != REDRAW_MARK || event.asking != match->now.asking.number) return 0;
    match->replayed += sizeof event;
    return event.seat;
}

static int begin_redraw(po_lua_match *match) {
    const redraw_event event = {REDRAW_MARK, match->now.asking.number,
                                match->goal.asking.redrawn_seat};
    if (!event.seat || event.asking + 1 != match->goal.asking.number) return 0;
    match->is_redrawing = true;
    match->sandbox.batch = match->batch;
    return po_lua_append(&match->events, &event, sizeof event) ? event.seat : -1;
}

int po_lua_next_redraw(po_lua_match *match) {
    const bool live = po_lua_is_live(match);
    int seat = live ? 0 : recall_redraw(match);
    if (!seat && !live) seat = begin_redraw(match);
    if (!seat)
        match->now.asking = (po_lua_asking){match->now.asking.number + 1, match->now.stops,
                                            (int32_t)(live ? match->events.size : match->replayed)};
    return seat;
}

void po_lua_end_redraw(po_lua_match *match) {
    if (!match->is_redrawing) return;
    match->is_redrawing = false;
    match->sandbox.batch = NULL;
    match->replayed = match->events.size;
}

int po_lua_on_redraw(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "on_redraw");
    if (lua_gettop(lua) != 1 || !lua_isfunction(lua, 1))
        po_lua_fail(lua, "write on_redraw(function(seat) ... end)");
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_REDRAW);
    match->has_redraw = true;
    return 0;
}

void po_lua_run_redraws(lua_State *lua) {
    po_lua_match *match = po_lua_match_of(lua);
    if (match->is_redrawing) po_lua_fail(lua, "the function of on_redraw() cannot ask a seat");
    for (int seat; (seat = po_lua_next_redraw(match)) != 0;) {
        if (seat < 0) po_lua_fail(lua, "this game is too long to redraw");
        if (!match->has_redraw)
            po_lua_fail(lua,
                        "a search needs to redraw here: call on_redraw() before this question");
        luaL_checkstack(lua, 2, NULL);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_REDRAW);
        lua_pushinteger(lua, seat);
        lua_call(lua, 1, 0);
    }
}
