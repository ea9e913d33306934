#include "scripting/library.h"

#include "scripting/live.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t draw(lua_State *lua, lua_Integer n, const double *weights) {
    const po_sandbox *sandbox = po_sandbox_of(lua);
    if (sandbox->declaring)
        po_lua_fail(lua, "there is no chance at the top level: draw in play() or decide()");
    if (n < 1 || n > PO_FINEST_DRAW)
        po_lua_fail(lua, "a draw needs from 1 to 2^31 outcomes, not %lld", n);
    return sandbox->draw(lua, (uint32_t)n, weights);
}

static uint32_t draw_for_dice(void *lua, uint32_t n, const double *weights) {
    return draw(lua, n, weights);
}

void po_lua_refuse_enumerating(lua_State *lua) {
    po_lua_fail(lua, PO_LUA_TOO_MANY_OUTCOMES);
}

static int roll(lua_State *lua) {
    if (lua_gettop(lua) > 1)
        po_lua_fail(lua, "roll() takes one argument: roll(6) or roll(\"2d6\")");
    if (lua_type(lua, 1) != LUA_TSTRING) {
        lua_pushinteger(lua, (lua_Integer)draw(lua, luaL_checkinteger(lua, 1), NULL) + 1);
        return 1;
    }
    const char *text = lua_tostring(lua, 1);
    po_roll_spec dice;
    const char *fault = po_roll_parse(text, &dice);
    if (fault) po_lua_fail(lua, "'%s' is not dice: %s", text, fault);
    po_lua_charge(lua, po_roll_work(&dice, false));
    po_lua_match *match = po_lua_is_roll_event(&dice) ? po_lua_match_drawing(lua) : NULL;
    int64_t sum = match ? 0 : po_roll_make(&dice, (po_drawer){draw_for_dice, lua});
    fault = match ? po_lua_roll_event(match, text, &dice, &sum) : NULL;
    if (fault) po_lua_fail(lua, "%s", fault);
    lua_pushinteger(lua, sum);
    return 1;
}

