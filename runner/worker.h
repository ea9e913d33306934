/* One thread's work on one task. */
#ifndef RUNNER_WORKER_H
#define RUNNER_WORKER_H

#include "runner/context.h"

typedef struct po_worker po_worker;

/* If the task keeps rows, their blocks are added to `blocks`. */
po_worker *po_worker_new(const po_context *context, const po_task *task, GPtrArray *blocks);
void po_worker_free(po_worker *worker);

/* After a failure the worker is of no more use. The message says how to replay a game to blame. */
po_status po_worker_play(po_worker *worker, uint64_t first, uint64_t count, po_error *error);

/* What it has counted since the last call, as po_counts_write gives it. */
GArray *po_worker_hand_in(po_worker *worker);

#endif
