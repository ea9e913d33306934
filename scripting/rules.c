/* The declarations. A script's top level runs again for every game, and they then do nothing. */
#include "scripting/rules.h"

#include "engine/schema.h"
#include "scripting/library.h"
#include <math.h>
#include <string.h>

static const char *name_at(const po_lua_list *list, int number) {
    return *(const char **)list->items[number];
}

int po_lua_find(lua_State *lua, const po_lua_list *list, int argument) {
    const char *name = lua_tostring(lua, argument);
    if (!name)
        po_lua_fail(lua, "argument %d must be the name of a %s, not %s", argument, list->kind,
                    lua_isnone(lua, argument) ? "missing" : po_lua_push_text(lua, argument));
    for (int i = 0; i < list->count; i++)
        if (po_lua_same(name_at(list, i), name)) return i;
    if (list->count == 0)
        po_lua_fail(lua, "unknown %s '%s': declare it first, with %s(\"%s\") at the top level",
                    list->kind, name, list->kind, name);
    po_suggestion suggestion = {.typed = name};
    for (int i = 0; i < list->count; i++) po_suggestion_add(&suggestion, name_at(list, i));
    po_lua_fail_unknown(lua, &suggestion, list->kind);
}

int po_lua_check_seat(lua_State *lua, int value) {
    int seats = po_sandbox_of(lua)->rules->layout.seats;
    lua_Integer seat = lua_tointeger(lua, value);
    if (seat < 1 || seat > seats)
        po_lua_fail(lua, "a seat is a number from 1 to %d, not %s", seats,
                    lua_isnone(lua, value) ? "missing" : po_lua_push_quoted(lua, value));
    return (int)seat - 1;
}

static po_lua_rules *draft_for(lua_State *lua, const char *function) {
    po_lua_only_at_top(lua, function);
    return po_sandbox_of(lua)->draft;
}

static void *add_item(lua_State *lua, po_lua_rules *rules, po_lua_list *list, const char *name,
                      size_t size) {
    rules->seated = true;
    for (int i = 0; i < list->count; i++)
        if (po_same_name(name_at(list, i), name))
            po_lua_fail(lua, "the %s '%s' is declared twice", list->kind, name);
    if (list->count == list->most)
        po_lua_fail(lua, "a game can have up to %d %ss", list->most, list->kind);
    if (!list->items)
        list->items = po_lua_take(lua, rules->pool, (size_t)list->most * sizeof(void *));
    const char **item = po_lua_take(lua, rules->pool, size);
    *item = name;
    return list->items[list->count++] = (void *)item;
}

static void *add_word(lua_State *lua, po_lua_rules *rules, po_lua_list *list, size_t size) {
    return add_item(lua, rules, list, po_lua_keep_word(lua, rules->pool), size);
}

static void refuse_reserved(lua_State *lua, const char *name, const char *const *reserved) {
    for (; *reserved; reserved++)
        if (po_same_name(name, *reserved))
            po_lua_fail(lua, "the name '%s' is taken by playout itself: choose another", name);
}

static int take_columns(po_lua_rules *rules, int count) {
    return (rules->layout.columns += count) - count;
}

static po_contest contest_named(lua_State *lua, const char *name) {
    static const char *const names[] = {
        [PO_RIVALS] = "rivals", [PO_TOGETHER] = "together", [PO_NO_WINNER] = "none"};
    po_suggestion suggestion = {.typed = name};
    for (int contest = 0; contest < PO_COUNT(names); contest++) {
        if (strcmp(name, names[contest]) == 0) return (po_contest)contest;
        po_suggestion_add(&suggestion, names[contest]);
    }
    po_lua_fail_unknown(lua, &suggestion, "contest");
}

static int declare_game(lua_State *lua) {
    po_lua_rules *rules = draft_for(lua, "game");
    if (!rules) return 0;
    if (rules->seated)
        po_lua_fail(lua, "game{...} comes once, and before all declarations but parameters");
    rules->seated = true;
    luaL_checktype(lua, 1, LUA_TTABLE);
    po_options options = PO_OPTIONS(lua, 1, rules->pool, "seats", "contest", "hidden", "round",
                                    "currency", "payoff");
    po_layout *layout = &rules->layout;
    layout->seats = po_option_int(options, "seats", layout->seats, 1, PO_MAX_SEATS);
    layout->contest = contest_named(
        lua, po_option_text(options, "contest", layout->seats == 1 ? "together" : "rivals"));
    layout->hidden = po_option_bool(options, "hidden", true);
    layout->round_name = po_option_text(options, "round", NULL);
    layout->currency = po_option_text(options, "currency", NULL);
    rules->payoff = po_option_text(options, "payoff", NULL);
    return 0;
}

