/* Holds an exact answer against a sample of games, which never relies on positions.
 *
 * For each value of each outcome, the number of games at it and the number up to it are binomial.
 * Chernoff's bound holds for any chance, however small, and the false alarms of all add up. */
#include "solvers/exact.h"

#include <math.h>

enum { GAMES = 10000, SEED = 0x5EED };
#define FALSE_ALARMS 1e-6
/* An exact chance may be off by this much. */
#define ROUNDING 1e-12

typedef struct {
    int32_t value;
    double chance, games;
} bar;

static int compare_bars(const void *first, const void *second) {
    const bar *a = first, *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

/* Minus the logarithm of the bound. */
static double surprise(double games, double chance) {
    const double p = fmin(fmax(chance, ROUNDING), 1 - ROUNDING), others = GAMES - games;
    return (games > 0 ? games * log(games / (GAMES * p)) : 0) +
           (others > 0 ? others * log(others / (GAMES * (1 - p))) : 0);
}

/* `bars` has room for the endings and the games. */
static bool disagrees(const po_evaluation *evaluation, const int32_t *sample, int outcome,
                      bar *bars) {
    size_t count = 0;
    for (size_t i = 0; i < evaluation->ending_count; i++)
        bars[count++] = (bar){po_evaluation_ending(evaluation, i)[outcome], evaluation->chances[i]};
    for (int game = 0; game < GAMES; game++)
        bars[count++] = (bar){sample[game * evaluation->outcome_count + outcome], 0, 1};
    qsort(bars, count, sizeof *bars, compare_bars);
    double tests = 0, most = 0;
    bar at = {0}, up_to = {0};
    for (size_t i = 0; i < count; i++) {
        at.chance += bars[i].chance;
        at.games += bars[i].games;
        if (i + 1 < count && bars[i + 1].value == bars[i].value) continue;
        up_to.chance += at.chance;
        up_to.games += at.games;
        most = fmax(most, fmax(surprise(at.games, at.chance), surprise(up_to.games, up_to.chance)));
        tests += 4; /* two, on both sides */
        at = (bar){0};
    }
    return most > log(tests * evaluation->outcome_count / FALSE_ALARMS);
}

/* For a counter that has only a mean. This is Bernstein's bound with the sample's variance. Its
 * range is a guess: that of the sample, or a single gain that is too rare to be in there. */
static bool mean_disagrees(const po_evaluation *evaluation, const int32_t *sample, int outcome) {
    const double exact = evaluation->means[outcome];
    double sum = 0, squares = 0, range = evaluation->largest_gains[outcome];
    for (int game = 0; game < GAMES; game++) {
        const double difference = sample[game * evaluation->outcome_count + outcome] - exact;
        sum += difference;
        squares += difference * difference;
        range = fmax(range, fabs(difference));
    }
    const double bias = sum / GAMES, variance = fmax(squares / GAMES - bias * bias, 0),
                 level = log(4 * evaluation->outcome_count / FALSE_ALARMS);
    return fabs(bias) > sqrt(2 * variance * level / GAMES) + 7 * range * level / (3 * GAMES);
}

po_status po_evaluation_check(po_evaluation *evaluation, const po_scenario *scenario,
                              po_error *error) {
    const size_t width = (size_t)evaluation->outcome_count;
    g_autofree int32_t *sample = g_try_new(int32_t, GAMES * width);
    g_autofree bar *bars = g_try_new(bar, evaluation->ending_count + GAMES);
    if (!sample || !bars) return PO_NO_MEMORY(error);
    po_state *state;
    PO_TRY(po_state_create(scenario, (po_state_options){0}, &state, error));
    po_error cause;
    for (size_t game = 0; game < GAMES && !evaluation->doubted; game++) {
        po_state_seed(state, SEED, game);
        if (po_state_play_game(state, sample + game * width, &cause) != PO_OK)
            evaluation->doubted = PO_SAMPLE_FAILED;
    }
    po_state_free(state);
    for (int outcome = 0; outcome < evaluation->outcome_count && !evaluation->doubted; outcome++)
        if (evaluation->whole[outcome]
                ? disagrees(evaluation, sample, outcome, bars)
                : !isnan(evaluation->means[outcome]) && mean_disagrees(evaluation, sample, outcome))
            evaluation->doubted = outcome + 1;
    return PO_OK;
}
