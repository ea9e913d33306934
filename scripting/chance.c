#include "scripting/library.h"

#include "scripting/dice.h"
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
    po_lua_fail(lua, "this draw has too many outcomes to enumerate: use roll, chance or pick");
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
    if (!po_roll_parse(text, &dice))
        po_lua_fail(lua, "'%s' is not dice, as in \"2d6\" or \"d8+1\"", text);
    po_lua_charge(lua, (double)dice.dice);
    if (dice.dice && dice.sides > PO_FINEST_DRAW)
        draw(lua, dice.sides, NULL); /* which refuses it */
    lua_pushinteger(lua, po_roll_make(&dice, (po_drawer){draw_for_dice, lua}));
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

static void read_weights(lua_State *lua, int count, double weights[PO_MAX_WEIGHTS]) {
    if (po_lua_check_list(lua, 2) != count || count > PO_MAX_WEIGHTS)
        po_lua_fail(lua, "pick() needs one weight for each of up to %d items", PO_MAX_WEIGHTS);
    double total = 0;
    for (int i = 0; i < count; i++, lua_pop(lua, 1)) {
        weights[i] = lua_geti(lua, 2, i + 1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : -1;
        total += weights[i];
        if (weights[i] < 0 || !isfinite(total))
            po_lua_fail(lua, "a weight is a number from 0 up, not %s", po_lua_push_quoted(lua, -1));
    }
    if (total == 0) po_lua_fail(lua, "all weights are 0");
}

static int pick(lua_State *lua) {
    int count = check_pile(lua, "pick");
    double weights[PO_MAX_WEIGHTS];
    bool weighted = !lua_isnoneornil(lua, 2);
    if (weighted) read_weights(lua, count, weights);
    lua_Integer place = draw(lua, count, weighted ? weights : NULL) + 1;
    lua_geti(lua, 1, place);
    lua_pushinteger(lua, place);
    return 2;
}

/* The rest keeps its order, so that equal piles make equal positions. */
static int draw_card(lua_State *lua) {
    int count = check_pile(lua, "draw"), place = (int)draw(lua, count, NULL) + 1;
    po_lua_charge(lua, count - place);
    lua_geti(lua, 1, place);
    for (; place <= count; place++) {
        lua_geti(lua, 1, place + 1);
        lua_seti(lua, 1, place);
    }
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

int po_lua_random(lua_State *lua) {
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

const luaL_Reg po_lua_chance_functions[] = {{"roll", roll},       {"chance", chance},
                                            {"pick", pick},       {"draw", draw_card},
                                            {"shuffle", shuffle}, {0}};
