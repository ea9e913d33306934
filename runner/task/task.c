#include "runner/task/task.h"

#include <string.h>

uint64_t po_digest_text(uint64_t digest, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at <= length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, text + at, MIN(length - at, sizeof word));
        digest = po_digest_words(digest, (uint64_t[]){GUINT64_FROM_LE(word)}, 1);
    }
    return digest;
}

static void shape_with(po_task *task, const char *text, int number) {
    task->shape =
        po_digest_words(po_digest_text(task->shape, text), (uint64_t[]){(uint64_t)number}, 1);
}

static void clear_term(void *term) {
    po_quantity_free(((po_term *)term)->quantity);
}

static void clear_entry(void *entry) {
    po_condition_free(((po_entry *)entry)->where);
    g_array_unref(((po_entry *)entry)->terms);
    g_free(((po_entry *)entry)->reads);
}

po_task *po_task_create(const char *where, uint64_t first, uint64_t games) {
    po_task *task = g_new(po_task, 1);
    *task = (po_task){.first = first,
                      .games = games,
                      .entries = g_array_new(false, false, sizeof(po_entry)),
                      .arms = g_array_new(false, false, sizeof(po_arm)),
                      .entry_numbers = g_hash_table_new(NULL, NULL),
                      .where = where};
    g_array_set_clear_func(task->entries, clear_entry);
    shape_with(task, task->where ? task->where : "", 0);
    return task;
}

void po_task_free(po_task *task) {
    if (!task) return;
    po_counts_free(task->counts);
    g_free(task->failure);
    if (task->quantities) g_ptr_array_unref(task->quantities);
    po_quantity_free(task->by);
    if (task->row_variables) g_array_unref(task->row_variables);
    g_array_unref(task->entries);
    g_array_unref(task->arms);
    g_hash_table_unref(task->entry_numbers);
    g_free(task);
}

po_task *po_task_part(const po_task *task, uint64_t first, uint64_t games) {
    po_task *part = g_memdup2(task, sizeof *task);
    part->first = first;
    part->games = games;
    part->counts = NULL;
    part->failure = NULL;
    return part;
}

void po_task_part_free(po_task *part) {
    po_counts_free(part->counts);
    g_free(part->failure);
    g_free(part);
}

void po_task_read(po_task *task, po_entry *entry, int outcome) {
    if (task->only && !entry->reads[outcome]) shape_with(task, "only", outcome);
    entry->reads[outcome] = true;
}

static void read_for(po_task *task, po_entry *entry, const po_quantity *quantity) {
    for (int outcome = 0; outcome < entry->scenario->schema.outcome_count; outcome++)
        if (po_quantity_reads(quantity, outcome)) po_task_read(task, entry, outcome);
}

static po_status entry_for(po_task *task, const po_scenario *scenario, po_entry **entry,
                           po_error *error) {
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(task->entry_numbers, scenario));
    if (number == 0) {
        po_entry added = {.scenario = scenario};
        if (task->where)
            PO_TRY(po_condition_parse(&scenario->schema, task->where, &added.where, error));
        added.terms = g_array_new(false, false, sizeof(po_term));
        g_array_set_clear_func(added.terms, clear_term);
        added.reads = g_new0(bool, (size_t)scenario->schema.outcome_count);
        for (int outcome = 0; outcome < scenario->schema.outcome_count; outcome++)
            if (outcome < PO_FIRST_METRIC ||
                (added.where && po_condition_reads(added.where, outcome)))
                po_task_read(task, &added, outcome);
        number = g_array_append_val(task->entries, added)->len;
        g_hash_table_insert(task->entry_numbers, (void *)scenario, GUINT_TO_POINTER(number));
    }
    shape_with(task, scenario->label, (int)number);
    *entry = &g_array_index(task->entries, po_entry, number - 1);
    return PO_OK;
}

int po_task_arm(po_task *task, int versus) {
    po_arm arm = {.versus = versus};
    shape_with(task, "arm", versus);
    return (int)g_array_append_val(task->arms, arm)->len - 1;
}

