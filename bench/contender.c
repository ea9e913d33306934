#include "bench/bench.h"

#include "engine/isa.h"
#include "engine/play/stage.h"
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

enum { GAME_STEP = 32 };
/* The fastest baselines take dice from 16 bits without rejection, which shifts a rate a little. */
static const double DICE_BIAS = 5e-4, STANDARD_ERRORS = 6;

void bench_contender_clear(void *contender) {
    bench_contender *own = contender;
    if (own->release) own->release(own->state);
}

po_status bench_take_lap(bench_contender *contender, int lap, po_error *error) {
    bench_lap taken = {.first = contender->next_game, .games = contender->lap_games};
    double clock_began = po_seconds(), began = po_thread_seconds();
    PO_TRY(contender->play(contender, &taken, error));
    double seconds = po_thread_seconds() - began;
    double clock_seconds = po_seconds() - clock_began;
    if (contender->threads > 1) seconds = clock_seconds;
    if (taken.seconds > 0) seconds = taken.seconds;
    contender->rates[lap] = (double)taken.games / fmax(seconds, 1e-9);
    contender->clock_rates[lap] = (double)taken.games / fmax(clock_seconds, 1e-9);
    contender->played += (double)taken.games;
    contender->won += (double)taken.wins;
    contender->next_game += (taken.games / PO_PAGE_GAMES + 1) * PO_PAGE_GAMES;
    return PO_OK;
}

po_status bench_warm_up(bench_contender *contender, double lap_seconds, po_error *error) {
    /* The first lap may include compiling, or starting threads. */
    contender->lap_games = GAME_STEP;
    PO_TRY(bench_take_lap(contender, 0, error));
    /* A short lap is mostly setting up, so its rate says too little: go on while laps still grow.
     */
    for (uint64_t tried = 0; contender->lap_games > tried + tried / 2;) {
        tried = contender->lap_games;
        PO_TRY(bench_take_lap(contender, 0, error));
        contender->lap_games =
            ((uint64_t)(contender->rates[0] * lap_seconds) / GAME_STEP + 1) * GAME_STEP;
    }
    return PO_OK;
}

po_status bench_check_wins(const bench_contender *contender, double known,
                           const bench_contender *other, po_error *error) {
    double rate = contender->won / contender->played;
    double expected = isnan(known) ? other->won / other->played : known;
    /* No rate varies more than one of a half. */
    double variance = 0.25 / contender->played + (isnan(known) ? 0.25 / other->played : 0);
    if (fabs(rate - expected) <= STANDARD_ERRORS * sqrt(variance) + DICE_BIAS) return PO_OK;
    return PO_FAIL(error, "%s plays another game: seat 1 wins %.3f%% of %.0f games, not %.3f%%",
                   contender->name ? contender->name : po_isa_name(contender->isa), 100 * rate,
                   contender->played, 100 * expected);
}

po_estimate bench_median(const double values[BENCH_LAPS]) {
    double sorted[BENCH_LAPS];
    memcpy(sorted, values, sizeof sorted);
    gsl_sort(sorted, 1, BENCH_LAPS);
    return (po_estimate){sorted[BENCH_LAPS / 2], sorted[1], sorted[BENCH_LAPS - 2]};
}

po_estimate bench_ratio(const double above[BENCH_LAPS], const double below[BENCH_LAPS]) {
    double ratios[BENCH_LAPS];
    for (int lap = 0; lap < BENCH_LAPS; lap++) ratios[lap] = above[lap] / below[lap];
    return bench_median(ratios);
}
