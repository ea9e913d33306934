/* Calls the interpreter's own library, in a sandbox that runs no script. */
#include "scripting/native/machine.h"

#include "scripting/library.h"
#include <string.h>

enum { EXPORTED_DEPTH = 5 }; /* more than tostring shows */

typedef struct rt_bridge {
    po_sandbox sandbox;
    bool has_le_by_lt;
} rt_bridge;

void rt_bridge_close(rt_bridge *bridge) {
    if (bridge) po_sandbox_close(&bridge->sandbox);
    g_free(bridge);
}

static lua_State *bridge_of(rt_machine *m) {
    if (!m->bridge) {
        po_error error;
        m->bridge = g_new0(rt_bridge, 1);
        rt_check(m, po_sandbox_open(&m->bridge->sandbox, rt_script_of(m)->source, &error) == PO_OK);
    }
    lua_State *lua = m->bridge->sandbox.main;
    if (!m->bridge->sandbox.running) lua_settop(lua, 0); /* giving up may have left values there */
    rt_check(m, lua_checkstack(lua, m->vm.given + 4 * EXPORTED_DEPTH + LUA_MINSTACK));
    return lua;
}

rt_value rt_import_plain(rt_machine *m, lua_State *lua, int index) {
    size_t size = 0;
    switch (lua_type(lua, index)) {
    case LUA_TNIL:
        return RT_NIL;
    case LUA_TBOOLEAN:
        return rt_boolean(lua_toboolean(lua, index));
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? rt_integer_value(m, lua_tointeger(lua, index))
                                         : rt_real_value(m, lua_tonumber(lua, index));
    default: {
        const char *bytes = lua_tolstring(lua, index, &size);
        rt_check(m, bytes);
        return rt_text(m, bytes, size);
    }
    }
}

static int call_script(lua_State *lua);

static void export_value(rt_machine *m, lua_State *lua, rt_value value, int depth);

/* An object's metamethods lead back to it. One that shows itself needs no contents here. */
static void export_table(rt_machine *m, lua_State *lua, rt_value value, int depth) {
    const rt_table *table = rt_check_contents(m, value);
    const bool shows_itself = rt_metamethod(m, value, RT_ON_TOSTRING);
    lua_newtable(lua);
    for (const rt_value *key = rt_table_keys(m, table);
         !shows_itself && depth < EXPORTED_DEPTH && *key; key++) {
        export_value(m, lua, *key, EXPORTED_DEPTH);
        export_value(m, lua, rt_table_get(table, *key), depth + 1);
        lua_rawset(lua, -3);
    }
    if (!rt_metatable(m, value)) return;
    lua_newtable(lua);
    for (int is_index = !shows_itself; is_index <= 1; is_index++) {
        export_value(m, lua, rt_bind_metamethod(m, value, is_index), depth);
        lua_setfield(lua, -2, is_index ? "__index" : "__tostring");
    }
    lua_setmetatable(lua, -2);
}

static void export_value(rt_machine *m, lua_State *lua, rt_value value, int depth) {
    rt_number number;
    if (rt_is_text(value)) {
        rt_text_view view;
        rt_view_text(m, value, &view);
        rt_charge(m, view.size / 64);
        lua_pushlstring(lua, view.bytes, view.size);
    } else if (rt_read_number(value, &number)) {
        number.whole ? lua_pushinteger(lua, number.integer) : lua_pushnumber(lua, number.real);
    } else if (rt_is_function(value)) {
        lua_pushlightuserdata(lua, m);
        lua_pushlightuserdata(lua, rt_closure_at(value));
        lua_pushcclosure(lua, call_script, 2);
    } else if (rt_is_table(value)) {
        export_table(m, lua, value, depth);
    } else {
        value ? lua_pushboolean(lua, value == RT_TRUE) : lua_pushnil(lua);
    }
}

static void answer_call(rt_machine *m, void *state) {
    lua_State *lua = state;
    const int given = lua_gettop(lua);
    const rt_value function = rt_closure_value(lua_touserdata(lua, lua_upvalueindex(2)));
    rt_value *captures = m->vm.arguments;
    for (int i = 0; i < MAX(given, 4); i++)
        captures[i] =
            i < given && !lua_istable(lua, i + 1) ? rt_import_plain(m, lua, i + 1) : RT_NIL;
    export_value(m, lua, rt_call_back(m, function, given, captures[0], captures[1]),
                 EXPORTED_DEPTH);
}

/* For string.gsub. Giving up must not jump over Lua's own frames. */
static int call_script(lua_State *lua) {
    rt_machine *m = lua_touserdata(lua, lua_upvalueindex(1));
    if (rt_attempt(m, answer_call, lua)) return 1;
    lua_pushlightuserdata(lua, m);
    return lua_error(lua);
}

