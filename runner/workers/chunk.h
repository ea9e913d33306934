/* A chunk is a range of games within one page, which a worker plays in every entry of its task. The
 * outcomes that the task reads are kept in the order of the games. Arms are then summed one block
 * of games at a time, so that their scores never leave the first-level cache. */
#ifndef RUNNER_WORKERS_CHUNK_H
#define RUNNER_WORKERS_CHUNK_H

#include "runner/task/task.h"

typedef struct {
    uint64_t first;
    size_t count, capacity;
    unsigned entry_count;
    po_game_table *tables; /* by entry */
    bool *fits;            /* `capacity` for each entry in turn; NULL without --where */

    const po_task *task;
    po_isa isa;
    GPtrArray *terms; /* for each arm, a GArray */
} po_chunk;

po_chunk *po_chunk_new(const po_task *task, po_isa isa);
void po_chunk_free(po_chunk *chunk);

/* As many of the entry's rows from `first` to `end` as a block holds. */
po_finished_games po_chunk_block(const po_chunk *chunk, unsigned entry, size_t first, size_t end);

/* Once the entry has played the chunk: fills in and returns its part of `fits`. */
const bool *po_chunk_test(po_chunk *chunk, unsigned entry);

/* Adds the first `rows` of the tables to the arms' sums and to their formulas' tallies. */
po_status po_chunk_sum_arms(const po_chunk *chunk, size_t rows, bool all_fit, po_counts *counts,
                            po_error *error);

#endif
