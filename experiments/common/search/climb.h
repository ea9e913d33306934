#ifndef EXPERIMENTS_COMMON_SEARCH_CLIMB_H
#define EXPERIMENTS_COMMON_SEARCH_CLIMB_H

#include "experiments/common/search/search.h"

/* Improves a finished race's winner one value at a time, within a budget of its own. */
po_status po_race_climb(po_race *race, uint64_t budget, po_error *error);

#endif
