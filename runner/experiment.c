#include "runner/experiment.h"

#include "agents/policy/file.h"
#include "analysis/render/page/page.h"
#include "analysis/store/store.h"
#include "runner/bans.h"
#include "runner/destination.h"
#include "runner/exact.h"
#include "runner/failures.h"
#include "runner/provenance.h"
#include "runner/shared_win.h"
#include "scripting/compile/compiling.h"
#include <gsl/gsl_errno.h>
#include <inttypes.h>
#include <string.h>

enum { USUAL_CHECKPOINT_SECONDS = 30, MOST_SHARDS = 10000 };

typedef struct {
    po_context context; /* first, so that save_checkpoint can reach the rest */
    po_outputs *outputs;
    po_destination files;
    const char *report;
    bool checkpoint_failed;
} session;

static po_status read_shard(po_context *context, po_error *error) {
    const char *text = po_given_text(context->request, "shard");
    if (!text) return PO_OK;
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    uint64_t shard = 0, shards = 0;
    if (!parts[1] || !po_parse_count(parts[0], &shard) || !po_parse_count(parts[1], &shards) ||
        shard < 1 || shard > shards || shards > MOST_SHARDS)
        return PO_REFUSE(error,
                         "--shard must be K/N, with K from 1 to N and N at most %d, not '%s'",
                         MOST_SHARDS, text);
    const po_option *unshardable = po_request_unshardable(context->request);
    if (unshardable)
        return PO_REFUSE(
            error, "--shard cannot go with --%s: shards can only share out a fixed number of games",
            unshardable->name);
    if (!po_given(context->request, "seed") || !po_given(context->request, "games"))
        return PO_REFUSE(
            error, "--shard needs --seed and --games, so that all shards are parts of one run");
    context->shard = shard - 1;
    context->shards = shards;
    return PO_OK;
}

/* A fresh seed has at most 15 digits, so that it survives a spreadsheet or JavaScript. */
static po_status read_seed(po_context *context, po_error *error) {
    if (!(context->request->command->groups & PO_OPTIONS_SEED)) return PO_OK;
    uint64_t fresh = po_given(context->request, "seed")
                         ? 0
                         : ((uint64_t)g_random_int() << 32 | g_random_int()) % 1000000000000000;
    context->seed = po_given_count(context->request, "seed", fresh);
    g_autofree char *text = g_strdup_printf("%" PRIu64, context->seed);
    return po_request_add(context->request, "seed", text, error);
}

static po_status spare_history(po_outputs *outputs, const po_history *history, po_error *error) {
    for (int i = 0; i < history->count; i++) {
        PO_TRY(po_outputs_spare_originals(outputs, history->records[i], error));
        if (!history->paths || history->replaces_out) continue;
        g_autofree char *rows = g_strconcat(history->paths[i], PO_ROWS_ENDING, NULL);
        PO_TRY(po_outputs_spare(outputs, history->paths[i], error));
        PO_TRY(po_outputs_spare(outputs, rows, error));
    }
    return PO_OK;
}

