#include "experiments/runner/runner.h"

#include "experiments/runner/counts.h"

static const double SLICE_SECONDS = 0.25;
enum { FIRST_WIDE_GRAIN = 4096, MOST_GAPS_NOTED = 64 };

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
    po_journal_free(runner->journal);
    g_array_unref(runner->gaps);
    g_free(runner);
}

static bool asked_to_stop(po_lab *lab) {
    return lab->stopped |= lab->host->stop && *lab->host->stop;
}

static bool checkpoint_is_due(const po_runner *runner) {
    return runner->save_checkpoint &&
           po_seconds() >= runner->last_checkpoint + runner->checkpoint_seconds;
}

static void save_checkpoint(po_runner *runner) {
    runner->save_checkpoint(runner->context);
    runner->last_checkpoint = po_seconds();
}

bool po_lab_progress(po_lab *lab, const char *unit, double done, double total) {
    if (lab->host->progress)
        lab->host->progress(&(po_progress){lab->activity, unit, done, total, 0});
    return !asked_to_stop(lab);
}

const GArray *po_lab_recall(po_lab *lab, const char *key) {
    const GPtrArray *found = po_journal_find(lab->runner->journal, po_digest_text(0, key));
    if (!found) {
        lab->stopped |= asked_to_stop(lab) || lab->runner->gap_policy != PO_PLAY_THE_REST;
        return NULL;
    }
    po_journal_entry *entry = found->pdata[0];
    entry->used = true;
    return entry->words;
}

void po_lab_remember(po_lab *lab, const char *key, const uint64_t *words, size_t count) {
    GArray *copy =
        g_array_append_vals(g_array_new(false, false, sizeof *words), words, (unsigned)count);
    po_journal_add(lab->runner->journal, po_digest_text(0, key), 0, 0, copy);
    if (checkpoint_is_due(lab->runner)) save_checkpoint(lab->runner);
}

static double games_of(const po_task *task, uint64_t from, uint64_t to) {
    return (double)(to - from) * task->entries->len;
}

static uint64_t shard_edge(const po_runner *runner, const po_task *task, uint64_t shard) {
    return task->first + (uint64_t)((po_int128)task->games * shard / runner->shards);
}

static bool plays_on_one_lane(po_lab *lab, const po_task *task) {
    bool one_lane = false;
    PO_FOR_ITEMS (po_entry, entry, task->entries) {
        po_isa isa = po_playable_isa(entry->scenario, entry->scenario->seats, lab->isa);
        lab->runner->isa_used = MAX(lab->runner->isa_used, isa);
        one_lane |= isa == PO_ISA_SCALAR;
    }
    return one_lane;
}

static void add_span(GArray *spans, po_span span, uint64_t from, uint64_t to) {
    span.from = span.claimed = span.done = from;
    span.to = to;
    if (from < to) g_array_append_val(spans, span);
}

/* Gives the task what the journal knows, and lists the rest. */
static po_status plan(po_lab *lab, po_task *task, GArray *spans, po_error *error) {
    po_runner *runner = lab->runner;
    po_span span = {task, po_digest_words(task->shape, (uint64_t[]){task->leads}, 1),
                    .one_lane = plays_on_one_lane(lab, task)};
    uint64_t at = shard_edge(runner, task, runner->shard),
             end = shard_edge(runner, task, runner->shard + 1);
    po_counts_free(task->counts);
    task->counts = po_counts_new(task);
    const GPtrArray *known = po_journal_find(runner->journal, span.key);
    for (unsigned i = 0; known && i < known->len; i++) {
        po_journal_entry *entry = known->pdata[i];
        if (entry->from < at || entry->to > end) continue;
        add_span(spans, span, at, entry->from);
        PO_TRY(po_counts_add(task, task->counts, entry->words, error));
        if (!entry->used) runner->games_known += games_of(task, entry->from, entry->to);
        entry->used = true;
        at = entry->to;
    }
    add_span(spans, span, at, end);
    return PO_OK;
}

static void note_gaps(po_runner *runner, const GArray *spans) {
    PO_FOR_ITEMS (po_span, span, spans) {
        po_range range = {span->from, span->to};
        bool noted = runner->gaps->len >= MOST_GAPS_NOTED;
        PO_FOR_ITEMS (po_range, gap, runner->gaps)
            noted |= gap->from == range.from && gap->to == range.to;
        if (!noted) g_array_append_val(runner->gaps, range);
    }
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

static void show_progress(const po_lab *lab, const po_span *open, double total) {
    const po_runner *runner = lab->runner;
    double under_way = games_of(open->task, open->from, open->done);
    if (lab->expected_games > 0) total = lab->expected_games / (double)runner->shards;
    if (lab->host->progress)
        lab->host->progress(
            &(po_progress){lab->activity, "games", runner->games_known + under_way, total,
                           (runner->games_played + under_way) / (po_seconds() - runner->began)});
}

static po_status play_spans(po_lab *lab, po_span *spans, size_t count, po_error *error) {
    po_runner *runner = lab->runner;
    g_autoptr(po_crew) crew = po_crew_new(lab, spans, count);
    double total = runner->games_known;
    for (size_t i = 0; i < count; i++) total += games_of(spans[i].task, spans[i].from, spans[i].to);
    double seconds =
        runner->save_checkpoint ? MIN(SLICE_SECONDS, runner->checkpoint_seconds) : SLICE_SECONDS;
    for (po_span *open = spans, *end = spans + count; open < end;) {
        if (asked_to_stop(lab)) return close_span(runner, open, error);
        po_status status = po_crew_play_slice(crew, seconds, error);
        if (status != PO_OK && !(lab->host->abandon && *lab->host->abandon)) return status;
        for (; open < end && open->done == open->to; open++)
            PO_TRY(close_span(runner, open, error));
        if (checkpoint_is_due(runner)) {
            if (open < end) log_span(runner, open);
            save_checkpoint(runner);
        }
        show_progress(lab, open < end ? open : &(po_span){.task = spans->task}, total);
    }
    return PO_OK;
}

static void clear_span(void *span) {
    po_counts_free(((po_span *)span)->counts);
}

po_status po_lab_play(po_lab *lab, po_task *const *tasks, int count, po_error *error) {
    po_runner *runner = lab->runner;
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(po_span));
    g_array_set_clear_func(spans, clear_span);
    for (int i = 0; i < count; i++) PO_TRY(plan(lab, tasks[i], spans, error));
    if (spans->len > 0 && runner->gap_policy == PO_STOP_THERE) lab->stopped = true;
    if (runner->gap_policy == PO_LEAVE_GAPS)
        note_gaps(runner, spans);
    else if (spans->len > 0 && !lab->stopped)
        PO_TRY(play_spans(lab, (po_span *)(void *)spans->data, spans->len, error));
    for (int i = 0; i < count; i++) {
        g_autoptr(GArray) words = po_counts_write(tasks[i], tasks[i]->counts);
        lab->digest = po_digest_words(lab->digest, (const void *)words->data, words->len);
    }
    return PO_OK;
}
