#include "runner/workers/chunk.h"

#include "analysis/stats/totals.h"
#include "engine/play/stage.h"
#include "runner/rows/block.h"

enum { MOST_VALUES = 1 << 21, SHORTEST_CHUNK = 256, NO_ARM = -1 };

typedef struct {
    unsigned entry;
    const po_quantity *quantity;
} arm_term;

static const po_entry *entry_at(const po_task *task, unsigned entry) {
    return &g_array_index(task->entries, po_entry, entry);
}

static bool is_read(const po_task *task, const po_entry *entry, int outcome) {
    PO_FOR_ITEMS (po_term, term, entry->terms)
        if (po_quantity_reads(term->quantity, outcome)) return true;
    for (unsigned i = 0; task->row_variables && i < task->row_variables->len; i++)
        if (g_array_index(task->row_variables, po_variable, i).outcome == outcome) return true;
    return (entry->where && po_condition_reads(entry->where, outcome)) ||
           (task->by && po_quantity_reads(task->by, outcome));
}

static void make_tables(po_chunk *chunk) {
    const po_task *task = chunk->task;
    size_t columns = 0;
    chunk->tables = g_new(po_game_table, task->entries->len);
    for (unsigned i = 0; i < task->entries->len; i++) {
        const po_schema *schema = &entry_at(task, i)->scenario->schema;
        chunk->tables[i] = po_game_table_for(schema, chunk->isa);
        for (int outcome = 0; outcome < schema->outcome_count; outcome++)
            if (is_read(task, entry_at(task, i), outcome))
                po_game_table_keep(&chunk->tables[i], outcome);
        columns += chunk->tables[i].outcomes->len;
    }
    chunk->capacity = CLAMP(MOST_VALUES / MAX(columns, 1), SHORTEST_CHUNK, PO_PAGE_GAMES);
    if (task->row_variables)
        chunk->capacity = MIN(chunk->capacity, po_block_capacity(task->row_variables->len + 1));
    for (unsigned i = 0; i < task->entries->len; i++)
        po_game_table_allocate(&chunk->tables[i], chunk->capacity);
}

po_chunk *po_chunk_new(const po_task *task, po_isa isa) {
    po_chunk *chunk = g_new(po_chunk, 1);
    *chunk = (po_chunk){.task = task,
                        .isa = isa,
                        .terms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    make_tables(chunk);
    if (task->where) chunk->fits = g_new(bool, task->entries->len * chunk->capacity);
    for (unsigned arm = 0; arm < task->arms->len; arm++)
        g_ptr_array_add(chunk->terms, g_array_new(false, false, sizeof(arm_term)));
    for (unsigned i = 0; i < task->entries->len; i++)
        PO_FOR_ITEMS (po_term, term, entry_at(task, i)->terms)
            g_array_append_vals(chunk->terms->pdata[term->arm], &(arm_term){i, term->quantity}, 1);
    chunk->entry_count = task->entries->len;
    return chunk;
}

void po_chunk_free(po_chunk *chunk) {
    for (unsigned i = 0; i < chunk->entry_count; i++) po_game_table_release(&chunk->tables[i]);
    g_free(chunk->tables);
    g_free(chunk->fits);
    g_ptr_array_unref(chunk->terms);
    g_free(chunk);
}

po_finished_games po_chunk_block(const po_chunk *chunk, unsigned entry, size_t first, size_t end) {
    return (po_finished_games){&chunk->tables[entry], NULL, (int)MIN(end - first, PO_MAX_LANES),
                               first};
}

const bool *po_chunk_test(po_chunk *chunk, unsigned entry) {
    bool *fits = chunk->fits + entry * chunk->capacity;
    for (size_t first = 0; first < chunk->count; first += PO_MAX_LANES)
        po_condition_test(entry_at(chunk->task, entry)->where,
                          po_chunk_block(chunk, entry, first, chunk->count), fits + first);
    return fits;
}

/* Overwrites the scores. */
static void tally_formula(po_tally *tally, po_isa isa, int32_t *scores, const bool *fits,
                          int count) {
    int kept = fits ? 0 : count;
    for (int row = 0; fits && row < count; row++) {
        scores[kept] = scores[row];
        kept += fits[row];
    }
    const po_kernels *kernels = po_kernels_for(isa, 32);
    for (int first = 0; first < kept; first += kernels->column_lanes)
        po_histogram_add_column(tally->outcomes, kernels, scores + first,
                                MIN(kept - first, kernels->column_lanes));
    tally->games += (uint64_t)kept;
}

/* One block of a chunk's rows. */
typedef struct {
    const po_chunk *chunk;
    size_t first, end;
    bool all_fit;
} block;

/* `formula` is NULL if the scores are not to be tallied. */
static po_status total_arm(block rows, int arm, po_totals *totals, po_tally *formula,
                           po_error *error) {
    const po_chunk *chunk = rows.chunk;
    const int count = (int)MIN(rows.end - rows.first, PO_MAX_LANES);
    _Alignas(64) int32_t scores[PO_MAX_LANES], kept[PO_MAX_LANES];
    po_totals_begin(totals, chunk->isa, count);
    PO_FOR_ITEMS (arm_term, term, (const GArray *)chunk->terms->pdata[arm]) {
        PO_TRY(po_quantity_scores(term->quantity,
                                  po_chunk_block(chunk, term->entry, rows.first, rows.end), scores,
                                  error));
        const bool *fits =
            rows.all_fit ? NULL : chunk->fits + term->entry * chunk->capacity + rows.first;
        if (fits) totals->kernels->keep_fitting(scores, fits, count, kept);
        po_totals_add(totals, fits ? kept : scores);
        if (formula) tally_formula(formula, chunk->isa, scores, fits, count);
    }
    return PO_OK;
}

/* Arms are mostly paired with the one before them or all with the same, so two sets of totals are
 * enough. Any other is totalled again. */
static po_status sum_block(block rows, po_counts *counts, po_error *error) {
    const GArray *arms = rows.chunk->task->arms;
    po_totals totals[2];
    int held[2] = {NO_ARM, NO_ARM};
    for (int arm = 0; arm < (int)arms->len; arm++) {
        const int versus = g_array_index(arms, po_arm, arm).versus;
        const int other = versus != PO_UNPAIRED && held[0] == versus ? 0 : 1, own = 1 - other;
        if (versus != PO_UNPAIRED && held[other] != versus)
            PO_TRY(total_arm(rows, held[other] = versus, &totals[other], NULL, error));
        PO_TRY(total_arm(rows, held[own] = arm, &totals[own], counts->formulas[arm], error));
        po_sums_add(&counts->sums[arm], &totals[own],
                    versus == PO_UNPAIRED ? NULL : &totals[other]);
    }
    return PO_OK;
}

po_status po_chunk_sum_arms(const po_chunk *chunk, size_t rows, bool all_fit, po_counts *counts,
                            po_error *error) {
    for (size_t first = 0; first < rows; first += PO_MAX_LANES)
        PO_TRY(sum_block((block){chunk, first, rows, all_fit || !chunk->fits}, counts, error));
    return PO_OK;
}
