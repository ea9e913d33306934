/* A policy as a network, which `learn` makes. */
#ifndef AGENTS_POLICY_LEARNED_H
#define AGENTS_POLICY_LEARNED_H

#include "agents/network/network.h"

extern const po_agent po_network_agent;

/* NULL unless the strategy plays by a network. */
const po_network *po_network_of(const po_strategy *strategy);

#endif
