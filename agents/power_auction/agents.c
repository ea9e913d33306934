#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {&split_agent, NULL};

PO_MODULE(.agents_for = "power-auction", .agents = agents);
