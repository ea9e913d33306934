#include "runner/journal.h"

enum { HEAD_WORDS = 4 };

struct po_journal {
    GPtrArray *entries;
    GHashTable *by_key;
    int sources;
    GPtrArray *in_memory; /* the entries that have their words */
    po_spool *shelf;
};

static void free_entry(void *data) {
    po_journal_entry *entry = data;
    if (entry->words) g_array_unref(entry->words);
    po_spool_unref(entry->shelved.spool);
    g_free(entry);
}

po_journal *po_journal_new(void) {
    po_journal *journal = g_new0(po_journal, 1);
    journal->entries = g_ptr_array_new_with_free_func(free_entry);
    journal->by_key =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    journal->in_memory = g_ptr_array_new();
    journal->shelf = po_spool_new();
    return journal;
}

void po_journal_free(po_journal *journal) {
    if (!journal) return;
    g_hash_table_unref(journal->by_key);
    g_ptr_array_unref(journal->entries);
    g_ptr_array_unref(journal->in_memory);
    po_spool_unref(journal->shelf);
    g_free(journal);
}

po_journal_entry *po_journal_add(po_journal *journal, uint64_t key, uint64_t from, uint64_t to,
                                 GArray *words) {
    po_journal_entry *entry = g_new(po_journal_entry, 1);
    *entry = (po_journal_entry){key, from, to, words, true};
    g_ptr_array_add(journal->entries, entry);
    if (words) g_ptr_array_add(journal->in_memory, entry);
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

void po_journal_shelve(po_journal *journal) {
    for (unsigned i = 0; i < journal->in_memory->len; i++) {
        po_journal_entry *entry = journal->in_memory->pdata[i];
        g_autoptr(GArray) words = g_steal_pointer(&entry->words);
        if (entry->shelved.spool) continue;
        const uint64_t head[HEAD_WORDS] = {entry->key, entry->from, entry->to, words->len};
        const size_t size = words->len * sizeof *head;
        entry->shelved =
            (po_extent){po_spool_ref(journal->shelf),
                        po_spool_append(journal->shelf, head, sizeof head), sizeof head + size};
        po_spool_append(journal->shelf, words->data, size);
    }
    g_ptr_array_set_size(journal->in_memory, 0);
}

static void bring_back(po_journal *journal, po_journal_entry *entry) {
    const size_t head = HEAD_WORDS * sizeof(uint64_t), size = entry->shelved.size - head;
    entry->words = g_array_set_size(g_array_new(false, false, sizeof(uint64_t)),
                                    (unsigned)(size / sizeof(uint64_t)));
    po_spool_read(entry->shelved.spool, entry->shelved.offset + head, entry->words->data, size);
    g_ptr_array_add(journal->in_memory, entry);
}

const GPtrArray *po_journal_find(po_journal *journal, uint64_t key) {
    GPtrArray *same_key = g_hash_table_lookup(journal->by_key, &key);
    if (same_key) g_ptr_array_sort(same_key, earliest_and_longest);
    for (unsigned i = 0; same_key && i < same_key->len; i++)
        if (!((po_journal_entry *)same_key->pdata[i])->words)
            bring_back(journal, same_key->pdata[i]);
    return same_key;
}

void po_journal_replace(po_journal *journal, uint64_t key, GArray *words) {
    const GPtrArray *known = po_journal_find(journal, key);
    if (!known) {
        po_journal_add(journal, key, 0, 0, words);
        return;
    }
    po_journal_entry *entry = known->pdata[0];
    g_array_unref(entry->words);
    po_spool_unref(entry->shelved.spool);
    *entry = (po_journal_entry){key, 0, 0, words, true, entry->source};
}

void po_journal_write(const po_journal *journal, bool only_used, po_record *record) {
    GArray *words = record->journal;
    for (unsigned i = 0; i < journal->entries->len; i++) {
        const po_journal_entry *entry = journal->entries->pdata[i];
        if (only_used && !entry->used) continue;
        if (entry->shelved.spool) {
            po_extents_add(record->shelved_journal, entry->shelved);
            continue;
        }
        const uint64_t head[HEAD_WORDS] = {entry->key, entry->from, entry->to, entry->words->len};
        g_array_append_vals(words, head, HEAD_WORDS);
        g_array_append_vals(words, entry->words->data, entry->words->len);
    }
}

/* `left` counts the words from the head on. */
static po_status check_head(const uint64_t *head, uint64_t left, po_error *error) {
    if (left >= HEAD_WORDS && head[3] <= MIN(left - HEAD_WORDS, G_MAXUINT) && head[1] <= head[2])
        return PO_OK;
    return PO_REFUSE(error, "its log of results is damaged");
}

static po_journal_entry *inherit(po_journal *journal, const uint64_t *head, GArray *words) {
    po_journal_entry *entry = po_journal_add(journal, head[0], head[1], head[2], words);
    entry->used = false;
    entry->source = journal->sources;
    return entry;
}

static po_status read_shelved(po_journal *journal, po_extent rest, po_error *error) {
    while (rest.size > 0) {
        uint64_t head[HEAD_WORDS] = {0};
        po_spool_read(rest.spool, rest.offset, head, MIN(sizeof head, rest.size));
        PO_TRY(check_head(head, rest.size / sizeof *head, error));
        const uint64_t size = sizeof head + head[3] * sizeof *head;
        inherit(journal, head, NULL)->shelved =
            (po_extent){po_spool_ref(rest.spool), rest.offset, size};
        rest.offset += size;
        rest.size -= size;
    }
    return PO_OK;
}

po_status po_journal_read(po_journal *journal, const po_record *record, po_error *error) {
    const GArray *words = record->journal;
    journal->sources++;
    PO_FOR_ITEMS (po_extent, extent, record->shelved_journal)
        PO_TRY(read_shelved(journal, *extent, error));
    for (size_t at = 0; at < words->len;) {
        const uint64_t *head = &g_array_index(words, uint64_t, at);
        PO_TRY(check_head(head, words->len - at, error));
        inherit(journal, head,
                g_array_append_vals(g_array_new(false, false, sizeof(uint64_t)), head + HEAD_WORDS,
                                    (unsigned)head[3]));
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
    PO_TRY(po_journal_read(journal, record, error));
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
