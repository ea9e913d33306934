/* Asking seats. The coroutine waits in here while the engine finds the answer. */
#include "engine/play/stage.h"
#include "scripting/host.h"
#include "scripting/library.h"
#include "scripting/live.h"
#include "scripting/narration.h"
#include "scripting/redraw.h"

/* Leaves a table that raw access can read, and gives its index; 0 for nil. */
static int open_table(lua_State *lua, int index, const char *what) {
    const int type = lua_type(lua, index);
    if (type == LUA_TNIL) return 0;
    if (type != LUA_TTABLE)
        po_lua_fail(lua, "%s must be a table, not %s", what, po_lua_push_quoted(lua, index));
    if (po_lua_push_frozen(lua, index)) lua_replace(lua, index);
    return index;
}

static void read_moves(lua_State *lua, po_lua_match *match, int moves) {
    po_lua_question *question = &match->question;
    const po_lua_decision *decision = po_lua_decision_asked(match);
    moves = open_table(lua, moves, decision->has_fields ? "the fields' limits" : "the legal moves");
    question->moves = decision->fields ? 0 : moves;
    question->options = po_all((1 << PO_COLUMN_OPTIONS) - 1);
    if (decision->needs_offer) po_lua_offer_begin(&match->offer, decision);
    if (decision->has_fields) po_lua_read_offer(lua, &match->offer, moves);
    if (decision->has_fields || (!moves && decision->fields)) return;
    if (!moves)
        po_lua_fail(lua,
                    "'%s' names no moves, so list the legal ones: ask(seat, \"%s\", view, moves)",
                    decision->decision.name, decision->decision.name);
    lua_Unsigned count = lua_rawlen(lua, moves);
    if (count < 1 || count > PO_LUA_MOST_MOVES)
        po_lua_fail(lua, "seat %d has %llu legal moves for '%s', but needs from 1 to %d",
                    question->seat + 1, count, decision->decision.name, PO_LUA_MOST_MOVES);
    po_lua_refuse_strays(lua, moves, (int)count, "the legal moves");
    question->count = po_all((int)count);
    if (!decision->fields) return;
    question->options = po_all(0);
    po_lua_read_labels(lua, decision->fields, moves,
                       decision->needs_offer
                           ? po_lua_offer_no_label(&match->offer, decision->fields)
                           : &question->options);
}

const char *po_lua_name_move(const po_batch *batch, int place, po_spare_name *spare) {
    const po_lua_match *match = batch->worker;
    lua_State *lua = match->sandbox.thread;
    if (!match->question.moves || !lua_checkstack(lua, LUA_MINSTACK)) return NULL;
    const int top = lua_gettop(lua);
    const char *name = NULL; /* the list keeps it alive */
    if (lua_rawgeti(lua, match->question.moves, place) == LUA_TTABLE) {
        po_lua_push_frozen(lua, top + 1);
        lua_pushliteral(lua, "name");
        lua_rawget(lua, -2);
    }
    if (lua_type(lua, -1) == LUA_TSTRING) name = lua_tostring(lua, -1);
    if (lua_isinteger(lua, -1)) {
        (void)snprintf(spare->text, sizeof spare->text, "%lld", lua_tointeger(lua, -1));
        name = spare->text;
    }
    lua_settop(lua, top);
    return name;
}

/* Leaving the coroutine and coming back costs a tenth of a decision. It is needed only for a
 * caller that steps through the game, and for agents that search, which may rewind it. */
static bool decide_in_place(po_lua_match *match) {
    po_stage *stage = (po_stage *)match->batch;
    const po_agent *agent = stage->seated[stage->seated_at[match->question.seat]].agent;
    if (!stage->playing_lap || stage->narrator.attendant || !po_lua_is_live(match) ||
        !(po_is_lua_agent(agent) || po_lua_same(agent->name, "random")))
        return false;
    match->sandbox.running = false;
    po_stage_ask(stage);
    const bool decided = po_stage_decide(stage);
    match->sandbox.running = true;
    match->question.answer = (*po_lua_column(match, PO_LUA_COLUMN_MOVE))[0];
    return decided;
}

/* The moves follow the view on the stack. False if the answer is there already. */
static bool pose(lua_State *lua, po_lua_match *match, int decision, int seat, int view) {
    po_lua_question *question = &match->question;
    const po_lua_decision *own = match->rules->decisions.items[decision];
    if ((match->asked += own->has_fields ? own->part_count : 1) > PO_LUA_MOST_QUESTIONS)
        po_lua_fail(lua, "one game passed the limit of %d questions; is this an endless loop?",
                    PO_LUA_MOST_QUESTIONS);
    if (match->steps[decision][seat] == PO_LUA_MOST_STEPS) po_lua_new_tick(lua);
    question->decision = decision;
    question->seat = seat;
    question->step = match->steps[decision][seat]++;
    if (match->rules->redraws && !match->is_sealed) {
        po_lua_run_redraws(lua);
        po_lua_end_redraw(match);
    }
    question->role = match->rules->roles.count ? match->roles[seat] : 0;
    if (question->role < 0)
        po_lua_fail(lua, "seat %d has no role yet: give it one with cast(seat, role)", seat + 1);
    question->view = open_table(lua, view, "the view");
    read_moves(lua, match, view + 1);
    if (po_lua_passes_stop(match)) {
        if (!own->has_fields) question->answer = po_lua_recall_event(lua);
        return false;
    }
    if (match->keyed) po_lua_write_question(lua, view);
    if (match->batch->narrated) po_lua_show_question(lua, match);
    match->pause = PO_LUA_ASKING;
    return !decide_in_place(match);
}

