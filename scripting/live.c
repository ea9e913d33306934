/* Writes the interpreter's live state. */
#include "scripting/live.h"

#include "scripting/compile/builtins.h"
#include "scripting/library.h"

/* Lua tells the line of a call in progress, but a line may have several. These are the beginnings
 * of its CallInfo, LClosure and Proto, which like the instructions are fixed within Lua 5.4. */
typedef struct {
    const void *function, *top, *previous, *next;
    const uint32_t *next_instruction;
} call_info;

typedef struct {
    const void *next;
    uint8_t tag, marked, parameters, variadic, registers;
    int upvalue_count, constant_count, size, other_sizes[4], line, last_line;
    const void *constants;
    const uint32_t *code;
} prototype;

typedef struct {
    const void *next;
    uint8_t tag, marked, upvalue_count;
    const void *gray_list;
    const prototype *prototype;
} closure;

typedef struct {
    lua_State *lua;
    po_lua_match *match;
    int waiting, waiting_count; /* a list on the stack, of objects whose contents are to come */
    int cells, cell_count;      /* another: the level, register and value of each that is marked */
    bool only_classes;          /* see po_lua_write_classes */
} walk;

static const po_routine *routine_of(const po_lua_match *match, lua_State *lua, int function) {
    const closure *own = lua_topointer(lua, function);
    return &match->rules->source->program->routines[own->prototype->last_line];
}

/* Pushes the frame's function. Gives the place of its call, or -1 in a function of the library. */
static int push_function(const po_lua_match *match, lua_State *lua, lua_Debug *frame) {
    lua_getinfo(lua, "fl", frame);
    if (lua_iscfunction(lua, -1)) return -1;
    const po_function *function = routine_of(match, lua, -1)->function;
    const ptrdiff_t pc = ((const call_info *)frame->i_ci)->next_instruction - 1 -
                         ((const closure *)lua_topointer(lua, -1))->prototype->code;
    g_assert(pc >= 0 && pc < function->size && function->code[pc].line == frame->currentline);
    return (int)pc;
}

/* Of the value on top of the stack; -1 if it is none. */
static int builtin_number(const walk *own) {
    po_live_writer *writer = own->match->writer;
    if (!writer->builtins) {
        writer->builtins = g_new0(const void *, RT_MOST_BUILTINS + 1);
        for (int number = 0; rt_builtins[number].name; number++, lua_pop(own->lua, 1)) {
            po_lua_push_library_member(own->lua, rt_builtins[number].name);
            writer->builtins[number] = lua_topointer(own->lua, -1);
        }
    }
    const void *address = lua_topointer(own->lua, -1);
    for (int number = 0; writer->builtins[number]; number++)
        if (writer->builtins[number] == address) return number;
    return -1;
}

/* This and the next pop what they write. After a failure the stack is in any state. */
static bool write_object(walk *own, po_live_kind kind) {
    bool is_new = false;
    const bool fits = po_live_object(own->match, kind, lua_topointer(own->lua, -1), &is_new);
    if (is_new)
        lua_rawseti(own->lua, own->waiting, ++own->waiting_count);
    else
        lua_pop(own->lua, 1);
    return fits;
}

static bool write_value(walk *own) {
    lua_State *lua = own->lua;
    const int type = lua_type(lua, -1);
    if (type != LUA_TTABLE && type != LUA_TFUNCTION) {
        po_lua_write_value(lua, -1);
        lua_pop(lua, 1);
        return true;
    }
    if (type == LUA_TFUNCTION && !lua_iscfunction(lua, -1))
        return write_object(own, PO_LIVE_FUNCTION);
    if (type == LUA_TTABLE && !po_lua_push_frozen(lua, -1)) return write_object(own, PO_LIVE_TABLE);
    if (type == LUA_TTABLE) lua_insert(lua, -2);
    const int builtin = builtin_number(own);
    lua_pop(lua, 1);
    if (builtin < 0) return type == LUA_TTABLE && write_object(own, PO_LIVE_FROZEN);
    lua_pop(lua, type == LUA_TTABLE);
    return po_live_builtin(own->match, builtin);
}

static bool write_register(walk *own, const lua_Debug *frame, int reg) {
    return lua_getlocal(own->lua, frame, reg + 1) && write_value(own);
}

/* Nothing tells which upvalues are this register. So it holds a mark for now, which they show. */
static bool write_open_cell(walk *own, const lua_Debug *frame, int level, int reg) {
    lua_State *lua = own->lua;
    const int first = 3 * own->cell_count;
    lua_pushinteger(lua, level);
    lua_rawseti(lua, own->cells, first + 1);
    lua_pushinteger(lua, reg);
    lua_rawseti(lua, own->cells, first + 2);
    lua_getlocal(lua, frame, reg + 1);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, own->cells, first + 3);
    void *mark = GINT_TO_POINTER(++own->cell_count);
    lua_pushlightuserdata(lua, mark);
    lua_setlocal(lua, frame, reg + 1);
    bool is_new = false;
    return po_live_object(own->match, PO_LIVE_CELL, mark, &is_new) && write_value(own);
}

