/* Shares several jobs between threads. A job goes through phases, and the tasks of one phase may
 * run at once. A thread keeps to one job while that has work, and otherwise helps another. */
#ifndef AGENTS_LEARNING_PHASES_H
#define AGENTS_LEARNING_PHASES_H

#include <playout/status.h>

typedef struct po_phased_job {
    /* Begins the next phase, once the last is complete. Returns its number of tasks; 0 ends the
     * job.
     */
    int (*advance)(struct po_phased_job *job);
    po_status (*work)(struct po_phased_job *job, int task, int thread, po_error *error);
    int tasks, claimed, finished; /* private */
} po_phased_job;

/* Thread 0 is the caller's. The first failure ends all jobs. */
po_status po_run_phases(po_phased_job *const *jobs, int count, int threads, po_error *error);

#endif
