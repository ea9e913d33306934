/* Bounds a script's time by counting down a variable in every loop and function.
 *
 * Lua's own count hook would do, but it is consulted at every instruction, which took a quarter of
 * the time of Pig. The statements that are added here keep every line's number. */
#ifndef SCRIPTING_METER_H
#define SCRIPTING_METER_H

#define PO_LUA_FUEL 10000000
/* A local of the chunk, and the first upvalue of each of its functions. */
#define PO_LUA_FUEL_NAME "_PLAYOUT_FUEL"
/* The global function that is called when it runs out. */
#define PO_LUA_STOP_NAME "_PLAYOUT_STOP"

/* The caller frees it. */
char *po_lua_metered(const char *text);

#endif
