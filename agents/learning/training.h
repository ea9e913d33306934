/* Trains a network from several seeds, lets them meet, and keeps the best. It goes in stages, after
 * each of which it can be saved. The result depends only on the plan: not on the threads, the
 * instruction set, the compiler of scripts, or on having been saved and restored. */
#ifndef AGENTS_LEARNING_TRAINING_H
#define AGENTS_LEARNING_TRAINING_H

#include "agents/learning/trainee.h"
#include "agents/learning/trial.h"

enum { PO_TRAINING_STAGES = 20 };

typedef struct {
    po_trainee_progress progress;
    int64_t stages;                          /* that it took part in */
    po_trial_sums curve[PO_TRAINING_STAGES]; /* its trial after each */
    po_trial_sums meeting;                   /* its last one, if it had any */
} po_seed_history;

/* It is saved as it is. */
typedef struct {
    int64_t stages; /* that are complete */
    int64_t best;   /* so far */
    po_calibration calibration;
    po_trial_sums untrained; /* the trial before the first stage */
    po_seed_history seeds[PO_MOST_SEEDS];
} po_training_history;

typedef struct po_training po_training;

/* `saved` is NULL, or the words from po_training_save under the same plan. */
po_status po_training_open(const po_training_plan *plan, const GArray *saved,
                           po_training **training, po_error *error);
void po_training_free(po_training *training);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_training, po_training_free)

/* Completes one more stage. After a failure only the two functions below are of use, and they tell
 * of the last complete stage. */
po_status po_training_go_on(po_training *training, po_error *error);
const po_training_history *po_training_history_of(const po_training *training);
/* The body of the best policy so far, or NULL before the first stage. */
GBytes *po_training_policy(const po_training *training);

/* A new array of uint64_t, after a stage. */
GArray *po_training_save(const po_training *training);

#endif
