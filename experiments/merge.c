#include "analysis/store/store.h"
#include "engine/agent_spec.h"
#include "runner/destination.h"
#include "runner/experiment.h"
#include "runner/request/defaults.h"
#include <inttypes.h>
#include <string.h>

enum { SLOWNESS_OF_A_SEARCH = 1000 };

static char *values_of(const po_request *request, const char *name) {
    GString *text = g_string_new(po_given(request, name) ? "" : " unset");
    for (int i = 0; i < po_given(request, name); i++)
        po_append_word(text, po_given_item(request, name, i));
    return g_string_free(text, false);
}

static po_status check_same_options(const po_request *first, const po_request *other,
                                    po_error *error) {
    if (first->command != other->command)
        return PO_REFUSE(error, "one is a %s and the other a %s", first->command->name,
                         other->command->name);
    PO_FOR_OPTIONS (option, first->command) {
        const char *name = option->name;
        g_autofree char *one = values_of(first, name), *another = values_of(other, name);
        bool same = option->kind == PO_TAKES_COUNT && !option->repeats
                        ? po_given_count(first, name, 0) == po_given_count(other, name, 0)
                        : strcmp(one, another) == 0;
        if (!same)
            return PO_REFUSE(error, "%s%s is%s in one and%s in the other",
                             option->bare ? "the " : "--", name, one, another);
    }
    return PO_OK;
}

static po_status check_same_inputs(const po_record *first, const po_record *other,
                                   po_error *error) {
    const json_t *rules = json_object_get(first->request, "rules"),
                 *other_rules = json_object_get(other->request, "rules");
    if (!json_equal(json_object_get(rules, "generator"), json_object_get(other_rules, "generator")))
        return PO_REFUSE(error, "they were played with different generators");
    if (!json_equal(rules, other_rules))
        return PO_REFUSE(error, "one was played by rules version %d and the other by version %d",
                         (int)json_integer_value(json_object_get(rules, "version")),
                         (int)json_integer_value(json_object_get(other_rules, "version")));
    PO_FOR_ITEMS (po_attachment, own, first->attachments) {
        const po_attachment *theirs = po_record_find_attachment(other, own->path);
        if (theirs &&
            (theirs->size != own->size || memcmp(theirs->bytes, own->bytes, own->size) != 0))
            return PO_REFUSE(error, "they were played with different contents of %s", own->path);
    }
    return PO_OK;
}

/* The default plays the seats that no option names, and the games that a search imagines. */
static bool may_use_default(const po_request *request, const po_record *record) {
    if (po_traits_restore(request, record->request).slowness >= SLOWNESS_OF_A_SEARCH) return true;
    for (int i = 0; i < po_given(request, "agent"); i++)
        if (po_agent_label_length(po_given_item(request, "agent", i)) == 0) return false;
    for (int i = 0; i < po_given(request, "entrants"); i++) {
        json_auto_t *entrant = json_loads(po_given_item(request, "entrants", i), 0, NULL);
        if (entrant && !json_object_get(entrant, "agent")) return true;
    }
    return request->command->groups & PO_OPTIONS_SEATS;
}

static po_status check_same_default(const po_request *request, const po_record *first,
                                    const po_record *other, po_error *error) {
    const char *one = po_default_agent_restore(first->request),
               *another = po_default_agent_restore(other->request);
    if (!one || !another || g_str_equal(one, another) || !may_use_default(request, first))
        return PO_OK;
    return PO_REFUSE(error, "the default agent was %s in one and %s in the other", one, another);
}

static po_status load_shard(const po_host *host, const char *path, GPtrArray *records,
                            po_request **stored, po_error *error) {
    po_record *record = NULL;
    PO_TRY(po_store_load_log(path, &record, error));
    g_ptr_array_add(records, record);
    po_mention_replacement(path, host);
    if (po_request_restore(host->commands, record->request, stored, error) != PO_OK)
        return PO_REFUSE(error, "cannot merge %s: %s", path, error->message);
    if (!((*stored)->command->groups & PO_OPTIONS_SHARD) || po_request_unshardable(*stored))
        return PO_REFUSE(error, "cannot merge %s: this %s is not one that shards can share", path,
                         (*stored)->command->name);
    po_request_remove(*stored, "shard");
    return PO_OK;
}

static po_status check_no_overlap(const GPtrArray *records, const char *const *paths,
                                  po_error *error) {
    g_autoptr(po_journal) all = po_journal_new();
    for (unsigned i = 0; i < records->len; i++)
        if (po_journal_read(all, records->pdata[i], error) != PO_OK)
            return PO_REFUSE(error, "cannot merge %s: %s", paths[i], error->message);
    const po_journal_entry *one = NULL, *other = NULL;
    if (!po_journal_overlaps(all, &one, &other)) return PO_OK;
    return PO_REFUSE(
        error, "cannot merge %s with %s: they overlap in games %" PRIu64 " to %" PRIu64,
        paths[one->source - 1], paths[other->source - 1], other->from, MIN(one->to, other->to) - 1);
}

static po_status merge(const po_request *request, const po_host *host, po_reply *reply,
                       po_error *error) {
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)po_record_free);
    g_autofree const char **paths = g_new0(const char *, (size_t)po_given(request, "files"));
    g_autoptr(po_request) whole = NULL;
    for (int i = 0; i < po_given(request, "files"); i++) {
        const char *path = paths[i] = po_given_item(request, "files", i);
        g_autoptr(po_request) stored = NULL;
        PO_TRY(load_shard(host, path, records, &stored, error));
        if (whole &&
            (check_same_options(whole, stored, error) != PO_OK ||
             check_same_default(whole, records->pdata[0], records->pdata[i], error) != PO_OK ||
             check_same_inputs(records->pdata[0], records->pdata[i], error) != PO_OK))
            return PO_REFUSE(error, "cannot merge %s with %s: %s", po_given_text(request, "files"),
                             path, error->message);
        if (!whole) whole = g_steal_pointer(&stored);
    }
    PO_TRY(check_no_overlap(records, paths, error));
    PO_TRY(po_request_override(whole, request, error));
    return po_run_experiment(whole,
                             &(po_history){(const po_record *const *)records->pdata, paths,
                                           (int)records->len, PO_LEAVE_GAPS},
                             host, reply, error);
}

const po_command po_merge_command = {
    .name = "merge",
    .summary = "join the shards of one experiment",
    .details = "The result equals that of a single run. If shards are missing it lists the gaps "
               "and is marked as partial; merge more in later, or resume it.",
    .examples = "playout merge part1.h5 part2.h5 --out all.h5",
    .groups = PO_OPTIONS_SAVING | PO_OPTIONS_PRINTING,
    .options = (const po_option[]){{"files", PO_TAKES_PATH, "SHARD.h5",
                                    "results of the same command with --shard", .repeats = true,
                                    .bare = true, .required = true},
                                   {0}},
    .act = merge,
};
