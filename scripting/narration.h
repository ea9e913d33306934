#ifndef SCRIPTING_NARRATION_H
#define SCRIPTING_NARRATION_H

#include "scripting/match.h"

int po_lua_print(lua_State *lua);
int po_lua_say(lua_State *lua);
int po_lua_say_to(lua_State *lua);
int po_lua_say_all(lua_State *lua);

/* These two are for a narrated game. The move is on top of the stack. */
void po_lua_tell_move(lua_State *lua, const po_lua_match *match);
void po_lua_show_question(lua_State *lua, const po_lua_match *match);

#endif
