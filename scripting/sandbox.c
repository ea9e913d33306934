#include "scripting/sandbox.h"

#include "engine/pool.h"
#include "scripting/library.h"
#include "scripting/source.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_WORK = 16 };
enum { GRAIN = 16, MOST_SPARE_BYTES = 1 << 20, CALLERS_SHOWN = 3 };

/* Scripts make and drop small tables all the time. The collector frees them in bursts that overflow
 * malloc's per-thread cache, so small blocks are kept here for reuse. */
static size_t size_class(size_t size) {
    return (size - 1) / GRAIN;
}

static void *take_block(po_sandbox *sandbox, size_t size) {
    size_t class = size_class(size);
    if (class >= PO_LUA_SIZE_CLASSES) return malloc(size);
    void *block = sandbox->spare[class];
    if (!block) return malloc((class + 1) * GRAIN);
    sandbox->spare[class] = *(void **)block;
    sandbox->spare_bytes -= (class + 1) * GRAIN;
    return block;
}

static void drop_block(po_sandbox *sandbox, void *block, size_t size) {
    size_t class = size_class(size);
    if (class >= PO_LUA_SIZE_CLASSES || sandbox->spare_bytes > MOST_SPARE_BYTES) {
        free(block);
        return;
    }
    *(void **)block = sandbox->spare[class];
    sandbox->spare[class] = block;
    sandbox->spare_bytes += (class + 1) * GRAIN;
}

/* The limits hold only while the coroutine runs: elsewhere nothing would catch the error. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    po_sandbox *sandbox = context;
    if (!block) old_size = 0;
    if (size > old_size && sandbox->running &&
        (sandbox->held + (size - old_size) > PO_LUA_MEMORY ||
         (sandbox->work_left -= (int64_t)size) < 0))
        return NULL;
    void *moved = size ? take_block(sandbox, size) : NULL;
    if (size && !moved) return NULL;
    if (block && moved) memcpy(moved, block, size < old_size ? size : old_size);
    if (block) drop_block(sandbox, block, old_size);
    sandbox->held += size - old_size;
    return moved;
}

#define TOO_MUCH_WORK "the script passed the limit of 1 GiB allocated in %s"

static int time_is_up(lua_State *lua) {
    po_lua_fail(lua,
                "the script passed the limit of %d million loop passes and calls in %s; is this an "
                "endless loop?",
                PO_LUA_FUEL / 1000000, po_sandbox_of(lua)->span);
}

void po_lua_charge(lua_State *lua, double steps) {
    po_sandbox *sandbox = po_sandbox_of(lua);
    if (steps * STEP_WORK > (double)sandbox->work_left)
        po_lua_fail(lua, TOO_MUCH_WORK ", where each step of a library function counts as %d bytes",
                    sandbox->span, STEP_WORK);
    if (steps > 0) sandbox->work_left -= (int64_t)steps * STEP_WORK;
}

void po_sandbox_refuel(po_sandbox *sandbox) {
    sandbox->work_left = PO_LUA_WORK;
}

/* The innermost line of the script that is running, or 0. `callers` gets " (called from line 30,
 * 41)", with the name of each file that differs from the one before. */
static int find_lines(lua_State *lua, GString *callers) {
    const po_lua_source *source = po_sandbox_of(lua)->source;
    lua_Debug frame;
    int innermost = 0, shown = 0;
    const char *path = NULL;
    for (int level = 0; shown < CALLERS_SHOWN && lua_getstack(lua, level, &frame); level++) {
        if (!lua_getinfo(lua, "l", &frame) || frame.currentline <= 0) continue;
        const po_lua_place place = po_lua_place_of(source->starts, frame.currentline);
        if (innermost) {
            g_string_append(callers, shown++ ? ", " : " (called from ");
            if (place.path != path)
                g_string_append_printf(callers, "%s:%d", place.path, place.line);
            else
                g_string_append_printf(callers, shown == 1 ? "line %d" : "%d", place.line);
        } else {
            innermost = frame.currentline;
        }
        path = place.path;
    }
    if (shown) g_string_append_c(callers, ')');
    return innermost;
}

static void report(po_sandbox *sandbox, lua_State *lua, int code, po_error *error) {
    po_error cause;
    if (code == LUA_ERRMEM && sandbox->work_left < 0)
        po_error_set(&cause,
                     TOO_MUCH_WORK "; if a text grows by .., which copies it each time, collect "
                                   "its pieces for table.concat",
                     sandbox->span);
    else if (code == LUA_ERRMEM)
        po_error_set(&cause, "the script passed the limit of %d MiB of memory at once",
                     PO_LUA_MEMORY >> 20);
    else
        po_error_set(&cause, "%s", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "an error");

    g_autoptr(GString) callers = g_string_new(NULL);
    int line = find_lines(lua, callers);
    char *message = cause.message;
    if (g_str_has_prefix(message, PO_LUA_CHUNK_NAME ":")) {
        line = (int)strtol(message + strlen(PO_LUA_CHUNK_NAME ":"), &message, 10);
        message += g_str_has_prefix(message, ": ") ? 2 : 0;
    }
    const po_lua_place place = po_lua_place_of(sandbox->source->starts, line);
    if (place.line)
        po_error_set(error, "%s:%d: %s%s", place.path, place.line, message, callers->str);
    else
        po_error_set(error, "%s: %s%s", place.path, message, callers->str);
    if (sandbox->held_draw) sandbox->draw = sandbox->held_draw;
    sandbox->held_draw = NULL;
}

