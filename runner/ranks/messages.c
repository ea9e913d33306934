#include "runner/ranks/messages.h"

enum { SHORTEST_NAP = 50, LONGEST_NAP = 2000 }; /* microseconds */

void po_ranks_send(const po_ranks *ranks, int to, po_tag tag, GVariant *message) {
    g_autoptr(GVariant) own = message ? g_variant_ref_sink(message) : NULL;
    size_t size = own ? g_variant_get_size(own) : 0;
    if (size > G_MAXINT) g_error("a message between ranks passes 2 GiB");
    ranks->link.send(to, (int)tag, own ? g_variant_get_data(own) : "", (int)size);
}

GVariant *po_ranks_receive(const po_ranks *ranks, po_envelope *envelope) {
    for (int naps = 0; !ranks->link.peek(envelope);) po_nap(&naps);
    static const char *const types[] = {PO_HELLO_TYPE, PO_ASSIGNMENT_TYPE, PO_RESULT_TYPE};
    g_autofree void *bytes = g_malloc((size_t)envelope->size + 1);
    ranks->link.receive(envelope, bytes);
    if (envelope->tag >= PO_COUNT(types)) return NULL;
    g_autoptr(GBytes) data = g_bytes_new_take(g_steal_pointer(&bytes), (size_t)envelope->size);
    return g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(types[envelope->tag]), data, false));
}

void po_nap(int *naps) {
    if (*naps * SHORTEST_NAP < LONGEST_NAP) ++*naps;
    g_usleep((gulong)*naps * SHORTEST_NAP);
}

/* Its label, the version of its rules, whether it is tallied, each term's arm and quantity, and the
 * outcomes that it reads. */
static GVariant *pack_entry(const po_entry *entry) {
    GVariantBuilder terms = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(iay)"));
    PO_FOR_ITEMS (po_term, term, entry->terms)
        g_variant_builder_add(&terms, "(i^ay)", term->arm, term->quantity->text);
    GVariantBuilder reads = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ai"));
    for (int outcome = 0; outcome < entry->scenario->schema.outcome_count; outcome++)
        if (entry->reads[outcome]) g_variant_builder_add(&reads, "i", outcome);
    return g_variant_new("(^ayiba(iay)ai)", entry->scenario->label, entry->scenario->game->version,
                         entry->tallied, &terms, &reads);
}

GVariant *po_task_pack(const po_task *task) {
    GVariantBuilder arms = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ai"));
    GVariantBuilder entries = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayiba(iay)ai)"));
    PO_FOR_ITEMS (po_arm, arm, task->arms) g_variant_builder_add(&arms, "i", arm->versus);
    PO_FOR_ITEMS (po_entry, entry, task->entries)
        g_variant_builder_add_value(&entries, pack_entry(entry));
    return g_variant_new("(^ay^aybbbaia(ayiba(iay)ai))", task->where ? task->where : "",
                         task->by ? task->by->text : "", task->leads, task->only,
                         task->row_variables != NULL, &arms, &entries);
}

static po_status unpack_entry(po_task *task, GVariant *packed, po_scenario_source *source,
                              void *context, po_error *error) {
    const char *text = NULL;
    int version = 0, arm = 0;
    gboolean tallied = false;
    g_autoptr(GVariantIter) terms = NULL;
    g_autoptr(GVariantIter) reads = NULL;
    g_variant_get(packed, "(^&ayiba(iay)ai)", &text, &version, &tallied, &terms, &reads);
    const po_scenario *scenario = NULL;
    PO_TRY(source(context, text, &scenario, error));
    if (scenario->game->version != version)
        return PO_FAIL(error, "the ranks have different versions of %s", scenario->game->name);
    /* Equal scenarios are one here, but each must remain an entry of its own. */
    g_hash_table_remove(task->entry_numbers, scenario);
    g_clear_pointer(&task->quantities, g_ptr_array_unref);
    if (tallied) PO_TRY(po_task_survey(task, scenario, error));
    while (g_variant_iter_next(terms, "(i^&ay)", &arm, &text))
        PO_TRY(po_task_score(task, arm, scenario, text, error));
    po_entry *entry = &g_array_index(task->entries, po_entry, task->entries->len - 1);
    for (int outcome = 0; g_variant_iter_next(reads, "i", &outcome);) {
        if (outcome >= scenario->schema.outcome_count)
            return PO_FAIL(error, "the ranks have different versions of %s", scenario->game->name);
        po_task_read(task, entry, outcome);
    }
    return PO_OK;
}

po_status po_task_unpack(po_task *task, GVariant *packed, po_scenario_source *source, void *context,
                         po_error *error) {
    const char *where = NULL, *by = NULL;
    gboolean leads = false, only = false, keeps_rows = false;
    g_autoptr(GVariantIter) arms = NULL;
    g_autoptr(GVariant) entries = NULL;
    g_variant_get(packed, "(^&ay^&aybbbai@*)", &where, &by, &leads, &only, &keeps_rows, &arms,
                  &entries);
    task->where = *where ? where : NULL;
    task->leads = leads;
    task->only = only;
    for (int versus = 0; g_variant_iter_next(arms, "i", &versus);) po_task_arm(task, versus);
    for (size_t i = 0; i < g_variant_n_children(entries); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
        PO_TRY(unpack_entry(task, entry, source, context, error));
    }
    if (*by) PO_TRY(po_task_group(task, by, error));
    if (keeps_rows) po_task_keep_rows(task);
    return PO_OK;
}
