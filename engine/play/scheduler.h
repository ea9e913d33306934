/* The scheduler shares games between threads. Its work is a list of spans, which are ranges of game
 * indices. Each thread claims the next piece of a span, plays it, and comes back for more. */
#ifndef ENGINE_PLAY_SCHEDULER_H
#define ENGINE_PLAY_SCHEDULER_H

#include "engine/play/threads.h"
#include <playout/status.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Seconds by the clock, and seconds that the calling thread has run for. */
double po_seconds(void);
double po_thread_seconds(void);

typedef struct po_span {
    uint64_t next, left; /* the first game that nobody has claimed, and how many there are */
    unsigned scenarios;  /* that play each game */
    bool one_lane;       /* its games are played one at a time, so a piece may be a single game */
    struct po_span *following;
} po_span;

typedef struct {
    po_span *span;
    uint64_t first, count;
} po_piece;

/* The games in a piece, indexed by `one_lane`. */
typedef struct {
    uint64_t games[2];
} po_grain;

#define PO_FIRST_GRAIN ((po_grain){{4096, 1}})

/* Fill in the first members, and leave the rest zero. */
typedef struct {
    int threads;
    po_status (*play)(void *data, int thread, po_piece piece, po_error *error);
    void *data;

    /* Optional. */
    void (*finish)(void *data, int thread); /* after a thread's last piece in a slice */
    const atomic_bool *stop;                /* once it is set, nothing more is claimed */
    po_grain *grain;      /* is adjusted until a piece takes some milliseconds; NULL for pages */
    double longest_slice; /* to which slow pieces may stretch a slice */
    /* Runs on a thread of its own, and claims games for the threads of other processes. */
    po_status (*deal)(void *dealer, po_error *error);
    void *dealer;
    int remote_threads;
    atomic_bool halted; /* the dealer's way to stop */

    /* The scheduler's own. */
    po_span *next, *last;
    unsigned span_count;
    double unclaimed, slice_began, slice_seconds;
    uint64_t claims, failed_claim;
    _Atomic po_status status;
    po_error *error;
    pthread_mutex_t lock;
} po_scheduler;

/* The span has at least one game, and must stay where it is. */
void po_scheduler_add(po_scheduler *s, po_span *span);

/* Plays one slice of the work: for about that long, or with INFINITY to the end. If pieces fail, it
 * reports the earliest, and is of no more use. */
po_status po_scheduler_run(po_scheduler *s, double seconds, po_error *error);

/* How much another process takes at a time. Here a game counts once for each of its scenarios. */
typedef struct {
    int threads;
    po_grain grain;
    bool has_had_any; /* in this slice */
} po_capacity;

/* For `deal`. Claims at most one piece of each span, and returns how many: 0 once the slice is
 * over. */
unsigned po_scheduler_assign(po_scheduler *s, const po_capacity *capacity, po_piece *pieces);

#endif
