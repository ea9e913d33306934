/* Takes the place of the Lua host and the plug-in loader under PLAYOUT_CORE_ONLY. */
#include "catalog/plugin.h"
#include "scripting/host.h"

static po_status refuse(const char *path, po_error *error) {
    return PO_REFUSE(error, "cannot run %s: this build has no Lua (PLAYOUT_CORE_ONLY)", path);
}

const struct po_lua_backend *po_native_backend(void) {
    return NULL;
}

const char *po_native_name_move(const po_batch *batch, int place, po_spare_name *spare) {
    (void)batch, (void)place, (void)spare;
    return NULL;
}

po_status po_lua_game_load(const char *path, po_lua_loader loader, po_game **game,
                           po_error *error) {
    (void)loader, (void)game;
    return refuse(path, error);
}

void po_lua_game_free(po_game *game) {
    (void)game;
}

bool po_lua_game_merges_itself(const po_game *game) {
    (void)game;
    return false;
}

const po_agent *po_lua_game_agent(const po_game *game, int number) {
    (void)game, (void)number;
    return NULL;
}

po_status po_lua_agent_load(const char *path, po_lua_loader loader, const po_scenario *scenario,
                            po_agent **agent, po_error *error) {
    (void)loader, (void)scenario, (void)agent;
    return refuse(path, error);
}

void po_lua_agent_free(po_agent *agent) {
    (void)agent;
}

po_status po_plugin_load(const char *path, const po_file_source *files, po_plugin **plugin,
                         po_error *error) {
    (void)files, (void)plugin;
    return PO_REFUSE(error, "cannot load %s: this build has no plug-ins (PLAYOUT_CORE_ONLY)", path);
}

void po_plugin_free(po_plugin *plugin) {
    (void)plugin;
}
