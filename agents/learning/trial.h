/* Measures a network, in games that it learns nothing from. */
#ifndef AGENTS_LEARNING_TRIAL_H
#define AGENTS_LEARNING_TRIAL_H

#include "agents/learning/course.h"

/* Of a seat's payoff in each game. */
typedef struct {
    double games, sum, squares;
} po_trial_sums;

typedef struct {
    /* With a rival, the weights take one of the learner's seats in turn, and the rival the others.
     * Without one, they meet the scenario's agents, or play all seats where those do not compete.
     */
    const po_net_row *weights, *rival;
    po_trial_sums sums;
} po_trial;

/* All trials have the same dice. */
po_status po_run_trials(po_course *course, po_trial *trials, int count, uint64_t seed,
                        uint64_t games, po_error *error);

#endif
