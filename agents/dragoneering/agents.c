#include "agents.h"

#include <playout/module.h>

static const po_agent *const agents[] = {
    &veteran_agent, &planner_agent, &timetable_agent, &crowd_agent,
    &hunter_agent,  &mix_agent,     &idle_agent,      NULL};

PO_MODULE(.agents_for = "dragoneering", .agents = agents);
