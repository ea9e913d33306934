#include "bench/bench.h"
#include "engine/play/play.h"
#include "tests/support/assertions.h"
#include <math.h>

static void the_median_ignores_one_lap_at_each_end(void **state) {
    (void)state;
    po_estimate median = bench_median((double[]){5, 900, 2, 7, 0, 8, 3, 6, 4});
    assert_true(median.mean == 5 && median.low == 2 && median.high == 8);
}

static void a_change_of_pace_cancels_in_a_ratio(void **state) {
    (void)state;
    po_estimate ratio = bench_ratio((double[]){3, 3, 6, 6, 9, 30, 30, 3, 3},
                                    (double[]){1, 1, 2, 2, 3, 10, 10, 1, 1});
    assert_true(ratio.mean == 3 && ratio.low == 3 && ratio.high == 3);
}

static void a_baseline_that_plays_another_game_is_caught(void **state) {
    (void)state;
    po_error error;
    bench_contender right = {"right", .played = 1e6, .won = 575500};
    bench_contender wrong = {"wrong", .played = 1e6, .won = 585000};
    assert_int_equal(bench_check_wins(&right, 0.575, &wrong, &error), PO_OK);
    assert_int_equal(bench_check_wins(&wrong, 0.575, &wrong, &error), PO_FAILED);
    assert_int_equal(bench_check_wins(&wrong, NAN, &right, &error), PO_FAILED);
    assert_string_equal(
        error.message,
        "wrong plays another game: seat 1 wins 58.500% of 1000000 games, not 57.550%");
}

static uint64_t digest_of(const po_scenario *scenario) {
    po_error error;
    bench_contender engine;
    uint64_t digest = 0;
    assert_int_equal(bench_engine(scenario, false, po_isa_best(), 1, NULL, &engine, &error), PO_OK);
    assert_int_equal(bench_engine_digest(&engine, 1000, &digest, &error), PO_OK);
    bench_contender_clear(&engine);
    return digest;
}

/* With one die each, the dragon and both knights decide exactly once. */
static void a_profile_counts_decisions_and_leaves_the_scenario_as_it_was(void **state) {
    (void)state;
    po_error error;
    g_autofree bench_workload *workload = g_new0(bench_workload, 1);
    g_autoptr(po_inputs) inputs = po_inputs_new(NULL);
    g_autoptr(po_scenario) scenario = NULL;
    ref_read_words("dragonslayer mode=fight dice=6 1:random :cover", &workload->words);
    assert_int_equal(bench_build(workload, inputs, &scenario, &error), PO_OK);
    uint64_t digest = digest_of(scenario);
    po_isa isa = po_isa_best();
    const po_game *game = scenario->library->game.by_isa[isa];
    const po_agent *agent = scenario->seats[2]->code.by_isa[isa];

    bench_profile profile;
    assert_int_equal(bench_take_profile(scenario, false, isa, 1024, 0.001, &profile, &error),
                     PO_OK);
    assert_true(profile.decisions == 3 && profile.useful_lanes == 1);
    assert_ptr_equal(scenario->library->game.by_isa[isa], game);
    assert_ptr_equal(scenario->seats[2]->code.by_isa[isa], agent);
    assert_int_equal(digest_of(scenario), digest);
}

static void the_scalar_duel_lasts_as_long_as_the_engines(void **state) {
    (void)state;
    enum { GAMES = 400000 };
    po_error error;
    g_autofree bench_workload *workload = g_new0(bench_workload, 1);
    g_autoptr(po_inputs) inputs = po_inputs_new(NULL);
    g_autoptr(po_scenario) scenario = NULL;
    ref_read_words("robots mode=duel :brawler", &workload->words);
    assert_int_equal(bench_build(workload, inputs, &scenario, &error), PO_OK);
    po_tally *tally = po_tally_for(&scenario->schema);
    assert_int_equal(po_play_range(scenario, 1, 0, GAMES, po_isa_best(), 1, tally, &error), PO_OK);
    const po_moments rounds =
        po_histogram_moments(&tally->outcomes[po_find_outcome(&scenario->schema, "rounds")]);
    po_tally_free(tally);
    const double scalar = (double)bench_scalar_brawls(0, 10 * GAMES).rounds / (10 * GAMES);
    /* The rounds have a deviation of 1.31, so this is four standard errors. */
    assert_true(fabs(scalar - (double)rounds.sum / GAMES) < 0.0087);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_ignores_one_lap_at_each_end),
        cmocka_unit_test(a_change_of_pace_cancels_in_a_ratio),
        cmocka_unit_test(a_baseline_that_plays_another_game_is_caught),
        cmocka_unit_test(the_scalar_duel_lasts_as_long_as_the_engines),
        cmocka_unit_test(a_profile_counts_decisions_and_leaves_the_scenario_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
