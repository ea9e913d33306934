/* Threads claim pieces of the spans in order, and a piece grows until it takes some milliseconds.
 */
#include "engine/play/player.h"
#include "engine/play/threads.h"
#include "experiments/runner/counts.h"
#include "experiments/runner/runner.h"
#include "experiments/runner/worker.h"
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
} hand;

struct po_crew {
    po_lab *lab;
    po_span *next, *end;
    double unclaimed;
    hand *hands;
    pthread_mutex_t lock;
    double slice_began, slice_seconds;
    bool failed;
};

typedef struct {
    po_span *span;
    uint64_t first, count;
    double seconds;
} piece;

static void clear_delivery(void *item) {
    g_array_unref(((delivery *)item)->words);
}

po_crew *po_crew_new(po_lab *lab, po_span *spans, size_t count) {
    po_crew *crew = g_new(po_crew, 1);
    *crew = (po_crew){lab, spans, spans + count, .hands = g_new0(hand, (size_t)lab->threads),
                      .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++) crew->unclaimed += (double)(spans[i].to - spans[i].claimed);
    for (int i = 0; i < lab->threads; i++) {
        crew->hands[i].deliveries = g_array_new(false, false, sizeof(delivery));
        g_array_set_clear_func(crew->hands[i].deliveries, clear_delivery);
    }
    return crew;
}

void po_crew_free(po_crew *crew) {
    for (int i = 0; i < crew->lab->threads; i++) {
        po_worker_free(crew->hands[i].worker);
        g_array_unref(crew->hands[i].deliveries);
    }
    g_free(crew->hands);
    g_free(crew);
}

static uint64_t shortest_piece(const po_span *span) {
    return span->one_lane ? 1 : SHORTEST_WIDE_PIECE;
}

/* Games of uneven length leave lanes idle at the end of each piece, so a wide one fills a page
 * unless that would be slow. */
static void learn_from(po_crew *crew, const piece *last) {
    uint64_t *grain = &crew->lab->runner->grain[last->span->one_lane];
    bool short_of_page = !last->span->one_lane && *grain < PO_PAGE_GAMES;
    if (last->seconds > SLOW_PIECE_SECONDS)
        *grain = MAX(MIN(*grain, last->count) / 2, shortest_piece(last->span));
    else if (last->count >= *grain &&
             last->seconds < (short_of_page ? SLOW_PIECE_SECONDS / 3 : QUICK_PIECE_SECONDS))
        *grain = MIN(2 * *grain, LONGEST_PIECE);
    /* Threads wait for each other at the end of a slice, so slow pieces need long slices. */
    if (last->seconds > SLOW_PIECE_SECONDS)
        crew->slice_seconds = MAX(crew->slice_seconds, PIECES_IN_A_SLICE * last->seconds);
}

static void claim_next(po_crew *crew, piece *next) {
    po_span *span = crew->next;
    double fair_share = crew->unclaimed / crew->lab->threads;
    uint64_t count = crew->lab->runner->grain[span->one_lane];
    if (fair_share < (double)count) count = (uint64_t)fair_share;
    count = MAX(count, shortest_piece(span));
    if (count > PO_PAGE_GAMES)
        count += PO_PAGE_GAMES - 1 - (span->claimed + count - 1) % PO_PAGE_GAMES;
    *next = (piece){span, span->claimed, MIN(count, span->to - span->claimed), 0};
    span->claimed += next->count;
    crew->unclaimed -= (double)next->count;
    if (span->claimed == span->to) crew->next++;
}

/* `next` holds the thread's last piece, if it has had one in this slice. */
static bool claim(po_crew *crew, piece *next) {
    const atomic_bool *stop = crew->lab->host->stop;
    pthread_mutex_lock(&crew->lock);
    if (next->span) learn_from(crew, next);
    bool in_time = !next->span || po_seconds() < crew->slice_began + crew->slice_seconds;
    bool goes_on = in_time && crew->next < crew->end && !crew->failed && !(stop && *stop);
    if (goes_on) claim_next(crew, next);
    pthread_mutex_unlock(&crew->lock);
    return goes_on;
}

static void hand_in(hand *own) {
    if (!own->has_counted) return;
    delivery counted = {own->span, po_worker_hand_in(own->worker)};
    g_array_append_val(own->deliveries, counted);
    own->has_counted = false;
}

static po_status work(void *context, int thread, uint64_t number, po_error *error) {
    (void)thread;
    po_crew *crew = context;
    hand *own = &crew->hands[number];
    po_status status = PO_OK;
    for (piece next = {0}; status == PO_OK && claim(crew, &next);) {
        if (next.span != own->span) hand_in(own);
        /* The parts of one task share their entries, and so can share a worker. */
        if (!own->span || next.span->task->entries != own->span->task->entries) {
            po_worker_free(own->worker);
            own->worker = po_worker_new(crew->lab, next.span->task);
        }
        own->span = next.span;
        double began = po_seconds();
        status = po_worker_play(own->worker, next.first, next.count, error);
        next.seconds = po_seconds() - began;
        own->has_counted = true;
    }
    if (status == PO_OK) hand_in(own);
    pthread_mutex_lock(&crew->lock);
    crew->failed |= status != PO_OK;
    pthread_mutex_unlock(&crew->lock);
    return status;
}

po_status po_crew_play_slice(po_crew *crew, double seconds, po_error *error) {
    double pieces =
        crew->unclaimed / (double)shortest_piece(crew->next) + (double)(crew->end - crew->next);
    int threads = (int)MIN(pieces, crew->lab->threads);
    crew->slice_began = po_seconds();
    crew->slice_seconds = seconds;
    PO_TRY(po_share_work(threads, (uint64_t)threads, work, crew, error));
    for (hand *own = crew->hands; own < crew->hands + threads; own++) {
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
