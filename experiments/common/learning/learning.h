/* Learning a policy within any experiment. docs/methods/learn.md has the method. */
#ifndef EXPERIMENTS_COMMON_LEARNING_LEARNING_H
#define EXPERIMENTS_COMMON_LEARNING_LEARNING_H

#include "agents/learning/training.h"
#include "experiments/common/matchup.h"

enum { PO_USUAL_SEEDS = 4 };

/* Zeroed, it is self-play with the usual budget of `playout learn`. */
typedef struct {
    bool is_reply;       /* to the matchup's other agents, in each of its seats in turn */
    const char *from;    /* NULL, or a learned policy to go on from */
    const char *teacher; /* NULL, or an agent that every seed imitates at first */
    int seeds;           /* 0 for the usual number */
    /* The budget is the first of these that is not 0. An effort of 1, the usual, takes about a
     * minute on two cores. */
    uint64_t decisions, games;
    double effort;
    uint64_t variation; /* another one learns from other seeds and dice */
} po_lesson;

typedef struct {
    /* Seats it in any set-up of this experiment, which stores it. It is empty if the context
     * stopped before anything was learned. */
    char agent[32];
    GBytes *file;  /* the whole policy file, or NULL */
    char *teacher; /* the agent that some seeds imitated, or NULL */
    int seeds;
    bool has_rivals; /* its seats have each other to beat */
    po_training_history history;
} po_learned;

/* Learns to play the matchup's seats for its goal, which must be the win or a metric. It plays none
 * of the experiment's own games, and is journalled. Zero `learned` first, and release it in any
 * case. Afterwards look at the context's `stopped`. */
po_status po_learn(po_matchup *matchup, const po_lesson *lesson, po_learned *learned,
                   po_error *error);
void po_learned_release(po_learned *learned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_learned, po_learned_release)

#endif
