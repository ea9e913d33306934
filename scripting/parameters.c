#include "scripting/rules.h"

#include "engine/values/deck.h"
#include "engine/values/spelling.h"
#include "scripting/decks.h"
#include "scripting/library.h"
#include <math.h>
#include <string.h>

enum { MOST_CARDS = 1000000, MOST_COUNTED_ROWS = 1024 };

/* A name that is declared but unset reads as nil; any other is a slip. */
static int refuse_undeclared(lua_State *lua) {
    const po_parameter *first = lua_touserdata(lua, lua_upvalueindex(1)), *known = first;
    po_suggestion suggestion = {.typed = po_lua_push_text(lua, 2)};
    for (; known && known->name; known++)
        if (strcmp(known->name, suggestion.typed) == 0) return 0;
    for (known = first; known && known->name; known++) po_suggestion_add(&suggestion, known->name);
    po_lua_fail_unknown(lua, &suggestion, "name");
}

/* Pushes a metatable that lets a table of these parameters be read by their names only. */
static void push_strictness(lua_State *lua, const po_parameter *parameters) {
    lua_createtable(lua, 0, 1);
    lua_pushlightuserdata(lua, (void *)parameters);
    lua_pushcclosure(lua, refuse_undeclared, 1);
    lua_setfield(lua, -2, "__index");
}

static void push_value(lua_State *lua, const po_values *values, const po_parameter *parameter);

/* Sets the values by name in the table on top of the stack. */
static void set_values(lua_State *lua, const po_values *values) {
    luaL_checkstack(lua, 12, NULL);
    for (const po_parameter *own = po_values_parameters(values); own && own->name; own++) {
        push_value(lua, values, own);
        lua_setfield(lua, -2, own->name);
    }
}

static int copies_of(const po_values *row, const po_deck *deck) {
    return deck && deck->copies >= 0 ? po_int(row, deck->columns[deck->copies].name) : 1;
}

static void push_rows(lua_State *lua, const po_values *values, const po_parameter *table) {
    const int length = po_length(values, table->name), list = lua_gettop(lua) + 1;
    int64_t total = 0;
    for (int i = 0; i < length; i++)
        total += copies_of(po_row(values, table->name, i), po_deck_of(table));
    if (total > MOST_CARDS)
        po_lua_fail(lua, "the table %s makes %lld cards, and the most is %d", table->name,
                    (long long)total, MOST_CARDS);
    lua_createtable(lua, (int)total, 0);
    push_strictness(lua, table->columns);
    for (int i = 0, place = 0; i < length; i++, lua_settop(lua, list + 1)) {
        const po_values *row = po_row(values, table->name, i);
        /* It is frozen while empty, which saves making its contents twice. */
        lua_newtable(lua);
        lua_pushvalue(lua, list + 1);
        lua_setmetatable(lua, -2);
        po_lua_freeze(lua, -1);
        po_lua_push_frozen(lua, -1);
        set_values(lua, row);
        for (int copy = copies_of(row, po_deck_of(table)); copy > 0; copy--) {
            lua_pushvalue(lua, list + 2);
            lua_rawseti(lua, list, ++place);
        }
    }
    lua_pop(lua, 1);
    po_lua_freeze(lua, -1);
}

/* The limits on memory and work are for what a script does, and not for its data. So a long table
 * is left out of the count, and is kept for good, since freeing it would be counted. */
static void push_table(lua_State *lua, const po_values *values, const po_parameter *table) {
    if (po_length(values, table->name) <= MOST_COUNTED_ROWS) {
        push_rows(lua, values, table);
        return;
    }
    const po_values *key = po_row(values, table->name, 0);
    po_sandbox *sandbox = po_sandbox_of(lua);
    if (!sandbox->found && lua_rawgetp(lua, LUA_REGISTRYINDEX, key) == LUA_TTABLE) return;
    if (!sandbox->found) lua_pop(lua, 1);
    const size_t held = sandbox->held;
    const bool running = sandbox->running;
    sandbox->running = false;
    lua_gc(lua, LUA_GCSTOP);
    push_rows(lua, values, table);
    lua_pushvalue(lua, -1);
    /* A trial's values are soon freed, and others may get their address. */
    lua_rawsetp(lua, LUA_REGISTRYINDEX, sandbox->found ? lua_topointer(lua, -1) : key);
    lua_gc(lua, LUA_GCRESTART);
    lua_gc(lua, LUA_GCCOLLECT);
    sandbox->held = MIN(sandbox->held, held);
    sandbox->running = running;
}