static int declare_decision(lua_State *lua) {
    po_lua_rules *rules = draft_for(lua, "decision");
    if (!rules) return 0;
    po_lua_decision *decision = add_word(lua, rules, &rules->decisions, sizeof *decision);
    po_lua_read_decision(lua, rules->pool, decision);
    decision->column =
        decision->has_fields ? take_columns(rules, decision->part_count) : PO_LUA_COLUMN_MOVE;
    return 0;
}

static int declare_observation(lua_State *lua) {
    po_lua_rules *rules = draft_for(lua, "observation");
    if (!rules) return 0;
    po_lua_observation *seen = add_word(lua, rules, &rules->observations, sizeof *seen);
    po_options options = PO_OPTIONS(lua, 2, rules->pool, "help", "count");
    seen->observation.help = po_option_text(options, "help", "");
    seen->observation.count = po_option_int(options, "count", 0, 0, 1024);
    seen->column = take_columns(rules, seen->observation.count ? seen->observation.count : 1);
    return 0;
}

static int declare_measure(lua_State *lua, const char *function, bool additive) {
    po_lua_rules *rules = draft_for(lua, function);
    if (!rules) return 0;
    po_lua_metric *own = add_word(lua, rules, &rules->metrics, sizeof *own);
    po_metric *metric = &own->metric;
    refuse_reserved(
        lua, metric->name,
        (const char *const[]){"win", "winners", "no_winner", "capped", "seat_gap", "owners", NULL});
    po_options options = PO_OPTIONS(lua, 2, rules->pool, "help", "per_seat", "step", "low", "high",
                                    "main", additive ? NULL : "labels");
    metric->help = po_option_text(options, "help", "");
    metric->per_seat = po_option_bool(options, "per_seat", false);
    metric->main = po_option_bool(options, "main", true);
    metric->additive = additive;
    metric->step = po_option_number(options, "step", 1);
    if (metric->step <= 0) po_lua_fail(lua, "step must be above 0");
    metric->labels = po_option_names(options, "labels");
    metric->column = take_columns(rules, metric->per_seat ? rules->layout.seats : 1);
    if (additive && metric->step != 1)
        own->remainder = take_columns(rules, metric->per_seat ? rules->layout.seats : 1);
    const double limit = INT32_MAX * metric->step;
    own->low = fmax(po_option_number(options, "low", -limit), -limit);
    own->high = fmin(po_option_number(options, "high", limit), limit);
    return 0;
}

static int declare_counter(lua_State *lua) {
    return declare_measure(lua, "counter", true);
}

static int declare_metric(lua_State *lua) {
    return declare_measure(lua, "metric", false);
}

static int declare_role(lua_State *lua) {
    po_lua_rules *rules = draft_for(lua, "role");
    if (!rules) return 0;
    po_lua_role *role = add_word(lua, rules, &rules->roles, sizeof *role);
    refuse_reserved(lua, role->name, (const char *const[]){"capped", NULL});
    int count = lua_isnoneornil(lua, 2) ? 0 : po_lua_check_list(lua, 2);
    for (int i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_geti(lua, 2, i);
        role->seats |= 1U << po_lua_check_seat(lua, -1);
    }
    for (int i = 0; i < rules->roles.count - 1; i++)
        if (((po_lua_role *)rules->roles.items[i])->seats & role->seats)
            po_lua_fail(lua, "a seat has one role, but '%s' and '%s' share one",
                        name_at(&rules->roles, i), role->name);
    return 0;
}

/* The script needs its grants at once, and the schema can take the thing only after the layout. */
static void add_thing(lua_State *lua, po_lua_rules *rules) {
    luaL_checktype(lua, 1, LUA_TSTRING);
    const char *name = po_lua_keep(lua, rules->pool, lua_tostring(lua, 1));
    if (strcmp(name, lua_tostring(lua, 1)) != 0)
        po_lua_fail(lua, "the name '%s' holds a tab, a line end or another control code", name);
    po_lua_thing *own = add_item(lua, rules, &rules->things, name, sizeof *own);
    po_options options = PO_OPTIONS(lua, 2, rules->pool, "cost", "help");
    own->thing.cost = po_option_int(options, "cost", 0, -INT32_MAX, INT32_MAX);
    own->thing.help = po_option_text(options, "help", "");
    own->thing.tracked = true;
    own->thing.owners = take_columns(rules, 1);
    for (int i = 0; rules->schema && i < rules->schema->grant_count; i++) {
        const po_grant_request *grant = &rules->schema->grants[i];
        if (grant->seat >= PO_MAX_SEATS || !po_same_name(grant->thing, name)) continue;
        own->grants[grant->seat].count++;
        own->grants[grant->seat].price += grant->price;
    }
}

