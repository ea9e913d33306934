/* Dice and cards for scripts. Every one of them comes down to the sandbox's `draw`. */
#ifndef SCRIPTING_CHANCE_H
#define SCRIPTING_CHANCE_H

#include "scripting/sandbox.h"

extern const luaL_Reg po_lua_chance_functions[];
int po_lua_random(lua_State *lua);

/* Does the work of a sandbox's `draw`, at one slot and lane of the engine's dice. */
uint32_t po_lua_draw_at(lua_State *lua, po_dice *dice, int slot, int lane, uint32_t n,
                        const double *weights);

#endif
