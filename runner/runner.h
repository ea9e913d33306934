/* The state behind po_context_play. Work proceeds in slices of a fraction of a second; between two
 * of them every task has a complete prefix of its games, which is what a checkpoint saves. */
#ifndef RUNNER_RUNNER_H
#define RUNNER_RUNNER_H

#include "runner/context.h"
#include "runner/journal.h"

/* What happens to games that the journal lacks. */
typedef enum { PO_PLAY_THE_REST, PO_STOP_THERE, PO_LEAVE_GAPS } po_gap_policy;

/* Earlier results of the same experiment to build on; zeroed for a new one. */
typedef struct {
    const po_record *const *records;
    const char *const *paths; /* of their files */
    int count;
    po_gap_policy gap_policy;
    bool replaces_out; /* --out is the file that is being continued */
} po_history;

typedef struct po_runner {
    po_journal *journal;
    po_history history;
    uint64_t shard, shards; /* counted from 0 */

    double checkpoint_seconds, last_checkpoint;
    void (*save_checkpoint)(void *context); /* may be NULL */
    void *context;
    struct po_game_rows *rows; /* with --raw */
    po_error fault;            /* if it has a message, why the context has stopped */

    double began;
    double games_known, games_played; /* in the journal's used entries, and of those in this run */
    GArray *gaps;                     /* of po_range: those left, in order */
    po_isa isa_used;
    uint64_t grain[2];      /* games in a piece of work, on many lanes and on one */
    uint64_t number, plays; /* by which other ranks tell experiments and their plays apart */
} po_runner;

po_runner *po_runner_new(void);
void po_runner_free(po_runner *runner);

double po_seconds(void);

/* This shard's part of a range of games. */
po_range po_shard_of(const po_runner *runner, uint64_t first, uint64_t games);

/* Shows progress in work that is not the experiment's. False if the user has interrupted. */
bool po_runner_tell(po_context *context, const char *activity, const char *unit, double done,
                    double total);

/* An empty GPtrArray that owns blocks of rows. */
GPtrArray *po_blocks_new(void);

#endif