int po_sandbox_resume(po_sandbox *sandbox, int arguments, po_error *error) {
    /* Debian 12's Lua 5.4.4 uses freed memory if the stack moves during a call of __concat. Room
     * that the first frame has asked for is never taken back, so the stack stays where it is. */
    enum { STEADY_SLOTS = 8192 };
    const po_program *program = sandbox->source->program;
    if (program && program->has_concat && lua_status(sandbox->thread) == LUA_OK)
        lua_checkstack(sandbox->thread, STEADY_SLOTS);
    int results = 0;
    sandbox->running = true;
    int code = lua_resume(sandbox->thread, NULL, arguments, &results);
    sandbox->running = false;
    if (code != LUA_OK && code != LUA_YIELD) report(sandbox, sandbox->thread, code, error);
    return code;
}

void po_sandbox_rewind(po_sandbox *sandbox) {
    if (lua_status(sandbox->thread) != LUA_OK) {
        sandbox->thread = lua_newthread(sandbox->main);
        lua_rawseti(sandbox->main, LUA_REGISTRYINDEX, PO_LUA_THREAD);
    }
    lua_settop(sandbox->thread, 0);
    sandbox->declaring = false;
}

po_status po_sandbox_call(po_sandbox *sandbox, lua_CFunction function, void *context,
                          po_error *error) {
    po_sandbox_rewind(sandbox);
    po_sandbox_refuel(sandbox);
    lua_pushcfunction(sandbox->thread, function);
    lua_pushlightuserdata(sandbox->thread, context);
    return po_sandbox_resume(sandbox, 1, error) == LUA_OK ? PO_OK : PO_BAD_INPUT;
}

static int compile(lua_State *lua, const char *text) {
    return luaL_loadbufferx(lua, text, strlen(text), "=" PO_LUA_CHUNK_NAME, "t");
}

po_status po_sandbox_open(po_sandbox *sandbox, const po_lua_source *source, po_error *error) {
    sandbox->source = source;
    sandbox->span = "its top level";
    sandbox->has_objects = source->program && source->program->has_objects;
    lua_State *lua = sandbox->main = lua_newstate(allocate, sandbox);
    if (!lua) return PO_NO_MEMORY(error);
    *(po_sandbox **)lua_getextraspace(lua) = sandbox;
    sandbox->thread = lua_newthread(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_THREAD);
    PO_TRY(po_sandbox_call(sandbox, po_lua_open_library, NULL, error));

    po_sandbox_offer(sandbox, (const luaL_Reg[]){{PO_LUA_STOP_NAME, time_is_up},
                                                 {PO_LUA_MODULES_NAME, po_lua_keep_modules},
                                                 {0}});

    const GString *dump = source->program ? source->program->bytecode->numbered : NULL;
    int code = dump ? luaL_loadbufferx(lua, dump->str, dump->len, NULL, "b")
                    : compile(lua, source->metered);
    if (code != LUA_OK) {
        /* The message should quote the author's own text, if that is at fault. */
        if (compile(lua, source->text) == LUA_OK) lua_pop(lua, 1);
        report(sandbox, lua, code, error);
        return PO_BAD_INPUT;
    }
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_CHUNK);
    return PO_OK;
}

void po_sandbox_close(po_sandbox *sandbox) {
    if (sandbox->main) lua_close(sandbox->main);
    sandbox->main = NULL;
    for (int class = 0; class < PO_LUA_SIZE_CLASSES; class ++)
        while (sandbox->spare[class]) free(take_block(sandbox, (size_t)(class + 1) * GRAIN));
}

void po_sandbox_offer(po_sandbox *sandbox, const luaL_Reg *functions) {
    lua_State *lua = sandbox->main;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_LIBRARY);
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}

void po_lua_run_chunk(lua_State *lua) {
    po_sandbox *sandbox = po_sandbox_of(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_CHUNK);
    lua_createtable(lua, 0, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_INHERIT);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
    lua_setupvalue(lua, -2, 1);
    sandbox->declaring = true;
    lua_call(lua, 0, 0);
    sandbox->declaring = false;
}

void po_lua_push_entry(lua_State *lua, const char *name, const char *how) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, PO_LUA_GLOBALS);
    lua_pushstring(lua, name);
    if (lua_rawget(lua, -2) != LUA_TFUNCTION || lua_iscfunction(lua, -1))
        po_lua_fail(lua, "%s", how);
    lua_remove(lua, -2);
}

void po_lua_only_at_top(lua_State *lua, const char *function) {
    if (!po_sandbox_of(lua)->declaring)
        po_lua_fail(lua, "%s() is a declaration: it belongs at the top level, before play begins",
                    function);
}

static _Noreturn void raise_error(lua_State *lua, const char *message) {
    lua_settop(lua, 0);
    lua_pushstring(lua, message);
    lua_error(lua);
    __builtin_unreachable();
}

void po_lua_fail(lua_State *lua, const char *format, ...) {
    po_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    raise_error(lua, cause.message);
}

void po_lua_fail_in(lua_State *lua, int function, const char *format, ...) {
    po_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    lua_Debug frame;
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">S", &frame);
    if (frame.linedefined > 0)
        po_error_set(&cause, PO_LUA_CHUNK_NAME ":%d: %s", frame.linedefined, cause.message);
    raise_error(lua, cause.message);
}

void po_lua_fail_unknown(lua_State *lua, const po_suggestion *suggestion, const char *kind) {
    po_error cause;
    po_refuse_unknown(suggestion, kind, NULL, &cause);
    raise_error(lua, cause.message);
}

void po_lua_suggest_keys(lua_State *lua, int table, po_suggestion *suggestion) {
    po_lua_push_contents(lua, table);
    int count = po_lua_push_keys(lua, -1);
    for (int i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING)
            po_suggestion_add(suggestion, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}
