/* The search for an agent's best parameters. docs/methods/optimize.md has the method. */
#ifndef EXPERIMENTS_COMMON_SEARCH_SEARCH_H
#define EXPERIMENTS_COMMON_SEARCH_SEARCH_H

#include "experiments/common/matchup.h"

po_status po_search_best(po_matchup *matchup, const char *agent, uint64_t games, char **best,
                         po_error *error);

#endif
