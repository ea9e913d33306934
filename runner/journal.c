#include "runner/journal.h"

enum { HEAD_WORDS = 4 };

struct po_journal {
    GPtrArray *entries;
    GHashTable *by_key;
    int sources;
};

static void free_entry(void *entry) {
    g_array_unref(((po_journal_entry *)entry)->words);
    g_free(entry);
}

po_journal *po_journal_new(void) {
    po_journal *journal = g_new0(po_journal, 1);
    journal->entries = g_ptr_array_new_with_free_func(free_entry);
    journal->by_key =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    return journal;
}

void po_journal_free(po_journal *journal) {
    if (!journal) return;
    g_hash_table_unref(journal->by_key);
    g_ptr_array_unref(journal->entries);
    g_free(journal);
}

po_journal_entry *po_journal_add(po_journal *journal, uint64_t key, uint64_t from, uint64_t to,
                                 GArray *words) {
    po_journal_entry *entry = g_new(po_journal_entry, 1);
    *entry = (po_journal_entry){key, from, to, words, true};
    g_ptr_array_add(journal->entries, entry);
    GPtrArray *same_key = g_hash_table_lookup(journal->by_key, &key);
    if (!same_key) g_hash_table_insert(journal->by_key, &entry->key, same_key = g_ptr_array_new());
    g_ptr_array_add(same_key, entry);
    return entry;
}

static int earliest_and_longest(const void *a, const void *b) {
    const po_journal_entry *first = *(void *const *)a, *second = *(void *const *)b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    if (first->from != second->from) return first->from < second->from ? -1 : 1;
    return (first->to < second->to) - (first->to > second->to);
}

const GPtrArray *po_journal_find(po_journal *journal, uint64_t key) {
    GPtrArray *same_key = g_hash_table_lookup(journal->by_key, &key);
    if (same_key) g_ptr_array_sort(same_key, earliest_and_longest);
    return same_key;
}

void po_journal_write(const po_journal *journal, bool only_used, GArray *words) {
    for (unsigned i = 0; i < journal->entries->len; i++) {
        const po_journal_entry *entry = journal->entries->pdata[i];
        if (only_used && !entry->used) continue;
        const uint64_t head[HEAD_WORDS] = {entry->key, entry->from, entry->to, entry->words->len};
        g_array_append_vals(words, head, HEAD_WORDS);
        g_array_append_vals(words, entry->words->data, entry->words->len);
    }
}

po_status po_journal_read(po_journal *journal, const GArray *words, po_error *error) {
    journal->sources++;
    for (size_t at = 0; at < words->len;) {
        const uint64_t *head = &g_array_index(words, uint64_t, at);
        size_t left = words->len - at;
        if (left < HEAD_WORDS || head[3] > left - HEAD_WORDS || head[1] > head[2])
            return PO_REFUSE(error, "its log of results is damaged");
        GArray *own = g_array_append_vals(g_array_new(false, false, sizeof(uint64_t)),
                                          head + HEAD_WORDS, (unsigned)head[3]);
        po_journal_entry *entry = po_journal_add(journal, head[0], head[1], head[2], own);
        entry->used = false;
        entry->source = journal->sources;
        at += HEAD_WORDS + head[3];
    }
    return PO_OK;
}

static int earlier_range(const void *a, const void *b) {
    const po_range *first = a, *second = b;
    return (first->from > second->from) - (first->from < second->from);
}

void po_ranges_join(GArray *ranges) {
    g_array_sort(ranges, earlier_range);
    po_range *all = (void *)ranges->data;
    unsigned count = 0;
    for (unsigned i = 0; i < ranges->len; i++) {
        if (count > 0 && all[i].from <= all[count - 1].to)
            all[count - 1].to = MAX(all[count - 1].to, all[i].to);
        else if (all[i].from < all[i].to)
            all[count++] = all[i];
    }
    g_array_set_size(ranges, count);
}

po_status po_journal_ranges(const po_record *record, GArray **ranges, po_error *error) {
    g_autoptr(po_journal) journal = po_journal_new();
    PO_TRY(po_journal_read(journal, record->journal, error));
    *ranges = g_array_new(false, false, sizeof(po_range));
    for (unsigned i = 0; i < journal->entries->len; i++) {
        const po_journal_entry *entry = journal->entries->pdata[i];
        g_array_append_vals(*ranges, &(po_range){entry->from, entry->to}, 1);
    }
    po_ranges_join(*ranges);
    return PO_OK;
}

bool po_journal_overlaps(po_journal *journal, const po_journal_entry **earlier,
                         const po_journal_entry **later) {
    g_ptr_array_sort(journal->entries, earliest_and_longest);
    const po_journal_entry *furthest = NULL;
    for (unsigned i = 0; i < journal->entries->len; i++) {
        const po_journal_entry *next = journal->entries->pdata[i];
        if (!furthest || furthest->key != next->key) furthest = next;
        *earlier = furthest;
        *later = next;
        if (furthest->source != next->source && next->from < MIN(next->to, furthest->to))
            return true;
        if (next->to > furthest->to) furthest = next;
    }
    return false;
}
