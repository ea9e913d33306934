#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {
    &appraiser_agent, &tactician_agent, &finisher_agent, &leveller_agent,
    &turtle_agent,    &berserker_agent, &split_agent,    NULL};

PO_MODULE(.agents_for = "power-auction", .agents = agents);