/* Calls the function below `given` arguments, and returns how many results it has left there. */
static int call(rt_machine *m, lua_State *lua, int given) {
    po_sandbox *sandbox = &m->bridge->sandbox;
    const bool nested = sandbox->running;
    const int below = lua_gettop(lua) - given - 1;
    if (!nested) po_sandbox_refuel(sandbox);
    const int64_t work = sandbox->work_left;
    sandbox->running = true;
    const int code = lua_pcall(lua, given, LUA_MULTRET, 0);
    sandbox->running = nested;
    if (code != LUA_OK && lua_islightuserdata(lua, -1)) rt_give_up(m, m->cause);
    rt_check(m, code == LUA_OK);
    rt_spend(&m->vm, 2 * (work - sandbox->work_left) + 256, m->vm.line);
    return lua_gettop(lua) - below;
}

static void push_function(lua_State *lua, const char *name) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, name) != LUA_TNIL) return;
    lua_pop(lua, 1);
    po_lua_push_library_member(lua, name);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, name);
}

static int call_by_name(rt_machine *m, lua_State *lua, const char *name) {
    const int given = m->vm.given;
    /* A copy would be lenient, where a row or `see` is not. */
    const rt_rest *third =
        rt_is_table(rt_argument(m, 2)) ? rt_table_at(m->vm.arguments[2])->rest : NULL;
    if (third && third->kind != RT_LENIENT && third->kind != RT_OBJECT &&
        strcmp(name, "string.gsub") == 0)
        rt_give_up(m, "it passes gsub a table's row, and not a copy(...) of it");
    push_function(lua, name);
    for (int i = 0; i < given; i++) export_value(m, lua, m->vm.arguments[i], 0);
    return call(m, lua, given);
}

rt_value rt_bridge_call(rt_machine *m, const char *name) {
    rt_vm *vm = &m->vm;
    lua_State *lua = bridge_of(m);
    const int count = call_by_name(m, lua, name);
    rt_require(vm, count <= RT_MOST_VALUES, RT_TOO_MANY, vm->line);
    for (int i = 0; i < count; i++) vm->results[i] = rt_import_plain(m, lua, i - count);
    lua_pop(lua, count);
    vm->returned = count;
    return count ? vm->results[0] : RT_NIL;
}

static rt_value to_text(rt_vm *vm) {
    return rt_bridge_call(rt_machine_of(vm), "tostring");
}

rt_value rt_bridge_text(rt_machine *m, rt_value value) {
    const rt_value first = m->vm.arguments[0];
    const int given = m->vm.given;
    m->vm.arguments[0] = value;
    m->vm.given = 1;
    const rt_value text = rt_remember(&m->vm, to_text);
    m->vm.arguments[0] = first;
    m->vm.given = given;
    return text;
}

rt_value rt_bridge_matches(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    lua_State *lua = bridge_of(m);
    call_by_name(m, lua, "string.gmatch");
    char *const first = vm->top;
    for (;;) {
        lua_pushvalue(lua, -1);
        const int count = call(m, lua, 0);
        if (count == 0) break;
        rt_value *words = rt_words(m, (size_t)count + 1);
        *words++ = (rt_value)count;
        for (int i = -count; i < 0; i++) *words++ = rt_import_plain(m, lua, i);
        lua_pop(lua, count);
    }
    lua_pop(lua, 1);
    const size_t size = (size_t)(vm->top - first);
    vm->top = first;
    return rt_text(m, first, size);
}

static int operate(lua_State *lua) {
    const int operation = (int)lua_tointeger(lua, 1);
    if (operation >= RT_LT)
        lua_pushboolean(lua, lua_compare(lua, 2, 3, operation == RT_LT ? LUA_OPLT : LUA_OPLE));
    else
        lua_arith(lua, operation);
    return 1;
}

_Static_assert(RT_ADD == LUA_OPADD && RT_IDIV == LUA_OPIDIV && RT_BNOT == LUA_OPBNOT,
               "operations are numbered as in Lua");

rt_value rt_bridge_operate(rt_machine *m, int operation, rt_value a, rt_value b) {
    rt_check(m, !rt_is_table(a) && !rt_is_table(b));
    lua_State *lua = bridge_of(m);
    lua_pushcfunction(lua, operate);
    lua_pushinteger(lua, operation);
    export_value(m, lua, a, 0);
    export_value(m, lua, b, 0);
    call(m, lua, 3);
    const rt_value result = rt_import_plain(m, lua, -1);
    lua_pop(lua, 1);
    /* Bytecode has x + 0 for x - 0 too, which differs for the text "-0.0". */
    if (b == RT_INT(0) && rt_is_small_real(result) && rt_small_real(result) == 0)
        rt_give_up(m, "it passes a text where a number belongs");
    return result;
}

void rt_bridge_check_le_by_lt(rt_machine *m) {
    if (m->bridge && m->bridge->has_le_by_lt) return;
    lua_State *lua = bridge_of(m);
    lua_pushcfunction(lua, operate);
    lua_pushinteger(lua, RT_LE);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, lua_gettop); /* any function will do */
    lua_setfield(lua, -2, "__lt");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    call(m, lua, 3);
    lua_pop(lua, 1);
    m->bridge->has_le_by_lt = true;
}
