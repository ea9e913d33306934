/* From names and paths to a scenario. */
#ifndef CATALOG_CATALOG_H
#define CATALOG_CATALOG_H

#include "engine/scenario.h"

po_status po_catalog_build(const po_recipe *recipe, po_scenario **scenario, po_error *error);

/* The built-in games by number; NULL past the last. */
const po_game *po_catalog_game(int number);

/* The agents that a scenario's game knows by name, its own first; NULL past the last. */
const po_agent *po_catalog_agent(const po_scenario *scenario, int number);

#endif