/* In a mixed column. */
static void push_number_or_text(lua_State *lua, const po_values *values, const char *name) {
    const double number = po_real(values, name);
    if (isnan(number))
        lua_pushstring(lua, po_text(values, name));
    else if (number == floor(number) && fabs(number) <= INT32_MAX)
        lua_pushinteger(lua, (lua_Integer)number);
    else
        lua_pushnumber(lua, number);
}

static void push_list(lua_State *lua, const po_values *values, const po_parameter *parameter) {
    int length = po_length(values, parameter->name);
    const char *names = po_text(values, parameter->name);
    lua_createtable(lua, length, 0);
    for (int i = 0; i < length; i++) {
        if (parameter->type == PO_INTS) {
            lua_pushinteger(lua, po_item(values, parameter->name, i));
        } else {
            const po_values *row =
                parameter->of ? po_row(values, parameter->of, po_item(values, parameter->name, i))
                              : NULL;
            size_t size =
                row ? strlen(po_text(row, po_values_parameters(row)->name)) : strcspn(names, "/");
            lua_pushlstring(lua, names, size);
            names += size + (names[size] != '\0');
        }
        lua_rawseti(lua, -2, i + 1);
    }
    po_lua_freeze(lua, -1);
}

static void push_value(lua_State *lua, const po_values *values, const po_parameter *parameter) {
    const char *name = parameter->name;
    if (parameter->type == PO_TABLE)
        push_table(lua, values, parameter);
    else if (!po_is_set(values, name))
        lua_pushnil(lua);
    else if (po_is_marked(parameter, PO_MIXED))
        push_number_or_text(lua, values, name);
    else if (parameter->type == PO_INT)
        lua_pushinteger(lua, po_int(values, name));
    else if (parameter->type == PO_REAL)
        lua_pushnumber(lua, po_real(values, name));
    else if (parameter->type == PO_BOOL)
        lua_pushboolean(lua, po_int(values, name));
    else if (parameter->type == PO_CHOICE || parameter->type == PO_TEXT)
        lua_pushstring(lua, po_text(values, name));
    else
        push_list(lua, values, parameter);
}

static void push_by_name(lua_State *lua, const po_values *values) {
    lua_newtable(lua);
    set_values(lua, values);
    push_strictness(lua, po_values_parameters(values));
    lua_setmetatable(lua, -2);
}

void po_lua_push_values(lua_State *lua, const po_values *values) {
    push_by_name(lua, values);
    po_lua_freeze(lua, -1);
}

void po_lua_use_values(lua_State *lua, const po_values *values) {
    push_by_name(lua, values);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_PARAMETERS);
}

/* Each run gets a list of its own, so that a game can deal from it. */
static int hand_over(lua_State *lua) {
    if (!lua_istable(lua, -1)) return 1;
    lua_insert(lua, 1);
    return po_lua_copy(lua);
}

static int known_value(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TSTRING);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_PARAMETERS);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, -2) == LUA_TNIL)
        po_lua_fail(lua, "'%s' is declared only for some settings: declare it in every case",
                    lua_tostring(lua, 1));
    return hand_over(lua);
}

