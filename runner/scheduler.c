/* Threads claim pieces of the spans in order, and a piece grows until it takes some milliseconds.
 */
#include "runner/scheduler.h"

#include "engine/play/player.h"
#include "engine/play/threads.h"
#include "runner/counts.h"
#include "runner/ranks/ranks.h"
#include "runner/worker.h"
#include <pthread.h>

enum { SHORTEST_WIDE_PIECE = 2048, LONGEST_PIECE = 1 << 20, PIECES_IN_A_SLICE = 16 };
static const double QUICK_PIECE_SECONDS = 0.002, SLOW_PIECE_SECONDS = 0.05;

typedef struct {
    po_span *span;
    GArray *words;
} delivery;

typedef struct {
    po_span *span;
    po_worker *worker;
    bool has_counted;
    GArray *deliveries;
    GPtrArray *blocks;
} hand;

struct po_scheduler {
    po_context *context;
    po_span *next, *end;
    double unclaimed;
    int all_threads; /* of all ranks */
    hand *hands;     /* one for each thread, and a last one for the other ranks */
    pthread_mutex_t lock;
    double slice_began, slice_seconds;
    bool failed, halted;
};

static void clear_delivery(void *item) {
    g_array_unref(((delivery *)item)->words);
}

static void clear_span(void *span) {
    po_counts_free(((po_span *)span)->counts);
}

GArray *po_spans_new(void) {
    GArray *spans = g_array_new(false, false, sizeof(po_span));
    g_array_set_clear_func(spans, clear_span);
    return spans;
}

bool po_plays_on_one_lane(po_context *context, const po_task *task) {
    bool one_lane = false;
    PO_FOR_ITEMS (po_entry, entry, task->entries) {
        po_isa isa = po_playable_isa(entry->scenario, entry->scenario->seats, context->isa);
        context->runner->isa_used = MAX(context->runner->isa_used, isa);
        one_lane |= isa == PO_ISA_SCALAR;
    }
    return one_lane;
}

po_scheduler *po_scheduler_new(po_context *context, po_span *spans, size_t count) {
    po_scheduler *scheduler = g_new(po_scheduler, 1);
    *scheduler = (po_scheduler){context,
                                spans,
                                spans + count,
                                .all_threads = context->threads + po_ranks_other_threads(context),
                                .hands = g_new0(hand, (size_t)context->threads + 1),
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++)
        scheduler->unclaimed += (double)(spans[i].to - spans[i].claimed);
    for (int i = 0; i <= context->threads; i++) {
        scheduler->hands[i].blocks = po_blocks_new();
        scheduler->hands[i].deliveries = g_array_new(false, false, sizeof(delivery));
        g_array_set_clear_func(scheduler->hands[i].deliveries, clear_delivery);
    }
    return scheduler;
}

void po_scheduler_free(po_scheduler *scheduler) {
    for (int i = 0; i <= scheduler->context->threads; i++) {
        po_worker_free(scheduler->hands[i].worker);
        g_array_unref(scheduler->hands[i].deliveries);
        g_ptr_array_unref(scheduler->hands[i].blocks);
    }
    g_free(scheduler->hands);
    g_free(scheduler);
}

static uint64_t shortest_piece(const po_span *span) {
    return span->one_lane ? 1 : SHORTEST_WIDE_PIECE;
}

/* Games of uneven length leave lanes idle at the end of each piece, so a wide one fills a page
 * unless that would be slow. */
static void learn_from(po_scheduler *scheduler, const po_piece *last, double seconds) {
    uint64_t *grain = &scheduler->context->runner->grain[last->span->one_lane];
    bool short_of_page = !last->span->one_lane && *grain < PO_PAGE_GAMES;
    if (seconds > SLOW_PIECE_SECONDS)
        *grain = MAX(MIN(*grain, last->count) / 2, shortest_piece(last->span));
    else if (last->count >= *grain &&
             seconds < (short_of_page ? SLOW_PIECE_SECONDS / 3 : QUICK_PIECE_SECONDS))
        *grain = MIN(2 * *grain, LONGEST_PIECE);
    /* Threads wait for each other at the end of a slice, so slow pieces need long slices. */
    const po_runner *runner = scheduler->context->runner;
    double wanted = PIECES_IN_A_SLICE * seconds;
    if (runner->save_checkpoint) wanted = MIN(wanted, runner->checkpoint_seconds);
    if (seconds > SLOW_PIECE_SECONDS)
        scheduler->slice_seconds = MAX(scheduler->slice_seconds, wanted);
}

/* About that many games of the next span, but no more than is fair for that many threads. */
static po_piece claim_next(po_scheduler *scheduler, uint64_t count, int threads) {
    po_span *span = scheduler->next;
    double fair_share = scheduler->unclaimed * threads / scheduler->all_threads;
    if (fair_share < (double)count) count = (uint64_t)fair_share;
    count = MAX(count, shortest_piece(span));
    if (count > PO_PAGE_GAMES)
        count += PO_PAGE_GAMES - 1 - (span->claimed + count - 1) % PO_PAGE_GAMES;
    po_piece next = {span, span->claimed, MIN(count, span->to - span->claimed)};
    span->claimed += next.count;
    scheduler->unclaimed -= (double)next.count;
    if (span->claimed == span->to) scheduler->next++;
    return next;
}

static bool goes_on(const po_scheduler *scheduler, bool has_had_any) {
    const atomic_bool *stop = scheduler->context->host->stop;
    bool in_time = !has_had_any || po_seconds() < scheduler->slice_began + scheduler->slice_seconds;
    return in_time && scheduler->next < scheduler->end && !scheduler->failed &&
           !scheduler->halted && !(stop && *stop);
}

