#include "engine/play/scheduler.h"

#include "engine/play/player.h"
#include <sys/param.h>
#include <time.h>

enum { SHORTEST_WIDE_PIECE = 2048, LONGEST_PIECE = 1 << 20, PIECES_IN_A_SLICE = 16 };
static const double QUICK_PIECE_SECONDS = 0.002, SLOW_PIECE_SECONDS = 0.05;

static double seconds_of(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double po_seconds(void) {
    return seconds_of(CLOCK_MONOTONIC);
}

double po_thread_seconds(void) {
    return seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

void po_scheduler_add(po_scheduler *s, po_span *span) {
    *(s->next ? &s->last->following : &s->next) = span;
    s->last = span;
    s->span_count++;
    s->unclaimed += (double)span->left;
}

static uint64_t shortest_piece(const po_span *span) {
    return span->one_lane ? 1 : SHORTEST_WIDE_PIECE;
}

/* Halves the grain after a slow piece, and doubles it after a quick one. Games of uneven length
 * leave lanes idle at the end of a piece, so a wide piece grows to a page unless that is slow. */
static void adjust_grain(po_scheduler *s, const po_piece *last, double seconds) {
    uint64_t *grain = &s->grain->games[last->span->one_lane];
    bool short_of_page = !last->span->one_lane && *grain < PO_PAGE_GAMES;
    if (seconds > SLOW_PIECE_SECONDS) {
        *grain = MAX(MIN(*grain, last->count) / 2, shortest_piece(last->span));
        /* Threads wait for each other at the end of a slice, so slow pieces need long slices. */
        s->slice_seconds =
            MAX(s->slice_seconds, MIN(PIECES_IN_A_SLICE * seconds, s->longest_slice));
    } else if (last->count >= *grain &&
               seconds < (short_of_page ? SLOW_PIECE_SECONDS / 3 : QUICK_PIECE_SECONDS)) {
        *grain = MIN(2 * *grain, LONGEST_PIECE);
    }
}

/* The part of the unclaimed games that would fall to that many threads. */
static double fair_share(const po_scheduler *s, int threads) {
    return s->unclaimed * threads / (s->threads + s->remote_threads);
}

/* About that many games of the next span. A piece longer than a page ends where a page does. */
static po_piece claim(po_scheduler *s, uint64_t count, int threads) {
    po_span *span = s->next;
    if (fair_share(s, threads) < (double)count) count = (uint64_t)fair_share(s, threads);
    count = MAX(count, shortest_piece(span));
    if (count > PO_PAGE_GAMES)
        count += PO_PAGE_GAMES - 1 - (span->next + count - 1) % PO_PAGE_GAMES;
    po_piece piece = {span, span->next, MIN(count, span->left)};
    span->next += piece.count;
    span->left -= piece.count;
    s->unclaimed -= (double)piece.count;
    if (span->left == 0) s->next = span->following;
    return piece;
}

/* Everyone gets a first piece, however short the slice. */
static bool may_claim(const po_scheduler *s, bool has_had_any) {
    bool in_time = !has_had_any || po_seconds() < s->slice_began + s->slice_seconds;
    return in_time && s->next && s->status == PO_OK && !s->halted && !(s->stop && *s->stop);
}

unsigned po_scheduler_assign(po_scheduler *s, const po_capacity *capacity, po_piece *pieces) {
    unsigned count = 0;
    pthread_mutex_lock(&s->lock);
    if (may_claim(s, capacity->has_had_any)) {
        const bool one_lane = s->next->one_lane;
        double games = fair_share(s, capacity->threads);
        double room = (double)capacity->grain.games[one_lane];
        while (room > 0 && games > 0 && s->next && s->next->one_lane == one_lane) {
            double scenarios = MAX(s->next->scenarios, 1);
            po_piece piece = claim(s, (uint64_t)MIN(room / scenarios, games), capacity->threads);
            pieces[count++] = piece;
            if (piece.span->left > 0) break;
            room -= (double)piece.count * scenarios;
            games -= (double)piece.count;
        }
    }
    pthread_mutex_unlock(&s->lock);
    return count;
}

/* Replaces the thread's last piece, which took `seconds`, by its next. Returns the number of the
 * claim, or 0 if there is no more for it in this slice. */
static uint64_t next_piece(po_scheduler *s, po_piece *piece, double seconds) {
    uint64_t number = 0;
    pthread_mutex_lock(&s->lock);
    if (piece->span && s->grain) adjust_grain(s, piece, seconds);
    if (may_claim(s, piece->span != NULL)) {
        *piece = claim(s, s->grain ? s->grain->games[s->next->one_lane] : PO_PAGE_GAMES, 1);
        number = ++s->claims;
    }
    pthread_mutex_unlock(&s->lock);
    return number;
}

static void note_failure(po_scheduler *s, uint64_t number, po_status status,
                         const po_error *error) {
    pthread_mutex_lock(&s->lock);
    if (s->status == PO_OK || number < s->failed_claim) {
        s->status = status;
        s->failed_claim = number;
        po_error_set(s->error, "%s", error->message);
    }
    pthread_mutex_unlock(&s->lock);
}

/* The dealer, if there is one, comes first and counts as thread -1. */
static void work(void *data, int place) {
    po_scheduler *s = data;
    const int thread = s->deal ? place - 1 : place;
    po_error error;
    po_status status = s->deal && place == 0 ? s->deal(s->dealer, &error) : PO_OK;
    po_piece piece = {0};
    uint64_t number = 0;
    double seconds = 0;
    while (thread >= 0 && status == PO_OK && (number = next_piece(s, &piece, seconds))) {
        double began = po_seconds();
        status = s->play(s->data, thread, piece, &error);
        seconds = po_seconds() - began;
    }
    if (status != PO_OK)
        note_failure(s, number, status, &error);
    else if (thread >= 0 && s->finish)
        s->finish(s->data, thread);
}

po_status po_scheduler_run(po_scheduler *s, double seconds, po_error *error) {
    if (!s->next) return PO_OK;
    double most_pieces = s->unclaimed / (double)shortest_piece(s->next) + s->span_count;
    const int players = (int)MIN(most_pieces, s->threads);
    s->slice_began = po_seconds();
    s->slice_seconds = seconds;
    s->error = error;
    pthread_mutex_init(&s->lock, NULL);
    po_threads_run(s->deal ? players + 1 : players, work, s);
    pthread_mutex_destroy(&s->lock);
    return s->status;
}
