/* Plays tasks on the scheduler's threads. Each thread has a worker that counts by itself, and the
 * counts are added up between slices. */
#ifndef RUNNER_WORKERS_WORKERS_H
#define RUNNER_WORKERS_WORKERS_H

#include "engine/play/scheduler.h"
#include "runner/journal.h"
#include "runner/task/task.h"

typedef struct {
    uint64_t seed;
    po_isa isa;
    const atomic_bool *abandon; /* once it is set, playing soon fails; may be NULL */
} po_worker_settings;

typedef struct po_worker po_worker;

/* If the task keeps rows, their blocks are added to `blocks`. */
po_worker *po_worker_new(po_worker_settings settings, const po_task *task, GPtrArray *blocks);
void po_worker_free(po_worker *worker);
/* After a failure the worker is of no more use. The message says how to replay a game to blame. */
po_status po_worker_play(po_worker *worker, uint64_t first, uint64_t count, po_error *error);
/* The number of the task's entry that it played last, and so the one that failed. */
unsigned po_worker_last_entry(const po_worker *worker);
/* What it has counted since the last call, as po_counts_write gives it. */
GArray *po_worker_take_counts(po_worker *worker);

/* Games [from, to) of one task. `counts` holds those before `done`. */
typedef struct {
    po_span span; /* first, so that a piece's span can be cast to this type */
    po_task *task;
    uint64_t from, to, done;
    po_counts *counts;
    uint64_t key; /* in the journal */
    po_journal_entry *entry;
} po_task_span;

/* An empty GArray of po_task_span, which frees their counts. */
GArray *po_task_spans_new(void);
/* Adds nothing if the range is empty. */
void po_task_spans_add(GArray *spans, po_task *task, po_isa isa, uint64_t key, po_range games);

typedef struct {
    po_scheduler scheduler;
    po_worker_settings settings;
    struct po_thread_work *threads; /* and a last one for the other ranks */
} po_workers;

/* The caller may go on to fill in the scheduler's optional members. */
po_workers *po_workers_new(po_worker_settings settings, int threads, GArray *spans);
void po_workers_free(po_workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_workers, po_workers_free)

/* For what other ranks have played. These take over the words and the block. */
void po_workers_add_counts(po_workers *workers, po_span *span, GArray *words);
void po_workers_add_block(po_workers *workers, GBytes *block);

/* After a slice: its blocks of rows, as a new array. */
GPtrArray *po_workers_take_blocks(po_workers *workers);
/* After a slice: adds its games to the spans' `counts` and `done`. */
po_status po_workers_gather(po_workers *workers, po_error *error);

/* Some games of a task, among which one fails. */
typedef struct {
    const po_task *task; /* NULL if none is known */
    po_range games;
} po_suspects;

/* After a slice of those spans has failed: the earliest piece that fails on this machine. */
po_suspects po_workers_suspects(const po_workers *workers, const GArray *spans);

#endif
