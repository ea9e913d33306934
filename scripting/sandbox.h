/* One Lua state for one script, with bounded time and memory. It belongs to one thread.
 *
 * All script code runs in a coroutine, whose stack outlives an error and so tells the line. */
#ifndef SCRIPTING_SANDBOX_H
#define SCRIPTING_SANDBOX_H

#include "engine/names.h"
#include "scripting/source.h"
#include <lauxlib.h>
#include <lua.h>
#include <playout/game.h>

/* Places in the registry. luaL_ref is not used, since these are known to every file. */
enum {
    PO_LUA_THREAD = LUA_RIDX_LAST + 2,
    PO_LUA_CHUNK,
    PO_LUA_LIBRARY,    /* the functions that a script starts with */
    PO_LUA_INHERIT,    /* the metatable that leads from globals to the library */
    PO_LUA_GLOBALS,    /* of the latest run of the chunk */
    PO_LUA_PARAMETERS, /* their values by name */
    PO_LUA_AGENTS,     /* the functions that a game's script gave to `agent`, by name */
    PO_LUA_MODULES,    /* the functions of the required files, by number */
    PO_LUA_REDRAW,     /* the function that a game gave to on_redraw */
    PO_LUA_OWN,        /* from here on, the game's or the agent's own */
};

/* Time is counted and not clocked, so that a script fails alike on every machine. Work is the bytes
 * allocated, plus 16 for each step of a loop in C. */
enum { PO_LUA_WORK = 1 << 30, PO_LUA_MEMORY = 64 << 20 };
enum { PO_LUA_SIZE_CLASSES = 16 };

typedef struct po_sandbox {
    lua_State *main, *thread;
    const po_lua_source *source;
    const char *span; /* what one budget covers, for messages: "one game" */

    bool has_objects;                 /* the script may give its tables metatables */
    bool is_game;                     /* and not an agent */
    bool declaring;                   /* the script's top level is running */
    struct po_lua_parameters *found;  /* collects what `parameter` declares, if not NULL */
    const struct po_lua_rules *rules; /* of a game's script */
    struct po_lua_rules *draft;       /* collects the other declarations, if not NULL */
    po_batch *batch;                  /* where narration goes; NULL outside play */
    bool hides_nothing;               /* so that `shuffle` is refused */
    /* A number below n, in proportion to `weights` unless that is NULL. */
    uint32_t (*draw)(lua_State *lua, uint32_t n, const double *weights);
    uint32_t (*held_draw)(lua_State *lua, uint32_t n, const double *weights); /* while narrating */

    bool running;
    size_t held;
    int64_t work_left;
    void *spare[PO_LUA_SIZE_CLASSES];
    size_t spare_bytes;
} po_sandbox;

static inline po_sandbox *po_sandbox_of(lua_State *lua) {
    return *(po_sandbox **)lua_getextraspace(lua);
}

/* Fills a zeroed sandbox, which must not move, and compiles the script. Close it even after a
 * failure. */
po_status po_sandbox_open(po_sandbox *sandbox, const po_lua_source *source, po_error *error);
void po_sandbox_close(po_sandbox *sandbox);

/* Adds functions to the library. */
void po_sandbox_offer(po_sandbox *sandbox, const luaL_Reg *functions);

/* Abandons whatever the coroutine was doing. */
void po_sandbox_rewind(po_sandbox *sandbox);
/* Grants a full budget of work in C. That of loops and calls is in meter.c. */
void po_sandbox_refuel(po_sandbox *sandbox);
/* Runs the coroutine, and gives LUA_OK, LUA_YIELD or an error code. */
int po_sandbox_resume(po_sandbox *sandbox, int arguments, po_error *error);
/* Runs a C function in the rewound coroutine, with `context` as its one argument. */
po_status po_sandbox_call(po_sandbox *sandbox, lua_CFunction function, void *context,
                          po_error *error);

/* The functions below raise Lua errors, so they are for code that the coroutine runs. */

/* Pushes a name that is needed at every decision. Its place in the registry keeps it, which saves
 * looking its text up again. */
static inline void po_lua_push_kept(lua_State *lua, int place, const char *name) {
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, place) != LUA_TNIL) return;
    lua_pushstring(lua, name);
    lua_copy(lua, -1, -2);
    lua_rawseti(lua, LUA_REGISTRYINDEX, place);
}

/* Runs the script's top level with fresh globals. */
void po_lua_run_chunk(lua_State *lua);
/* Pushes the global function that the script has to define. */
void po_lua_push_entry(lua_State *lua, const char *name, const char *how);
/* Counts the steps of a loop in C, which the meter cannot see. */
void po_lua_charge(lua_State *lua, double steps);
void po_lua_only_at_top(lua_State *lua, const char *function);

_Noreturn void po_lua_fail(lua_State *lua, const char *format, ...) PO_PRINTF(2, 3);
/* For a mistake that is found after the guilty function has returned. */
_Noreturn void po_lua_fail_in(lua_State *lua, int function, const char *format, ...)
    PO_PRINTF(3, 4);
_Noreturn void po_lua_fail_unknown(lua_State *lua, const po_suggestion *suggestion,
                                   const char *kind);
/* Offers the string keys of a table as known names. */
void po_lua_suggest_keys(lua_State *lua, int table, po_suggestion *suggestion);

#endif
