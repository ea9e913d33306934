/* Hash tables that number keys in the order in which they are first added. */
#ifndef SOLVERS_INDEX_H
#define SOLVERS_INDEX_H

#include "engine/list.h"
#include "engine/state/fingerprint.h"

#define PO_UNKNOWN UINT32_MAX

typedef struct {
    uint64_t high;
    uint32_t low, number; /* plus 1; 0 in a free slot */
} po_index_slot;

/* Zeroed, it is empty. */
typedef struct {
    po_index_slot *slots;
    size_t mask;
    uint32_t count;
} po_index;

/* Gives a new key the next number, which is `count` before the call. */
po_status po_index_add(po_index *index, po_fingerprint key, uint32_t *number, po_error *error);
/* PO_UNKNOWN if it was never added. */
uint32_t po_index_find(const po_index *index, po_fingerprint key);
void po_index_release(po_index *index);

/* A search often runs on into the next cache line. Unless this is inlined at once, gcc takes it for
 * a function without effect and drops the call. */
__attribute__((always_inline)) static inline void po_index_prefetch(const po_index *index,
                                                                    po_fingerprint key) {
    if (!index->slots) return;
    __builtin_prefetch(&index->slots[key.high & index->mask]);
    __builtin_prefetch(&index->slots[(key.high + 3) & index->mask]);
}

/* Distinct rows of numbers. Start it as `(po_row_set){.width = n}`. */
typedef struct {
    size_t width;
    po_index index;
    PO_LIST(int32_t) values;
} po_row_set;

po_status po_row_set_add(po_row_set *rows, const int32_t *row, uint32_t *number, po_error *error);
void po_row_set_release(po_row_set *rows);

static inline const int32_t *po_row_set_at(const po_row_set *rows, size_t number) {
    return rows->values.at + number * rows->width;
}

#endif
