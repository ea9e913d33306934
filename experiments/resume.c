#include "analysis/store/store.h"
#include "runner/destination.h"
#include "runner/experiment.h"

/* What a run has played; of other experiments, what a finished one was asked for. */
static uint64_t games_had(const po_request *stored, const po_record *record) {
    if (!g_str_equal(record->kind, "run"))
        return record->partial ? 0 : po_given_count(stored, "games", 0);
    g_autoptr(GArray) ranges = NULL;
    po_error reported_later;
    if (po_journal_ranges(record, &ranges, &reported_later) != PO_OK) return 0;
    return ranges->len > 0 ? g_array_index(ranges, po_range, ranges->len - 1).to : 0;
}

static po_status extend(po_request *stored, const po_request *request, const po_record *record,
                        po_error *error) {
    if (!po_given(request, "games")) return PO_OK;
    if (po_given(stored, "exact") || !po_command_find_option(stored->command, "games", error))
        return PO_REFUSE(error, "an exact result has no games to extend");
    if (po_given(stored, "shard"))
        return PO_REFUSE(error, "a shard cannot be extended; merge the shards first");
    uint64_t had = games_had(stored, record);
    if (po_given_count(request, "games", 0) < had)
        return PO_REFUSE(
            error, "--games %s is fewer than the %" G_GUINT64_FORMAT " that the result already has",
            po_given_text(request, "games"), had);
    /* The new number replaces the old reason to stop. */
    if (!record->partial) po_request_remove(stored, "precision");
    return PO_OK;
}

/* Another hard link is another file, once either is replaced. */
static bool stays_in_place(const po_request *request) {
    if (!po_given(request, "out")) return true;
    g_autofree char *file = po_file_target(po_given_text(request, "file")),
                    *out = po_file_target(po_given_text(request, "out"));
    return g_str_equal(file, out);
}

/* The file that holds the latest run under that name, to g_free. */
static char *latest_run(const char *file, const po_host *host) {
    char *later = po_unfinished_replacement(file);
    if (!later) return g_strdup(file);
    g_autofree char *line = g_strdup_printf(
        "going on from %s, the unfinished run that was started to replace %s", later, file);
    if (host->notice) host->notice(line);
    return later;
}

static po_status resume(const po_request *request, const po_host *host, po_reply *reply,
                        po_error *error) {
    const char *file = po_given_text(request, "file");
    const bool in_place = stays_in_place(request);
    /* Before reading, or another's games could be replaced by fewer. */
    g_autoptr(po_file_lock) lock = NULL;
    if (in_place) PO_TRY(po_file_lock_take(file, &lock, error));
    g_autofree char *path = latest_run(file, host);
    g_autoptr(po_record) record = NULL;
    g_autoptr(po_request) stored = NULL;
    PO_TRY(po_store_load_log(path, &record, error));
    if (po_request_restore(host->commands, record->request, &stored, error) != PO_OK ||
        extend(stored, request, record, error) != PO_OK)
        return PO_REFUSE(error, "cannot resume %s: %s", path, error->message);
    if (po_given(request, "save") && !po_command_find_option(stored->command, "save", error))
        return PO_REFUSE(error, "%s is a result of %s, which makes no policy to --save", path,
                         stored->command->name);
    PO_TRY(po_request_override(stored, request, error));
    if (in_place)
        PO_TRY(po_request_add(stored, "out", file, error));
    else
        stored->sources = g_strdupv((char *[]){(char *)file, NULL});
    po_history history = {(const po_record *[]){record}, (const char *[]){path}, 1,
                          PO_PLAY_THE_REST, in_place};
    return po_run_experiment(stored, &history, host, reply, error);
}

const po_command po_resume_command = {
    .name = "resume",
    .summary = "finish an interrupted experiment, or extend a finished one",
    .details = "The result equals that of one unbroken run, and replaces the file unless --out "
               "names another. Tables and scripts come from the file.",
    .examples = "playout resume fight.h5\nplayout resume fight.h5 --games 2e9",
    .groups = PO_OPTIONS_MACHINE | PO_OPTIONS_SAVING | PO_OPTIONS_PRINTING,
    .options =
        (const po_option[]){
            {"file", PO_TAKES_PATH, "FILE.h5", "a result or checkpoint that --out saved",
             .bare = true, .required = true},
            {"games", PO_TAKES_COUNT, "N", "the new number of games, counting those already played",
             1, PO_MOST_GAMES},
            PO_SAVE_OPTION("keep the policy of a learn or a solve"),
            {0}},
    .act = resume,
};
