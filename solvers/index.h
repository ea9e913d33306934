/* Numbering things as they are first met. */
#ifndef SOLVERS_INDEX_H
#define SOLVERS_INDEX_H

#include "engine/generator.h"
#include "solvers/list.h"

/* Stands for a key of any length. With 96 bits, two of a billion keys are
 * confused less than once in 10^11 runs. */
typedef struct {
    uint64_t high;
    uint32_t low;
} po_print;

/* Tabulation hashing, with a mixer for a table. Each word of a key needs a place of its own. */
static inline void po_print_word(po_print *print, size_t place, uint64_t word) {
    uint64_t mixed = po_mix(word + (place + 1) * 0x9E3779B97F4A7C15);
    print->high += mixed;
    print->low += (uint32_t)(mixed * mixed >> 32);
}

/* Uses the places from `place` on. */
void po_print_bytes(po_print *print, size_t place, const void *bytes, size_t size);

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

/* Gives a new print the next number, which is `count` before the call. */
po_status po_index_add(po_index *index, po_print print, uint32_t *number, po_error *error);
/* PO_UNKNOWN if it was never added. */
uint32_t po_index_find(const po_index *index, po_print print);
void po_index_release(po_index *index);

/* A search often runs on into the next cache line. Unless this is inlined at once, gcc takes it for
 * a function without effect and drops the call. */
__attribute__((always_inline)) static inline void po_index_prefetch(const po_index *index,
                                                                    po_print print) {
    if (!index->slots) return;
    __builtin_prefetch(&index->slots[print.high & index->mask]);
    __builtin_prefetch(&index->slots[(print.high + 3) & index->mask]);
}

/* Distinct rows of numbers. Start it as `(po_rows){.width = n}`. */
typedef struct {
    size_t width;
    po_index index;
    PO_LIST(int32_t) values;
} po_rows;

po_status po_rows_add(po_rows *rows, const int32_t *row, uint32_t *number, po_error *error);
void po_rows_release(po_rows *rows);

static inline const int32_t *po_rows_at(const po_rows *rows, size_t number) {
    return rows->values.at + number * rows->width;
}

#endif
