#ifndef ENGINE_STATE_SECRETS_H
#define ENGINE_STATE_SECRETS_H

#include "engine/scenario.h"

/* For an agent that searches, as it is configured: tries a script's `hidden = false` on a few
 * games, and adds a warning to the scenario if it does not hold. It can miss a secret. */
void po_warn_of_secrets(const po_scenario *scenario);

#endif
