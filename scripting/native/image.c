/* The interpreter runs a script's top level, once. This copies what that leaves behind into the
 * machine: tables, functions, and the variables that those share. */
#include "scripting/native/machine.h"

#include "scripting/library.h"
#include "scripting/source.h"
#include <playout/parameters.h>
#include <string.h>

/* Compiled code must give up before the interpreter's limits would stop a game. The interpreter
 * takes up to 5.5 times the memory for the same values, and the budget's margin covers that too. */
#define MEMORY_RATIO 5.5
enum { SPARE_MEMORY = 2 << 20, SPARE_WORK = 128 << 20, MOST_OWN_SITES = 512 };

/* Of a call on the C stack, which must end before Lua's would. */
enum { LEAST_FRAME_BYTES = 16 };

typedef struct {
    rt_script *script;
    lua_State *lua;
    bool changes;
    GHashTable *known;          /* by an object's address in Lua: its value here */
    GHashTable *sites;          /* by the hash of a table's names */
    int pending, pending_count; /* a list on Lua's stack, of objects that are not yet filled */
    bool in_constants;
} importer;

static void allocate_in(rt_machine *m, importer *in, bool constants) {
    if (constants != in->in_constants) (constants ? rt_begin_constant : rt_end_constant)(&m->vm);
    in->in_constants = constants;
}

static void remember(importer *in, const void *address, rt_value value) {
    g_hash_table_insert(in->known, (void *)address, (void *)value);
}

/* The parameters that a row or `rules` has, whether they are set or not. */
static const po_parameter *declared_names(lua_State *lua, int contents) {
    const int top = lua_gettop(lua);
    const bool has_list =
        luaL_getmetafield(lua, contents, "__index") == LUA_TFUNCTION && lua_getupvalue(lua, -1, 1);
    const po_parameter *names = has_list ? lua_touserdata(lua, -1) : NULL;
    lua_settop(lua, top);
    return names;
}

/* Hashes the names of the table on top of the stack, and declares them to `site` if it is given. */
static uint64_t hash_names(rt_machine *m, lua_State *lua, const rt_site *site) {
    uint64_t hash = 0;
    const po_parameter *declared = declared_names(lua, -1);
    for (const po_parameter *column = declared; column && column->name; column++) {
        const rt_value name = rt_name(m, column->name);
        hash += name * name + (name >> 32);
        if (site) rt_site_declare(m, site, name);
    }
    for (lua_pushnil(lua); !declared && lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) continue;
        const rt_value name = rt_import_plain(m, lua, -2);
        hash += name * name + (name >> 32);
        if (site) rt_site_declare(m, site, name);
    }
    if (declared) lua_pop(lua, 1);
    return declared ? (uintptr_t)declared : hash;
}

/* Tables with the same names share a site. One in a variable is likely to be the only one of its
 * kind, and to get more names in play. */
static const rt_site *site_for(rt_machine *m, importer *in, bool in_variable) {
    const bool is_plentiful = g_hash_table_size(in->sites) > MOST_OWN_SITES;
    const uint64_t hash = hash_names(m, in->lua, NULL) +
                          (in_variable && !is_plentiful ? g_hash_table_size(in->sites) + 1 : 0);
    rt_site *site = g_hash_table_lookup(in->sites, (void *)hash);
    const bool is_strict = lua_getmetatable(in->lua, -1);
    if (is_strict) lua_pop(in->lua, 1);
    if (site || (is_plentiful && !is_strict)) return site ? site : &m->lists;
    rt_site_begin(m, site = rt_machine_take(m, 0, sizeof *site));
    hash_names(m, in->lua, site);
    g_hash_table_insert(in->sites, (void *)hash, site);
    return site;
}

static rt_value new_table(rt_machine *m, importer *in, bool in_variable) {
    lua_State *lua = in->lua;
    const bool frozen = po_lua_push_frozen(lua, -1);
    if (!frozen) lua_pushvalue(lua, -1);
    allocate_in(m, in, frozen || !in->changes);
    rt_table *table = rt_table_new(m, site_for(m, in, in_variable), (unsigned)lua_rawlen(lua, -1));
    lua_pop(lua, 1);
    return rt_table_value(table);
}

