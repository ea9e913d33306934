/* What a script says in a narrated game, and what it shows of its questions. */
#include "scripting/narration.h"

#include "engine/play/stage.h"
#include "engine/text.h"
#include "scripting/library.h"
#include <playout/narration.h>
#include <stdio.h>
#include <string.h>

static bool is_narrated(lua_State *lua) {
    const po_batch *batch = po_sandbox_of(lua)->batch;
    return batch && batch->narrated;
}

static uint32_t refuse_draw(lua_State *lua, uint32_t n, const double *weights) {
    (void)n, (void)weights;
    po_lua_fail(lua, "__tostring cannot draw here: only a replay calls it, which would then differ "
                     "from the game");
}

/* Tells the text that `compose` pushes. In a hidden game, only `audience` may hear it. */
static int tell(lua_State *lua, lua_CFunction compose, unsigned audience) {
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
    po_set_audience(sandbox->batch, audience);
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

static int format_arguments(lua_State *lua) {
    const bool has_format = lua_type(lua, 1) == LUA_TSTRING && strchr(lua_tostring(lua, 1), '%');
    return lua_gettop(lua) > 1 && has_format ? po_lua_format(lua) : join_arguments(lua);
}

int po_lua_print(lua_State *lua) {
    return is_narrated(lua) ? tell(lua, join_arguments, 0) : 0;
}

int po_lua_say(lua_State *lua) {
    return is_narrated(lua) ? tell(lua, format_arguments, 0) : 0;
}

int po_lua_say_all(lua_State *lua) {
    return is_narrated(lua) ? tell(lua, format_arguments, PO_EVERY_SEAT) : 0;
}

int po_lua_say_to(lua_State *lua) {
    if (!is_narrated(lua) || po_sandbox_of(lua)->held_draw) return 0;
    if (!po_lua_match_drawing(lua)) return po_lua_say(lua); /* an agent addresses nobody */
    unsigned audience = 0;
    if (lua_istable(lua, 1))
        for (int i = 1; lua_geti(lua, 1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
            audience |= 1U << po_lua_check_seat(lua, -1);
    else
        audience = 1U << po_lua_check_seat(lua, 1);
    if (lua_istable(lua, 1)) lua_pop(lua, 1);
    lua_remove(lua, 1);
    return tell(lua, format_arguments, audience);
}

void po_lua_tell_move(lua_State *lua, const po_lua_match *match) {
    lua_pushcfunction(lua, po_lua_say_to);
    lua_pushinteger(lua, match->question.seat + 1);
    lua_pushliteral(lua, "Seat %d, %s: %s");
    lua_pushinteger(lua, match->question.seat + 1);
    lua_pushstring(lua, po_lua_decision_asked(match)->decision.name);
    lua_pushvalue(lua, -6);
    lua_call(lua, 5, 0);
}

static void show_view(lua_State *lua, const po_narrator *narrator, int view) {
    const int count = po_lua_push_keys(lua, view), keys = lua_gettop(lua);
    for (int i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        const char *name = po_lua_push_name(lua, -1), *lines[2];
        lua_pushvalue(lua, keys + 1);
        lua_rawget(lua, view);
        for (int in_full = 0; in_full < 2; in_full++)
            lines[in_full] =
                lua_pushfstring(lua, "%s: %s", name, po_lua_push_shown(lua, keys + 3, in_full));
        narrator->attendant->show(narrator->context, 0, lines[0], lines[1]);
    }
    lua_settop(lua, keys - 1);
}

void po_lua_show_question(lua_State *lua, const po_lua_match *match) {
    const po_narrator *narrator = &((const po_stage *)match->batch)->narrator;
    const po_lua_question *question = &match->question;
    if (!narrator->attendant || !po_lua_is_live(match)) return;
    if (narrator->listeners && !(narrator->listeners >> question->seat & 1)) return;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (question->view) show_view(lua, narrator, question->view);
    for (int place = 1; question->moves && place <= question->count[0]; place++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, question->moves, place);
        narrator->attendant->show(narrator->context, place, po_lua_push_shown(lua, -1, false),
                                  NULL);
    }
}
