#include "scripting/rules.h"

#include "engine/text.h"
#include "engine/values/spelling.h"
#include "scripting/library.h"
#include <limits.h>
#include <math.h>
#include <string.h>

/* A name that is declared but unset reads as nil; any other is a slip. */
static int refuse_undeclared(lua_State *lua) {
    const po_parameter *first = lua_touserdata(lua, lua_upvalueindex(1)), *known = first;
    po_suggestion suggestion = {.typed = po_lua_push_text(lua, 2)};
    for (; known && known->name; known++)
        if (strcmp(known->name, suggestion.typed) == 0) return 0;
    for (known = first; known && known->name; known++) po_suggestion_add(&suggestion, known->name);
    po_lua_fail_unknown(lua, &suggestion, "name");
}

static void push_list(lua_State *lua, const po_values *values, const po_parameter *parameter) {
    int length = po_length(values, parameter->name);
    const char *names = po_text(values, parameter->name);
    lua_createtable(lua, length, 0);
    for (int i = 0; i < length; i++) {
        if (parameter->type == PO_TABLE) {
            po_lua_push_values(lua, po_row(values, parameter->name, i));
        } else if (parameter->type == PO_INTS) {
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
    if (parameter->type != PO_TABLE && !po_is_set(values, name))
        lua_pushnil(lua);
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

static void push_by_name(lua_State *lua, const po_values *values, const po_parameter *parameters) {
    luaL_checkstack(lua, 8, NULL);
    lua_newtable(lua);
    for (const po_parameter *parameter = parameters; parameter && parameter->name; parameter++) {
        push_value(lua, values, parameter);
        lua_setfield(lua, -2, parameter->name);
    }
    lua_createtable(lua, 0, 1);
    lua_pushlightuserdata(lua, (void *)parameters);
    lua_pushcclosure(lua, refuse_undeclared, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

void po_lua_push_values(lua_State *lua, const po_values *values) {
    push_by_name(lua, values, po_values_parameters(values));
    po_lua_freeze(lua, -1);
}

void po_lua_use_values(lua_State *lua, const po_values *values) {
    push_by_name(lua, values, po_values_parameters(values));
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

/* Text columns, named by the first line that is not blank. */
static po_parameter *read_header(lua_State *lua, po_pool *pool, const char *csv) {
    csv += strspn(csv, " \t\r\n");
    const char *end = csv + strcspn(csv, "\r\n");
    size_t count = 1;
    for (const char *c = csv; c < end; c++) count += *c == ',';
    po_parameter *columns = po_lua_take(lua, pool, (count + 1) * sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        size_t size = strcspn(csv, ",\r\n");
        char *name = memcpy(po_lua_take(lua, pool, size + 1), csv, size);
        po_tidy(name);
        if (!*name) po_lua_fail(lua, "the first line of a table names each of its columns");
        columns[i] = (po_parameter){name, PO_TEXT, i ? "" : NULL, .help = ""};
        csv += size + 1;
    }
    return columns;
}

/* A column is as narrow a type as all its cells allow, and may be left empty if one of them is. */
static void infer_column(const po_values *values, const char *table, po_parameter *column) {
    bool numbers = true, whole = true, truths = true, gaps = false, filled = false;
    for (int i = 0; i < po_length(values, table); i++) {
        const char *cell = po_text(po_row(values, table, i), column->name);
        gaps |= !*cell;
        if (!*cell) continue;
        po_error unused;
        double number = 0;
        bool truth = false;
        filled = true;
        numbers &= po_read_number(cell, false, &number, &unused) == PO_OK;
        whole &= number == floor(number) && fabs(number) <= INT_MAX && !strchr(cell, '.');
        truths &= po_read_truth(cell, &truth, &unused) == PO_OK;
    }
    if (filled && numbers)
        column->type = whole ? PO_INT : PO_REAL;
    else if (filled && truths)
        column->type = PO_BOOL;
    if (!gaps && column->type != PO_TEXT) column->preset = NULL;
}

int po_lua_rows(lua_State *lua) {
    po_lua_only_at_top(lua, "rows");
    po_lua_parameters *found = po_sandbox_of(lua)->found;
    if (!found) return known_value(lua);
    po_parameter *table = add_parameter(lua, found);
    size_t size = 0;
    const char *csv = luaL_checklstring(lua, 2, &size);
    if (!strchr(csv, '\n'))
        po_lua_fail(lua,
                    "rows() takes the table itself, as CSV lines between [[ and ]]; "
                    "--set %s=FILE.csv then replaces it",
                    table->name);
    po_options options = PO_OPTIONS(lua, 3, found->pool, "help", "assumed");
    po_parameter *columns = read_header(lua, found->pool, csv);
    *table = (po_parameter){table->name,
                            PO_TABLE,
                            memcpy(po_lua_take(lua, found->pool, size + 1), csv, size),
                            .fewest = 1,
                            .columns = columns,
                            .assumed = po_option_bool(options, "assumed", false),
                            .help = po_option_text(options, "help", "")};
    const po_values *as_text = try_default(lua, found);
    for (po_parameter *column = columns + 1; column->name; column++)
        infer_column(as_text, table->name, column);
    return default_value(lua, found);
}