static void push_fields(lua_State *lua, po_lua_match *match) {
    po_lua_offer *offer = &match->offer;
    if (po_lua_is_live(match)) po_lua_offer_take_move(offer, match->batch->state);
    for (int part = 0; part < offer->decision->part_count; part++) {
        if (offer->parts[part].is_left_out) continue;
        if (po_lua_is_live(match))
            po_lua_note_event(lua, offer->move[part]);
        else
            offer->move[part] = po_lua_recall_event(lua);
    }
    po_lua_push_fields(lua, offer, offer->decision->part_count);
}

static void push_answer(lua_State *lua, po_lua_match *match) {
    const po_lua_question *question = &match->question;
    const po_lua_decision *decision = po_lua_decision_asked(match);
    if (question->moves)
        lua_rawgeti(lua, question->moves, question->answer);
    else if (decision->has_fields)
        push_fields(lua, match);
    else if (decision->needs_offer)
        lua_pushstring(lua, decision->fields->labels[question->answer]);
    else
        po_lua_push_kept(lua,
                         PO_LUA_OWN + question->decision * PO_COLUMN_OPTIONS + question->answer,
                         decision->fields->labels[question->answer]);
    if (!po_lua_is_live(match)) return;

    if (!decision->has_fields) po_lua_note_event(lua, question->answer);
    if (match->batch->narrated) po_lua_tell_move(lua, match);
}

static int answered(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    po_lua_match *match = po_lua_match_of(lua);
    push_answer(lua, match);
    if (!match->question.moves) return 1;
    lua_pushinteger(lua, match->question.answer);
    return 2;
}

int po_lua_ask(lua_State *lua) {
    enum { SEAT = 1, DECISION, VIEW, MOVES };
    po_lua_match *match = po_lua_match_in_play(lua, "ask");
    int seat = po_lua_check_seat(lua, SEAT);
    int decision = po_lua_find(lua, &match->rules->decisions, DECISION);
    po_lua_before_asking(lua);
    lua_settop(lua, MOVES);
    if (pose(lua, match, decision, seat, VIEW)) return lua_yieldk(lua, 0, 0, answered);
    return answered(lua, LUA_OK, 0);
}

/* The stack of ask_all. A view and its moves follow for each seat. */
enum { ALL_DECISION = 1, ALL_PREPARE, ALL_ANSWERS, ALL_PLACES, ALL_VIEWS };

static void keep_answer(lua_State *lua, po_lua_match *match) {
    push_answer(lua, match);
    lua_rawseti(lua, ALL_ANSWERS, match->question.seat + 1);
    if (!match->question.moves) return;
    lua_pushinteger(lua, match->question.answer);
    lua_rawseti(lua, ALL_PLACES, match->question.seat + 1);
}

static int ask_from(lua_State *lua, int status, lua_KContext first) {
    po_lua_match *match = po_lua_match_of(lua);
    if (status == LUA_YIELD) keep_answer(lua, match);
    int decision = po_lua_find(lua, &match->rules->decisions, ALL_DECISION);
    for (int seat = (int)first; seat < match->rules->layout.seats; seat++) {
        int view = ALL_VIEWS + 2 * seat;
        if (!lua_toboolean(lua, view)) continue;
        if (pose(lua, match, decision, seat, view)) return lua_yieldk(lua, 0, seat + 1, ask_from);
        keep_answer(lua, match);
    }
    match->is_sealed = false;
    lua_settop(lua, ALL_PLACES);
    return 2;
}

static int ask_all(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "ask_all");
    if (!match->rules->layout.hidden && match->rules->decisions.count)
        po_lua_fail(lua, "ask_all() keeps moves secret, so the game cannot have hidden = false");
    luaL_checktype(lua, ALL_PREPARE, LUA_TFUNCTION);
    lua_settop(lua, ALL_PREPARE);
    if (match->rules->redraws) po_lua_run_redraws(lua);
    const int seats = match->rules->layout.seats;
    luaL_checkstack(lua, 2 * seats + LUA_MINSTACK, NULL);
    lua_createtable(lua, seats, 0);
    lua_createtable(lua, seats, 0);
    for (int seat = 1; seat <= seats; seat++) {
        lua_pushvalue(lua, ALL_PREPARE);
        lua_pushinteger(lua, seat);
        lua_call(lua, 1, 2);
    }
    po_lua_end_redraw(match);
    match->is_sealed = true;
    return ask_from(lua, LUA_OK, 0);
}

int po_lua_ask_all(lua_State *lua) {
    return po_lua_after_rest(lua, PO_BEFORE_ASK_ALL, ask_all);
}