/* The name of a file does not choose its format, as one might expect. */
static void warn_of_ending(const po_context *context, const char *flag, const char *endings,
                           const char *advice) {
    const char *path = po_given_text(context->request, flag);
    if (!path || !context->host->notice ||
        !g_regex_match_simple(endings, path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return;
    g_autofree char *line = g_strdup_printf("warning: %s will be %s", path, advice);
    context->host->notice(line);
}

static po_status claim_outputs(session *s, const po_history *history, po_error *error) {
    const po_request *request = s->context.request;
    if (!po_given(request, "out") && po_given(request, "checkpoint"))
        return PO_REFUSE(error, "--checkpoint needs --out, the file to save to");
    PO_TRY(po_destination_choose(&s->files, request, history, s->outputs, error));
    if (s->report)
        PO_TRY(
            po_outputs_add(s->outputs, "--report", s->report, po_output_kind_of(request), error));
    const char *policy = po_given_text(request, "save");
    if (policy && !po_names_policy(policy))
        return PO_REFUSE(error,
                         "--save needs a name that ends in " PO_POLICY_ENDING
                         ", for --agent to take it, not '%s'",
                         policy);
    if (policy)
        PO_TRY(po_outputs_add(s->outputs, "--save", policy, po_output_kind_of(request), error));
    PO_TRY(po_outputs_spare_request(s->outputs, request, error));
    PO_TRY(spare_history(s->outputs, history, error));
    warn_of_ending(&s->context, "out", "\\.(csv|tsv|xlsx?|json|html?|txt)$",
                   "an HDF5 file; --csv, --json and --report give other formats");
    warn_of_ending(&s->context, "report", "\\.(pdf|md|docx?|txt)$", "an HTML page");
    s->context.inputs->outputs = s->outputs;
    /* The context gathers rows beside its --out, and they belong with the checkpoints. */
    if (s->files.out) PO_TRY(po_request_add(s->context.request, "out", s->files.checkpoint, error));
    return po_outputs_claim(s->outputs, error);
}

static const po_request *whole_request(const po_context *context) {
    return context->whole_request ? context->whole_request : context->request;
}

/* Adds all that resuming needs. */
static void make_repeatable(const po_context *context, po_record *record) {
    po_request_store(whole_request(context), record->request);
    if (context->rules) json_object_set(record->request, "rules", context->rules);
    json_object_set_new(record->request, "version", json_string(PLAYOUT_VERSION));
    if (context->rules) po_traits_store(context->traits, record->request);
    po_inputs_attach(context->inputs, record);
    po_journal_write(context->journal, !record->partial, record);
    g_autofree char *command = po_request_command_line(whole_request(context));
    po_record_fact(record, PO_FACT_COMMAND, "Command", "%s", command);
}

/* Saves all but the rows, which stay in their side file. */
static po_status save_counts(session *s, po_record *record, po_error *error) {
    po_game_rows *rows = s->context.rows;
    if (s->outputs->clash.message[0]) return PO_REFUSE(error, "%s", s->outputs->clash.message);
    if (rows) PO_TRY(po_game_rows_note(rows, record, error));
    PO_TRY(po_store_save(record, NULL, s->files.checkpoint, s->files.replaces_checkpoint, error));
    s->files.replaces_checkpoint = true;
    s->files.replaces_out |= g_str_equal(s->files.checkpoint, s->files.out);
    if (rows) rows->file_is_needed = true;
    return PO_OK;
}

static void save_checkpoint(po_context *context) {
    session *s = (session *)context;
    const char *kind = whole_request(context)->command->name;
    g_autoptr(po_record) record =
        po_record_create(kind, "A checkpoint of %s %s", kind, s->context.setup->game);
    record->partial = true;
    make_repeatable(&s->context, record);
    po_error error;
    if (save_counts(s, record, &error) != PO_OK && !s->checkpoint_failed &&
        s->context.host->notice) {
        s->checkpoint_failed = true;
        po_error_set(&error, "playing on without a checkpoint: %s", error.message);
        s->context.host->notice(error.message);
    }
}

/* Taking the rows in is slow, and may be interrupted or find no room. */
static po_status save_finished(session *s, const po_record *record, po_error *error) {
    po_game_rows *rows = s->context.rows;
    if (rows && s->context.games_played > 0) save_checkpoint(&s->context);
    po_status status = po_store_save(record, rows ? po_game_rows_finish(rows) : NULL, s->files.out,
                                     s->files.replaces_out, error);
    if (status == PO_OK) po_destination_finish(&s->files);
    if (status == PO_OK && rows) rows->file_is_needed = false;
    if (status == PO_OK || !rows || !rows->file_is_needed) return status;
    return PO_FAIL(error, "%s; the games are saved, and 'playout resume' takes their rows in",
                   error->message);
}

static po_status save(session *s, po_reply *reply, po_error *error) {
    const po_context *context = &s->context;
    po_status status = context->stopped ? save_counts(s, reply->record, error)
                                        : save_finished(s, reply->record, error);
    if (context->fault.message[0]) return PO_FAIL(error, "%s", context->fault.message);
    if (status != PO_OK || !s->context.stopped) return status;
    GString *line = g_string_new("interrupted; ");
    if (!g_str_equal(s->files.checkpoint, s->files.out))
        g_string_append_printf(line, "%s stays as it was until the run in %s is finished; ",
                               s->files.out, s->files.checkpoint);
    g_string_append(line, "to go on: playout resume");
    po_append_word(line, s->files.out);
    if (po_given(context->request, "save")) {
        g_string_append(line, " --force --save");
        po_append_word(line, po_given_text(context->request, "save"));
    }
    reply->postscript = g_string_free(line, false);
    return PO_OK;
}

static po_status prepare(session *s, const po_history *history, po_error *error) {
    po_context *context = &s->context;
    context->alpha = 1 - po_given_number(context->request, "confidence", 0.95);
    context->threads = (int)po_given_count(context->request, "threads",
                                           (uint64_t)po_ranks_own_threads(context->host->ranks));
    context->isa = po_isa_best();
    if (po_given(context->request, "isa"))
        PO_TRY(po_isa_parse(po_given_text(context->request, "isa"), &context->isa, error));
    if (history->gap_policy == PO_PLAY_THE_REST)
        PO_TRY(po_inputs_compile(context->inputs, context->request, context->host, error));
    else
        context->inputs->compiler = po_compiler_new(PO_COMPILE_NEVER);
    PO_TRY(read_shard(context, error));
    PO_TRY(read_seed(context, error));
    PO_TRY(claim_outputs(s, history, error));
    for (int i = 0; i < history->count; i++)
        PO_TRY(po_journal_read(context->journal, history->records[i], error));
    context->checkpoint_seconds =
        po_given_number(context->request, "checkpoint", USUAL_CHECKPOINT_SECONDS);
    context->save_checkpoint = s->files.out ? save_checkpoint : NULL;
    return po_setup_read(context->request, context->inputs, &context->setup, error);
}

bool po_keeps_earlier(const char *path, bool is_unfinished, const po_host *host) {
    if (!path || !is_unfinished || !g_file_test(path, G_FILE_TEST_EXISTS)) return false;
    g_autofree char *line =
        g_strdup_printf("%s stays as it was, since this result is unfinished", path);
    if (host->notice) host->notice(line);
    return true;
}

po_status po_write_report(const po_record *record, const char *path, bool replace,
                          const po_host *host, po_error *error) {
    g_autofree char *html = NULL;
    po_error advice = {""};
    po_status drawn = po_render_html(record, &html, &advice);
    if (drawn != PO_OK && g_file_test(path, G_FILE_TEST_EXISTS))
        return PO_FAIL(error, "%s stays as it was, since the new page lacks pictures: %s", path,
                       advice.message);
    PO_TRY(po_file_write(path, html, strlen(html), replace, error));
    if (drawn != PO_OK) return PO_FAIL(error, "%s lacks pictures: %s", path, advice.message);
    if (advice.message[0] && host->notice) host->notice(advice.message);
    return PO_OK;
}

static po_status save_policy(const po_context *context, po_error *error) {
    const char *path = po_given_text(context->request, "save");
    if (!path || !context->policy || po_keeps_earlier(path, context->stopped, context->host))
        return PO_OK;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(context->policy, &size);
    if (size > (size_t)PO_MAX_FILE_MIB << 20)
        return PO_FAIL(error,
                       "%s is not saved: --agent reads at most %d MiB, and it would be larger",
                       path, PO_MAX_FILE_MIB);
    return po_file_write(path, bytes, size, po_given(context->request, "force"), error);
}

/* An experiment may pass over an input that it cannot read, but not one that it would replace. */
static po_status experiment(session *s, po_record *record, po_error *error) {
    po_status status = s->context.request->command->experiment(&s->context, record, error);
    if (status == PO_FAILED && s->context.exact.refused && !s->context.exact.has_answered)
        status = PO_BAD_INPUT;
    if (s->outputs->clash.message[0]) status = PO_REFUSE(error, "%s", s->outputs->clash.message);
    if (status != PO_OK && !s->context.stopped) po_destination_withdraw(&s->files);
    return status;
}

static po_status run(session *s, const po_history *history, po_reply *reply, po_error *error) {
    po_context *context = &s->context;
    const po_command *command = context->request->command;
    PO_TRY(prepare(s, history, error));
    g_autoptr(po_record) record =
        po_record_create(command->name, "%s %s", command->name, context->setup->game);
    record->confidence = po_given_number(context->request, "confidence", record->confidence);
    PO_TRY(experiment(s, record, error));
    po_inputs_advise(context->inputs, context->host, true);
    if (po_given(context->request, "title"))
        po_record_title(record, "%s", po_given_text(context->request, "title"));
    record->partial = context->stopped || context->gaps->len > 0;
    po_inputs_record_warnings(context->inputs, record);
    po_warn_of_shared_win(context, record);
    po_warn_of_unseen_bans(context, record);
    po_report_failures(context, record);
    po_report_gaps(context, record);
    po_context_tell_caveats(context, record);
    po_add_provenance(context, record);
    make_repeatable(context, record);
    reply->record = g_steal_pointer(&record);
    reply->exit_status = context->stopped && history->gap_policy == PO_PLAY_THE_REST
                             ? PO_EXIT_INTERRUPTED
                             : context->exit_status;
    if (s->files.out && save(s, reply, error) != PO_OK) return PO_FAILED;
    if (save_policy(context, error) != PO_OK) return PO_FAILED;
    if (s->report && !po_keeps_earlier(s->report, context->stopped, context->host) &&
        po_write_report(reply->record, s->report, po_given(context->request, "force"),
                        context->host, error) != PO_OK)
        return PO_FAILED;
    return PO_OK;
}

po_status po_run_experiment(const po_request *request, const po_history *history,
                            const po_host *host, po_reply *reply, po_error *error) {
    g_autoptr(po_outputs) outputs = po_outputs_new();
    session s = {.outputs = outputs, .report = po_given_text(request, "report")};
    po_context_init(&s.context, request, history, host);
    po_status status = run(&s, history, reply, error);
    po_context_release(&s.context);
    po_destination_release(&s.files);
    return status;
}

po_status po_perform(const po_request *request, const po_host *host, po_reply *reply,
                     po_error *error) {
    gsl_set_error_handler_off();
    PO_TRY(po_request_check(request, error));
    if (request->command->act) return request->command->act(request, host, reply, error);
    return po_run_experiment(request, &(po_history){0}, host, reply, error);
}
