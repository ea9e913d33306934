/* The words are: games; for each tally, and then each formula, its length and its words; the sums,
 * each as a low and a high word; the number of groups; and for each group its value and its own
 * words. */
#include "runner/task/task.h"

#include <string.h>

enum { SUMS_PER_ARM = sizeof(po_sums) / sizeof(po_int128) };

po_counts *po_counts_new(const po_task *task) {
    po_counts *counts = g_new(po_counts, 1);
    *counts = (po_counts){.tallies = (po_tally **)g_new0(void *, task->entries->len),
                          .sums = g_new0(po_sums, task->arms->len),
                          .groups = g_ptr_array_new_with_free_func((GDestroyNotify)po_counts_free),
                          .formulas = (po_tally **)g_new0(void *, task->arms->len),
                          .entry_count = (int)task->entries->len,
                          .arm_count = (int)task->arms->len};
    static const po_schema one_outcome = {.outcome_count = 1};
    for (int arm = 0; arm < counts->arm_count; arm++) {
        const po_quantity *quantity = g_array_index(task->arms, po_arm, arm).quantity;
        if (!quantity || !quantity->formula) continue;
        counts->formulas[arm] = po_tally_for(&one_outcome);
        if (!counts->formulas[arm]) g_error("out of memory");
    }
    for (int i = 0; i < counts->entry_count; i++) {
        const po_entry *entry = &g_array_index(task->entries, po_entry, i);
        if (!entry->tallied) continue;
        const po_schema *schema = &entry->scenario->schema;
        counts->tallies[i] = task->only ? po_tally_of(schema, entry->reads) : po_tally_for(schema);
        if (!counts->tallies[i]) g_error("out of memory");
    }
    return counts;
}

void po_counts_free(po_counts *counts) {
    if (!counts) return;
    for (int i = 0; i < counts->entry_count; i++) po_tally_free(counts->tallies[i]);
    for (int i = 0; counts->exact && i < counts->entry_count; i++)
        po_evaluation_free(counts->exact[i]);
    g_free((void *)counts->exact);
    g_free((void *)counts->tallies);
    for (int arm = 0; arm < counts->arm_count; arm++) po_tally_free(counts->formulas[arm]);
    g_free((void *)counts->formulas);
    g_free(counts->sums);
    g_ptr_array_unref(counts->groups);
    g_free(counts);
}

po_status po_counts_group(const po_task *task, po_counts *counts, int32_t value, unsigned *place,
                          po_error *error) {
    po_counts **groups = (po_counts **)counts->groups->pdata;
    unsigned low = 0;
    for (unsigned high = counts->groups->len; low < high;) {
        unsigned middle = (low + high) / 2;
        if (groups[middle]->group_value < value)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    if (low < counts->groups->len && groups[low]->group_value == value) return PO_OK;
    if (counts->groups->len == PO_MOST_GROUPS)
        return PO_REFUSE(
            error,
            "--by %s gives more than %d groups; narrow it with --where, or use --by 'P(%s>N)'",
            task->by->text, PO_MOST_GROUPS, task->by->text);
    po_counts *group = po_counts_new(task);
    group->group_value = value;
    g_ptr_array_insert(counts->groups, (int)low, group);
    return PO_OK;
}

static void put(GArray *words, uint64_t word) {
    g_array_append_val(words, word);
}

static void write_tallies(po_tally *const *tallies, int count, GArray *words) {
    for (int i = 0; i < count; i++) {
        if (!tallies[i]) continue;
        size_t length;
        g_autofree uint64_t *tally = po_tally_write(tallies[i], &length);
        put(words, length);
        g_array_append_vals(words, tally, (unsigned)length);
    }
}

static void write_into(const po_task *task, const po_counts *counts, GArray *words) {
    put(words, counts->games);
    write_tallies(counts->tallies, counts->entry_count, words);
    write_tallies(counts->formulas, counts->arm_count, words);
    for (unsigned arm = 0; arm < task->arms->len; arm++) {
        po_int128 sums[SUMS_PER_ARM];
        memcpy(sums, &counts->sums[arm], sizeof sums);
        for (int i = 0; i < SUMS_PER_ARM; i++) {
            put(words, (uint64_t)sums[i]);
            put(words, (uint64_t)(sums[i] >> 64));
        }
    }
    put(words, counts->groups->len);
    for (unsigned i = 0; i < counts->groups->len; i++) {
        const po_counts *group = counts->groups->pdata[i];
        put(words, (uint32_t)group->group_value);
        write_into(task, group, words);
    }
}

GArray *po_counts_write(const po_task *task, const po_counts *counts) {
    GArray *words = g_array_new(false, false, sizeof(uint64_t));
    write_into(task, counts, words);
    return words;
}

typedef struct {
    const uint64_t *at;
    size_t left;
    po_error *error;
} reader;

static po_status misfit(const reader *from) {
    return PO_REFUSE(from->error, "the saved counts do not fit this experiment");
}

static po_status take(reader *from, uint64_t count, const uint64_t **words) {
    if (count > from->left) return misfit(from);
    *words = from->at;
    from->at += count;
    from->left -= count;
    return PO_OK;
}

static po_status add_sums(reader *from, po_sums *into) {
    const uint64_t *words = NULL;
    PO_TRY(take(from, 2 * (uint64_t)SUMS_PER_ARM, &words));
    po_int128 sums[SUMS_PER_ARM];
    for (int i = 0; i < SUMS_PER_ARM; i++, words += 2)
        sums[i] = (po_int128)(int64_t)words[1] * ((po_int128)1 << 64) + words[0];
    po_sums added;
    memcpy(&added, sums, sizeof added);
    po_sums_merge(into, &added);
    return PO_OK;
}

static po_status add_tallies(reader *from, po_tally *const *tallies, int count) {
    for (int i = 0; i < count; i++) {
        const uint64_t *length = NULL, *words = NULL;
        if (!tallies[i]) continue;
        PO_TRY(take(from, 1, &length));
        PO_TRY(take(from, *length, &words));
        PO_TRY(po_tally_read(tallies[i], words, *length, from->error));
    }
    return PO_OK;
}

static po_status add_from(const po_task *task, po_counts *counts, reader *from,
                          bool may_have_groups) {
    const uint64_t *word = NULL, *words = NULL;
    PO_TRY(take(from, 1, &word));
    counts->games += *word;
    PO_TRY(add_tallies(from, counts->tallies, counts->entry_count));
    PO_TRY(add_tallies(from, counts->formulas, counts->arm_count));
    for (unsigned arm = 0; arm < task->arms->len; arm++) PO_TRY(add_sums(from, &counts->sums[arm]));
    PO_TRY(take(from, 1, &word));
    if (*word > 0 && !may_have_groups) return misfit(from);
    for (uint64_t i = 0; i < *word; i++) {
        unsigned place = 0;
        PO_TRY(take(from, 1, &words));
        PO_TRY(po_counts_group(task, counts, (int32_t)(uint32_t)*words, &place, from->error));
        PO_TRY(add_from(task, counts->groups->pdata[place], from, false));
    }
    return PO_OK;
}

po_status po_counts_add(const po_task *task, po_counts *counts, const GArray *words,
                        po_error *error) {
    reader from = {(const void *)words->data, words->len, error};
    PO_TRY(add_from(task, counts, &from, task->by != NULL));
    return from.left == 0 ? PO_OK : misfit(&from);
}
