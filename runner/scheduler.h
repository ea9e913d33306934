/* Plays spans in their order, on all threads and ranks. */
#ifndef RUNNER_SCHEDULER_H
#define RUNNER_SCHEDULER_H

#include "runner/runner.h"

/* Games of one task that must be played. */
typedef struct {
    po_task *task;
    uint64_t key, from, to;
    uint64_t claimed, done; /* indices: the ends of what was handed out, and of what is counted */
    bool one_lane;
    po_counts *counts;
    po_journal_entry *entry;
} po_span;

/* An empty GArray of po_span, which frees their counts. */
GArray *po_spans_new(void);
/* Also notes the instruction set in the runner. */
bool po_plays_on_one_lane(po_context *context, const po_task *task);

typedef struct po_scheduler po_scheduler;

po_scheduler *po_scheduler_new(po_context *context, po_span *spans, size_t count);
void po_scheduler_free(po_scheduler *scheduler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_scheduler, po_scheduler_free)

/* Plays for about that long, and adds any blocks of rows to `blocks`. After a failure the scheduler
 * is of no more use. */
po_status po_scheduler_play_slice(po_scheduler *scheduler, double seconds, GPtrArray *blocks,
                                  po_error *error);
/* Adds the slice to the spans' `counts` and `done`. */
po_status po_scheduler_deliver(po_scheduler *scheduler, po_error *error);

/* The rest is for the thread that deals with other ranks during a slice. */

typedef struct {
    po_span *span;
    uint64_t first, count;
} po_piece;

/* A rank's capacity. `grain` is in games, each counted once for every scenario that plays it. */
typedef struct {
    int threads;
    uint64_t grain[2];
    bool has_had_any; /* in this slice */
} po_capacity;

/* Adds to a GArray of po_piece, unless the slice is over. */
void po_scheduler_claim_assignment(po_scheduler *scheduler, const po_capacity *capacity,
                                   GArray *pieces);
/* These take over the words and the block. */
void po_scheduler_take_words(po_scheduler *scheduler, po_span *span, GArray *words);
void po_scheduler_take_block(po_scheduler *scheduler, GBytes *block);
/* As if the user had interrupted. */
void po_scheduler_halt(po_scheduler *scheduler);
bool po_scheduler_has_failed(po_scheduler *scheduler);

#endif
