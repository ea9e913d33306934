/* Reads a decision's moves or fields from its declaration, and their limits from `ask`. */
#include "scripting/library.h"
#include "scripting/rules.h"
#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { MOST_COUNTED = 1000 };

static int compare_labels(const void *a, const void *b, void *field) {
    const char **labels = ((po_lua_field *)field)->labels;
    return strcmp(labels[*(const int *)a], labels[*(const int *)b]);
}

/* From the list on top of the stack, which it pops. */
static void keep_labels(lua_State *lua, po_pool *pool, po_lua_field *field) {
    const int count = po_lua_check_list(lua, -1);
    if (count < 1 || count > PO_MOST_LABELS)
        po_lua_fail(lua, "'%s' names %d moves, but needs from 1 to %d", field->name, count,
                    PO_MOST_LABELS);
    field->labels = po_lua_take(lua, pool, (size_t)count * sizeof *field->labels);
    field->sorted = po_lua_take(lua, pool, (size_t)count * sizeof *field->sorted);
    field->label_count = count;
    for (int i = 0; i < count; i++, lua_pop(lua, 1)) {
        if (lua_geti(lua, -1, i + 1) != LUA_TSTRING)
            po_lua_fail(lua, "these moves are names; give other moves, such as %s, to ask()",
                        po_lua_push_text(lua, -1));
        field->labels[i] = po_lua_keep(lua, pool, lua_tostring(lua, -1));
        field->sorted[i] = i;
    }
    lua_pop(lua, 1);
    g_qsort_with_data(field->sorted, count, sizeof *field->sorted, compare_labels, field);
    for (int i = 1; i < count; i++)
        if (compare_labels(&field->sorted[i - 1], &field->sorted[i], field) == 0)
            po_lua_fail(lua, "the move '%s' is named twice", field->labels[field->sorted[i]]);
}

