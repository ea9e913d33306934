#ifndef TESTS_SUPPORT_JOURNAL_H
#define TESTS_SUPPORT_JOURNAL_H

#include "analysis/record.h"

/* A new array of all its words, the shelved ones too. */
static inline GArray *whole_journal(const po_record *record) {
    GArray *words = g_array_new(false, false, sizeof(uint64_t));
    PO_FOR_ITEMS (po_extent, extent, record->shelved_journal) {
        const unsigned before = words->len;
        g_array_set_size(words, before + (unsigned)(extent->size / sizeof(uint64_t)));
        po_spool_read(extent->spool, extent->offset, &g_array_index(words, uint64_t, before),
                      extent->size);
    }
    return g_array_append_vals(words, record->journal->data, record->journal->len);
}

#endif
