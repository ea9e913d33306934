#include "solvers/index.h"

#include <sys/mman.h>

enum { FIRST_SLOTS = 256, HUGE_PAGE = 2 << 20 };

static po_index_slot *slot_for(const po_index *index, uint64_t high, uint32_t low) {
    for (size_t at = high;; at++) {
        po_index_slot *slot = &index->slots[at & index->mask];
        if (!slot->number || (slot->high == high && slot->low == low)) return slot;
    }
}

/* Look-ups land anywhere, so in a large table small pages would double their cost. */
static po_index_slot *empty_slots(size_t count) {
    size_t bytes = count * sizeof(po_index_slot);
    if (bytes < HUGE_PAGE) return calloc(count, sizeof(po_index_slot));
    po_index_slot *slots = aligned_alloc(HUGE_PAGE, bytes);
    if (!slots) return NULL;
    (void)madvise(slots, bytes, MADV_HUGEPAGE);
    return memset(slots, 0, bytes);
}

static po_status grow(po_index *index, po_error *error) {
    size_t count = index->slots ? 2 * (index->mask + 1) : FIRST_SLOTS;
    po_index grown = {empty_slots(count), count - 1, index->count};
    if (!grown.slots) return PO_FAIL(error, "out of memory");
    for (size_t at = 0; index->slots && at <= index->mask; at++) {
        const po_index_slot *slot = &index->slots[at];
        if (slot->number) *slot_for(&grown, slot->high, slot->low) = *slot;
    }
    free(index->slots);
    *index = grown;
    return PO_OK;
}

po_status po_index_add(po_index *index, po_fingerprint key, uint32_t *number, po_error *error) {
    if (!index->slots || index->count >= index->mask - index->mask / 4) PO_TRY(grow(index, error));
    po_index_slot *slot = slot_for(index, key.high, key.low);
    if (!slot->number) *slot = (po_index_slot){key.high, key.low, ++index->count};
    *number = slot->number - 1;
    return PO_OK;
}

uint32_t po_index_find(const po_index *index, po_fingerprint key) {
    return index->slots ? slot_for(index, key.high, key.low)->number - 1 : PO_UNKNOWN;
}

void po_index_release(po_index *index) {
    free(index->slots);
    *index = (po_index){0};
}

po_status po_row_set_add(po_row_set *rows, const int32_t *row, uint32_t *number, po_error *error) {
    po_fingerprint key = {0};
    po_fingerprint_bytes(&key, 0, row, rows->width * sizeof *row);
    PO_MAKE_ROOM(rows->values, rows->width, error);
    uint32_t known = rows->index.count;
    PO_TRY(po_index_add(&rows->index, key, number, error));
    if (*number < known) return PO_OK;
    memcpy(rows->values.at + rows->values.count, row, rows->width * sizeof *row);
    rows->values.count += rows->width;
    return PO_OK;
}

void po_row_set_release(po_row_set *rows) {
    po_index_release(&rows->index);
    free(rows->values.at);
    *rows = (po_row_set){.width = rows->width};
}
