/* The per-game rows of a range of games, compressed as in a result file. Blocks travel between
 * threads and ranks as GBytes: a head, and then `size` bytes. */
#ifndef RUNNER_ROWS_BLOCK_H
#define RUNNER_ROWS_BLOCK_H

#include "analysis/quantities/variable.h"
#include "analysis/store/store.h"

typedef struct {
    uint64_t from, to;
    uint64_t rows; /* fewer than the games, where some do not fit --where */
    uint64_t size, checksum;
} po_block_head;

static inline const po_block_head *po_head_of(GBytes *block) {
    return g_bytes_get_data(block, NULL);
}

/* An empty array that owns blocks. */
static inline GPtrArray *po_blocks_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

/* The game's index and then each variable, to g_free. The names belong to `variables`. */
po_raw_column *po_block_columns(const GArray *variables);
/* The rows that a block should have at most, to bound its memory. */
size_t po_block_capacity(size_t columns);

/* Column c starts at values[c * stride]. */
GBytes *po_block_pack(po_block_head head, const po_raw_value *values, size_t columns,
                      size_t stride);
/* `scores` has those of the `count` games for each variable in turn. `fits` may be NULL. */
GBytes *po_block_of_scores(const GArray *variables, const int32_t *scores, const bool *fits,
                           uint64_t first, size_t count);

bool po_block_is_intact(GBytes *block);
/* The columns one after another, to g_free; NULL if the block holds something else. */
po_raw_value *po_block_unpack(GBytes *block, size_t columns);

#endif
