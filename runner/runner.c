#include "runner/runner.h"

#include "runner/counts.h"
#include "runner/rows/rows.h"
#include "runner/scheduler.h"

static const double SLICE_SECONDS = 0.25, SLICE_SECONDS_WITH_RANKS = 2;
enum { FIRST_WIDE_GRAIN = 4096 };

double po_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

po_runner *po_runner_new(void) {
    po_runner *runner = g_new(po_runner, 1);
    *runner = (po_runner){.journal = po_journal_new(),
                          .shards = 1,
                          .began = po_seconds(),
                          .last_checkpoint = po_seconds(),
                          .gaps = g_array_new(false, false, sizeof(po_range)),
                          .grain = {FIRST_WIDE_GRAIN, 1}};
    return runner;
}

void po_runner_free(po_runner *runner) {
    if (!runner) return;
    po_game_rows_free(runner->rows);
    po_journal_free(runner->journal);
    g_array_unref(runner->gaps);
    g_free(runner);
}

GPtrArray *po_blocks_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

static bool asked_to_stop(po_context *context) {
    return context->stopped |= context->host->stop && *context->host->stop;
}

static bool checkpoint_is_due(const po_runner *runner) {
    return runner->save_checkpoint &&
           po_seconds() >= runner->last_checkpoint + runner->checkpoint_seconds;
}

static void save_checkpoint(po_runner *runner) {
    runner->save_checkpoint(runner->context);
    runner->last_checkpoint = po_seconds();
}

bool po_runner_tell(po_context *context, const char *activity, const char *unit, double done,
                    double total) {
    if (context->host->progress)
        context->host->progress(&(po_progress){activity, unit, done, total, 0});
    return !asked_to_stop(context);
}

bool po_context_progress(po_context *context, const char *unit, double done, double total) {
    return po_runner_tell(context, context->activity, unit, done, total);
}

const GArray *po_context_peek(po_context *context, const char *key) {
    const GPtrArray *found = po_journal_find(context->runner->journal, po_digest_text(0, key));
    if (!found) return NULL;
    po_journal_entry *entry = found->pdata[0];
    entry->used = true;
    return entry->words;
}

const GArray *po_context_recall(po_context *context, const char *key) {
    const GArray *words = po_context_peek(context, key);
    if (!words)
        context->stopped |=
            asked_to_stop(context) || context->runner->history.gap_policy != PO_PLAY_THE_REST;
    return words;
}

void po_context_remember(po_context *context, const char *key, const uint64_t *words,
                         size_t count) {
    GArray *copy =
        g_array_append_vals(g_array_new(false, false, sizeof *words), words, (unsigned)count);
    po_journal_add(context->runner->journal, po_digest_text(0, key), 0, 0, copy);
    if (checkpoint_is_due(context->runner)) save_checkpoint(context->runner);
}

static double games_of(const po_task *task, uint64_t from, uint64_t to) {
    return (double)(to - from) * task->entries->len;
}

po_range po_shard_of(const po_runner *runner, uint64_t first, uint64_t games) {
    return (po_range){first + (uint64_t)((po_int128)games * runner->shard / runner->shards),
                      first + (uint64_t)((po_int128)games * (runner->shard + 1) / runner->shards)};
}

static void add_span(GArray *spans, po_span span, uint64_t from, uint64_t to) {
    span.from = span.claimed = span.done = from;
    span.to = to;
    if (from < to) g_array_append_val(spans, span);
}

/* Gives the task what the journal knows, and lists the rest. */
static po_status plan(po_context *context, po_task *task, GArray *spans, po_error *error) {
    po_runner *runner = context->runner;
    po_span span = {task, po_digest_words(task->shape, (uint64_t[]){task->leads}, 1),
                    .one_lane = po_plays_on_one_lane(context, task)};
    const po_range range = po_shard_of(runner, task->first, task->games);
    uint64_t at = range.from;
    po_counts_free(task->counts);
    task->counts = po_counts_new(task);
    const GPtrArray *known = po_journal_find(runner->journal, span.key);
    for (unsigned i = 0; known && i < known->len; i++) {
        po_journal_entry *entry = known->pdata[i];
        if (entry->from < at || entry->to > range.to) continue;
        add_span(spans, span, at, entry->from);
        if (entry->words->len == 0 ||
            g_array_index(entry->words, uint64_t, 0) != entry->to - entry->from)
            return PO_REFUSE(error, "the saved counts do not fit their range of games");
        PO_TRY(po_counts_add(task, task->counts, entry->words, error));
        if (!entry->used) runner->games_known += games_of(task, entry->from, entry->to);
        entry->used = true;
        at = entry->to;
    }
    add_span(spans, span, at, range.to);
    return PO_OK;
}

