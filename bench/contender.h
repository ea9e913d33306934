/* A contender is anything that plays a workload against the clock: the engine on some instruction
 * set and number of threads, or a baseline. The contenders of a workload take their laps in turn,
 * so that the machine's changes of pace meet all of them alike. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "analysis/record.h"
#include "engine/play/scheduler.h"
#include <playout/isa.h>

/* Of nine values, the second and the eighth enclose the true median 96 times in 100. */
enum { BENCH_LAPS = 9, BENCH_SEED = 1 };

typedef struct {
    uint64_t first, games; /* multiples of 32 */
    uint64_t wins;         /* games in which seat 1 is a winner */
    double seconds;        /* only if it was timed elsewhere, as in another process */
} bench_lap;

typedef struct {
    const char *name; /* of a baseline; NULL for the engine */
    po_isa isa;       /* the engine's, or the only one that this baseline is compared with */
    bool suits_any_isa;
    int threads;
    po_status (*play)(void *state, bench_lap *lap, po_error *error);
    void (*release)(void *state);
    void *state;

    uint64_t lap_games, next_game;
    double played, won;
    /* Games a second. One thread's `rates` go by processor time, and all else by the clock. */
    double rates[BENCH_LAPS], clock_rates[BENCH_LAPS];
} bench_contender;

/* For a GArray of contenders. */
void bench_contender_clear(void *contender);

/* Warms it up, and finds the number of games that take about that long. */
po_status bench_warm_up(bench_contender *contender, double lap_seconds, po_error *error);
po_status bench_take_lap(bench_contender *contender, int lap, po_error *error);

/* Fails unless its wins fit the known chance or, if that is NaN, the wins of `other`. */
po_status bench_check_wins(const bench_contender *contender, double known,
                           const bench_contender *other, po_error *error);

/* The median of the laps, and of their lap-by-lap ratios. */
po_estimate bench_median(const double values[BENCH_LAPS]);
po_estimate bench_ratio(const double above[BENCH_LAPS], const double below[BENCH_LAPS]);

#endif
