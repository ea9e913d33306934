/* The `see` that an agent is given. It is one object for all calls, and fetches only what is read.
 */
#include "scripting/library.h"
#include "scripting/seat.h"
#include <string.h>

const char *const po_lua_see_extras[] = {"seat", "role", "field", "item", "chosen"};

enum { NUMBERS = lua_upvalueindex(1), MOST_DEPTH = 64 };

static void fetch(lua_State *lua, lua_State *game, int root, int depth);

static void push_copies(lua_State *lua, bool frozen) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    if (!frozen && seat->copies_call != seat->call) {
        seat->copies_call = seat->call;
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_COPIES);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, frozen ? PO_LUA_ROWS : PO_LUA_COPIES);
}

/* Pushes the copy of the table on top of the game's stack, or nil, after the table of copies. */
static bool find_copy(lua_State *lua, lua_State *game, bool *frozen) {
    *frozen = po_lua_push_frozen(game, -1);
    if (*frozen) lua_remove(game, -2);
    push_copies(lua, *frozen);
    return lua_rawgetp(lua, -1, lua_topointer(game, -1)) != LUA_TNIL;
}

/* Fills the table on top of the stack from that on top of the game's. */
static void fill_copy(lua_State *lua, lua_State *game, int root, int depth) {
    for (lua_pushnil(game); lua_next(game, -2);) {
        if (lua_isfunction(game, -2)) {
            lua_pop(game, 1);
            continue;
        }
        fetch(lua, game, root, depth + 1);
        lua_pushvalue(game, -1);
        fetch(lua, game, root, depth + 1);
        lua_insert(lua, -2);
        lua_rawset(lua, -3);
    }
}

/* A table is copied once, so a card in `see` is the very card that is in `moves`. One that lies
 * deep, as in a map of linked cells, waits at the place `root` of the game's stack to be filled. */
static void fetch_table(lua_State *lua, lua_State *game, int root, int depth) {
    if (!lua_checkstack(game, 6) || !lua_checkstack(lua, 8))
        po_lua_fail(lua, "the game shows tables that are nested too deeply");
    bool frozen = false;
    if (!find_copy(lua, game, &frozen)) {
        lua_pop(lua, 1);
        lua_createtable(lua, (int)lua_rawlen(game, -1), 0);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, -3, lua_topointer(game, -1));
        if (depth < MOST_DEPTH || frozen) {
            fill_copy(lua, game, root, depth);
        } else {
            lua_pushvalue(game, -1);
            lua_insert(game, root);
        }
        if (frozen) po_lua_freeze(lua, -1);
    }
    lua_remove(lua, -2);
}

static void fetch(lua_State *lua, lua_State *game, int root, int depth) {
    const bool whole = lua_isinteger(game, -1);
    const int type = whole ? LUA_TNUMBER : lua_type(game, -1);
    if (whole)
        lua_pushinteger(lua, lua_tointeger(game, -1));
    else if (type == LUA_TNUMBER)
        lua_pushnumber(lua, lua_tonumber(game, -1));
    else if (type == LUA_TSTRING)
        lua_pushlstring(lua, lua_tostring(game, -1), lua_rawlen(game, -1));
    else if (type == LUA_TBOOLEAN)
        lua_pushboolean(lua, lua_toboolean(game, -1));
    else if (type == LUA_TTABLE)
        fetch_table(lua, game, root, depth);
    else
        lua_pushnil(lua); /* a function would run with the game's secrets, so it stays behind */
    lua_pop(game, 1);
}

static lua_State *game_of(lua_State *lua) {
    return po_lua_seat_of(lua)->match->sandbox.thread;
}

void po_lua_fetch(lua_State *lua) {
    lua_State *game = game_of(lua);
    const int root = lua_gettop(game);
    fetch(lua, game, root, 0);
    for (bool frozen = false; lua_gettop(game) >= root; lua_pop(game, 1)) {
        find_copy(lua, game, &frozen);
        fill_copy(lua, game, root, 0);
        lua_pop(lua, 2);
    }
}

bool po_lua_fetched_as(lua_State *lua, int value) {
    lua_State *game = game_of(lua);
    int top = lua_gettop(lua);
    bool frozen = false;
    if (lua_istable(game, -1)) {
        find_copy(lua, game, &frozen);
        lua_pop(game, 1);
    } else {
        po_lua_fetch(lua);
    }
    bool same = !lua_isnil(lua, -1) && lua_rawequal(lua, -1, value);
    lua_settop(lua, top);
    return same;
}

void po_lua_push_move(lua_State *lua, int field, int value) {
    const po_lua_seat *seat = po_lua_seat_of(lua);
    const char *label =
        po_field_label(&seat->decision->fields[field].field, seat->turn->ask->role, value);
    if (label)
        lua_pushstring(lua, label);
    else
        lua_pushinteger(lua, value);
}

static void push_column(lua_State *lua, const po_lua_seat *seat, int number, int index) {
    int32_t value =
        po_lua_in_lane(seat, po_column_at(seat->kernels, seat->turn->ask->seen[number], index));
    if (seat->schema->observations[number].sight == PO_MASKS)
        lua_pushboolean(lua, value != 0);
    else
        lua_pushinteger(lua, value);
}

static void push_observation(lua_State *lua, po_lua_seat *seat, int number) {
    const po_observation *observation = &seat->schema->observations[number];
    if (observation->sight == PO_FACT) {
        lua_pushinteger(lua, seat->turn->ask->facts[number]);
    } else if (seat->match || !seat->turn->ask->seen[number]) {
        lua_pushnil(lua);
    } else if (observation->count == 0) {
        push_column(lua, seat, number, 0);
    } else {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_LISTS);
        if (seat->list_calls[number] != seat->call) {
            seat->list_calls[number] = seat->call;
            lua_createtable(lua, observation->count, 0);
            for (int i = 0; i < observation->count; i++) {
                push_column(lua, seat, number, i);
                lua_rawseti(lua, -2, i + 1);
            }
            lua_rawseti(lua, -2, number + 1);
        }
        lua_rawgeti(lua, -1, number + 1);
        lua_remove(lua, -2);
    }
}

