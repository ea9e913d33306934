#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {&engineer_agent, &tactician_agent, &kiter_agent,
                                         &trapper_agent,  &bomber_agent,    &camper_agent,
                                         &brawler_agent,  &flailer_agent,   NULL};

PO_MODULE(.agents_for = "robots", .agents = agents);
