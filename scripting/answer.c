/* Calls a script's `decide`, and turns what it returns into a legal move. */
#include "engine/play/bans.h"
#include "scripting/dice.h"
#include "scripting/library.h"
#include "scripting/seat.h"
#include "scripting/source.h"
#include <stdio.h>
#include <string.h>

/* The coroutine's stack. */
enum { DECIDE = 1, DECISION, SEE, ANSWER };
enum { MOST_LISTED = 1 << 16 };

static const po_field_entry *field_in_hand(const po_lua_seat *seat) {
    return &seat->decision->fields[seat->field];
}

/* Where a script's game has listed the moves: the list's index on its stack. */
static int listed_moves(const po_lua_seat *seat) {
    return seat->match ? seat->match->question.moves : 0;
}

static void push_moves(lua_State *lua, const po_lua_seat *seat, po_legal legal) {
    int64_t count = po_legal_count(legal);
    if (count > MOST_LISTED)
        po_lua_fail_in(lua, DECIDE,
                       "there are too many moves to list: write decide(decision, see)");
    lua_createtable(lua, (int)count, 0);
    for (int value = legal.low, place = 1; value <= legal.high; value++) {
        if (!po_legal_allows(legal, value) ||
            po_is_barred(seat->turn->stage, seat->lane, seat->field, legal, value))
            continue;
        if (listed_moves(seat)) {
            lua_rawgeti(seat->match->sandbox.thread, listed_moves(seat), value);
            po_lua_fetch(lua);
        } else {
            po_lua_push_move(lua, seat->field, value);
        }
        lua_rawseti(lua, -2, place++);
    }
}

static _Noreturn void refuse_answer(lua_State *lua, const po_lua_seat *seat, po_legal legal) {
    po_suggestion suggestion = {.typed = po_lua_push_text(lua, ANSWER)};
    const po_field_entry *entry = field_in_hand(seat);
    char advice[400];
    if (entry->field.labels || legal.options || listed_moves(seat)) {
        push_moves(lua, seat, legal);
        for (int i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 2))
            po_suggestion_add(&suggestion, po_lua_push_text(lua, -1));
        snprintf(advice, sizeof advice, "the legal moves are %s", suggestion.known);
    } else if (legal.low == legal.high) {
        snprintf(advice, sizeof advice, "it must be %d", legal.low);
    } else {
        snprintf(advice, sizeof advice, "it must be a whole number from %d to %d", legal.low,
                 legal.high);
    }
    const bool misspelt = lua_type(lua, ANSWER) == LUA_TSTRING && strlen(suggestion.typed) > 3 &&
                          suggestion.nearest[0] && suggestion.distance > 0;
    const char *rule = seat->domain->rule;
    po_lua_fail_in(lua, DECIDE, "illegal move for %s: decide returned %s, but %s%s%s%s%s",
                   entry->name, po_lua_push_quoted(lua, ANSWER), advice,
                   rule ? lua_pushfstring(lua, " (%s)", rule) : "",
                   misspelt ? "; did you mean '" : "", misspelt ? suggestion.nearest : "",
                   misspelt ? "'?" : "");
}

/* The legal value that has this label, or -1. */
static inline int find_label(const po_lua_seat *seat, po_legal legal, const char *name) {
    const po_field *field = &field_in_hand(seat)->field;
    const char *const *labels =
        field->labels + (field->labels_by_role ? seat->turn->ask->role * (field->high + 1) : 0);
    for (int value = legal.low; value <= legal.high; value++)
        if (po_lua_same(labels[value], name) && po_legal_allows(legal, value)) return value;
    return -1;
}

static void begin_call(lua_State *lua, po_lua_seat *seat) {
    po_sandbox_refuel(&seat->sandbox);
    lua_pushinteger(lua, PO_LUA_FUEL);
    lua_setupvalue(lua, DECIDE, 1);
}