/* `next` holds the thread's last piece, if it has had one in this slice, and `seconds` its time. */
static bool claim(po_scheduler *scheduler, po_piece *next, double seconds) {
    pthread_mutex_lock(&scheduler->lock);
    if (next->span) learn_from(scheduler, next, seconds);
    bool has_more = goes_on(scheduler, next->span != NULL);
    if (has_more)
        *next =
            claim_next(scheduler, scheduler->context->runner->grain[scheduler->next->one_lane], 1);
    pthread_mutex_unlock(&scheduler->lock);
    return has_more;
}

void po_scheduler_claim_assignment(po_scheduler *scheduler, const po_capacity *capacity,
                                   GArray *pieces) {
    pthread_mutex_lock(&scheduler->lock);
    if (goes_on(scheduler, capacity->has_had_any)) {
        const bool one_lane = scheduler->next->one_lane;
        double games = scheduler->unclaimed * capacity->threads / scheduler->all_threads;
        double room = (double)capacity->grain[one_lane];
        while (room > 0 && games > 0 && scheduler->next < scheduler->end &&
               scheduler->next->one_lane == one_lane) {
            double scenarios = MAX(scheduler->next->task->entries->len, 1);
            po_piece next =
                claim_next(scheduler, (uint64_t)MIN(room / scenarios, games), capacity->threads);
            g_array_append_val(pieces, next);
            /* A piece within a span ends the assignment, so that each span appears once. */
            room = next.span == scheduler->next ? 0 : room - (double)next.count * scenarios;
            games -= (double)next.count;
        }
    }
    pthread_mutex_unlock(&scheduler->lock);
}

void po_scheduler_take_words(po_scheduler *scheduler, po_span *span, GArray *words) {
    g_array_append_vals(scheduler->hands[scheduler->context->threads].deliveries,
                        &(delivery){span, words}, 1);
}

void po_scheduler_take_block(po_scheduler *scheduler, GBytes *block) {
    g_ptr_array_add(scheduler->hands[scheduler->context->threads].blocks, block);
}

void po_scheduler_halt(po_scheduler *scheduler) {
    pthread_mutex_lock(&scheduler->lock);
    scheduler->halted = true;
    pthread_mutex_unlock(&scheduler->lock);
}

bool po_scheduler_has_failed(po_scheduler *scheduler) {
    pthread_mutex_lock(&scheduler->lock);
    bool failed = scheduler->failed;
    pthread_mutex_unlock(&scheduler->lock);
    return failed;
}

static void hand_in(hand *own) {
    if (!own->has_counted) return;
    delivery counted = {own->span, po_worker_hand_in(own->worker)};
    g_array_append_val(own->deliveries, counted);
    own->has_counted = false;
}

static po_status play_pieces(po_scheduler *scheduler, hand *own, po_error *error) {
    double seconds = 0;
    for (po_piece next = {0}; claim(scheduler, &next, seconds);) {
        if (next.span != own->span) hand_in(own);
        /* The parts of one task share their entries, and so can share a worker. */
        if (!own->span || next.span->task->entries != own->span->task->entries) {
            po_worker_free(own->worker);
            own->worker = po_worker_new(scheduler->context, next.span->task, own->blocks);
        }
        own->span = next.span;
        double began = po_seconds();
        PO_TRY(po_worker_play(own->worker, next.first, next.count, error));
        seconds = po_seconds() - began;
        own->has_counted = true;
    }
    hand_in(own);
    return PO_OK;
}

/* With other ranks, the first job is to deal with them. */
static po_status work(void *data, int thread, uint64_t job, po_error *error) {
    (void)thread;
    po_scheduler *scheduler = data;
    const bool has_ranks = scheduler->context->host->ranks;
    po_status status = has_ranks && job == 0
                           ? po_ranks_deal(scheduler->context, scheduler, error)
                           : play_pieces(scheduler, &scheduler->hands[job - has_ranks], error);
    pthread_mutex_lock(&scheduler->lock);
    scheduler->failed |= status != PO_OK;
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}

po_status po_scheduler_play_slice(po_scheduler *scheduler, double seconds, GPtrArray *blocks,
                                  po_error *error) {
    double pieces = scheduler->unclaimed / (double)shortest_piece(scheduler->next) +
                    (double)(scheduler->end - scheduler->next);
    int jobs =
        (int)MIN(pieces, scheduler->context->threads) + (scheduler->context->host->ranks != NULL);
    scheduler->slice_began = po_seconds();
    scheduler->slice_seconds = seconds;
    po_status status = po_share_work(jobs, (uint64_t)jobs, work, scheduler, error);
    scheduler->context->stopped |= scheduler->halted;
    for (hand *own = scheduler->hands; own <= scheduler->hands + scheduler->context->threads; own++)
        while (own->blocks->len > 0)
            g_ptr_array_add(blocks, g_ptr_array_steal_index_fast(own->blocks, 0));
    return status;
}

po_status po_scheduler_deliver(po_scheduler *scheduler, po_error *error) {
    for (hand *own = scheduler->hands; own <= scheduler->hands + scheduler->context->threads;
         own++) {
        PO_FOR_ITEMS (delivery, counted, own->deliveries) {
            po_span *span = counted->span;
            if (!span->counts) span->counts = po_counts_new(span->task);
            PO_TRY(po_counts_add(span->task, span->counts, counted->words, error));
            span->done = span->claimed;
        }
        g_array_set_size(own->deliveries, 0);
    }
    return PO_OK;
}
