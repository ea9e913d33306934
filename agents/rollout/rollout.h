#ifndef AGENTS_ROLLOUT_ROLLOUT_H
#define AGENTS_ROLLOUT_ROLLOUT_H

#include <playout/agent.h>

/* It is asked on one lane, and plays its own games on the best instruction set. */
extern const po_agent po_rollout_agent;

#endif