static int roll_pool(lua_State *lua) {
    if (lua_gettop(lua) != 1 || lua_type(lua, 1) != LUA_TSTRING)
        po_lua_fail(lua, "roll_pool() takes one text, as in roll_pool(\"5d6\")");
    po_roll_spec dice;
    const char *fault = po_dice_pool_parse(lua_tostring(lua, 1), &dice);
    if (fault) po_lua_fail(lua, "'%s' is not a pool of dice: %s", lua_tostring(lua, 1), fault);
    po_lua_charge(lua, po_roll_work(&dice, true));
    po_dice_pool pool;
    po_lua_match *match = po_lua_match_drawing(lua);
    if (!match) po_dice_pool_make(&dice, (po_drawer){draw_for_dice, lua}, &pool);
    fault = match ? po_lua_pool_event(match, &dice, &pool) : NULL;
    if (fault) po_lua_fail(lua, "%s", fault);
    lua_createtable(lua, pool.count, 0);
    for (int i = 0; i < pool.count; i++) {
        lua_pushinteger(lua, pool.faces[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int chance(lua_State *lua) {
    double p = luaL_checknumber(lua, 1);
    if (!(p >= 0 && p <= 1)) po_lua_fail(lua, "a chance is from 0 to 1, not %g", p);
    lua_pushboolean(lua, draw(lua, 2, (const double[]){p, 1 - p}) == 0);
    return 1;
}

static int check_pile(lua_State *lua, const char *function) {
    int count = po_lua_check_list(lua, 1);
    po_lua_refuse_strays(lua, 1, count, "a pile");
    if (count == 0) po_lua_fail(lua, "cannot %s from an empty list", function);
    return count;
}

/* They are put in `few`, or else in a block that stays on the stack. */
static const double *read_weights(lua_State *lua, int count, double few[PO_MAX_WEIGHTS]) {
    if (po_lua_check_list(lua, 2) != count)
        po_lua_fail(lua, "pick() needs one weight for each item");
    po_lua_charge(lua, count - PO_MAX_WEIGHTS);
    double *weights =
        count <= PO_MAX_WEIGHTS ? few : lua_newuserdatauv(lua, (size_t)count * sizeof *weights, 0);
    double total = 0;
    for (int i = 0; i < count; i++, lua_pop(lua, 1)) {
        weights[i] = lua_geti(lua, 2, i + 1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : -1;
        total += weights[i];
        if (weights[i] < 0 || !isfinite(total))
            po_lua_fail(lua, "a weight is a number from 0 up, not %s", po_lua_push_quoted(lua, -1));
    }
    if (total == 0) po_lua_fail(lua, "all weights are 0");
    return weights;
}

static bool are_equal(void *lua, uint32_t a, uint32_t b) {
    const int type = lua_geti(lua, 1, a + 1);
    lua_geti(lua, 1, b + 1);
    const bool equal =
        lua_rawequal(lua, -1, -2) &&
        (type != LUA_TNUMBER || (lua_isinteger(lua, -1) && lua_isinteger(lua, -2) &&
                                 lua_tointeger(lua, -1) == (int32_t)lua_tointeger(lua, -1)));
    lua_pop(lua, 2);
    return equal;
}

static bool pools_cards(lua_State *lua) {
    const po_lua_match *match = po_lua_match_drawing(lua);
    return match && match->keyed;
}

static uint32_t draw_pooled(lua_State *lua, int count, const double *weights, bool is_unordered) {
    const po_lua_cards cards = {lua, (uint32_t)count, are_equal, is_unordered};
    uint32_t place = 0;
    const char *fault = po_lua_card_event(po_lua_match_of(lua), &cards, weights, &place);
    if (fault) po_lua_fail(lua, "%s", fault);
    return place;
}

static int pick(lua_State *lua) {
    int count = check_pile(lua, "pick");
    double few[PO_MAX_WEIGHTS];
    const double *weights = lua_isnoneornil(lua, 2) ? NULL : read_weights(lua, count, few);
    lua_Integer place = 1 + (pools_cards(lua) && po_lua_takes_one_result(lua)
                                 ? draw_pooled(lua, count, weights, true)
                                 : draw(lua, count, weights));
    lua_geti(lua, 1, place);
    lua_pushinteger(lua, place);
    return 2;
}

/* The rest keeps its order, so that equal piles make equal positions. */
static int draw_card(lua_State *lua) {
    int count = check_pile(lua, "draw");
    int place =
        1 + (int)(pools_cards(lua) ? draw_pooled(lua, count, NULL, false) : draw(lua, count, NULL));
    po_lua_charge(lua, count - place);
    lua_geti(lua, 1, place);
    for (; place < count; place++) {
        lua_geti(lua, 1, place + 1);
        lua_seti(lua, 1, place);
    }
    lua_pushnil(lua);
    lua_seti(lua, 1, count);
    return 1;
}

static int shuffle(lua_State *lua) {
    int count = po_lua_check_list(lua, 1);
    /* A search would replay the shuffle, and so know what is on top. */
    if (po_sandbox_of(lua)->hides_nothing)
        po_lua_fail(lua, "the order of a shuffled pile is hidden, but the game has hidden = false: "
                         "take cards with draw(pile) instead");
    po_lua_charge(lua, count);
    for (int last = count; last > 1; last--) {
        lua_Integer other = draw(lua, last, NULL) + 1;
        lua_geti(lua, 1, last);
        lua_geti(lua, 1, other);
        lua_seti(lua, 1, last);
        lua_seti(lua, 1, other);
    }
    lua_settop(lua, 1);
    return 1;
}

static int random_number(lua_State *lua) {
    if (lua_gettop(lua) == 0) {
        lua_pushnumber(lua, (double)draw(lua, PO_FINEST_DRAW, NULL) / PO_FINEST_DRAW);
        return 1;
    }
    bool both = lua_gettop(lua) > 1;
    lua_Integer low = both ? luaL_checkinteger(lua, 1) : 1,
                high = luaL_checkinteger(lua, both ? 2 : 1);
    luaL_argcheck(lua, low <= high, both ? 2 : 1, "interval is empty");
    lua_pushinteger(lua, low + draw(lua, luaL_intop(+, luaL_intop(-, high, low), 1), NULL));
    return 1;
}

#define AFTER_REST(name, call, function)               \
    int name(lua_State *lua) {                         \
        return po_lua_after_rest(lua, call, function); \
    }

/* clang-format off */
static AFTER_REST(rest_and_roll, PO_BEFORE_ROLL, roll)
static AFTER_REST(rest_and_roll_pool, PO_BEFORE_POOL, roll_pool)
static AFTER_REST(rest_and_chance, PO_BEFORE_CHANCE, chance)
static AFTER_REST(rest_and_pick, PO_BEFORE_PICK, pick)
static AFTER_REST(rest_and_draw, PO_BEFORE_DRAW, draw_card)
static AFTER_REST(rest_and_shuffle, PO_BEFORE_SHUFFLE, shuffle)
AFTER_REST(po_lua_random, PO_BEFORE_RANDOM, random_number)

const luaL_Reg po_lua_chance_functions[] = {
    {"roll", rest_and_roll}, {"chance", rest_and_chance},   {"pick", rest_and_pick},
    {"draw", rest_and_draw}, {"shuffle", rest_and_shuffle}, {"roll_pool", rest_and_roll_pool},
    {0}};
/* clang-format on */
