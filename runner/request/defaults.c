#include "runner/request/defaults.h"

#include "engine/names.h"
#include <glib.h>

const char *po_first_default_agent(const char *game) {
    static const struct {
        const char *game, *agent;
    } replaced[] = {
        {"dragoneering", "planner"}, {"power-auction", "tactician"}, {"robots", "tactician"}};
    for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++)
        if (po_same_name(game, replaced[i].game)) return replaced[i].agent;
    return NULL;
}

/* The first release did not store its default. */
const char *po_default_agent_restore(const json_t *stored) {
    const char *agent = json_string_value(json_object_get(stored, "default_agent"));
    if (agent) return g_intern_string(agent);
    const json_t *games = json_object_get(json_object_get(stored, "options"), "game");
    const char *game = json_string_value(json_array_get(games, 0));
    return game ? po_first_default_agent(game) : NULL;
}

void po_default_agent_store(const char *agent, json_t *stored) {
    if (agent) json_object_set_new(stored, "default_agent", json_string(agent));
}
