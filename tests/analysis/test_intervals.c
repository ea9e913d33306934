#include "analysis/stats/totals.h"
#include "tests/support/games.h"

static const double ALPHA = 0.05;

static bool covers(po_estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
}

static void rates_match_worked_examples(void **state) {
    (void)state;
    /* Wilson's formula, worked out to four places. */
    po_estimate rate = po_rate_interval(81, 263, ALPHA);
    assert_near(rate.low, 0.2553, 5e-5);
    assert_near(rate.high, 0.3662, 5e-5);
    assert_near(po_rate_interval(0, 20, ALPHA).high, 0.1611, 5e-5);
    assert_near(po_rate_interval(20, 20, ALPHA).high, 1, 0);
    assert_near(po_rate_interval(1, 1000, ALPHA).low, -log(0.975) / 1000, 1e-9);
    assert_near(po_student_critical(ALPHA, 999), po_student_critical(ALPHA, 1000), 3e-6);
}

static void rare_rates_are_covered(void **state) {
    (void)state;
    for (int tenths = 1; tenths < 100; tenths++) {
        double expected = tenths / 10.0, chance = exp(-expected), coverage = 0;
        for (int events = 0; events < 60; events++) {
            coverage += chance * covers(po_rate_interval(events, 1e6, ALPHA), expected / 1e6);
            chance *= expected / (events + 1);
        }
        require(coverage > 0.915, "%.3f at %.1f expected events", coverage, expected);
    }
}

static void estimates_hold_at_10_to_the_15_games(void **state) {
    (void)state;
    po_estimate rate = po_rate_interval(2.5e14, 1e15, ALPHA);
    assert_near((rate.high - rate.low) / 2, 1.959964 * sqrt(0.25 * 0.75 / 1e15), 1e-13);
    po_histogram histogram = {0};
    po_histogram_add(&histogram, 2000000000, 500000000000000);
    po_histogram_add(&histogram, 2000000002, 500000000000000);
    po_moments moments = po_histogram_moments(&histogram);
    assert_near(po_standard_deviation(moments), 1, 1e-12);
    assert_near(po_mean_interval(moments, ALPHA).mean, 2000000001, 0);
    assert_near(po_percentile_interval(&histogram, 0.51, ALPHA).low, 2000000002, 0);
    po_histogram_release(&histogram);
}

static void intervals_of_real_games_cover_95_in_100(void **state) {
    (void)state;
    enum { RUNS = 2000, GAMES = 1000 };
    /* With a d4 and then a d6 each, a lone knight reaches the second round in 10 of 16 cases. */
    po_scenario *fight = scenario_from("dragonslayer mode=fight 1:random :cover");
    po_scenario *short_fight =
        scenario_from("dragonslayer mode=fight players=2 knave=no dice=4/6 :ascending");
    int wins = 0, gaps = 0, means = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        po_tally *tally = po_tally_for(&fight->schema), *other = po_tally_for(&short_fight->schema);
        po_error error;
        assert_ok(po_play_range(fight, seed, 1 << 20, GAMES, po_isa_best(), 1, tally, &error),
                  error);
        assert_ok(po_play_range(short_fight, seed, 1 << 20, GAMES, po_isa_best(), 1, other, &error),
                  error);
        wins += covers(po_rate_interval(mean_in(fight, tally, "win.1") * GAMES, GAMES, ALPHA),
                       0.5749589699);
        gaps += covers(po_seat_gap_interval(&tally->outcomes[PO_OUTCOME_WINNERS], 3, ALPHA),
                       1.5 * 0.5749589699 - 0.5);
        means += covers(
            po_mean_interval(po_histogram_moments(
                                 &other->outcomes[po_find_outcome(&short_fight->schema, "rounds")]),
                             ALPHA),
            1 + 10.0 / 16);
        po_tally_free(tally);
        po_tally_free(other);
    }
    assert_in_range(wins, 0.935 * RUNS, 0.965 * RUNS);
    assert_in_range(means, 0.935 * RUNS, 0.965 * RUNS);
    assert_in_range(gaps, 0.95 * RUNS, 0.995 * RUNS);
    po_scenario_free(fight);
    po_scenario_free(short_fight);
}

static void percentiles_are_covered(void **state) {
    (void)state;
    int covered = 0;
    for (uint64_t run = 0; run < 1000; run++) {
        po_histogram uniform = {0};
        for (uint64_t i = 0; i < 400; i++)
            po_histogram_add(&uniform, (int32_t)(po_mix(run * 400 + i + 1) % 1000000), 1);
        po_histogram_sort(&uniform);
        covered += covers(po_percentile_interval(&uniform, 0.9, ALPHA), 900000);
        po_histogram_release(&uniform);
    }
    assert_in_range(covered, 940, 985);
}

/* Both sides roll the same d100. One always counts it; the other counts it, plus 2 or 4, in half
 * the games. So the difference is 3, and far sharper than the two means are. */
static void paired_differences_are_covered_with_missing_scores(void **state) {
    (void)state;
    enum { RUNS = 2000, GAMES = 500 };
    int covered = 0;
    for (uint64_t run = 0; run < RUNS; run++) {
        int32_t scores[2][GAMES];
        for (uint64_t i = 0; i < GAMES; i++) {
            uint64_t r = po_mix(run * GAMES + i + 1);
            scores[0][i] = (int32_t)(r % 100);
            scores[1][i] = r >> 40 & 1 ? scores[0][i] + (r >> 41 & 1 ? 2 : 4) : PO_NOT_RECORDED;
        }
        po_totals totals[2];
        for (int side = 0; side < 2; side++) {
            po_totals_begin(&totals[side], PO_ISA_SCALAR, GAMES);
            po_totals_add(&totals[side], scores[side]);
        }
        po_sums first = {0}, second = {0};
        po_sums_add(&first, &totals[0], NULL);
        po_sums_add(&second, &totals[1], &totals[0]);
        covered += covers(
            po_paired_difference((po_side){&second, 1}, (po_side){&first, 1}, GAMES, ALPHA), 3);
    }
    assert_in_range(covered, 0.935 * RUNS, 0.965 * RUNS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_match_worked_examples),
        cmocka_unit_test(rare_rates_are_covered),
        cmocka_unit_test(estimates_hold_at_10_to_the_15_games),
        cmocka_unit_test(intervals_of_real_games_cover_95_in_100),
        cmocka_unit_test(percentiles_are_covered),
        cmocka_unit_test(paired_differences_are_covered_with_missing_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
