/* How often intervals miss, summed exactly over all that the games could show. */
#include "analysis/stats/paired.h"
#include "analysis/stats/tails.h"
#include "engine/tally/outcomes.h"
#include "tests/support/games.h"
#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

static const double ALPHAS[] = {0.05, 0.01, 0.005, 1e-3, 1e-4, 1e-6};
enum { MOST_EVENTS = 150, RARE_GAMES = 100000 };

typedef struct {
    double below, above; /* the chance that the truth lies there */
} misses;

static void count(misses *all, double chance, po_estimate estimate, double truth) {
    all->below += truth < estimate.low ? chance : 0;
    all->above += truth > estimate.high ? chance : 0;
}

/* A false verdict on a bound is a miss at one end. */
static void require_rate(misses all, double alpha, double truth, double games) {
    require(fmax(all.below, all.above) <= 1.02 * alpha && all.below + all.above <= 1.5 * alpha,
            "misses %g and %g at alpha %g, for %g in %g games", all.below, all.above, alpha, truth,
            games);
}

static void tails_match_the_binomial_distribution(void **state) {
    (void)state;
    for (unsigned games = 10; games <= 100000; games *= 10)
        for (unsigned events = 4; events < games; events += 1 + events / 2)
            for (size_t a = 0; a < PO_COUNT(ALPHAS); a++) {
                double rate = po_rate_with_tail(events, games, ALPHAS[a]);
                assert_near(gsl_cdf_binomial_Q(events - 1, rate, games) / ALPHAS[a], 1, 0.06);
            }
    assert_near(po_rate_with_tail(5, 1e15, 1e-4) * 1e15, gsl_cdf_gamma_Pinv(1e-4, 5, 1), 0.002);
}

/* The worst rates lie just beyond the ends of the intervals, so those are the grid. */
static void rates_are_covered_at_every_alpha(void **state) {
    (void)state;
    static const double sizes[] = {5, 20, 100, 1050, 1e5, 1e9};
    for (size_t a = 0; a < PO_COUNT(ALPHAS); a++)
        for (size_t s = 0; s < PO_COUNT(sizes); s++) {
            const double games = sizes[s];
            const unsigned most = (unsigned)fmin(games, 3 * MOST_EVENTS);
            po_estimate by_events[3 * MOST_EVENTS + 1];
            for (unsigned k = 0; k <= most; k++)
                by_events[k] = po_rate_interval(k, games, ALPHAS[a]);
            for (unsigned end = 1; end < 2 * MIN(most, MOST_EVENTS); end++) {
                const double rate = end % 2 ? by_events[end / 2 + 1].low * (1 - 1e-9)
                                            : by_events[end / 2 - 1].high * (1 + 1e-9);
                misses all = {0};
                for (unsigned k = 0; k <= most; k++)
                    count(&all, gsl_ran_binomial_pdf(k, rate, (unsigned)games), by_events[k], rate);
                require_rate(all, ALPHAS[a], rate, games);
            }
        }
}

static po_histogram three_values(const int32_t values[3], unsigned second, unsigned third) {
    po_histogram histogram = {0};
    po_histogram_add(&histogram, values[0], RARE_GAMES - second - third);
    if (second) po_histogram_add(&histogram, values[1], second);
    if (third) po_histogram_add(&histogram, values[2], third);
    po_histogram_sort(&histogram);
    return histogram;
}

/* An interval from games of which a few are of one kind and a few of another, and its truth. */
typedef struct {
    po_estimate (*interval)(unsigned first, unsigned second, double alpha);
    double first_moves, second_moves, usual; /* the truth follows from the expected counts */
    /* The size of an event is unknown until one comes up: of any kind, or of each. */
    enum { NEEDS_NONE, NEEDS_ANY, NEEDS_EACH } needs;
} rare_kinds;

static void check_kinds(rare_kinds kinds) {
    enum { MOST = 90 };
    static const double ratios[] = {0, 0.1, 0.5, 1};
    for (size_t a = 0; a < PO_COUNT(ALPHAS); a++) {
        g_autofree po_estimate *seen = g_new(po_estimate, MOST * MOST);
        for (unsigned i = 0; i < MOST * MOST; i++)
            seen[i] = kinds.interval(i / MOST, i % MOST, ALPHAS[a]);
        for (int step = 0; step < 50; step++)
            for (size_t r = 0; r < PO_COUNT(ratios); r++) {
                const double first = 0.2 * pow(1.11, step), second = first * ratios[r];
                const double truth =
                    kinds.usual +
                    (first * kinds.first_moves + second * kinds.second_moves) / RARE_GAMES;
                double chances[2][MOST];
                for (unsigned k = 0; k < MOST; k++) {
                    chances[0][k] = gsl_ran_poisson_pdf(k, first);
                    chances[1][k] = second > 0 ? gsl_ran_poisson_pdf(k, second) : k == 0;
                }
                misses all = {0};
                if (kinds.needs == NEEDS_EACH) chances[0][0] = 0, chances[1][0] = second == 0;
                for (unsigned i = kinds.needs == NEEDS_ANY; i < MOST * MOST; i++)
                    count(&all, chances[0][i / MOST] * chances[1][i % MOST], seen[i], truth);
                require_rate(all, ALPHAS[a], first, second);
            }
    }
}

