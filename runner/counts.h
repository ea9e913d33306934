/* A task's counts travel between threads, files and ranks as words, which add up in any order. */
#ifndef RUNNER_COUNTS_H
#define RUNNER_COUNTS_H

#include "runner/task.h"

po_counts *po_counts_new(const po_task *task);
void po_counts_free(po_counts *counts);

/* The place in `groups` of the one with that value, which is made if needed. */
po_status po_counts_group(const po_task *task, po_counts *counts, int32_t value, unsigned *place,
                          po_error *error);

/* A new GArray of uint64_t, equal for equal counts. */
GArray *po_counts_write(const po_task *task, const po_counts *counts);
/* Refuses words that do not fit the task. */
po_status po_counts_add(const po_task *task, po_counts *counts, const GArray *words,
                        po_error *error);

#endif
