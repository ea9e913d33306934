#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {&raider_agent, NULL};

PO_MODULE(.agents_for = "fantos", .agents = agents);
