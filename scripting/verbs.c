/* What a script does in `play` besides drawing and asking: metrics, roles, rounds and the end. */
#include "scripting/library.h"
#include "scripting/redraw.h"
#include <math.h>
#include <string.h>

po_lua_match *po_lua_match_in_play(lua_State *lua, const char *function) {
    if (!po_lua_match_drawing(lua))
        po_lua_fail(lua, "%s() is part of the rules: only play() can call it", function);
    return po_lua_match_of(lua);
}

static double label_number(lua_State *lua, const char *labels, const char *typed) {
    po_suggestion suggestion = {.typed = typed};
    for (int number = 0; *labels; number++, lua_pop(lua, 1)) {
        size_t size = strcspn(labels, "/");
        if (strlen(typed) == size && memcmp(typed, labels, size) == 0) return number;
        po_suggestion_add(&suggestion, lua_pushlstring(lua, labels, size));
        labels += size + (labels[size] != '\0');
    }
    po_lua_fail_unknown(lua, &suggestion, "label");
}

static double amount_at(lua_State *lua, const po_metric *metric, int value) {
    if (metric->labels)
        return label_number(lua, metric->labels, po_lua_push_text(lua, value)) * metric->step;
    if (lua_isboolean(lua, value)) return lua_toboolean(lua, value);
    const double amount = lua_tonumber(lua, value);
    if (lua_type(lua, value) != LUA_TNUMBER || isnan(amount))
        po_lua_fail(lua, "'%s' takes a number, not %s", metric->name,
                    isnan(amount) ? "NaN" : po_lua_push_quoted(lua, value));
    return amount;
}

/* The arguments are the name, the seat if the metric is per seat, and the value. */
static int measure(lua_State *lua, const char *function, bool additive) {
    po_lua_match *match = po_lua_match_in_play(lua, function);
    const po_lua_list *metrics = &match->rules->metrics;
    if (additive && metrics->count == 0)
        po_lua_fail(lua, "add() needs a counter: declare one with counter(NAME) at the top level");
    const po_lua_metric *own = metrics->items[po_lua_find(lua, metrics, 1)];
    const po_metric *metric = &own->metric;
    if (metric->additive != additive)
        po_lua_fail(lua, "'%s' is a %s, so use %s()", metric->name, additive ? "metric" : "counter",
                    additive ? "record" : "add");
    if (lua_gettop(lua) != 2 + metric->per_seat)
        po_lua_fail(lua, "write %s(\"%s\", %s%s)", function, metric->name,
                    metric->per_seat ? "seat, " : "", additive ? "amount" : "value");
    const int seat = metric->per_seat ? po_lua_check_seat(lua, 2) : 0;
    if (!po_lua_is_live(match)) return 0;
    double value = amount_at(lua, metric, lua_gettop(lua));
    const po_lua_measuring outcome = po_lua_measure(match, own, seat, &value);
    if (outcome == PO_LUA_NOT_WHOLE)
        po_lua_fail(lua, "'%s' takes whole numbers, not %g: declare it with { step = 0.01 }",
                    metric->name, value);
    if (outcome == PO_LUA_OUT_OF_RANGE)
        po_lua_fail(lua, "'%s' would be %.10g, outside its range of %.10g to %.10g", metric->name,
                    value, own->low, own->high);
    return 0;
}

static int add(lua_State *lua) {
    return measure(lua, "add", true);
}

static int record(lua_State *lua) {
    return measure(lua, "record", false);
}

static int own(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "own");
    const int seat = po_lua_check_seat(lua, 1);
    po_lua_own(match, seat, po_lua_find(lua, &match->rules->things, 2));
    return 0;
}

static int cast(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "cast");
    const int seat = po_lua_check_seat(lua, 1);
    const po_lua_role *fixed = po_lua_cast(match, seat, po_lua_find(lua, &match->rules->roles, 2));
    if (fixed)
        po_lua_fail(lua, "'%s' was declared with its seats, so they cannot change", fixed->name);
    return 0;
}

