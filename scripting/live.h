/* A script that never calls position() is told apart by its whole live state: each call in progress
 * with the registers that it will still read, and all that those and the globals lead to.
 *
 * Tables, functions and shared variables are numbered as they are met, and their contents follow in
 * that order. So a key tells what is shared, and has no address in it. The interpreter (live.c) and
 * compiled code (native/live.c) write the same bytes, since a search may meet both. */
#ifndef SCRIPTING_LIVE_H
#define SCRIPTING_LIVE_H

#include "scripting/match.h"

/* The calls before which the state is written. */
typedef enum {
    PO_BEFORE_ASK,
    PO_BEFORE_ASK_ALL,
    PO_BEFORE_ROLL,
    PO_BEFORE_CHANCE,
    PO_BEFORE_PICK,
    PO_BEFORE_DRAW,
    PO_BEFORE_SHUFFLE,
    PO_BEFORE_RANDOM,
    PO_BEFORE_POOL,
} po_live_call;

/* A live register, or the three of a loop. */
typedef struct {
    enum { PO_HOLDS_VALUE, PO_HOLDS_CELL, PO_HOLDS_COUNT, PO_HOLDS_ITEMS, PO_HOLDS_PAIRS } kind;
    int reg;
    int place; /* among the frame's live registers */
} po_held;

typedef enum { PO_LIVE_TABLE, PO_LIVE_FROZEN, PO_LIVE_FUNCTION, PO_LIVE_CELL } po_live_kind;

typedef struct po_live_writer {
    GHashTable *plans;   /* by instruction: a GArray of po_held */
    GHashTable *numbers; /* by address, from 1 */
    GArray *waiting;     /* for compiled code: the objects whose contents are still to come */
    po_lua_buffer earlier;
    const void **builtins; /* their addresses in the interpreter */
} po_live_writer;

/* live_keys.c: what both do alike. */

void po_live_writer_free(po_live_writer *writer);

/* Whether to write the state now: at each question, and at a draw that follows a draw. A replay
 * writes only the last that could be written. */
static inline bool po_live_is_due(po_lua_match *match, po_live_call call) {
    if (!match->keyed || !po_lua_merges_itself(match)) return false;
    const bool counts = call == PO_BEFORE_ASK || match->has_drawn;
    match->has_drawn = call != PO_BEFORE_ASK;
    return counts && ++match->occasions >= match->goal.position_stop;
}

/* Numbers the objects from 1 again. */
void po_live_forget(po_lua_match *match);
/* The functions that give a bool here are false if the state cannot be written. */
bool po_live_begin(po_lua_match *match, po_live_call call, int arguments);
/* Writes where a call stands, and gives a list of po_held; or NULL. */
const GArray *po_live_frame(po_lua_match *match, int function, int pc);
/* Writes an object's number. Its contents are owed if it is new. */
bool po_live_object(po_lua_match *match, po_live_kind kind, const void *address, bool *is_new);
bool po_live_builtin(po_lua_match *match, int number);
bool po_live_passes_left(po_lua_match *match, uint64_t passes);
/* Ends a list. No key is nil, so that serves. */
bool po_live_end_list(po_lua_match *match);
/* If it was not `written`, the earlier state stays, with the history since. True if the game rests
 * here; call po_live_wake when it goes on. */
bool po_live_end(po_lua_match *match, po_live_call call, bool written);
void po_live_wake(po_lua_match *match);

/* live.c: the interpreter's. */

/* For `ask`, whose arguments are on the stack. */
void po_lua_before_asking(lua_State *lua);
/* For `position`, after its arguments: the metatables of all tables in them, and what those hold.
 * A method counts with the plain values that it has captured, but not with tables or variables,
 * which would bring back the state that the script has left out. */
void po_lua_write_classes(lua_State *lua);
/* Runs a function of the library that draws, perhaps after a rest. */
int po_lua_after_rest(lua_State *lua, po_live_call call, lua_CFunction function);
/* Whether a game's script takes no more than one result of the call in progress. */
bool po_lua_takes_one_result(lua_State *lua);

#endif