static rt_value new_function(rt_machine *m, importer *in) {
    allocate_in(m, in, true);
    if (lua_iscfunction(in->lua, -1)) return rt_missing_builtin(m);
    lua_Debug about;
    lua_pushvalue(in->lua, -1);
    lua_getinfo(in->lua, ">S", &about);
    const int number = about.lastlinedefined;
    const po_routine *routine = &in->script->source->program->routines[number];
    return rt_closure_value(rt_new_closure(&m->vm, in->script->functions[number], number,
                                           (unsigned)routine->slot_count, 0));
}

/* Pops a value. A table or a function is filled in later, so that depth costs no stack. */
static rt_value pop_value(rt_machine *m, importer *in, bool in_variable) {
    lua_State *lua = in->lua;
    const bool is_object = lua_istable(lua, -1) || lua_isfunction(lua, -1);
    rt_value value =
        is_object ? (rt_value)g_hash_table_lookup(in->known, lua_topointer(lua, -1)) : 0;
    if (is_object && !value) {
        value = lua_istable(lua, -1) ? new_table(m, in, in_variable) : new_function(m, in);
        remember(in, lua_topointer(lua, -1), value);
        lua_rawseti(lua, in->pending, ++in->pending_count);
        return value;
    }
    if (!is_object) {
        allocate_in(m, in, true);
        value = rt_import_plain(m, lua, -1);
    }
    lua_pop(lua, 1);
    return value;
}

static void fill_table(rt_machine *m, importer *in, rt_table *table) {
    lua_State *lua = in->lua;
    const bool is_constant = (char *)table < m->vm.heap,
               is_globals = rt_table_value(table) == in->script->scope.globals;
    /* The four numbers of `math` equal no small integer, so any code can tell that it has one. */
    const bool has_reals = in->script->has_reals;
    if (rt_table_value(table) == m->vm.builtin_value[rt_builtin_number("math")])
        in->script->has_reals = true;
    po_lua_push_contents(lua, -1);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        const rt_value value = pop_value(m, in, is_globals);
        lua_pushvalue(lua, -1);
        const rt_value key = pop_value(m, in, false);
        allocate_in(m, in, is_constant);
        rt_table_set(m, table, key, value);
    }
    in->script->has_reals = has_reals;
    if (po_lua_push_metatable(lua, -2)) {
        const rt_value metatable = pop_value(m, in, true);
        allocate_in(m, in, is_constant);
        rt_give_metatable(m, table, metatable);
        return;
    }
    const int missing = luaL_getmetafield(lua, -1, "__index");
    if (missing == LUA_TNIL) return;
    const rt_value fallback = missing == LUA_TTABLE ? pop_value(m, in, false) : RT_NIL;
    allocate_in(m, in, is_constant);
    rt_rest *rest = rt_table_rest(m, table);
    rest->kind = RT_STRICT;
    rest->fallback = fallback;
    /* The library's modules serve all the machine's scripts. */
    if (!fallback && lua_getupvalue(lua, -1, 1)) rest->strict_for = &in->script->scope;
}

static void fill_function(rt_machine *m, importer *in, rt_closure *closure) {
    lua_State *lua = in->lua;
    if (closure->number < 0) return;
    const po_routine *routine = &in->script->source->program->routines[closure->number];
    for (int i = 0; i < routine->function->upvalue_count; i++) {
        if (routine->slots[i] < 0) continue;
        const void *variable = lua_upvalueid(lua, -1, i + 1);
        const bool in_cell = po_needs_cell(routine->function->upvalues[i].local);
        rt_value value = in_cell ? (rt_value)g_hash_table_lookup(in->known, variable) : RT_NIL;
        if (!value) {
            lua_getupvalue(lua, -1, i + 1);
            value = pop_value(m, in, true);
            allocate_in(m, in, !in->changes);
            if (in_cell) remember(in, variable, value = (rt_value)rt_new_cell(&m->vm, value, 0));
        }
        const int type = routine->upvalue_types[i];
        if (in->script->is_simple && type && !rt_is_plainly(value, type)) rt_refuse_simple_code(m);
        closure->upvalues[routine->slots[i]] = value;
    }
}

/* The first script to be loaded gives the machine its modules. */
static void know_library(rt_machine *m, importer *in) {
    for (int pass = 0; pass < 2; pass++)
        for (int number = 0; rt_builtins[number].name; number++) {
            rt_value *value = &m->vm.builtin_value[number];
            if ((pass == 0) != (*value != RT_NIL)) continue;
            po_lua_push_library_member(in->lua, rt_builtins[number].name);
            if (*value) remember(in, lua_topointer(in->lua, -1), *value);
            *value = pop_value(m, in, true);
        }
    m->vm.string_module = m->vm.builtin_value[rt_builtin_number("string")];
}