static void report_standing(lua_State *lua, const po_lua_match *match) {
    const int seats = match->rules->layout.seats;
    for (int seat = 0; seat < seats; seat++, lua_pop(lua, 1)) {
        int whole = 0;
        lua_Integer standing = 0;
        if (lua_istable(lua, 1) && lua_geti(lua, 1, seat + 1) == LUA_TNUMBER)
            standing = lua_tointegerx(lua, -1, &whole);
        if (!whole || standing < -INT32_MAX || standing > INT32_MAX)
            po_lua_fail(lua, "end_round() needs the standing: a whole number for each of %d seats",
                        seats);
        *po_lua_column(match, PO_LUA_COLUMN_STANDING + seat) = po_all((int)standing);
    }
    if (match->batch->watched) po_round_ends(match->batch, match->batch->playing);
}

static int end_round(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "end_round");
    const bool has_standing = match->rules->layout.round_name;
    if (!has_standing && !lua_isnoneornil(lua, 1))
        po_lua_fail(lua, "to report a standing, name the round: game{ round = \"turn\" }");
    if (has_standing && po_lua_is_live(match)) report_standing(lua, match);
    match->round++;
    po_lua_new_tick(lua);
    return 0;
}

static int seats_of(lua_State *lua, const po_lua_match *match, int result) {
    const int seats = match->rules->layout.seats, type = lua_type(lua, result);
    int bits = 0;
    if (type == LUA_TBOOLEAN) return lua_toboolean(lua, result) ? (1 << seats) - 1 : 0;
    if (type == LUA_TNUMBER) {
        lua_Integer seat = lua_tointeger(lua, result);
        return seat >= 1 && seat <= seats ? 1 << (seat - 1) : -1;
    }
    if (type == LUA_TSTRING) {
        const po_lua_list *roles = &match->rules->roles;
        for (int role = 0; role < roles->count; role++)
            if (strcmp(((po_lua_role *)roles->items[role])->name, lua_tostring(lua, result)) == 0)
                return po_lua_seats_in_role(match, role);
    }
    if (type != LUA_TTABLE) return type == LUA_TNIL ? 0 : -1;
    if (!po_lua_is_list(lua, result)) return -1;
    for (int i = 1; bits >= 0 && lua_geti(lua, result, i) != LUA_TNIL; i++, lua_pop(lua, 1))
        bits |= lua_istable(lua, -1) || lua_isboolean(lua, -1)
                    ? -1
                    : seats_of(lua, match, lua_gettop(lua));
    return bits;
}

/* Gives what is wrong with the result, or NULL. */
static const char *conclude(lua_State *lua, po_lua_match *match, int result) {
    const bool capped =
        lua_type(lua, result) == LUA_TSTRING && strcmp(lua_tostring(lua, result), "capped") == 0;
    const int winners = capped ? 0 : seats_of(lua, match, result);
    return po_lua_conclude(match, winners, capped, lua_isboolean(lua, result));
}

static int finish(lua_State *lua) {
    po_lua_match *match = po_lua_match_in_play(lua, "finish");
    if (lua_gettop(lua) > 1) po_lua_fail(lua, "several winners go in one list, as in {1, 2}");
    lua_settop(lua, 1);
    const char *fault = conclude(lua, match, 1);
    if (fault) po_lua_fail(lua, "the result is %s: %s", po_lua_push_quoted(lua, 1), fault);
    return lua_yield(lua, 0);
}

static int played(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    enum { PLAY = 1, RESULT };
    if (lua_gettop(lua) > RESULT)
        po_lua_fail_in(lua, PLAY,
                       "play() returns several winners in one list, as in {1, 2}; for the first "
                       "value of ask or pick alone, return (ask(...))");
    lua_settop(lua, RESULT);
    const char *fault = conclude(lua, po_lua_match_of(lua), RESULT);
    if (fault)
        po_lua_fail_in(lua, PLAY, "play() returned %s: %s", po_lua_push_quoted(lua, RESULT), fault);
    return 0;
}

int po_lua_play(lua_State *lua) {
    po_lua_set_table(po_lua_match_of(lua));
    po_lua_run_chunk(lua);
    po_lua_push_entry(lua, "play", "the script defines no function play()");
    lua_pushvalue(lua, 1);
    lua_callk(lua, 0, LUA_MULTRET, 0, played);
    return played(lua, LUA_OK, 0);
}

const luaL_Reg po_lua_verbs[] = {{"ask", po_lua_ask},
                                 {"ask_all", po_lua_ask_all},
                                 {"position", po_lua_position},
                                 {"add", add},
                                 {"record", record},
                                 {"own", own},
                                 {"cast", cast},
                                 {"end_round", end_round},
                                 {"finish", finish},
                                 {"on_redraw", po_lua_on_redraw},
                                 {0}};
