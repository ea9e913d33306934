#ifndef AGENTS_OPTIMAL_OPTIMAL_H
#define AGENTS_OPTIMAL_OPTIMAL_H

#include "solvers/equilibrium/equilibrium.h"

/* One build serves every instruction set, but a game with a `key` of its own needs one lane. */
extern const po_agent po_optimal_agent;

/* What a strategy of that agent plays by; NULL for a seat that it did not solve. */
const po_solution *po_optimal_solution(const po_strategy *optimal, int seat);
/* Where seats play for metrics of their own, what that solution comes from. Otherwise NULL. */
const po_induction *po_optimal_induction(const po_strategy *optimal);
/* What it plays by, in place of a solution, where something is hidden. */
const po_equilibrium *po_optimal_equilibrium(const po_strategy *optimal, int seat);

#endif