static void note_gaps(po_runner *runner, const GArray *spans) {
    PO_FOR_ITEMS (po_span, span, spans)
        g_array_append_vals(runner->gaps, &(po_range){span->from, span->to}, 1);
    po_ranges_join(runner->gaps);
}

static void log_span(po_runner *runner, po_span *span) {
    if (!span->counts) return;
    GArray *words = po_counts_write(span->task, span->counts);
    if (!span->entry) {
        span->entry = po_journal_add(runner->journal, span->key, span->from, span->done, words);
        return;
    }
    g_array_unref(span->entry->words);
    span->entry->words = words;
    span->entry->to = span->done;
}

static po_status close_span(po_runner *runner, po_span *span, po_error *error) {
    if (!span->counts) return PO_OK;
    log_span(runner, span);
    po_counts_free(g_steal_pointer(&span->counts));
    runner->games_known += games_of(span->task, span->from, span->done);
    runner->games_played += games_of(span->task, span->from, span->done);
    return po_counts_add(span->task, span->task->counts, span->entry->words, error);
}

static void show_progress(const po_context *context, const po_span *open, double total) {
    const po_runner *runner = context->runner;
    double under_way = games_of(open->task, open->from, open->done);
    if (context->expected_games > 0) total = context->expected_games / (double)runner->shards;
    if (context->host->progress)
        context->host->progress(
            &(po_progress){context->activity, "games", runner->games_known + under_way, total,
                           (runner->games_played + under_way) / (po_seconds() - runner->began)});
}

/* A slice that was abandoned, or whose rows found no room, is left out and stops the context. */
static po_status play_slice(po_context *context, po_scheduler *scheduler, po_error *error) {
    po_runner *runner = context->runner;
    double seconds = context->host->ranks ? SLICE_SECONDS_WITH_RANKS : SLICE_SECONDS;
    if (runner->save_checkpoint) seconds = MIN(seconds, runner->checkpoint_seconds);
    g_autoptr(GPtrArray) blocks = po_blocks_new();
    po_status status = po_scheduler_play_slice(scheduler, seconds, blocks, error);
    if (status != PO_OK) return context->host->abandon && *context->host->abandon ? PO_OK : status;
    if (!runner->rows || po_side_file_append(runner->rows->file, blocks, &runner->fault) == PO_OK)
        return po_scheduler_deliver(scheduler, error);
    context->stopped = true;
    return PO_OK;
}

static po_status play_spans(po_context *context, po_span *spans, size_t count, po_error *error) {
    po_runner *runner = context->runner;
    g_autoptr(po_scheduler) scheduler = po_scheduler_new(context, spans, count);
    double total = runner->games_known;
    for (size_t i = 0; i < count; i++) total += games_of(spans[i].task, spans[i].from, spans[i].to);
    runner->plays++;
    for (po_span *open = spans, *end = spans + count; open < end;) {
        if (asked_to_stop(context)) return close_span(runner, open, error);
        PO_TRY(play_slice(context, scheduler, error));
        for (; open < end && open->done == open->to; open++)
            PO_TRY(close_span(runner, open, error));
        if (checkpoint_is_due(runner)) {
            if (open < end) log_span(runner, open);
            save_checkpoint(runner);
        }
        show_progress(context, open < end ? open : &(po_span){.task = spans->task}, total);
    }
    return PO_OK;
}

po_status po_context_play(po_context *context, po_task *const *tasks, int count, po_error *error) {
    po_runner *runner = context->runner;
    g_autoptr(GArray) spans = po_spans_new();
    for (int i = 0; i < count; i++) PO_TRY(plan(context, tasks[i], spans, error));
    if (spans->len > 0 && runner->history.gap_policy == PO_STOP_THERE) context->stopped = true;
    if (runner->history.gap_policy == PO_LEAVE_GAPS)
        note_gaps(runner, spans);
    else if (spans->len > 0 && !context->stopped)
        PO_TRY(play_spans(context, (po_span *)(void *)spans->data, spans->len, error));
    for (int i = 0; i < count; i++) {
        g_autoptr(GArray) words = po_counts_write(tasks[i], tasks[i]->counts);
        context->digest = po_digest_words(context->digest, (const void *)words->data, words->len);
    }
    return PO_OK;
}
