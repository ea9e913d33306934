#include "agents/policy/policy.h"

#include "agents/policy/kind.h"
#include "agents/policy/learned.h"
#include "agents/policy/table.h"
#include "engine/names.h"

/* A file names its kind as these are named. */
static const po_agent *const kinds[] = {&po_move_table_agent, &po_network_agent, NULL};

po_status po_policy_check_game(const po_agent_setup *setup, po_error *error) {
    const po_policy_agent *own = po_policy_of(setup);
    g_autofree char *game = g_utf8_make_valid(po_strategy_of(setup)->scenario->game->name, -1);
    const char *former = po_text(setup->values, "game");
    if (po_same_name(own->file.game, game) || (former && po_same_name(own->file.game, former)))
        return PO_OK;
    return PO_REFUSE(error,
                     "%s is a policy for %s, not for %s; if that is the same game under a new "
                     "name, write %s:game=%s",
                     own->agent.name, own->file.game, game, own->agent.name, own->file.game);
}

static po_status load(po_policy_agent *own, const char *path, const po_scenario *scenario,
                      po_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    PO_TRY(po_read_file_from(scenario->files, path, &bytes, &size, error));
    PO_TRY(po_policy_file_read(path, bytes, size, &own->file, error));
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
