/* The parts of the command `learn`. */
#ifndef EXPERIMENTS_LEARN_LEARN_H
#define EXPERIMENTS_LEARN_LEARN_H

#include "experiments/common/learning/learning.h"

typedef struct {
    po_matchup *matchup;
    po_lesson lesson;
    po_learned learned;
    const char *name; /* of the policy, as the user knows it */
    po_record *record;
} po_learning_job;

/* Whether the policy is measured in all its seats at once, as they have nobody to beat. */
static inline bool po_plays_as_table(const po_learning_job *job) {
    return !job->lesson.is_reply && !job->learned.has_rivals;
}

/* curve.c: the learning curve, the seeds, and how they began. */
void po_report_training(const po_learning_job *job);

/* match.c: plays the policy against the game's agents on fresh games, and judges it. */
po_status po_play_closing_match(const po_learning_job *job, po_error *error);

#endif
