/* Mixes of strategies that leave nothing to gain by switching. In each function, `payoffs[i * count
 * + j]` is what strategy i gets against j, and `mix` has `count` weights that sum to 1. */
#ifndef ANALYSIS_STATS_EQUILIBRIUM_H
#define ANALYSIS_STATS_EQUILIBRIUM_H

#include <playout/status.h>

/* The mix whose worst payoff is highest, by linear programming. If the game is symmetric and of
 * constant sum, that is an equilibrium. */
po_status po_maximin_mix(const double *payoffs, int count, double *mix, po_error *error);

/* Follows replicator dynamics from equal shares, for any symmetric game. They need not settle, so
 * look at the regret. */
void po_replicator_mix(const double *payoffs, int count, double *mix);

/* How much more the best strategy gets against the mix than the mix itself does. */
double po_mix_regret(const double *payoffs, int count, const double *mix);

#endif
