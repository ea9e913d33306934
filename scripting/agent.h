/* A strategy in Lua: a file of its own, or an `agent` in a game's script. Either way it runs in a
 * state of its own, so that it cannot reach the game's variables. */
#ifndef SCRIPTING_AGENT_H
#define SCRIPTING_AGENT_H

#include "engine/play/stage.h"
#include "scripting/match.h"
#include "scripting/parameters.h"

typedef struct {
    po_agent agent; /* first, so that `configure` can reach the rest */
    const po_lua_source *source;
    const po_lua_rules *host; /* the game whose script declares it, if any */
} po_lua_agent;

typedef struct {
    const char *name;
    po_lua_agent *agent;
} po_lua_named_agent;

void po_lua_agent_begin(po_lua_agent *agent, const char *name, const char *help,
                        const po_lua_source *source, const po_lua_rules *host);
/* Runs the agent's top level, to find its parameters. */
void po_lua_agent_discover(lua_State *lua, po_lua_agent *agent, po_pool *pool,
                           const po_values *game);
bool po_is_lua_agent(const po_agent *agent);

/* game.c: opens a sandbox with the functions that a game's script has. */
po_status po_lua_open_game_script(po_sandbox *sandbox, const po_lua_rules *rules, po_error *error);

#endif
