/* What the agents of all built-in games share. */
#ifndef AGENTS_BUILTIN_H
#define AGENTS_BUILTIN_H

#include <playout/agent.h>

/* A po_agent that needs none of the optional members. */
#define AGENT(its_name, its_parameters, plan_type, its_configure, its_decide, its_help) \
    {                                                                                   \
        .size = sizeof(po_agent), .name = (its_name), .help = (its_help),               \
        .parameters = (its_parameters), .plan_size = sizeof(plan_type),                 \
        .configure = (its_configure), .decide = (its_decide)                            \
    }

#endif
