/* What a kind of policy gets from its file. */
#ifndef AGENTS_POLICY_KIND_H
#define AGENTS_POLICY_KIND_H

#include "agents/policy/file.h"
#include "engine/scenario.h"

/* The agent is a copy of its kind's, with the file's path for a name. */
typedef struct {
    po_agent agent;
    po_policy_file file;
} po_policy_agent;

/* For a kind's `configure`. It outlives the plan. */
static inline const po_policy_agent *po_policy_of(const po_agent_setup *setup) {
    return (const po_policy_agent *)po_strategy_of(setup)->code.by_isa[PO_ISA_SCALAR];
}

/* Every kind has this parameter, and its `configure` begins with the check. */
#define PO_POLICY_GAME_PARAMETER \
    { "game", PO_TEXT, NULL, .help = "the game's former name, if the policy was made under it" }
po_status po_policy_check_game(const po_agent_setup *setup, po_error *error);

#endif
