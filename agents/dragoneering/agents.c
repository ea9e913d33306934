#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {&mix_agent, &idle_agent, NULL};

PO_MODULE(.agents_for = "dragoneering", .agents = agents);
