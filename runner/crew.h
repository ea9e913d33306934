/* Plays spans in their order, on all threads and ranks. */
#ifndef RUNNER_CREW_H
#define RUNNER_CREW_H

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

typedef struct po_crew po_crew;

po_crew *po_crew_new(po_context *context, po_span *spans, size_t count);
void po_crew_free(po_crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_crew, po_crew_free)

/* Plays for about that long, and adds any blocks of rows to `blocks`. After a failure the crew is
 * of no more use. */
po_status po_crew_play_slice(po_crew *crew, double seconds, GPtrArray *blocks, po_error *error);
/* Adds the slice to the spans' `counts` and `done`. */
po_status po_crew_deliver(po_crew *crew, po_error *error);

/* The rest is for the thread that deals with other ranks during a slice. */

typedef struct {
    po_span *span;
    uint64_t first, count;
} po_piece;

/* A rank's appetite. `grain` is in games, each counted once for every scenario that plays it. */
typedef struct {
    int threads;
    uint64_t grain[2];
    bool has_had_any; /* in this slice */
} po_appetite;

/* Adds to a GArray of po_piece, unless the slice is over. */
void po_crew_claim_lot(po_crew *crew, const po_appetite *appetite, GArray *pieces);
/* These take over the words and the block. */
void po_crew_take_words(po_crew *crew, po_span *span, GArray *words);
void po_crew_take_block(po_crew *crew, GBytes *block);
/* As if the user had interrupted. */
void po_crew_halt(po_crew *crew);
bool po_crew_has_failed(po_crew *crew);

#endif