static void prepare_code(rt_machine *m, rt_script *script) {
    const po_program *program = script->source->program;
    if (program->has_objects) rt_allow_objects(m);
    if (!m->numbered_fields) m->numbered_fields = program->fields;
    rt_check(m, m->numbered_fields == program->fields || !program->fields->len);
    for (unsigned number = 0; number < program->fields->len; number++) {
        const po_constant *name = program->fields->pdata[number];
        m->field_names[number] = rt_text_word(name->text, name->size);
    }
    for (unsigned number = 1; number < program->bytecode->functions->len; number++) {
        const po_function *function = program->routines[number].function;
        m->stack_bytes = MIN(m->stack_bytes,
                             LUAI_MAXSTACK / (size_t)MAX(program->routines[number].stack_slots, 1) *
                                 LEAST_FRAME_BYTES);
        for (int i = 0; i < function->constant_count; i++)
            if (function->constants[i].kind == PO_K_TEXT)
                rt_text(m, function->constants[i].text, function->constants[i].size);
    }
    script->scope.sites = rt_machine_take(m, program->sites->len, sizeof *script->scope.sites);
    for (int number = 0; number < (int)program->sites->len; number++) {
        const GPtrArray *names = po_site_number(program, number)->names;
        rt_site_begin(m, &script->scope.sites[number]);
        for (unsigned i = 0; i < names->len; i++) {
            const po_constant *name = names->pdata[i];
            rt_site_declare(m, &script->scope.sites[number], rt_text_word(name->text, name->size));
        }
    }
}

static void import_all(rt_machine *m, void *data) {
    importer *in = data;
    lua_State *lua = in->lua;
    m->vm.budget = INT64_MAX;
    m->vm.scope = &in->script->scope;
    allocate_in(m, in, true);
    prepare_code(m, in->script);
    lua_newtable(lua);
    in->pending = lua_gettop(lua);
    know_library(m, in);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
    in->script->scope.globals = pop_value(m, in, true);
    lua_pushvalue(lua, in->pending - 1);
    in->script->entry = pop_value(m, in, true);
    in->script->line =
        in->script->source->program->routines[rt_closure_at(in->script->entry)->number]
            .function->line;
    while (in->pending_count > 0) {
        lua_rawgeti(lua, in->pending, in->pending_count--);
        const rt_value value = (rt_value)g_hash_table_lookup(in->known, lua_topointer(lua, -1));
        if (rt_is_table(value))
            fill_table(m, in, rt_table_at(value));
        else
            fill_function(m, in, rt_closure_at(value));
        lua_settop(lua, in->pending);
    }
}

/* What is left of the interpreter's limits. Only a game's top level counts against them in play. */
static void set_limits(rt_script *script, const po_sandbox *sandbox, bool counts_top_level) {
    lua_State *lua = sandbox->main;
    lua_getupvalue(lua, -1, 1);
    const int64_t burnt = (PO_LUA_FUEL - lua_tointeger(lua, -1)) * RT_BURN_COST,
                  worked = PO_LUA_WORK - sandbox->work_left;
    lua_pop(lua, 1);
    script->budget = PO_LUA_WORK - SPARE_WORK - (counts_top_level ? burnt + worked : 0);
    const double left = (double)PO_LUA_MEMORY - SPARE_MEMORY - (double)sandbox->held;
    script->room = (size_t)(MAX(left, 0) / MEMORY_RATIO);
}

bool rt_script_load(rt_machine *m, rt_script *script, po_sandbox *sandbox, bool changes) {
    lua_State *lua = sandbox->main;
    const int top = lua_gettop(lua);
    script->source = sandbox->source;
    script->has_reals = !script->is_simple || script->source->program->has_reals;
    importer in = {script, lua, changes, g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL)};
    bool loaded = lua_checkstack(lua, LUA_MINSTACK);
    if (loaded) set_limits(script, sandbox, changes);
    const size_t texts_of_play = m->text_size;
    loaded = loaded && rt_attempt(m, import_all, &in);
    m->text_size = texts_of_play; /* a new machine would need a deck's texts again */
    allocate_in(m, &in, false);
    g_hash_table_unref(in.known);
    g_hash_table_unref(in.sites);
    lua_settop(lua, top - 1);
    return loaded;
}
