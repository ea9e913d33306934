#include "runner/context.h"

#include "engine/play/player.h"
#include <math.h>
#include <string.h>

static const double SLICE_SECONDS = 0.25, SLICE_SECONDS_WITH_RANKS = 2, SAMPLE_SECONDS = 0.05;
enum { FIRST_SAMPLE = 8 };

void po_context_init(po_context *context, const po_request *request, const po_history *history,
                     const po_host *host) {
    const po_record *earlier = history->count > 0 ? history->records[0] : NULL;
    *context = (po_context){.request = po_request_copy(request),
                            .shards = 1,
                            .host = host,
                            .inputs = po_inputs_new(earlier),
                            .journal = po_journal_new(),
                            .history = *history,
                            .gaps = g_array_new(false, false, sizeof(po_range)),
                            .last_checkpoint = po_seconds(),
                            .began = po_seconds(),
                            .grain = PO_FIRST_GRAIN};
    context->inputs->notice = host->notice;
    context->inputs->guests = host->guests;
    context->dealer = (po_dealer){host->ranks, context->request, context->inputs};
    if (earlier) context->traits = po_traits_restore(request, earlier->request);
}

void po_context_release(po_context *context) {
    g_bytes_unref(context->policy);
    po_scenario_free(context->scenario);
    po_setup_free(context->setup);
    po_game_rows_free(context->rows);
    po_journal_free(context->journal);
    g_array_unref(context->gaps);
    po_inputs_free(context->inputs);
    po_request_free(context->request);
    json_decref(context->rules);
    json_decref(context->failures);
}

uint64_t po_context_usual(const po_context *context, uint64_t usual) {
    g_assert(context->traits.slowness > 0);
    return MAX(usual / (uint64_t)context->traits.slowness, MIN(usual, 100));
}

uint64_t po_context_games(const po_context *context, uint64_t usual) {
    return po_given_count(context->request, "games", po_context_usual(context, usual));
}

json_t *po_rules_of(const po_scenario *scenario) {
    return json_pack("{sosiss}", "game", po_json_text(scenario->game->name), "version",
                     scenario->game->version, "generator", PO_GENERATOR);
}

static const char *text_in(const json_t *rules, const char *key) {
    const char *text = json_string_value(json_object_get(rules, key));
    return text ? text : "unknown";
}

po_status po_check_same_rules(const json_t *stored, const json_t *present, po_error *error) {
    if (!stored || json_equal(stored, present)) return PO_OK;
    if (strcmp(text_in(stored, "generator"), text_in(present, "generator")) != 0)
        return PO_REFUSE(error,
                         "the result was played with the generator '%s', not '%s', so its games "
                         "cannot be repeated",
                         text_in(stored, "generator"), text_in(present, "generator"));
    return PO_REFUSE(
        error,
        "the result was played by rules version %d of %s, not version %d of %s, so its games "
        "cannot be repeated; show, plot and report still work",
        (int)json_integer_value(json_object_get(stored, "version")), text_in(stored, "game"),
        (int)json_integer_value(json_object_get(present, "version")), text_in(present, "game"));
}

po_status po_context_build(po_context *context, const po_setup *setup, po_scenario **scenario,
                           po_error *error) {
    g_autoptr(po_scenario) made = NULL;
    po_setup watched = *setup;
    watched.watch = po_context_watch(context);
    const char *activity = context->activity;
    context->activity = "Solving";
    po_status status = po_setup_build(&watched, &made, error);
    context->activity = activity;
    PO_TRY(status);
    context->seats_share_wins |=
        made->schema.layout.contest == PO_TOGETHER && made->schema.layout.seats > 1;
    if (!context->rules) {
        context->rules = po_rules_of(made);
        if (context->history.count == 0)
            context->traits = po_request_traits(context->request, context->inputs, made);
        else
            PO_TRY(
                po_check_same_rules(json_object_get(context->history.records[0]->request, "rules"),
                                    context->rules, error));
    }
    *scenario = g_steal_pointer(&made);
    return PO_OK;
}

po_status po_context_scenario(po_context *context, const po_scenario **scenario, po_error *error) {
    if (!context->scenario)
        PO_TRY(po_context_build(context, context->setup, &context->scenario, error));
    *scenario = context->scenario;
    return PO_OK;
}

