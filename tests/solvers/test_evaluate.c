#include "tests/solvers/answers.h"

static void fights_have_their_known_answers(void **state) {
    (void)state;
    assert_near(exact_mean(FIGHT ":ascending", "win.1"), 0.7151405342, 1e-10);
    assert_near(exact_mean(LONE_KNIGHT ":ascending", "win.1"), 0.824354, 1e-6);
    assert_near(exact_mean(LONE_KNIGHT "1:ascending 2:descending", "win.1"), 0.501931, 1e-6);
    assert_near(exact_mean(LONE_KNIGHT "1:descending 2:ascending", "win.1"), 0.974930, 1e-6);
    assert_near(exact_mean(LONE_KNIGHT ":descending", "win.1"), 0.646698264388, 1e-12);
}

static void the_fantos_example_has_its_known_answer(void **state) {
    (void)state;
    assert_near(exact_mean(WAR ":raider", "win.1"), 305 / 7776.0, 1e-14);
    assert_near(exact_mean(WAR ":raider", "win.2"), 6700 / 7776.0, 1e-14);
}

static void games_whose_positions_repeat_have_their_known_answers(void **state) {
    (void)state;
    assert_near(exact_mean("../../examples/craps.lua", "win.1"), 244 / 495.0, 1e-13);
    assert_near(exact_mean("../../examples/craps.lua", "throws"), 557 / 165.0, 1e-12);
}

static void a_loop_of_draws_ends_where_its_chance_is_negligible(void **state) {
    (void)state;
    assert_near(exact_mean("games/explode.lua", "total"), 4.2, 1e-13);
}

static void assert_simulation_agrees(const char *words, const char *quantity) {
    assert_mean_is(words, 100000, quantity, exact_mean(words, quantity));
}

static void simulation_agrees(void **state) {
    (void)state;
    assert_simulation_agrees(FIGHT "dice=4/6/8 1:random :cover", "win.2");
    assert_simulation_agrees(SMALL_MATCH "max_fights=6 :random", "capped");
    assert_simulation_agrees(SMALL_MATCH "max_fights=6 :random", "rerolls.1");
    assert_simulation_agrees(SMALL_MATCH "instant_win=6 :cover:reroll=true", "rounds");
    assert_simulation_agrees("fantos :raider", "damage");
    assert_simulation_agrees(WAR ":random", "bank.2");
}

static double chance_that(const po_evaluation *evaluation, int outcome, int32_t value) {
    double chance = 0;
    for (size_t ending = 0; ending < evaluation->ending_count; ending++)
        if (po_evaluation_ending(evaluation, ending)[outcome] == value)
            chance += evaluation->chances[ending];
    return chance;
}

/* The position forgets the pips, so this takes the second, finer pass. */
static void sums_and_unrecorded_metrics_get_their_distributions(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("games/keep.lua :random");
    po_evaluation *evaluation = evaluation_of(scenario);
    const int pips = po_find_outcome(&scenario->schema, "pips");
    const int early = po_find_outcome(&scenario->schema, "early");
    assert_true(evaluation->whole[pips]);
    assert_near(chance_that(evaluation, pips, 2), 0.5 / 6 + 0.25 / 36, 1e-15);
    assert_near(chance_that(evaluation, pips, 18), 0.25 / 216, 1e-15);
    assert_near(chance_that(evaluation, early, PO_NOT_RECORDED), 0.25, 1e-15);
    assert_near(evaluation->means[early], 3.5, 1e-14);
    po_evaluation_free(evaluation);
    po_scenario_free(scenario);
}

static void a_sum_that_can_grow_for_ever_has_only_a_mean(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("../../examples/craps.lua");
    po_evaluation *evaluation = evaluation_of(scenario);
    assert_true(evaluation->repeats);
    assert_false(evaluation->whole[po_find_outcome(&scenario->schema, "throws")]);
    assert_int_equal(evaluation->ending_count, 2);
    po_evaluation_free(evaluation);
    po_scenario_free(scenario);
}

static uint64_t digest_of(const char *words) {
    po_scenario *scenario = scenario_from("%s", words);
    po_evaluation *evaluation = evaluation_of(scenario);
    uint64_t digest = po_evaluation_digest(evaluation);
    po_evaluation_free(evaluation);
    po_scenario_free(scenario);
    return digest;
}

static void equal_answers_have_equal_digests(void **state) {
    (void)state;
    const uint64_t digest = digest_of(LONE_KNIGHT "dice=4/6 :descending");
    assert_true(digest == digest_of(LONE_KNIGHT "dice=4/6 :order:dice=6/4"));
    assert_true(digest != digest_of(LONE_KNIGHT "dice=4/6 :ascending"));
}

static void assert_not_evaluated(const char *words, po_exact_limits limits, po_status status,
                                 const char *cause) {
    po_scenario *scenario = scenario_from("%s", words);
    po_evaluation *evaluation;
    po_error error;
    assert_int_equal(po_evaluate(scenario, &limits, &evaluation, &error), status);
    assert_contains(error.message, cause);
    po_scenario_free(scenario);
}

static bool note_positions(void *context, uint64_t positions) {
    *(uint64_t *)context = positions;
    return true;
}

static void a_large_game_is_refused_long_before_the_limit(void **state) {
    (void)state;
    uint64_t positions = 0;
    assert_not_evaluated("dragonslayer :random", (po_exact_limits){0, {note_positions, &positions}},
                         PO_BAD_INPUT, "more than the limit of 10000000 positions");
    assert_in_range(positions, 1, PO_MOST_EVALUATED / 10);
}

static void what_cannot_be_enumerated_says_why(void **state) {
    (void)state;
    const po_exact_limits usual = {0};
    assert_not_evaluated(FIGHT ":ascending", (po_exact_limits){1000}, PO_BAD_INPUT,
                         "more than the limit of 1000 positions");
    assert_not_evaluated("robots", usual, PO_BAD_INPUT, "robots is too large to enumerate");
    assert_not_evaluated("games/explode.lua dice=30", usual, PO_BAD_INPUT, "million ways");
    assert_not_evaluated("games/lottery.lua", usual, PO_BAD_INPUT, "too many draws");
    assert_not_evaluated("games/stall.lua :games/waiter.lua", usual, PO_BAD_INPUT, "never end");
    assert_not_evaluated(LONE_KNIGHT ":rollout", usual, PO_BAD_INPUT, "has no exact answer");
}

static bool stop_at_once(void *context, uint64_t positions) {
    (void)context, (void)positions;
    return false;
}

static void the_work_can_be_interrupted(void **state) {
    (void)state;
    assert_not_evaluated(FIGHT ":ascending", (po_exact_limits){.watch.report = stop_at_once},
                         PO_FAILED, "interrupted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fights_have_their_known_answers),
        cmocka_unit_test(the_fantos_example_has_its_known_answer),
        cmocka_unit_test(games_whose_positions_repeat_have_their_known_answers),
        cmocka_unit_test(a_loop_of_draws_ends_where_its_chance_is_negligible),
        cmocka_unit_test(simulation_agrees),
        cmocka_unit_test(sums_and_unrecorded_metrics_get_their_distributions),
        cmocka_unit_test(a_sum_that_can_grow_for_ever_has_only_a_mean),
        cmocka_unit_test(equal_answers_have_equal_digests),
        cmocka_unit_test(a_large_game_is_refused_long_before_the_limit),
        cmocka_unit_test(what_cannot_be_enumerated_says_why),
        cmocka_unit_test(the_work_can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
