/* The state behind po_lab_play. Work proceeds in slices of a fraction of a second; between two of
 * them every task has a complete prefix of its games, which is what a checkpoint saves. */
#ifndef EXPERIMENTS_RUNNER_RUNNER_H
#define EXPERIMENTS_RUNNER_RUNNER_H

#include "experiments/lab.h"
#include "experiments/runner/journal.h"

/* What happens to games that the journal lacks. */
typedef enum { PO_PLAY_THE_REST, PO_STOP_THERE, PO_LEAVE_GAPS } po_gap_policy;

typedef struct {
    uint64_t from, to;
} po_range;

typedef struct po_runner {
    po_journal *journal;
    po_gap_policy gap_policy;
    uint64_t shard, shards; /* counted from 0 */

    double checkpoint_seconds, last_checkpoint;
    void (*save_checkpoint)(void *context); /* may be NULL */
    void *context;

    double began;
    double games_known, games_played; /* in the journal's used entries, and of those in this run */
    GArray *gaps;                     /* of po_range: those left, without repeats */
    po_isa isa_used;
    uint64_t grain[2]; /* games in a piece of work, on many lanes and on one */
} po_runner;

po_runner *po_runner_new(void);
void po_runner_free(po_runner *runner);

double po_seconds(void);

/* Games of one task that must be played. */
typedef struct {
    po_task *task;
    uint64_t key, from, to;
    uint64_t claimed, done; /* indices: the ends of what was handed out, and of what is counted */
    bool one_lane;
    po_counts *counts;
    po_journal_entry *entry;
} po_span;

/* Plays spans in their order, on all threads. */
typedef struct po_crew po_crew;

po_crew *po_crew_new(po_lab *lab, po_span *spans, size_t count);
void po_crew_free(po_crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_crew, po_crew_free)

/* Plays for about that long, and adds to the spans' `counts` and `done`. After a failure the slice
 * has added nothing, and the crew is of no more use. */
po_status po_crew_play_slice(po_crew *crew, double seconds, po_error *error);

#endif