static int declare_thing(lua_State *lua) {
    po_lua_rules *draft = draft_for(lua, "thing");
    if (draft) add_thing(lua, draft);
    const po_lua_rules *rules = po_sandbox_of(lua)->rules;
    const po_lua_thing *own = rules->things.items[po_lua_find(lua, &rules->things, 1)];
    lua_createtable(lua, rules->layout.seats, 0);
    lua_createtable(lua, rules->layout.seats, 0);
    for (int seat = 0; seat < rules->layout.seats; seat++) {
        lua_pushinteger(lua, own->grants[seat].count);
        lua_rawseti(lua, -3, seat + 1);
        lua_pushinteger(lua, own->grants[seat].price);
        lua_rawseti(lua, -2, seat + 1);
    }
    return 2;
}

static int declare_agent(lua_State *lua) {
    po_lua_rules *rules = draft_for(lua, "agent");
    int setup = lua_gettop(lua);
    if (setup < 2 || !lua_isfunction(lua, setup))
        po_lua_fail(lua, "write agent(NAME, HELP, function() return DECIDE end)");
    if (rules) {
        const char *name = po_lua_keep_word(lua, rules->pool);
        refuse_reserved(lua, name, (const char *const[]){"random", "rollout", "optimal", NULL});
        po_lua_agent *agent = po_lua_take(lua, rules->pool, sizeof *agent);
        const char *help = setup > 2 ? po_lua_keep(lua, rules->pool, luaL_checkstring(lua, 2)) : "";
        po_lua_agent_begin(agent, name, help, rules->source, rules);
        po_lua_named_agent *entry = add_item(lua, rules, &rules->agents, name, sizeof *entry);
        entry->agent = agent;
    }
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_AGENTS) == LUA_TTABLE) {
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, setup);
        lua_rawset(lua, -3);
    }
    return 0;
}

const luaL_Reg po_lua_declarations[] = {{"game", declare_game},
                                        {"decision", declare_decision},
                                        {"observation", declare_observation},
                                        {"counter", declare_counter},
                                        {"metric", declare_metric},
                                        {"role", declare_role},
                                        {"thing", declare_thing},
                                        {"agent", declare_agent},
                                        {0}};

void po_lua_rules_begin(po_lua_rules *rules, const po_lua_source *source, po_pool *pool) {
    *rules = (po_lua_rules){.source = source,
                            .pool = pool,
                            .layout = {.seats = 2,
                                       .columns = PO_LUA_COLUMN_STANDING + PO_MAX_SEATS,
                                       .slots = PO_LUA_SLOTS,
                                       .hidden = true,
                                       .standing = PO_LUA_COLUMN_STANDING},
                            .decisions = {"decision", .most = PO_MAX_DECISIONS},
                            .observations = {"observation", .most = PO_MAX_OBSERVATIONS},
                            .metrics = {"metric", .most = PO_LUA_MOST_METRICS},
                            .things = {"thing", .most = PO_LUA_MOST_THINGS},
                            .roles = {"role", .most = PO_LUA_MOST_ROLES},
                            .agents = {"agent", .most = PO_LUA_MOST_AGENTS}};
}

void po_lua_rules_declare(po_lua_rules *rules, po_schema *schema) {
    if (rules->decisions.count == 0) rules->layout.hidden = false;
    po_declare_layout(schema, &rules->layout);
    po_declare_payoff(schema, rules->payoff);
    for (int i = 0; i < rules->metrics.count; i++) {
        const po_lua_metric *own = rules->metrics.items[i];
        po_declare_metric(schema, &own->metric);
        if (own->remainder)
            po_declare_columns(schema, PO_LEDGER, own->remainder,
                               own->metric.per_seat ? rules->layout.seats : 1);
    }
    for (int i = 0; i < rules->roles.count; i++) {
        const po_lua_role *role = rules->roles.items[i];
        po_declare_role(schema, role->name, role->seats);
    }
    for (int i = 0; i < rules->decisions.count; i++) {
        po_declare_decision(schema, rules->decisions.items[i]);
        po_lua_declare_fields(rules->decisions.items[i], schema);
    }
    for (int i = 0; i < rules->observations.count; i++)
        po_declare_observations(schema, rules->observations.items[i], 1);
    for (int i = 0; i < rules->things.count; i++) {
        po_lua_thing *own = rules->things.items[i];
        po_declare_thing(schema, &own->thing, own->grants);
    }
}