static int read_answer(lua_State *lua, const po_lua_seat *seat, po_legal legal) {
    const po_field *field = &field_in_hand(seat)->field;
    const int type = lua_type(lua, ANSWER);
    if (listed_moves(seat)) {
        for (int place = legal.low; place <= legal.high; place++) {
            lua_rawgeti(seat->match->sandbox.thread, listed_moves(seat), place);
            if (po_lua_fetched_as(lua, ANSWER)) return place;
        }
    } else if (type == LUA_TSTRING && field->labels) {
        const int value = find_label(seat, legal, lua_tostring(lua, ANSWER));
        if (value >= 0) return value;
    } else if (type == LUA_TNUMBER && !(seat->match && field->labels)) {
        int whole = 0;
        lua_Integer value = lua_tointegerx(lua, ANSWER, &whole);
        if (whole && po_legal_allows(legal, value)) return (int)value;
    }
    refuse_answer(lua, seat, legal);
}

/* The list is on top of the stack. */
static void check_items(lua_State *lua, const char *name, int count) {
    bool fits = lua_type(lua, -1) == LUA_TTABLE;
    const int list = lua_gettop(lua);
    if (fits) po_lua_push_contents(lua, list);
    for (lua_pushnil(lua); fits && lua_next(lua, list + 1); lua_pop(lua, 1))
        fits = lua_isinteger(lua, -2) && lua_tointeger(lua, -2) >= 1 &&
               lua_tointeger(lua, -2) <= count;
    if (!fits)
        po_lua_fail_in(lua, DECIDE,
                       "illegal move for %s: decide returned %s, but it must be a list of %d", name,
                       po_lua_push_quoted(lua, list), count);
    lua_settop(lua, list);
}

/* A script's game takes a list by its own name, and a game in C each item by its full one. */
static const char *order_key(const po_lua_seat *seat, int field) {
    const po_field_entry *entry = &seat->decision->fields[field];
    return seat->match ? entry->field.name : entry->name;
}

static void check_order(lua_State *lua, const po_lua_seat *seat) {
    const po_decision_entry *decision = seat->decision;
    const po_lua_offer *offer = po_lua_fields_offered(seat);
    po_lua_push_contents(lua, ANSWER);
    int count = po_lua_push_keys(lua, -1);
    for (int i = 1; i <= count; i++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, -1, i);
        const char *key = po_lua_push_text(lua, -1);
        int field = 0;
        while (field < decision->field_count && strcmp(order_key(seat, field), key) != 0) field++;
        if (field < decision->field_count && offer && decision->fields[field].field.item) {
            lua_pushvalue(lua, -1);
            lua_rawget(lua, ANSWER + 1);
            check_items(
                lua, key,
                po_lua_offered_parts(offer, &offer->decision->fields[offer->parts[field].field]));
            lua_pop(lua, 1);
        }
        if (field < decision->field_count) continue;
        po_suggestion suggestion = {.typed = key};
        for (field = 0; field < decision->field_count; field++)
            if (field == 0 || strcmp(order_key(seat, field - 1), order_key(seat, field)) != 0)
                po_suggestion_add(&suggestion, order_key(seat, field));
        po_error cause;
        po_refuse_unknown(&suggestion, "field", decision->decision.name, &cause);
        po_lua_fail_in(lua, DECIDE, "%s", cause.message);
    }
    lua_settop(lua, ANSWER);
}

/* A table answers this field and all later ones, so it is kept for the rest of the decision. */
static void keep_order(lua_State *lua, po_lua_seat *seat) {
    check_order(lua, seat);
    if (!seat->has_orders) {
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_ORDERS);
    }
    seat->has_orders = true;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_ORDERS);
    lua_pushvalue(lua, ANSWER);
    lua_rawseti(lua, -2, seat->lane + 1);
    lua_pop(lua, 1);
}

static bool push_kept_order(lua_State *lua, const po_lua_seat *seat) {
    if (!seat->has_orders) return false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_ORDERS);
    bool kept = lua_rawgeti(lua, -1, seat->lane + 1) == LUA_TTABLE;
    lua_remove(lua, -2);
    if (!kept) lua_pop(lua, 1);
    return kept;
}

/* The notes column only tells whether this game has had its fresh table. */
static void push_notes(lua_State *lua, const po_lua_seat *seat) {
    const po_stage *stage = seat->turn->stage;
    if (stage->imagined || stage->dice_override.choose)
        po_lua_fail_in(lua, DECIDE,
                       "an agent with notes cannot play in a rollout or an exact "
                       "evaluation, which go back to earlier positions");
    if (!po_lua_in_lane(seat, seat->turn->notes)) {
        po_lane_set(seat->kernels, seat->turn->notes, seat->lane, 1);
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_NOTES);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_NOTES);
}

