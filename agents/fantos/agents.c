#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {&general_agent, &opportunist_agent, &garrison_agent,
                                         &farmer_agent,  &raider_agent,      NULL};

PO_MODULE(.agents_for = "fantos", .agents = agents);