static po_estimate share_with_ties(unsigned wins, unsigned ties, double alpha) {
    return po_rate_interval(wins + ties / 2.0, RARE_GAMES, alpha);
}

static po_estimate mean_with_rare_values(unsigned high, unsigned low, double alpha) {
    po_histogram histogram = three_values((int32_t[]){10, 60, -40}, high, low);
    po_estimate mean = po_histogram_mean(&histogram, alpha);
    po_histogram_release(&histogram);
    return mean;
}

static po_estimate gap_of_rare_wins(unsigned first, unsigned second, double alpha) {
    po_histogram winners = three_values((int32_t[]){0, 1, 2}, first, second);
    po_estimate gap = po_seat_gap_interval(&winners, 2, alpha);
    po_histogram_release(&winners);
    return gap;
}

/* One side alone scores `size` in `gains` games, and the other alone in `losses`. */
static po_estimate difference(unsigned gains, unsigned losses, int size, double alpha) {
    const po_int128 up = (po_int128)gains * size, down = (po_int128)losses * size;
    const po_sums versus = {RARE_GAMES, down, down * size, down, RARE_GAMES, .largest = size};
    const po_sums own = {RARE_GAMES, up,         up * size,      up,  RARE_GAMES, 0, up,
                         down,       RARE_GAMES, gains + losses, size};
    return po_paired_difference((po_side){&own, 1, size == 1}, (po_side){&versus, 1, size == 1},
                                RARE_GAMES, alpha);
}

static po_estimate difference_in_wins(unsigned gains, unsigned losses, double alpha) {
    return difference(gains, losses, 1, alpha);
}

static po_estimate difference_in_points(unsigned gains, unsigned losses, double alpha) {
    return difference(gains, losses, 50, alpha);
}

static void shares_with_ties_are_covered(void **state) {
    (void)state;
    check_kinds((rare_kinds){share_with_ties, 1, 0.5});
}

static void means_of_rare_values_are_covered(void **state) {
    (void)state;
    check_kinds((rare_kinds){mean_with_rare_values, 50, -50, 10, NEEDS_EACH});
}

static void gaps_between_rare_wins_are_covered(void **state) {
    (void)state;
    check_kinds((rare_kinds){gap_of_rare_wins, 1, -1});
}

static void differences_in_few_games_are_covered(void **state) {
    (void)state;
    check_kinds((rare_kinds){difference_in_wins, 1, -1});
    check_kinds((rare_kinds){difference_in_points, 50, -50, .needs = NEEDS_ANY});
}

/* Each value is its rank, so the interval tells how many games may lie below the percentile. */
static void far_percentiles_are_covered(void **state) {
    (void)state;
    static const double shares[] = {0.001, 0.01, 0.1, 0.5, 0.95, 0.99};
    po_histogram ranks = {0};
    for (unsigned games = 1; games <= 2000; games++) {
        po_histogram_add(&ranks, (int32_t)games, 1);
        if (games % 37) continue;
        po_histogram_sort(&ranks);
        for (size_t a = 0; a < PO_COUNT(ALPHAS); a++)
            for (size_t s = 0; s < PO_COUNT(shares); s++) {
                const po_estimate ends = po_percentile_interval(&ranks, shares[s], ALPHAS[a]);
                misses all = {0};
                if (isfinite(ends.low))
                    all.below = gsl_cdf_binomial_P((unsigned)ends.low - 1, shares[s], games);
                if (isfinite(ends.high))
                    all.above = gsl_cdf_binomial_Q((unsigned)ends.high - 1, shares[s], games);
                require_rate(all, ALPHAS[a], shares[s], games);
            }
    }
    po_histogram_release(&ranks);
}

/* Scores of -3 to 3 differ by -6 to 6. With no variance, only the term for the range is left. */
static void the_bernstein_range_spans_both_signs(void **state) {
    (void)state;
    const po_sums sums = {1001, 3, 9009, 3, 1001, .largest = 3};
    const po_side side = {&sums, 1, .is_signed = true};
    assert_near(po_bernstein_difference(side, side, 1001, 0.05).high, 7 * 12 * log(80) / 3000,
                1e-12);
}

static void games_to_settle_are_usable_or_missing(void **state) {
    (void)state;
    assert_near(po_games_to_settle((po_estimate){0.02, 0, 0.04}, -1, 0.01, 1100), 7000, 0);
    assert_true(isnan(po_games_to_settle((po_estimate){0.01, 0, 0.07}, -1, 0.01, 1000)));
    assert_true(isnan(po_games_to_settle((po_estimate){0.0101, 0, 0.07}, -1, 0.01, 1000)));
    assert_true(isnan(po_games_to_settle((po_estimate){0.02, 0, 0.04}, -1, 0.01, 1e12)));
    assert_true(isnan(po_games_to_settle(po_no_estimate(), -1, 0.01, 1000)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_match_the_binomial_distribution),
        cmocka_unit_test(rates_are_covered_at_every_alpha),
        cmocka_unit_test(shares_with_ties_are_covered),
        cmocka_unit_test(means_of_rare_values_are_covered),
        cmocka_unit_test(gaps_between_rare_wins_are_covered),
        cmocka_unit_test(differences_in_few_games_are_covered),
        cmocka_unit_test(far_percentiles_are_covered),
        cmocka_unit_test(the_bernstein_range_spans_both_signs),
        cmocka_unit_test(games_to_settle_are_usable_or_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
