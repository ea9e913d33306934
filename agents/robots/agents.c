#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {&brawler_agent, &flailer_agent, NULL};

PO_MODULE(.agents_for = "robots", .agents = agents);
