/* A script's function from on_redraw, which deals anew what a seat cannot see.
 *
 * It runs during a replay, as the pending `ask` or `ask_all` begins, and so before the seats of a
 * sealed decision are shown anything. Its draws are live, and join the history behind a mark. */
#ifndef SCRIPTING_REDRAW_H
#define SCRIPTING_REDRAW_H

#include "scripting/match.h"

bool po_program_redraws(const po_program *program);
/* The game's `redraw`. It takes effect when the match is next brought to where it stands. */
void po_lua_match_redraw(const void *rules, po_batch *batch, int seat);

/* As `ask` or `ask_all` begins: each call gives a seat, counted from 1, to run the function for,
 * and at last 0. It gives -1 if the history is full. */
int po_lua_next_redraw(po_lua_match *match);
/* Once the views are made. */
void po_lua_end_redraw(po_lua_match *match);

/* The interpreter's. */
int po_lua_on_redraw(lua_State *lua);
void po_lua_run_redraws(lua_State *lua);

#endif
