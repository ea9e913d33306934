/* Imagined games that go on from a real position, as far as the deciding seat knows it. */
#ifndef AGENTS_ROLLOUT_FORK_H
#define AGENTS_ROLLOUT_FORK_H

#include "engine/goal.h"
#include "solvers/moves.h"

typedef struct po_fork po_fork;

/* `base` plays every seat, and must outlive the fork. No result depends on `isa`. */
po_status po_fork_create(po_strategy *base, po_goal goal, po_isa isa, po_fork **fork,
                         po_error *error);
void po_fork_free(po_fork *fork);

/* Takes the decision that is due on a one-lane stage, which must stay there while the fork is used.
 * The imagined dice come from `seed` alone. */
po_status po_fork_begin(po_fork *fork, const po_stage *real, uint64_t seed, po_error *error);

/* The base agent's move in each of `count` imagined games, as rows. */
po_status po_fork_ask_base(po_fork *fork, int count, int32_t *moves, po_error *error);

/* Plays each move to the end in `games` new imagined games, with the same dice for all moves.
 * scores[move * games + game] is the goal's value there, in whole units and with more being better.
 */
po_status po_fork_play(po_fork *fork, const int32_t *const *moves, int move_count, int games,
                       double *scores, po_error *error);

#endif