/* -1 for an unknown name. */
static int find_label(const po_lua_field *field, const char *name) {
    for (int low = 0, high = field->label_count; low < high;) {
        const int middle = (low + high) / 2, label = field->sorted[middle],
                  order = strcmp(name, field->labels[label]);
        if (order == 0) return label;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

void po_lua_read_labels(lua_State *lua, const po_lua_field *field, int list, po_wide *options) {
    const int count = (int)lua_rawlen(lua, list), top = lua_gettop(lua);
    for (int i = 1; i <= count; i++, lua_settop(lua, top)) {
        lua_rawgeti(lua, list, i);
        const char *name =
            lua_isstring(lua, -1) ? lua_tostring(lua, -1) : po_lua_push_name(lua, -1);
        const int label = find_label(field, name);
        if (label >= 0) {
            po_lua_allow_label(options, label);
            continue;
        }
        po_suggestion suggestion = {.typed = name};
        for (int known = 0; known < field->label_count; known++)
            po_suggestion_add(&suggestion, field->labels[known]);
        po_lua_fail_unknown(lua, &suggestion, "move");
    }
}

/* Pops it. */
static lua_Integer whole_number(lua_State *lua, const char *name) {
    int is_whole = 0;
    const lua_Integer number = lua_tointegerx(lua, -1, &is_whole);
    if (!is_whole || lua_type(lua, -1) != LUA_TNUMBER)
        po_lua_fail(lua, "%s must be a whole number, not %s", name, po_lua_push_quoted(lua, -1));
    lua_pop(lua, 1);
    return number;
}

/* False if the table lacks it. */
static bool push_member(lua_State *lua, int table, const char *name) {
    if (lua_getfield(lua, table, name) != LUA_TNIL) return true;
    lua_pop(lua, 1);
    return false;
}

/* Replaces the top of the stack by what raw access can read, and gives its index. */
static int open_top(lua_State *lua, const char *name) {
    if (!lua_istable(lua, -1))
        po_lua_fail(lua, "%s must be a table, not %s", name, po_lua_push_quoted(lua, -1));
    if (po_lua_push_frozen(lua, -1)) lua_remove(lua, -2);
    return lua_gettop(lua);
}

/* Each term is one number for all `count` parts, or a list of one for each. */
static void read_terms(lua_State *lua, int table, const po_lua_field *field, po_lua_part *parts,
                       int count) {
    for (int term = 0; term < PO_LUA_TERMS; term++) {
        const char *name = po_lua_term_names[term];
        if (!push_member(lua, table, name)) continue;
        if (field->label_count)
            po_lua_fail(lua, "the field '%s' names its moves, so it has no %s", field->name, name);
        const bool is_list = field->count && lua_istable(lua, -1);
        if (is_list && lua_rawlen(lua, open_top(lua, name)) != (lua_Unsigned)count)
            po_lua_fail(lua, "%s has %llu numbers, but the count of '%s' is %d", name,
                        lua_rawlen(lua, -1), field->name, count);
        const lua_Integer for_all = is_list ? 0 : whole_number(lua, name);
        for (int item = 0; item < count; item++) {
            if (is_list) lua_rawgeti(lua, -1, item + 1);
            if (!po_lua_part_set(&parts[item], term, is_list ? whole_number(lua, name) : for_all))
                po_lua_fail(lua, "a cost must be from 0 to %d", PO_LUA_MOST_AMOUNT);
        }
        if (is_list) lua_pop(lua, 1);
    }
}

static void read_sum(lua_State *lua, int table, po_lua_sum *sum) {
    for (int kind = PO_LUA_TOTAL, found = 0; kind < PO_LUA_SUM_KINDS; kind++) {
        if (!push_member(lua, table, po_lua_sum_names[kind])) continue;
        if (found++) po_lua_fail(lua, "a decision has a total or a budget, but not both");
        *sum = (po_lua_sum){(po_lua_sum_kind)kind, whole_number(lua, po_lua_sum_names[kind])};
    }
}

static void add_parts(lua_State *lua, po_lua_decision *decision, po_lua_field *field) {
    field->first_part = decision->part_count;
    field->first_option_column = decision->option_columns;
    decision->option_columns += (field->label_count + PO_COLUMN_OPTIONS - 1) / PO_COLUMN_OPTIONS;
    if (decision->part_count + po_lua_parts_of(field) > PO_LUA_MOST_PARTS)
        po_lua_fail(lua, "a decision can have up to %d fields, with each item of a list as one",
                    PO_LUA_MOST_PARTS);
    const po_lua_part named = {{0, field->label_count - 1, 0}, (int16_t)decision->field_count},
                      number = {{INT32_MIN, INT32_MAX, 1}, named.field};
    for (int item = 0; item < po_lua_parts_of(field); item++)
        decision->parts[decision->part_count++] = field->label_count ? named : number;
    decision->field_count++;
}

static void check_range(lua_State *lua, const po_lua_field *field, po_lua_part *part) {
    int32_t *terms = part->terms;
    if (terms[PO_LUA_LOW] == INT32_MIN) terms[PO_LUA_LOW] = 0;
    if (terms[PO_LUA_HIGH] == INT32_MAX)
        po_lua_fail(lua, "the field '%s' needs its moves, or its highest number, as in high = 10",
                    field->name);
    if (terms[PO_LUA_LOW] < -PO_LUA_MOST_AMOUNT || terms[PO_LUA_LOW] > terms[PO_LUA_HIGH] ||
        terms[PO_LUA_HIGH] > PO_LUA_MOST_AMOUNT)
        po_lua_fail(lua, "the field '%s' needs low <= high, and both from -%d to %d", field->name,
                    PO_LUA_MOST_AMOUNT, PO_LUA_MOST_AMOUNT);
}

/* From the table on top of the stack. */
static void declare_field(lua_State *lua, po_pool *pool, po_lua_decision *decision) {
    const int table = open_top(lua, "a field");
    const po_options options =
        PO_OPTIONS(lua, table, pool, "name", "help", "moves", "low", "high", "cost", "count");
    po_lua_field *field = &decision->fields[decision->field_count];
    if (!po_option_push(options, "name", LUA_TSTRING))
        po_lua_fail(lua, "a field needs a name, as in { name = \"troops\", high = 10 }");
    lua_replace(lua, 1);
    field->name = po_lua_keep_word(lua, pool);
    if (g_strv_contains((const char *const[]){"name", "total", "budget", NULL}, field->name))
        po_lua_fail(lua, "the name '%s' is taken by playout itself: choose another", field->name);
    for (const po_lua_field *earlier = decision->fields; earlier < field; earlier++)
        if (po_same_name(earlier->name, field->name))
            po_lua_fail(lua, "the field '%s' is declared twice", field->name);
    field->help = po_option_text(options, "help", NULL);
    if (push_member(lua, table, "count"))
        field->count = po_option_int(options, "count", 1, 1, PO_LUA_MOST_PARTS);
    if (po_option_push(options, "moves", LUA_TTABLE)) keep_labels(lua, pool, field);
    add_parts(lua, decision, field);
    po_lua_part *parts = decision->parts + field->first_part;
    read_terms(lua, table, field, parts, po_lua_parts_of(field));
    for (int item = 0; item < po_lua_parts_of(field); item++) check_range(lua, field, &parts[item]);
}

static void declare_fields(lua_State *lua, po_pool *pool, po_lua_decision *decision) {
    const int list = lua_gettop(lua), count = po_lua_check_list(lua, list);
    if (decision->fields) po_lua_fail(lua, "a decision has moves or fields, but not both");
    if (count < 1)
        po_lua_fail(lua, "fields is a list, as in fields = { { name = \"troops\", high = 10 } }");
    decision->has_fields = true;
    decision->fields = po_lua_take(lua, pool, (size_t)count * sizeof *decision->fields);
    decision->parts = po_lua_take(lua, pool, PO_LUA_MOST_PARTS * sizeof *decision->parts);
    for (int i = 1; i <= count; i++, lua_settop(lua, list)) {
        lua_geti(lua, list, i);
        declare_field(lua, pool, decision);
    }
}

void po_lua_read_decision(lua_State *lua, po_pool *pool, po_lua_decision *decision) {
    const po_options options =
        PO_OPTIONS(lua, 2, pool, "moves", "rounds", "help", "fields", "total", "budget");
    decision->decision.help = po_option_text(options, "help", "");
    decision->decision.rounds = po_option_int(options, "rounds", 1, 1, PO_MAX_ROUNDS);
    if (po_option_push(options, "moves", LUA_TTABLE)) {
        decision->fields = po_lua_take(lua, pool, sizeof *decision->fields);
        decision->parts = po_lua_take(lua, pool, sizeof *decision->parts);
        decision->fields->name = decision->decision.name;
        keep_labels(lua, pool, decision->fields);
        add_parts(lua, decision, decision->fields);
    }
    if (po_option_push(options, "fields", LUA_TTABLE)) declare_fields(lua, pool, decision);
    read_sum(lua, options.table, &decision->sum);
    if (decision->sum.kind && !decision->has_fields)
        po_lua_fail(lua, "a %s needs fields", po_lua_sum_names[decision->sum.kind]);
    decision->needs_offer = decision->has_fields || decision->option_columns > 1;
}

void po_lua_declare_fields(const po_lua_decision *decision, po_schema *schema) {
    if (!decision->fields)
        po_declare_field(schema, &(po_field){decision->decision.name,
                                             .help = "its place among the legal moves", .low = 1,
                                             .high = PO_LUA_MOST_MOVES});
    for (int part = 0; decision->fields && part < decision->part_count; part++) {
        const int32_t *terms = decision->parts[part].terms;
        const po_lua_field *own = &decision->fields[decision->parts[part].field];
        char item[12];
        (void)snprintf(item, sizeof item, "%d", part - own->first_part + 1);
        const bool counted =
            own->labels || (terms[PO_LUA_LOW] >= 0 && terms[PO_LUA_HIGH] <= MOST_COUNTED);
        po_declare_field(schema, &(po_field){own->name, own->count ? item : NULL, own->help,
                                             terms[PO_LUA_LOW], terms[PO_LUA_HIGH], own->labels,
                                             .counted = counted});
    }
}

/* By the table on top of the stack. */
static void narrow_field(lua_State *lua, po_lua_offer *offer, const po_lua_field *field) {
    if (!lua_istable(lua, -1))
        po_lua_fail(lua, "limit a field by a table, as in %s = { %s }", field->name,
                    field->labels ? "moves = list" : "high = 3");
    const int table = open_top(lua, field->name);
    PO_OPTIONS(lua, table, NULL, field->labels ? "moves" : "high", "count",
               field->labels ? NULL : "low", "cost");
    if (push_member(lua, table, "count") &&
        !po_lua_offer_shorten(offer, field, whole_number(lua, "count")))
        po_lua_fail(lua, "count can only shorten a list, and '%s' is declared with %d items",
                    field->name, field->count);
    read_terms(lua, table, field, offer->parts + field->first_part,
               po_lua_offered_parts(offer, field));
    if (!push_member(lua, table, "moves")) return;
    const int list = open_top(lua, "moves"), count = (int)lua_rawlen(lua, list);
    po_lua_refuse_strays(lua, list, count, "the legal moves");
    if (count == 0 && po_lua_offered_parts(offer, field) > 0)
        po_lua_fail(lua, "the field '%s' has no legal move", field->name);
    po_lua_read_labels(lua, field, list, po_lua_offer_no_label(offer, field));
}

static void check_limits(lua_State *lua, const po_lua_decision *decision, int limits) {
    const char *known[PO_LUA_MOST_PARTS + PO_LUA_SUM_KINDS];
    int count = 0;
    for (; count < decision->field_count; count++) known[count] = decision->fields[count].name;
    for (int kind = PO_LUA_TOTAL; kind < PO_LUA_SUM_KINDS; kind++)
        known[count++] = po_lua_sum_names[kind];
    known[count] = NULL;
    lua_pushvalue(lua, limits);
    po_options_at(lua, lua_gettop(lua), NULL, known);
}

void po_lua_read_offer(lua_State *lua, po_lua_offer *offer, int limits) {
    const po_lua_decision *decision = offer->decision;
    const int top = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (limits) check_limits(lua, decision, limits);
    if (limits) read_sum(lua, limits, &offer->sum);
    for (int i = 0; limits && i < decision->field_count; i++, lua_settop(lua, top))
        if (push_member(lua, limits, decision->fields[i].name))
            narrow_field(lua, offer, &decision->fields[i]);
    po_error error;
    if (po_lua_offer_settle(offer, &error) != PO_OK) po_lua_fail(lua, "%s", error.message);
}

static void push_part(lua_State *lua, const po_lua_field *field, int32_t value) {
    if (field->labels)
        lua_pushstring(lua, field->labels[value]);
    else
        lua_pushinteger(lua, value);
}

void po_lua_push_fields(lua_State *lua, const po_lua_offer *offer, int parts) {
    const po_lua_decision *decision = offer->decision;
    lua_createtable(lua, 0, decision->field_count);
    for (int i = 0; i < decision->field_count; i++) {
        const po_lua_field *field = &decision->fields[i];
        const int count = CLAMP(parts - field->first_part, 0, po_lua_offered_parts(offer, field));
        if (field->count) lua_createtable(lua, count, 0);
        for (int item = 0; item < count; item++) {
            push_part(lua, field, offer->move[field->first_part + item]);
            if (field->count) lua_rawseti(lua, -2, item + 1);
        }
        if (field->count || count) lua_setfield(lua, -2, field->name);
    }
}
