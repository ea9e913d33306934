#include "runner/workers/workers.h"

#include "runner/rows/block.h"
#include <math.h>

typedef struct {
    po_task_span *span;
    GArray *words;
} span_counts;

typedef struct po_thread_work {
    po_task_span *span; /* of its last piece */
    po_worker *worker;
    bool has_counts;  /* in the worker */
    GArray *finished; /* of span_counts, to be gathered */
    GPtrArray *blocks;
    po_piece failed; /* without a span if none has */
} thread_work;

static void clear_span(void *span) {
    po_counts_free(((po_task_span *)span)->counts);
}

GArray *po_task_spans_new(void) {
    GArray *spans = g_array_new(false, false, sizeof(po_task_span));
    g_array_set_clear_func(spans, clear_span);
    return spans;
}

void po_task_spans_add(GArray *spans, po_task *task, po_isa isa, uint64_t key, po_range games) {
    if (games.from >= games.to) return;
    po_span span = {games.from, games.to - games.from, task->entries->len};
    PO_FOR_ITEMS (po_entry, entry, task->entries)
        span.one_lane |=
            po_playable_isa(entry->scenario, entry->scenario->seats, isa) == PO_ISA_SCALAR;
    po_task_span added = {span, task, games.from, games.to, games.from, .key = key};
    g_array_append_val(spans, added);
}

static void finish_span(void *workers, int thread) {
    thread_work *own = &((po_workers *)workers)->threads[thread];
    if (!own->has_counts) return;
    span_counts counted = {own->span, po_worker_take_counts(own->worker)};
    g_array_append_val(own->finished, counted);
    own->has_counts = false;
}

static po_status play_piece(void *data, int thread, po_piece piece, po_error *error) {
    po_workers *workers = data;
    thread_work *own = &workers->threads[thread];
    po_task_span *span = (po_task_span *)piece.span;
    if (span != own->span) finish_span(workers, thread);
    /* The parts of one task share their entries, and so can share a worker. */
    if (!own->span || span->task->entries != own->span->task->entries) {
        po_worker_free(own->worker);
        own->worker = po_worker_new(workers->settings, span->task, own->blocks);
    }
    own->span = span;
    own->has_counts = true;
    const po_status status = po_worker_play(own->worker, piece.first, piece.count, error);
    if (status != PO_OK) own->failed = piece;
    return status;
}

static void clear_counts(void *item) {
    g_array_unref(((span_counts *)item)->words);
}

po_workers *po_workers_new(po_worker_settings settings, int threads, GArray *spans) {
    po_workers *workers = g_new(po_workers, 1);
    *workers = (po_workers){{threads, play_piece, workers, finish_span},
                            settings,
                            g_new0(thread_work, (size_t)threads + 1)};
    for (unsigned i = 0; i < spans->len; i++)
        po_scheduler_add(&workers->scheduler, &g_array_index(spans, po_task_span, i).span);
    for (int i = 0; i <= threads; i++) {
        workers->threads[i].blocks = po_blocks_new();
        workers->threads[i].finished = g_array_new(false, false, sizeof(span_counts));
        g_array_set_clear_func(workers->threads[i].finished, clear_counts);
    }
    return workers;
}

void po_workers_free(po_workers *workers) {
    for (int i = 0; i <= workers->scheduler.threads; i++) {
        po_worker_free(workers->threads[i].worker);
        g_array_unref(workers->threads[i].finished);
        g_ptr_array_unref(workers->threads[i].blocks);
    }
    g_free(workers->threads);
    g_free(workers);
}

void po_workers_add_counts(po_workers *workers, po_span *span, GArray *words) {
    span_counts counted = {(po_task_span *)span, words};
    g_array_append_val(workers->threads[workers->scheduler.threads].finished, counted);
}

void po_workers_add_block(po_workers *workers, GBytes *block) {
    g_ptr_array_add(workers->threads[workers->scheduler.threads].blocks, block);
}

GPtrArray *po_workers_take_blocks(po_workers *workers) {
    GPtrArray *blocks = po_blocks_new();
    for (int i = 0; i <= workers->scheduler.threads; i++)
        while (workers->threads[i].blocks->len > 0)
            g_ptr_array_add(blocks, g_ptr_array_steal_index_fast(workers->threads[i].blocks, 0));
    return blocks;
}

po_status po_workers_gather(po_workers *workers, po_error *error) {
    for (int i = 0; i <= workers->scheduler.threads; i++) {
        PO_FOR_ITEMS (span_counts, counted, workers->threads[i].finished) {
            po_task_span *span = counted->span;
            if (!span->counts) span->counts = po_counts_new(span->task);
            PO_TRY(po_counts_add(span->task, span->counts, counted->words, error));
            span->done = span->span.next;
        }
        g_array_set_size(workers->threads[i].finished, 0);
    }
    return PO_OK;
}

/* Pieces are claimed in order and played to their end, so all before this one are sound. */
static po_suspects earliest_failed_piece(const po_workers *workers) {
    po_piece earliest = {0};
    for (int i = 0; i < workers->scheduler.threads; i++) {
        const po_piece piece = workers->threads[i].failed;
        if (piece.span && (!earliest.span || piece.span < earliest.span ||
                           (piece.span == earliest.span && piece.first < earliest.first)))
            earliest = piece;
    }
    if (!earliest.span) return (po_suspects){0};
    return (po_suspects){((const po_task_span *)earliest.span)->task,
                         {earliest.first, earliest.first + earliest.count}};
}

po_suspects po_workers_suspects(const po_workers *workers, const GArray *spans) {
    if (!workers->scheduler.deal) return earliest_failed_piece(workers);
    /* The other ranks have dropped what they held, so the slice is played again here. */
    g_autoptr(GArray) claimed = po_task_spans_new();
    PO_FOR_ITEMS (po_task_span, span, spans)
        po_task_spans_add(claimed, span->task, workers->settings.isa, span->key,
                          (po_range){span->done, span->span.next});
    g_autoptr(po_workers) local =
        po_workers_new(workers->settings, MAX(workers->scheduler.threads, 1), claimed);
    local->scheduler.grain = workers->scheduler.grain;
    po_error same_again;
    (void)po_scheduler_run(&local->scheduler, INFINITY, &same_again);
    return earliest_failed_piece(local);
}
