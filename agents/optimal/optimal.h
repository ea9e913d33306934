#ifndef AGENTS_OPTIMAL_OPTIMAL_H
#define AGENTS_OPTIMAL_OPTIMAL_H

#include <playout/agent.h>

/* One build serves every instruction set, but a game with a `key` of its own needs one lane. */
extern const po_agent po_optimal_agent;

#endif