po_task *po_task_new(const po_context *context, uint64_t first, uint64_t games) {
    po_task *task = po_task_create(po_given_text(context->request, "where"), first, games);
    task->only = po_given(context->request, "only");
    return task;
}

static bool asked_to_stop(po_context *context) {
    return context->stopped |= context->host->stop && *context->host->stop;
}

static bool checkpoint_is_due(const po_context *context) {
    return context->save_checkpoint &&
           po_seconds() >= context->last_checkpoint + context->checkpoint_seconds;
}

static void save_checkpoint(po_context *context) {
    context->save_checkpoint(context);
    context->last_checkpoint = po_seconds();
}

static void report(const po_context *context, po_progress progress) {
    g_autofree char *numbered = g_strdup_printf("%d/%d %s", context->step, context->steps,
                                                context->activity ? context->activity : "Playing");
    progress.activity = context->steps ? numbered : context->activity;
    po_inputs_advise(context->inputs, context->host, false);
    po_host_progress(context->host, progress);
}

bool po_context_progress(po_context *context, const char *unit, double done, double total) {
    report(context, (po_progress){NULL, unit, done, total});
    return !asked_to_stop(context);
}

static bool report_positions(void *context, uint64_t positions) {
    return po_context_progress(context, "positions", (double)positions, 0);
}

po_watch po_context_watch(po_context *context) {
    return (po_watch){report_positions, context};
}

const GArray *po_context_peek(po_context *context, const char *key) {
    const GPtrArray *found = po_journal_find(context->journal, po_digest_text(0, key));
    if (!found) return NULL;
    po_journal_entry *entry = found->pdata[0];
    entry->used = true;
    return entry->words;
}

bool po_context_may_work(po_context *context) {
    context->stopped |= asked_to_stop(context) || context->history.gap_policy != PO_PLAY_THE_REST;
    return !context->stopped;
}

const GArray *po_context_recall(po_context *context, const char *key) {
    const GArray *words = po_context_peek(context, key);
    if (!words) po_context_may_work(context);
    return words;
}

void po_context_remember(po_context *context, const char *key, const uint64_t *words,
                         size_t count) {
    GArray *copy =
        g_array_append_vals(g_array_new(false, false, sizeof *words), words, (unsigned)count);
    po_journal_add(context->journal, po_digest_text(0, key), 0, 0, copy);
    if (checkpoint_is_due(context)) save_checkpoint(context);
}

void po_context_revise(po_context *context, const char *key, GArray *words) {
    po_journal_replace(context->journal, po_digest_text(0, key), words);
    if (checkpoint_is_due(context)) save_checkpoint(context);
}

void po_context_move_on(po_context *context) {
    if (context->save_checkpoint || context->history.count > 0) {
        po_journal_shelve(context->journal);
    } else {
        po_journal_free(context->journal);
        context->journal = po_journal_new();
    }
}

static double games_of(const po_task *task, uint64_t from, uint64_t to) {
    return (double)(to - from) * task->entries->len;
}

po_worker_settings po_context_worker_settings(const po_context *context) {
    return (po_worker_settings){context->seed, context->isa, context->host->abandon};
}

/* This shard's part of a range of games. */
static po_range shard_of(const po_context *context, uint64_t first, uint64_t games) {
    return (po_range){first + (uint64_t)((po_int128)games * context->shard / context->shards),
                      first +
                          (uint64_t)((po_int128)games * (context->shard + 1) / context->shards)};
}

po_range po_context_share(const po_context *context, const po_task *task) {
    return shard_of(context, task->first, task->games);
}

static void count_as_known(po_context *context, po_task *task, uint64_t from, uint64_t to) {
    context->games_known += games_of(task, from, to);
    task->games_added += games_of(task, from, to);
}

/* Gives the bytes that a game's row takes. It plays ever more games, until that takes a moment of
 * the thread's own time, which gives as good a sample on a busy machine. */
