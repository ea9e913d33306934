#include "runner/failures.h"

#include "analysis/render/numbers.h"
#include "runner/exact.h"
#include <string.h>

enum { MOST_SAID = 3, MOST_REFUSED_AT_FIRST = 3 };

/* A failure's entry in the journal says that of its range only the last game fails. Its words are
 * the number of the task's entry, and then the bytes of the message. */
static uint64_t key_of(const po_task *task) {
    return po_digest_text(task->shape, "failure");
}

static void remember(po_context *context, const po_task *task, uint64_t game, unsigned entry,
                     const char *message) {
    const size_t length = strlen(message);
    GArray *words = g_array_new(false, true, sizeof(uint64_t));
    g_array_set_size(words, (unsigned)(2 + length / sizeof(uint64_t)));
    g_array_index(words, uint64_t, 0) = entry;
    memcpy(words->data + sizeof(uint64_t), message, length + 1);
    po_journal_add(context->journal, key_of(task), po_context_share(context, task).from, game + 1,
                   words);
}

/* The earliest that is known among the task's games, or NULL. */
static po_journal_entry *recall(po_context *context, const po_task *task) {
    const po_range games = po_context_share(context, task);
    const GPtrArray *known = po_journal_find(context->journal, key_of(task));
    po_journal_entry *earliest = NULL;
    for (unsigned i = 0; known && i < known->len; i++) {
        po_journal_entry *one = known->pdata[i];
        if (one->to > games.from && one->to <= games.to && one->words->len > 1 &&
            g_array_index(one->words, uint64_t, 0) < task->entries->len &&
            (!earliest || one->to < earliest->to))
            earliest = one;
    }
    return earliest;
}

static bool fails(const po_context *context, const po_task *task, po_range games, unsigned *entry,
                  po_error *error) {
    const po_worker_settings settings = po_context_worker_settings(context);
    po_worker *worker = po_worker_new(settings, task, NULL);
    const po_status status = po_worker_play(worker, games.from, games.to - games.from, error);
    *entry = po_worker_last_entry(worker);
    po_worker_free(worker);
    return status == PO_FAILED && !(settings.abandon && *settings.abandon);
}

/* Lanes do not fail in the order of their games, so this narrows the suspects down to the first.
 * It starts with short steps, since a failure may be slow, as an endless loop is. */
static bool find_first(po_context *context, po_suspects suspects) {
    po_error cause;
    unsigned entry = 0;
    po_range *games = &suspects.games;
    for (uint64_t step = 1; games->from < games->to;) {
        const uint64_t count = MIN(step, (games->to - games->from + 1) / 2);
        const po_range tried = {games->from, games->from + count};
        if (!fails(context, suspects.task, tried, &entry, &cause)) {
            games->from = tried.to;
            step = 2 * count;
        } else if (count > 1) {
            games->to = tried.to;
        } else {
            remember(context, suspects.task, tried.from, entry, cause.message);
            return true;
        }
    }
    return false;
}

static void clear_counts(po_task *task) {
    po_counts_free(task->counts);
    task->counts = po_counts_new(task);
}

/* Takes over the message. */
static void mark(po_task *task, unsigned entry, char *message) {
    task->failure = message;
    task->failed_scenario = g_array_index(task->entries, po_entry, entry).scenario;
    clear_counts(task);
}

static void mark_as_known(po_context *context, po_task *task, po_journal_entry *known) {
    const size_t room = (known->words->len - 1) * sizeof(uint64_t);
    const char *text = known->words->data + sizeof(uint64_t);
    known->used = true;
    /* How many of its games were played before the failure showed depends on the threads. */
    context->games_known -= task->games_added;
    mark(task, (unsigned)g_array_index(known->words, uint64_t, 0),
         g_utf8_make_valid(text, (gssize)strnlen(text, room)));
}