po_status po_task_score(po_task *task, int arm, const po_scenario *scenario, const char *quantity,
                        po_error *error) {
    po_entry *entry = NULL;
    po_term term = {.arm = arm};
    PO_TRY(entry_for(task, scenario, &entry, error));
    PO_TRY(po_quantity_parse(&scenario->schema, quantity, &term.quantity, error));
    g_array_append_val(entry->terms, term);
    read_for(task, entry, term.quantity);
    entry->tallied |= !po_quantity_is_mean(term.quantity);
    shape_with(task, quantity, arm);

    po_arm *own = &g_array_index(task->arms, po_arm, arm);
    if (!own->quantity) own->quantity = term.quantity;
    own->identity += po_digest_text(po_digest_text(0, scenario->label), quantity);
    return PO_OK;
}

/* Where seats play for a metric, that is what they win. */
static bool tells_who_wins(const po_schema *schema, int outcome) {
    return outcome < PO_FIRST_METRIC || (schema->payoff && outcome >= schema->payoff &&
                                         outcome < schema->payoff + schema->layout.seats);
}

po_status po_task_survey(po_task *task, const po_scenario *scenario, po_error *error) {
    po_entry *entry = NULL;
    PO_TRY(entry_for(task, scenario, &entry, error));
    entry->tallied = true;
    shape_with(task, "survey", 0);
    task->quantities = po_usual_quantities(&scenario->schema);
    for (unsigned i = task->quantities->len; task->only && i-- > 0;) {
        const po_quantity *usual = task->quantities->pdata[i];
        if (tells_who_wins(&scenario->schema, usual->variable.outcome))
            read_for(task, entry, usual);
        else
            g_ptr_array_remove_index(task->quantities, i);
    }
    return PO_OK;
}

const po_quantity *po_task_quantity(const po_task *task, const char *text) {
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        if (strcmp(quantity->text, text) == 0) return quantity;
    }
    return NULL;
}

static po_entry *survey_entry(const po_task *task) {
    return &g_array_index(task->entries, po_entry, 0);
}

static const po_scenario *surveyed(const po_task *task) {
    return survey_entry(task)->scenario;
}

po_status po_task_track(po_task *task, const char *quantity, po_error *error) {
    if (po_task_quantity(task, quantity)) return PO_OK;
    po_quantity *tracked = NULL;
    PO_TRY(po_quantity_parse(&surveyed(task)->schema, quantity, &tracked, error));
    g_ptr_array_add(task->quantities, tracked);
    read_for(task, survey_entry(task), tracked);
    if (tracked->kind != PO_CHANCE && !tracked->formula) return PO_OK;
    return po_task_score(task, po_task_arm(task, PO_UNPAIRED), surveyed(task), quantity, error);
}

void po_task_keep_rows(po_task *task) {
    task->row_variables = po_variables_of(&surveyed(task)->schema);
    /* Stored rows must fit those that continue them, and no_winner tells the same. */
    if (g_array_index(task->row_variables, po_variable, 0).kind == PO_VARIABLE_TABLE_WIN)
        g_array_remove_index(task->row_variables, 0);
    bool *reads = survey_entry(task)->reads;
    for (unsigned i = task->row_variables->len; i-- > 0;) {
        const int outcome = g_array_index(task->row_variables, po_variable, i).outcome;
        reads[outcome] |= !task->only;
        if (!reads[outcome]) g_array_remove_index(task->row_variables, i);
    }
}

po_status po_task_group(po_task *task, const char *metric, po_error *error) {
    PO_TRY(po_quantity_parse(&surveyed(task)->schema, metric, &task->by, error));
    if (!po_quantity_is_mean(task->by))
        return PO_REFUSE(error, "--by needs something that a single game has, and '%s' is not",
                         metric);
    shape_with(task, metric, -1);
    read_for(task, survey_entry(task), task->by);
    return PO_OK;
}