static void remove_marks(const walk *own) {
    lua_State *lua = own->lua;
    for (int first = 0; first < 3 * own->cell_count; first += 3, lua_pop(lua, 2)) {
        lua_Debug frame;
        for (int part = 1; part <= 3; part++) lua_rawgeti(lua, own->cells, first + part);
        lua_getstack(lua, (int)lua_tointeger(lua, -3), &frame);
        lua_setlocal(lua, &frame, (int)lua_tointeger(lua, -2) + 1);
    }
}

/* A loop of integers holds the passes that are left, and one of reals its limit. */
static bool write_count(walk *own, const lua_Debug *frame, int reg) {
    if (!write_register(own, frame, reg) || !write_register(own, frame, reg + 2)) return false;
    lua_getlocal(own->lua, frame, reg + 2);
    if (!lua_isinteger(own->lua, -1)) return write_value(own);
    const uint64_t passes = (uint64_t)lua_tointeger(own->lua, -1);
    lua_pop(own->lua, 1);
    return po_live_passes_left(own->match, passes);
}

/* The iterator's upvalues are the table, its keys, and how many of those have been given. */
static bool write_pairs(walk *own, const lua_Debug *frame, int reg) {
    lua_State *lua = own->lua;
    lua_getlocal(lua, frame, reg + 1);
    const int iterator = lua_gettop(lua);
    lua_getupvalue(lua, iterator, 3);
    lua_getupvalue(lua, iterator, 2);
    for (lua_Integer i = lua_tointeger(lua, -2) + 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++)
        write_value(own);
    lua_getupvalue(lua, iterator, 1);
    const bool fits = po_live_end_list(own->match) && write_object(own, PO_LIVE_TABLE);
    lua_settop(lua, iterator - 1);
    return fits;
}

static bool write_frame(walk *own, lua_Debug *frame, int level) {
    const int pc = push_function(own->match, own->lua, frame);
    if (pc < 0) return false;
    const GArray *plan =
        po_live_frame(own->match, routine_of(own->match, own->lua, -1)->function->number, pc);
    bool fits = plan && write_value(own);
    for (unsigned i = 0; fits && i < plan->len; i++) {
        const po_held held = g_array_index(plan, po_held, i);
        fits = held.kind == PO_HOLDS_VALUE   ? write_register(own, frame, held.reg)
               : held.kind == PO_HOLDS_CELL  ? write_open_cell(own, frame, level, held.reg)
               : held.kind == PO_HOLDS_COUNT ? write_count(own, frame, held.reg)
               : held.kind == PO_HOLDS_PAIRS ? write_pairs(own, frame, held.reg)
                                             : write_register(own, frame, held.reg + 1) &&
                                                   write_register(own, frame, held.reg + 2);
    }
    return fits;
}

/* These two write what the object on top of the stack holds. */
static bool write_upvalues(walk *own) {
    lua_State *lua = own->lua;
    const po_routine *routine = routine_of(own->match, lua, -1);
    const int function = lua_gettop(lua);
    bool fits = po_lua_key_integer(&own->match->position, routine->function->number);
    for (int i = 0; fits && i < routine->function->upvalue_count; i++, lua_settop(lua, function)) {
        if (routine->slots[i] < 0) continue;
        lua_getupvalue(lua, function, i + 1);
        if (own->only_classes &&
            (lua_istable(lua, -1) || po_needs_cell(routine->function->upvalues[i].local)))
            continue;
        bool is_new = true;
        if (po_needs_cell(routine->function->upvalues[i].local))
            fits =
                po_live_object(own->match, PO_LIVE_CELL,
                               lua_islightuserdata(lua, -1) ? lua_touserdata(lua, -1)
                                                            : lua_upvalueid(lua, function, i + 1),
                               &is_new);
        fits = fits && (!is_new || write_value(own));
    }
    return fits;
}

static bool write_metatable(walk *own, int table) {
    if (!po_lua_push_metatable(own->lua, table)) lua_pushnil(own->lua);
    return write_value(own);
}

static bool write_contents(walk *own) {
    lua_State *lua = own->lua;
    const int table = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        if (lua_istable(lua, -2) || lua_isfunction(lua, -2)) return false; /* which have no order */
    const int count = po_lua_push_keys(lua, table);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, table + 1, i);
        po_lua_write_value(lua, -1);
        lua_rawget(lua, table);
        if (!write_value(own)) return false;
    }
    return po_live_end_list(own->match) &&
           (!own->match->sandbox.has_objects || write_metatable(own, table));
}