po_status po_context_attempt_games(po_context *context, po_task *const *tasks, int count,
                                   po_error *error) {
    for (int i = 0; i < count; i++) {
        g_free(g_steal_pointer(&tasks[i]->failure));
        tasks[i]->games_added = 0;
    }
    for (int first = 0; first < count;) {
        int end = first;
        po_journal_entry *known = NULL;
        while (end < count && !known) known = recall(context, tasks[end++]);
        /* The games before those of a known failure could hold an earlier one. */
        po_suspects suspects = {0};
        const po_status status =
            po_context_count(context, tasks + first, end - first, known ? known->from : UINT64_MAX,
                             &suspects, error);
        if (status == PO_FAILED && suspects.task && find_first(context, suspects)) continue;
        if (status == PO_FAILED && context->host->abandon && *context->host->abandon) {
            context->stopped = true;
            continue;
        }
        PO_TRY(status);
        if (known) mark_as_known(context, tasks[end - 1], known);
        for (; known && end < count && tasks[end]->entries == tasks[end - 1]->entries; end++)
            clear_counts(tasks[end]);
        first = end;
    }
    for (int i = 0; i < count; i++)
        if (!tasks[i]->failure) po_context_digest(context, tasks[i]);
    return PO_OK;
}

static po_status attempt_exactly(po_context *context, po_task *task, po_error *error) {
    const uint64_t digest = context->digest;
    g_free(g_steal_pointer(&task->failure));
    const po_status status = po_context_answer(context, &task, 1, error);
    context->exact.has_answered |= status == PO_OK;
    if (status == PO_OK || po_given(context->request, "precision")) return status;
    /* To find that a game is too large takes long, and so it may be with every design. */
    if (status == PO_BAD_INPUT && ++context->exact.refused > MOST_REFUSED_AT_FIRST &&
        !context->exact.has_answered)
        return status;
    context->digest = digest;
    /* The entries are enumerated from the last. */
    unsigned entry = task->entries->len - 1;
    while (entry > 0 && task->counts->exact[entry]) entry--;
    mark(task, entry,
         status == PO_BAD_INPUT
             ? g_strdup(error->message)
             : g_strdup_printf("%s%s see it: playout run %s --exact", error->message,
                               g_str_has_suffix(error->message, "?") ? " To" : "; to",
                               g_array_index(task->entries, po_entry, entry).scenario->label));
    return PO_OK;
}

po_status po_context_attempt(po_context *context, po_task *const *tasks, int count,
                             po_error *error) {
    if (!po_given(context->request, "exact"))
        return po_context_attempt_games(context, tasks, count, error);
    for (int i = 0; i < count; i++) PO_TRY(attempt_exactly(context, tasks[i], error));
    return PO_OK;
}

bool po_failure_names(const char *cause, const char *agent) {
    g_autofree char *erred = g_strdup_printf("agent %s: ", agent),
                    *cheated = g_strdup_printf("agent %s in seat ", agent),
                    *scripted = g_strdup_printf("(agent %s)", agent);
    return strstr(cause, erred) || strstr(cause, cheated) || strstr(cause, scripted);
}

void po_context_note_failure(po_context *context, const char *design, const char *cause) {
    if (!context->failures) context->failures = json_object();
    g_autofree char *key = g_utf8_make_valid(design, -1);
    if (!json_object_get(context->failures, key)) PO_SET(context->failures, key, cause);
}

void po_report_failures(po_context *context, po_record *record) {
    if (!context->failures) return;
    context->exit_status = EXIT_FAILURE;
    po_sheet *sheet =
        PO_SHEET(record, "failures", "What failed", PO_SHEET_DETAIL,
                 {"design", "Left out", PO_CELL_TEXT}, {"error", "Why", PO_CELL_TEXT});
    po_answer_rows(record, "failures", sheet);
    const char *design = NULL;
    json_t *cause = NULL;
    json_object_foreach(context->failures, design, cause) {
        PO_PUT(sheet, design, json_string_value(cause));
        if (sheet->rows <= MOST_SAID)
            po_record_finding(record, PO_TONE_WARNING, "%s %s, and is left out: %s", design,
                              context->exact.refused ? "fails" : "fails in play",
                              json_string_value(cause));
    }
    if (sheet->rows > MOST_SAID)
        po_record_finding(record, PO_TONE_WARNING, "%s fail in all; --sheet failures lists them.",
                          po_say_integer((int64_t)sheet->rows).text);
}