static po_status sample_rows(const po_context *context, const po_task *task, po_range range,
                             double *per_game, po_error *error) {
    uint64_t most = MIN(range.to - range.from, PO_PAGE_GAMES);
    for (uint64_t games = MIN(FIRST_SAMPLE, most);; games = MIN(4 * games, most)) {
        double began = po_thread_seconds(), bytes = 0;
        g_autoptr(GPtrArray) blocks = po_blocks_new();
        po_worker *worker = po_worker_new(po_context_worker_settings(context), task, blocks);
        po_status status = po_worker_play(worker, range.from, games, error);
        po_worker_free(worker);
        for (unsigned i = 0; i < blocks->len; i++)
            bytes += (double)po_head_of(blocks->pdata[i])->size;
        *per_game = bytes / (double)MAX(games, 1);
        if (status != PO_OK || games == most || po_thread_seconds() > began + SAMPLE_SECONDS)
            return status;
    }
}

po_status po_context_keep_rows(po_context *context, po_task *task, uint64_t games,
                               po_error *error) {
    const char *out = po_given_text(context->request, "out");
    const bool plays = context->history.gap_policy == PO_PLAY_THE_REST;
    if (po_given(context->request, "exact"))
        return PO_REFUSE(error, "--raw cannot go with --exact, which plays no games");
    if (!out) return plays ? PO_REFUSE(error, "--raw needs --out, the file to save to") : PO_OK;
    po_task_keep_rows(task);
    context->rows = po_game_rows_new(context->host, task->row_variables,
                                     po_digest_words(task->shape, &context->seed, 1));
    PO_TRY(po_game_rows_open(context->rows, &context->history, out, error));
    po_range range = shard_of(context, task->first, games ? games : PO_PAGE_GAMES);
    double per_game = 0;
    /* If a game of the sample fails, the run itself will stop there and say why. */
    if (!plays || sample_rows(context, task, range, &per_game, error) != PO_OK) return PO_OK;
    return po_game_rows_forecast(context->rows, context->request, games ? range.to - range.from : 0,
                                 per_game, error);
}

/* Gives the task what the journal knows, and lists the rest. */
static po_status plan(po_context *context, po_task *task, uint64_t end, GArray *spans,
                      po_error *error) {
    const uint64_t key = po_digest_words(task->shape, (uint64_t[]){task->leads}, 1);
    PO_FOR_ITEMS (po_entry, entry, task->entries) {
        po_isa isa = po_playable_isa(entry->scenario, entry->scenario->seats, context->isa);
        context->isa_used = MAX(context->isa_used, isa);
    }
    po_range range = po_context_share(context, task);
    range.to = CLAMP(end, range.from, range.to);
    uint64_t at = range.from;
    po_counts_free(task->counts);
    task->counts = po_counts_new(task);
    const GPtrArray *known = po_journal_find(context->journal, key);
    for (unsigned i = 0; known && i < known->len; i++) {
        po_journal_entry *entry = known->pdata[i];
        if (entry->from < at || entry->to > range.to) continue;
        po_task_spans_add(spans, task, context->isa, key, (po_range){at, entry->from});
        if (entry->words->len == 0 ||
            g_array_index(entry->words, uint64_t, 0) != entry->to - entry->from)
            return PO_REFUSE(error, "the saved counts do not fit their range of games");
        PO_TRY(po_counts_add(task, task->counts, entry->words, error));
        if (!entry->used) count_as_known(context, task, entry->from, entry->to);
        entry->used = true;
        at = entry->to;
    }
    po_task_spans_add(spans, task, context->isa, key, (po_range){at, range.to});
    return PO_OK;
}

static void log_span(po_context *context, po_task_span *span) {
    if (!span->counts) return;
    GArray *words = po_counts_write(span->task, span->counts);
    if (!span->entry) {
        span->entry = po_journal_add(context->journal, span->key, span->from, span->done, words);
        return;
    }
    g_array_unref(span->entry->words);
    span->entry->words = words;
    span->entry->to = span->done;
}

static po_status close_span(po_context *context, po_task_span *span, po_error *error) {
    if (!span->counts) return PO_OK;
    log_span(context, span);
    po_counts_free(g_steal_pointer(&span->counts));
    count_as_known(context, span->task, span->from, span->done);
    context->games_played += games_of(span->task, span->from, span->done);
    return po_counts_add(span->task, span->task->counts, span->entry->words, error);
}