int po_lua_item_in_hand(const po_lua_seat *seat) {
    const po_lua_offer *offer = po_lua_fields_offered(seat);
    const po_lua_field *field =
        offer ? &offer->decision->fields[offer->parts[seat->field].field] : NULL;
    return field && field->count ? seat->field - field->first_part + 1 : 0;
}

/* Replaces an order by what it has for the field in hand. False if that is nothing. */
static bool look_up_order(lua_State *lua, const po_lua_seat *seat) {
    if (lua_getfield(lua, ANSWER, order_key(seat, seat->field)) == LUA_TTABLE &&
        po_lua_item_in_hand(seat))
        lua_geti(lua, -1, po_lua_item_in_hand(seat));
    lua_replace(lua, ANSWER);
    lua_settop(lua, ANSWER);
    return !lua_isnil(lua, ANSWER);
}

static int answer_lane(lua_State *lua, po_lua_seat *seat) {
    const po_legal legal = po_lua_legal_in_lane(seat);
    seat->call++;
    if (seat->lane > 0) lua_settop(lua, SEE);
    if (!push_kept_order(lua, seat)) {
        begin_call(lua, seat);
        for (int i = DECIDE; i <= SEE; i++) lua_pushvalue(lua, i);
        if (seat->arguments > 2) push_moves(lua, seat, legal);
        if (seat->arguments > 3) push_notes(lua, seat);
        lua_call(lua, seat->arguments, 1);
        if (!lua_istable(lua, ANSWER) || (seat->match && !po_lua_fields_offered(seat)))
            return read_answer(lua, seat, legal);
        keep_order(lua, seat);
    }
    return look_up_order(lua, seat) ? read_answer(lua, seat, legal) : legal.low;
}

static int answer_field(lua_State *lua) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    const po_turn *turn = seat->turn;
    void *move = po_column_at(seat->kernels, turn->move, seat->field);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_DECIDE);
    po_lua_push_kept(lua, PO_LUA_DECISIONS + turn->ask->decision, seat->decision->decision.name);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_SEE);
    const int lanes = turn->vectors * seat->kernels->vector_lanes;
    int last = -1;
    for (seat->lane = 0; seat->lane < lanes; seat->lane++) {
        const bool asked = po_lua_in_lane(seat, turn->who);
        po_lane_set(seat->kernels, move, seat->lane, asked ? answer_lane(lua, seat) : 0);
        if (asked) last = seat->lane;
    }
    seat->lane = last;
    po_lua_check_constant(lua, DECIDE);
    return 0;
}

/* A script's game asks one lane at a time, so that the call of answer_field would cost as much as a
 * short `decide`. Where nothing but `decide` can raise an error, it is the coroutine's body itself.
 * False leaves the call to answer_field, which also repeats it to explain an illegal answer. */
static bool answer_directly(po_lua_seat *seat, void *move) {
    lua_State *lua = seat->sandbox.thread;
    if (!seat->match || listed_moves(seat) || po_lua_fields_offered(seat) || seat->arguments > 2 ||
        po_lua_check_is_due(seat))
        return false;
    seat->lane = 0;
    seat->call++;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_DECIDE);
    begin_call(lua, seat);
    int value = -1;
    po_error error;
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_DECISIONS + seat->turn->ask->decision)) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_SEE);
        if (po_sandbox_resume(&seat->sandbox, 2, &error) != LUA_OK)
            po_stage_fail(seat->turn->stage, 0, "%s", error.message);
        else if (lua_type(lua, 1) == LUA_TSTRING)
            value = find_label(seat, po_lua_legal_in_lane(seat), lua_tostring(lua, 1));
    }
    if (value < 0) {
        po_sandbox_rewind(&seat->sandbox);
        seat->slots[0] = 0;
        return seat->turn->stage->failed;
    }
    lua_settop(lua, 0);
    po_lane_set(seat->kernels, move, 0, value);
    return true;
}

static void interpret_field(po_lua_seat *seat, void *move) {
    po_stage *stage = seat->turn->stage;
    if (!stage->failed && !answer_directly(seat, move)) {
        po_error error;
        lua_pushcfunction(seat->sandbox.thread, answer_field);
        if (po_sandbox_resume(&seat->sandbox, 0, &error) != LUA_OK) {
            po_stage_fail(stage, seat->lane, "%s", error.message);
            po_sandbox_rewind(&seat->sandbox);
        }
    }
    if (stage->failed) memset(move, 0, seat->kernels->column_bytes);
}

