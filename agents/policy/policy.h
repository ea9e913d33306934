/* The agent that a policy file stands for. Each kind of policy is an ordinary agent, listed in
 * policy.c, whose `configure` reads the file's body. */
#ifndef AGENTS_POLICY_POLICY_H
#define AGENTS_POLICY_POLICY_H

#include "agents/policy/file.h"
#include "engine/scenario.h"

/* It is named after `path`, and plays one lane at a time. */
po_status po_policy_agent_load(const char *path, const po_scenario *scenario, po_agent **agent,
                               po_error *error);
void po_policy_agent_free(po_agent *agent);

#endif
