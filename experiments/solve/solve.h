/* The parts of the command `solve`. */
#ifndef EXPERIMENTS_SOLVE_SOLVE_H
#define EXPERIMENTS_SOLVE_SOLVE_H

#include "experiments/common/summary/summary.h"
#include "solvers/equilibrium/equilibrium.h"

/* Where something is hidden. `seat` is the one that replies, or -1 if all were solved. */
void po_tell_equilibrium(po_record *record, const po_scenario *scenario,
                         const po_equilibrium *equilibrium, int seat);
void po_tabulate_policy(po_record *record, const po_schema *schema,
                        const po_equilibrium *equilibrium);

/* "seat 1 gets 3 and seat 2 gets 4 in points", to g_free. More is better in `payoffs`. */
char *po_say_payoffs(po_goal goal, const double *payoffs, int seats, int decimals);

#endif