typedef struct {
    po_form form;
    po_lua_seat *seat;
    void (*choose)(po_lua_seat *seat, void *move);
} seat_form;

static void visit(po_form *form, int field, const po_field *declared, const po_domain *domain,
                  void *move) {
    (void)declared;
    po_lua_seat *seat = ((seat_form *)form)->seat;
    seat->field = field;
    seat->domain = domain;
    ((seat_form *)form)->choose(seat, move);
    seat->answered[field] = true;
}

/* A banned move is kept out of `moves`, but is no error: the engine replaces it. */
void po_lua_seat_walk(po_lua_seat *seat, void (*choose)(po_lua_seat *seat, void *move)) {
    const po_turn *turn = seat->turn;
    if (seat->decision->field_count > 1)
        memset(seat->answered, 0, (size_t)seat->decision->field_count);
    seat_form chooser = {{.visit = visit}, seat, choose};
    if (turn->who == turn->ask->who && turn->move == turn->ask->move) {
        po_stage_walk_rules(turn->stage, turn->ask, &chooser.form);
        return;
    }
    po_ask own_lanes = *turn->ask;
    own_lanes.who = turn->who;
    own_lanes.move = turn->move;
    po_stage_walk_rules(turn->stage, &own_lanes, &chooser.form);
}

void po_lua_seat_forget_draws(po_lua_seat *seat) {
    if (seat->has_drawn)
        memset(seat->slots, 0, (size_t)seat->turn->stage->capacity * sizeof *seat->slots);
    seat->has_drawn = false;
}

/* In a script's game, the agent is compiled if the game is. */
static bool decide_in_compiled_code(po_lua_seat *seat) {
    po_lua_match *match = seat->match;
    if (match)
        return match->held_by == PO_LUA_NATIVE &&
               (match->rules->source->backend->answer(seat) || !po_lua_match_interpret(match));
    const po_lua_backend *backend = seat->sandbox.source->backend;
    if (!backend) return false;
    const bool compiled = backend->decide(seat);
    if (seat->turn->stage->observer) return compiled; /* a sample is not among the games */
    const int lanes = seat->turn->vectors * seat->kernels->vector_lanes;
    po_unit_count(seat->sandbox.source->unit, &seat->usage, compiled,
                  (uint64_t)po_count_true(seat->kernels, seat->turn->who, lanes));
    return compiled;
}

po_status po_lua_decide(const void *plan, const po_turn *turn) {
    (void)plan;
    po_lua_seat *seat = turn->worker;
    po_stage *stage = turn->stage;
    seat->turn = turn;
    seat->kernels = stage->kernels;
    seat->match = po_lua_match_on(stage->game, &stage->batch);
    seat->decision = &seat->schema->decisions[turn->ask->decision];
    seat->sandbox.batch = &stage->batch;
    seat->has_orders = false;
    po_lua_seat_forget_draws(seat);
    /* A script may count on the choice that the rules always give it. */
    if (seat->match && stage->scenario->bans && po_bans_force(stage)) return PO_OK;
    if (!decide_in_compiled_code(seat)) po_lua_seat_walk(seat, interpret_field);
    return PO_OK;
}

int64_t po_lua_seat_try_draw(po_lua_seat *seat, uint32_t n, const double *weights) {
    if (seat->slots[seat->lane] == PO_LUA_AGENT_DRAWS) return -1;
    seat->has_drawn = true;
    return po_lua_draw_at(seat->turn->dice, seat->slots[seat->lane]++, seat->lane, n, weights);
}

uint32_t po_lua_seat_draw(lua_State *lua, uint32_t n, const double *weights) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    if (seat->slots[seat->lane] == PO_LUA_AGENT_DRAWS)
        po_lua_fail(lua, "an agent may draw up to %d times in one decision", PO_LUA_AGENT_DRAWS);
    const int64_t outcome = po_lua_seat_try_draw(seat, n, weights);
    if (outcome < 0) po_lua_refuse_enumerating(lua);
    return (uint32_t)outcome;
}