static void show_progress(const po_context *context, const po_task_span *open, double total) {
    double under_way = open ? games_of(open->task, open->from, open->done) : 0;
    if (context->expected_games > 0) total = context->expected_games / (double)context->shards;
    report(context,
           (po_progress){NULL, "games", context->games_known + under_way, total,
                         (context->games_played + under_way) / (po_seconds() - context->began)});
}

/* A slice that was abandoned, or whose rows found no room, is left out and stops the context. */
static po_status play_slice(po_context *context, po_workers *workers, po_error *error) {
    double seconds = context->host->ranks ? SLICE_SECONDS_WITH_RANKS : SLICE_SECONDS;
    po_status status = po_scheduler_run(&workers->scheduler,
                                        MIN(seconds, workers->scheduler.longest_slice), error);
    context->stopped |= workers->scheduler.halted;
    if (status != PO_OK) return context->host->abandon && *context->host->abandon ? PO_OK : status;
    g_autoptr(GPtrArray) blocks = po_workers_take_blocks(workers);
    if (!context->rows ||
        po_side_file_append(context->rows->file, blocks, &context->fault) == PO_OK)
        return po_workers_gather(workers, error);
    context->stopped = true;
    return PO_OK;
}

/* Plays in slices of a fraction of a second. Between two of them, the counts of a span cover its
 * first games without a gap, and that is what a checkpoint saves. */
static po_status play_spans(po_context *context, GArray *spans, po_suspects *suspects,
                            po_error *error) {
    g_autoptr(po_workers) workers =
        po_workers_new(po_context_worker_settings(context), context->threads, spans);
    workers->scheduler.stop = context->host->stop;
    workers->scheduler.grain = &context->grain;
    workers->scheduler.longest_slice =
        context->save_checkpoint ? context->checkpoint_seconds : INFINITY;
    po_dealer_attach(&context->dealer, workers);
    double total = context->games_known;
    PO_FOR_ITEMS (po_task_span, span, spans) total += games_of(span->task, span->from, span->to);
    for (po_task_span *open = (void *)spans->data, *end = open + spans->len; open < end;) {
        if (asked_to_stop(context)) return close_span(context, open, error);
        const po_status status = play_slice(context, workers, error);
        if (status == PO_FAILED && suspects) {
            *suspects = po_workers_suspects(workers, spans);
            PO_TRY(close_span(context, open, error));
        }
        PO_TRY(status);
        for (; open < end && open->done == open->to; open++)
            PO_TRY(close_span(context, open, error));
        if (checkpoint_is_due(context)) {
            if (open < end) log_span(context, open);
            save_checkpoint(context);
        }
        show_progress(context, open < end ? open : NULL, total);
    }
    return PO_OK;
}

po_status po_context_count(po_context *context, po_task *const *tasks, int count, uint64_t end,
                           po_suspects *suspects, po_error *error) {
    g_autoptr(GArray) spans = po_task_spans_new();
    for (int i = 0; i < count; i++)
        PO_TRY(plan(context, tasks[i], i == count - 1 ? end : UINT64_MAX, spans, error));
    if (spans->len > 0 && context->history.gap_policy == PO_STOP_THERE) context->stopped = true;
    if (context->history.gap_policy == PO_LEAVE_GAPS) {
        PO_FOR_ITEMS (po_task_span, span, spans)
            g_array_append_vals(context->gaps, &(po_range){span->from, span->to}, 1);
        po_ranges_join(context->gaps);
    } else if (spans->len > 0 && !context->stopped) {
        PO_TRY(play_spans(context, spans, suspects, error));
    }
    return PO_OK;
}

void po_context_digest(po_context *context, const po_task *task) {
    g_autoptr(GArray) words = po_counts_write(task, task->counts);
    context->digest = po_digest_words(context->digest, (const void *)words->data, words->len);
}

po_status po_context_play(po_context *context, po_task *const *tasks, int count, po_error *error) {
    PO_TRY(po_context_count(context, tasks, count, UINT64_MAX, NULL, error));
    for (int i = 0; i < count; i++) po_context_digest(context, tasks[i]);
    return PO_OK;
}
