/* A game's default agent may change between releases. A result keeps the one that it had. */
#ifndef RUNNER_REQUEST_DEFAULTS_H
#define RUNNER_REQUEST_DEFAULTS_H

#include <jansson.h>

/* The default of a built-in game in the first release; NULL if it still is. */
const char *po_first_default_agent(const char *game);

/* `stored` is a result's request. NULL stands for the game's present default. The name is never
 * freed. */
const char *po_default_agent_restore(const json_t *stored);
void po_default_agent_store(const char *agent, json_t *stored);

#endif
