#include "agents/policy/policy.h"

#include "agents/policy/kind.h"
#include "agents/policy/learned.h"
#include "agents/policy/table.h"
#include "engine/names.h"

/* A file names its kind as these are named. */
static const po_agent *const kinds[] = {&po_move_table_agent, &po_network_agent, NULL};

static po_status load(po_policy_agent *own, const char *path, const po_scenario *scenario,
                      po_error *error) {
    g_autofree char *bytes = NULL, *game = g_utf8_make_valid(scenario->game->name, -1);
    size_t size = 0;
    PO_TRY(po_read_file_from(scenario->files, path, &bytes, &size, error));
    PO_TRY(po_policy_file_read(path, bytes, size, &own->file, error));
    if (!po_same_name(own->file.game, game))
        return PO_REFUSE(error, "%s is a policy for %s, not for %s", path, own->file.game, game);
    for (const po_agent *const *kind = kinds; *kind; kind++) {
        if (!g_str_equal((*kind)->name, own->file.kind)) continue;
        own->agent = **kind;
        own->agent.name = g_strdup(path);
        return PO_OK;
    }
    return PO_REFUSE(error,
                     "%s is a policy of the kind '%s', which needs a later version of playout",
                     path, own->file.kind);
}

po_status po_policy_agent_load(const char *path, const po_scenario *scenario, po_agent **agent,
                               po_error *error) {
    po_policy_agent *own = g_new0(po_policy_agent, 1);
    const po_status status = load(own, path, scenario, error);
    if (status == PO_OK)
        *agent = &own->agent;
    else
        po_policy_agent_free(&own->agent);
    return status;
}

void po_policy_agent_free(po_agent *agent) {
    if (!agent) return;
    po_policy_file_release(&((po_policy_agent *)agent)->file);
    g_free((char *)agent->name);
    g_free(agent);
}
