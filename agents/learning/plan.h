/* What is to be learned. */
#ifndef AGENTS_LEARNING_PLAN_H
#define AGENTS_LEARNING_PLAN_H

#include "agents/network/network.h"

enum { PO_MOST_SEEDS = 16 };

/* All that it points to must outlive the training. */
typedef struct {
    const po_scenario *scenario; /* its agents play where the learner does not */
    unsigned seats;              /* a bit for each that the learner plays */
    bool is_reply;               /* it takes one of them at a time, and not all at once */
    po_goal goal;                /* with its `outcome` found */
    const po_scenario *teacher;  /* NULL, or the same with an agent to imitate in those seats */
    bool all_imitate;            /* or else only as many seeds as seem to need it */
    const po_network *start;     /* NULL, or a policy to learn on from */
    int seeds;
    /* The budget of all seeds together is the first of these that is not 0. */
    uint64_t decisions, games;
    double effort; /* as a share of the usual one */
    uint64_t seed;

    /* These change no result. */
    po_isa isa;
    int threads;
    /* Called often, from the caller's thread. False makes the training fail as "interrupted". */
    bool (*report)(void *context, double decisions, double total);
    void *context;
} po_training_plan;

/* Whether the learner's seats have each other to beat. */
static inline bool po_plan_has_rivals(const po_training_plan *plan) {
    return po_seats_compete(&plan->scenario->schema) && (plan->seats & (plan->seats - 1)) &&
           (plan->goal.per_seat || plan->goal.outcome == PO_OUTCOME_WINNERS);
}

#endif