static po_parameter *add_parameter(lua_State *lua, po_lua_parameters *found) {
    const char *name = po_lua_keep_word(lua, found->pool);
    for (int i = 0; i < found->count; i++)
        if (po_same_name(found->list[i].name, name))
            po_lua_fail(lua, "the parameter '%s' is declared twice", name);
    if (found->count == PO_LUA_MOST_PARAMETERS)
        po_lua_fail(lua, "a script can have up to %d parameters", PO_LUA_MOST_PARAMETERS);
    if (found->count % 8 == 0) {
        size_t used = (size_t)found->count * sizeof(po_parameter);
        po_parameter *larger = po_lua_take(lua, found->pool, used + 9 * sizeof(po_parameter));
        found->list = used ? memcpy(larger, found->list, used) : larger;
    }
    found->list[found->count].name = name;
    return &found->list[found->count++];
}

/* Lets the engine parse the newest parameter's default, by the rules that settings must meet. */
static const po_values *try_default(lua_State *lua, po_lua_parameters *found) {
    po_values_free(found->trial);
    po_error error;
    po_values_request request = {po_sandbox_of(lua)->source->name, &found->list[found->count - 1]};
    if (po_values_create(&request, &found->trial, &error) != PO_OK)
        po_lua_fail(lua, "%s", error.message);
    return found->trial;
}

static int default_value(lua_State *lua, po_lua_parameters *found) {
    push_value(lua, try_default(lua, found), &found->list[found->count - 1]);
    return hand_over(lua);
}

static po_type type_of_default(lua_State *lua, const po_parameter *parameter) {
    switch (lua_type(lua, 2)) {
    case LUA_TNUMBER: {
        const double marks[] = {parameter->low, parameter->high, parameter->step};
        for (int i = 0; i < PO_COUNT(marks); i++)
            if (marks[i] != floor(marks[i])) return PO_REAL;
        return lua_isinteger(lua, 2) ? PO_INT : PO_REAL;
    }
    case LUA_TBOOLEAN:
        return PO_BOOL;
    case LUA_TSTRING:
        if (!lua_rawlen(lua, 2)) break;
        return parameter->choices ? PO_CHOICE : PO_TEXT;
    case LUA_TTABLE:
        return parameter->choices ? PO_NAMES : PO_INTS;
    default:
        break;
    }
    po_lua_fail(lua, "a parameter needs a default, as in parameter(\"%s\", 10)", parameter->name);
}

int po_lua_parameter(lua_State *lua) {
    po_lua_only_at_top(lua, "parameter");
    po_lua_parameters *found = po_sandbox_of(lua)->found;
    if (!found) return known_value(lua);
    po_parameter *parameter = add_parameter(lua, found);
    po_options options =
        PO_OPTIONS(lua, 3, found->pool, "low", "high", "step", "choices", "assumed", "help");
    parameter->low = po_option_number(options, "low", -HUGE_VAL);
    parameter->high = po_option_number(options, "high", HUGE_VAL);
    parameter->step = po_option_number(options, "step", 0);
    parameter->choices = po_option_names(options, "choices");
    parameter->assumed = po_option_bool(options, "assumed", false);
    parameter->help = po_option_text(options, "help", "");
    parameter->type = type_of_default(lua, parameter);
    if (parameter->choices && parameter->type != PO_CHOICE && parameter->type != PO_NAMES)
        po_lua_fail(lua, "choices are names, so the default must be one of them in quotes");
    if (isinf(parameter->low) && isinf(parameter->high)) parameter->low = parameter->high = 0;
    parameter->preset =
        lua_istable(lua, 2) ? po_lua_keep_joined(lua, found->pool, 2)
        : parameter->type == PO_REAL
            ? po_lua_keep(lua, found->pool, po_spell_number(lua_tonumber(lua, 2)).text)
            : po_lua_keep(lua, found->pool, po_lua_push_text(lua, 2));
    return default_value(lua, found);
}

int po_lua_rows(lua_State *lua) {
    po_lua_only_at_top(lua, "rows");
    po_lua_parameters *found = po_sandbox_of(lua)->found;
    if (!found) return known_value(lua);
    po_lua_declare_deck(lua, found->pool, add_parameter(lua, found));
    return default_value(lua, found);
}