static void push_chosen(lua_State *lua, const po_lua_seat *seat) {
    po_lua_offer *offer = po_lua_fields_offered(seat);
    if (offer) {
        po_lua_offer_take_move(offer, seat->match->batch->state);
        po_lua_push_fields(lua, offer, seat->field);
        return;
    }
    lua_newtable(lua);
    for (int field = 0; field < seat->decision->field_count; field++) {
        if (field == seat->field || !seat->answered[field]) continue;
        po_lua_push_move(
            lua, field, po_lua_in_lane(seat, po_column_at(seat->kernels, seat->turn->move, field)));
        lua_setfield(lua, -2, seat->decision->fields[field].name);
    }
}

static void push_numbered(lua_State *lua, po_lua_seat *seat, int number) {
    const po_ask *ask = seat->turn->ask;
    const po_field *field = &seat->decision->fields[seat->field].field;
    if (number < PO_LUA_SEE_SEAT)
        push_observation(lua, seat, number);
    else if (number == PO_LUA_SEE_SEAT)
        lua_pushinteger(lua, (ask->seats ? po_lua_in_lane(seat, ask->seats) : ask->seat) + 1);
    else if (number == PO_LUA_SEE_ROLE)
        lua_pushstring(lua, seat->schema->role_count ? seat->schema->roles[ask->role].name : NULL);
    else if (number == PO_LUA_SEE_CHOSEN)
        push_chosen(lua, seat);
    else if (number == PO_LUA_SEE_ITEM && po_lua_item_in_hand(seat))
        lua_pushinteger(lua, po_lua_item_in_hand(seat));
    else
        lua_pushstring(lua, number == PO_LUA_SEE_FIELD ? field->name : field->item);
}

static int view_of(const po_lua_seat *seat) {
    return seat->match ? seat->match->question.view : 0;
}

static int see_everything(lua_State *lua) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, NUMBERS);) {
        int number = (int)lua_tointeger(lua, -1);
        lua_copy(lua, -2, -1);
        if (number < PO_LUA_SEE_FIELD || seat->decision->field_count > 1)
            push_numbered(lua, seat, number);
        else
            lua_pushnil(lua);
        lua_rawset(lua, -4);
    }
    if (!view_of(seat)) return 1;
    lua_pushvalue(game_of(lua), view_of(seat));
    po_lua_fetch(lua);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -5);
    }
    lua_pop(lua, 1);
    return 1;
}

static _Noreturn void refuse_unseen(lua_State *lua, const po_lua_seat *seat) {
    po_suggestion suggestion = {.typed = po_lua_push_text(lua, 2)};
    for (int i = 0; !seat->match && i < seat->schema->observation_count; i++)
        po_suggestion_add(&suggestion, seat->schema->observations[i].name);
    for (int i = 0; !seat->match && i < PO_COUNT(po_lua_see_extras); i++)
        po_suggestion_add(&suggestion, po_lua_see_extras[i]);
    if (!seat->match) po_lua_fail_unknown(lua, &suggestion, "observation");
    po_lua_suggest_keys(lua, 1, &suggestion);
    po_error cause;
    po_refuse_unknown(&suggestion, "observation", NULL, &cause);
    po_lua_fail(lua,
                "%s (if the view may lack it, declare observation(\"%s\") in the game, and it "
                "reads as nil)",
                cause.message, suggestion.typed);
}

static int see_one(lua_State *lua) {
    po_lua_seat *seat = po_lua_seat_of(lua);
    if (view_of(seat) && lua_type(lua, 2) == LUA_TSTRING) {
        lua_State *game = seat->match->sandbox.thread;
        lua_pushstring(game, lua_tostring(lua, 2));
        if (lua_rawget(game, view_of(seat)) != LUA_TNIL) {
            po_lua_fetch(lua);
            return 1;
        }
        lua_pop(game, 1);
    }
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, NUMBERS) == LUA_TNIL) refuse_unseen(lua, seat);
    push_numbered(lua, seat, (int)lua_tointeger(lua, -1));
    return 1;
}

static int refuse_change(lua_State *lua) {
    po_lua_fail(lua, "see is read-only: keep what you work out in a local variable, or in notes");
}

void po_lua_make_see(lua_State *lua) {
    const po_schema *schema = po_lua_seat_of(lua)->schema;
    lua_newuserdatauv(lua, 0, 0);
    lua_newtable(lua);
    lua_createtable(lua, 0, 4 * (schema->observation_count + PO_COUNT(po_lua_see_extras)));
    for (int number = PO_LUA_SEE_SEAT; number < PO_LUA_SEE_END; number++) {
        lua_pushinteger(lua, number);
        lua_setfield(lua, -2, po_lua_see_extras[number - PO_LUA_SEE_SEAT]);
    }
    for (int number = 0; number < schema->observation_count; number++) {
        lua_pushinteger(lua, number);
        lua_setfield(lua, -2, schema->observations[number].name);
    }
    luaL_setfuncs(lua,
                  (const luaL_Reg[]){{"__index", see_one},
                                     {"__newindex", refuse_change},
                                     {"__contents", see_everything},
                                     {0}},
                  1);
    lua_pushliteral(lua, "see");
    lua_setfield(lua, -2, "__name");
    lua_setmetatable(lua, -2);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_SEE);
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_LISTS);
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_ROWS);
}