static bool write_waiting(walk *own) {
    lua_State *lua = own->lua;
    for (int i = 1; i <= own->waiting_count; i++, lua_settop(lua, own->cells)) {
        const bool is_table = lua_rawgeti(lua, own->waiting, i) == LUA_TTABLE;
        if (!(is_table ? write_contents(own) : write_upvalues(own))) return false;
    }
    return true;
}

static bool write_state(walk *own, int arguments) {
    lua_State *lua = own->lua;
    for (int i = 1; i <= arguments; i++) {
        lua_pushvalue(lua, i);
        if (!write_value(own)) return false;
    }
    lua_Debug frame, caller; /* the last call of all is that of po_lua_play */
    for (int level = 1; lua_getstack(lua, level + 1, &caller); level++)
        if (!lua_getstack(lua, level, &frame) || !write_frame(own, &frame, level)) return false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
    return po_live_end_list(own->match) && write_value(own) && write_waiting(own);
}

/* The value has been written as part of a position, so it has no cycle. */
static bool write_classes_in(walk *own, int value) {
    lua_State *lua = own->lua;
    if (!lua_istable(lua, value)) return true;
    const int contents = lua_gettop(lua) + 1;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (!write_metatable(own, value)) return false;
    po_lua_push_contents(lua, value);
    const int count = po_lua_push_keys(lua, contents);
    for (int i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, contents + 1, i);
        lua_rawget(lua, contents);
        if (!write_classes_in(own, contents + 2)) return false;
    }
    lua_settop(lua, contents - 1);
    return true;
}

void po_lua_write_classes(lua_State *lua) {
    const int arguments = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    walk own = {lua, po_lua_match_of(lua), .waiting = arguments + 1, .cells = arguments + 1,
                .only_classes = true};
    po_live_forget(own.match);
    bool fits = true;
    for (int i = 1; fits && i <= arguments; i++) fits = write_classes_in(&own, i);
    if (!fits || !write_waiting(&own))
        po_lua_fail(lua, "a metatable in this position is too large, or holds an iterator or a "
                         "table as a key: name the object's fields instead");
    lua_settop(lua, arguments);
}

/* True if the game rests. The work is not the script's, so it is not charged. */
static bool note_state(lua_State *lua, po_lua_match *match, po_live_call call) {
    const int arguments = lua_gettop(lua);
    const int64_t work_left = match->sandbox.work_left;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    lua_newtable(lua);
    walk own = {lua, match, .waiting = arguments + 1, .cells = arguments + 2};
    const bool written = po_live_begin(match, call, arguments) && write_state(&own, arguments);
    lua_settop(lua, own.cells);
    remove_marks(&own);
    lua_settop(lua, arguments);
    match->sandbox.work_left = work_left;
    return po_live_end(match, call, written);
}

void po_lua_before_asking(lua_State *lua) {
    po_lua_match *match = po_lua_match_of(lua);
    if (po_live_is_due(match, PO_BEFORE_ASK)) note_state(lua, match, PO_BEFORE_ASK);
}

static int wake(lua_State *lua, int status, lua_KContext function) {
    (void)status;
    po_live_wake(po_lua_match_of(lua));
    return ((lua_CFunction)function)(lua);
}

int po_lua_after_rest(lua_State *lua, po_live_call call, lua_CFunction function) {
    po_lua_match *match = po_lua_match_drawing(lua);
    if (!match || !po_live_is_due(match, call) || !note_state(lua, match, call))
        return function(lua);
    match->pause = PO_LUA_RESTING;
    return lua_yieldk(lua, 0, (lua_KContext)function, wake);
}

/* To compiled code that is as if the library had called the script. */
static bool is_in_metamethod(const po_lua_match *match, lua_State *lua) {
    lua_Debug frame;
    bool is_in = false;
    for (int level = 1; !is_in && lua_getstack(lua, level, &frame); level++, lua_pop(lua, 1)) {
        const int pc = push_function(match, lua, &frame);
        is_in = pc >= 0 && !po_is_call(&routine_of(match, lua, -1)->function->code[pc]);
    }
    return is_in;
}

bool po_lua_takes_one_result(lua_State *lua) {
    const po_lua_match *match = po_lua_match_of(lua);
    lua_Debug frame;
    if (!lua_isyieldable(lua) || !lua_getstack(lua, 1, &frame)) return false;
    if (match->sandbox.has_objects && is_in_metamethod(match, lua)) return false;
    const int pc = push_function(match, lua, &frame);
    const bool takes_one =
        pc >= 0 && po_takes_one_result(&routine_of(match, lua, -1)->function->code[pc]);
    lua_pop(lua, 1);
    return takes_one;
}
