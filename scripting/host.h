/* Games and agents from Lua scripts, as the catalog sees them. Both need a build with Lua. */
#ifndef SCRIPTING_HOST_H
#define SCRIPTING_HOST_H

#include "engine/scenario.h"

/* What runs compiled scripts; see seat.h. */
const struct po_lua_backend *po_native_backend(void);

/* A po_library's `name_move`: a listed text, a whole number, or the `name` of a table. The first
 * takes any match, and the second one that the interpreter holds. */
const char *po_native_name_move(const po_batch *batch, int place, po_spare_name *spare);
const char *po_lua_name_move(const po_batch *batch, int place, po_spare_name *spare);

typedef struct {
    const po_file_source *files;
    struct po_compiler *compiler; /* NULL leaves all to the interpreter */
    const struct po_lua_backend *backend;
} po_lua_loader;

/* Each serves one scenario, and must outlive it. */
po_status po_lua_game_load(const char *path, po_lua_loader loader, po_game **game, po_error *error);
void po_lua_game_free(po_game *game);
/* Whether its positions merge by their whole state, and not by what position() names. */
bool po_lua_game_merges_itself(const po_game *game);
/* The agents that the script declares, once the game is configured; NULL past the last. */
const po_agent *po_lua_game_agent(const po_game *game, int number);

/* The scenario's game is configured already. */
po_status po_lua_agent_load(const char *path, po_lua_loader loader, const po_scenario *scenario,
                            po_agent **agent, po_error *error);
void po_lua_agent_free(po_agent *agent);

/* Of every script, game or agent; see po_agent. */
enum { PO_LUA_SLOWNESS = 100 };

#endif
