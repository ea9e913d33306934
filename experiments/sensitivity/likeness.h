/* Rules and agents see nothing of their parameters but what they compiled from them. Equal bytes
 * there prove that two scenarios play alike, which no number of games could. */
#ifndef EXPERIMENTS_SENSITIVITY_LIKENESS_H
#define EXPERIMENTS_SENSITIVITY_LIKENESS_H

#include "engine/scenario.h"

/* False only means that it cannot be proved, as with any script. */
bool po_compiled_alike(const po_scenario *one, const po_scenario *other);

#endif
