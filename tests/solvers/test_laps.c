/* Matches, whose positions are merged without their count of fights. */
#include "tests/solvers/answers.h"

#define LONG_MATCH "dragonslayer players=2 knave=false dice=2/3 points_to_win=6 max_fights=16 "

/* Makes the game keep its count in the key, as one that had not declared it would. */
static po_scenario *keyed_scenario(const char *words) {
    po_scenario *scenario = scenario_from("%s", words);
    scenario->schema.lap_limit = 0;
    return scenario;
}

static double chance_of(const po_evaluation *evaluation, int fights, const int32_t *like) {
    double chance = 0;
    for (size_t i = 0; i < evaluation->ending_count; i++) {
        const int32_t *ending = po_evaluation_ending(evaluation, i);
        if (ending[fights] == like[fights] &&
            ending[PO_OUTCOME_WINNERS] == like[PO_OUTCOME_WINNERS] &&
            ending[PO_OUTCOME_CAPPED] == like[PO_OUTCOME_CAPPED])
            chance += evaluation->chances[i];
    }
    return chance;
}

/* Returns the chance of a capped game. */
static double assert_evaluates_as_keyed(const char *words) {
    po_scenario *folded = scenario_from("%s", words), *keyed = keyed_scenario(words);
    po_evaluation *merged = evaluation_of(folded), *apart = evaluation_of(keyed);
    assert_true(4 * merged->positions < apart->positions);
    const int fights = po_find_outcome(&folded->schema, "fights");
    assert_true(merged->whole[fights]);
    for (int outcome = 0; outcome < merged->outcome_count; outcome++)
        assert_near(merged->means[outcome], apart->means[outcome], 1e-11);
    for (size_t i = 0; i < apart->ending_count; i++) {
        const int32_t *ending = po_evaluation_ending(apart, i);
        assert_near(chance_of(merged, fights, ending), chance_of(apart, fights, ending), 1e-13);
    }
    const double capped = merged->means[PO_OUTCOME_CAPPED];
    po_evaluation_free(merged);
    po_evaluation_free(apart);
    po_scenario_free(folded);
    po_scenario_free(keyed);
    return capped;
}

static void merged_fights_give_the_same_endings_whether_or_not_the_cap_bites(void **state) {
    (void)state;
    assert_true(assert_evaluates_as_keyed(SMALL_MATCH "max_fights=16 :random") > 0.01);
    assert_true(assert_evaluates_as_keyed(SMALL_MATCH "instant_win=6 :random") < 1e-12);
}

static void simulation_agrees(void **state) {
    (void)state;
    const char *trials[][2] = {{SMALL_MATCH "max_fights=16 :random", "capped"},
                               {SMALL_MATCH ":random", "fights"},
                               {"dragonslayer dice=2/3 points_to_win=2", "win.1"}};
    for (int i = 0; i < PO_COUNT(trials); i++)
        assert_mean_is(trials[i][0], 100000, trials[i][1], exact_mean(trials[i][0], trials[i][1]));
}

static void assert_solves_as_keyed(const char *words, po_problem problem, bool folds) {
    po_scenario *folded = scenario_from("%s", words), *keyed = keyed_scenario(words);
    po_solution *merged = solution_of(folded, problem), *apart = solution_of(keyed, problem);
    assert_int_equal(merged->key_plan.without_laps, folds);
    assert_near(merged->value, apart->value, 1e-11);
    po_solution_free(merged);
    po_solution_free(apart);
    po_scenario_free(folded);
    po_scenario_free(keyed);
}

static void fights_are_merged_only_where_best_play_is_the_same_in_all(void **state) {
    (void)state;
    assert_solves_as_keyed(SMALL_MATCH, (po_problem){0}, true);
    assert_solves_as_keyed(SMALL_MATCH ":random", (po_problem){.reply = true}, true);
    assert_solves_as_keyed(LONG_MATCH, (po_problem){0}, false);
    assert_solves_as_keyed(LONG_MATCH ":random", (po_problem){.reply = true}, false);
}

/* In the long match its moves depend on the fight, so its games must not be merged either. */
static void optimal_achieves_its_value(void **state) {
    (void)state;
    const char *games[][2] = {
        {SMALL_MATCH ":random", SMALL_MATCH "1:optimal:against=random,seat=1 2:random"},
        {LONG_MATCH ":random", LONG_MATCH "1:optimal:against=random,seat=1 2:random"}};
    for (int i = 0; i < PO_COUNT(games); i++) {
        po_scenario *scenario = scenario_from("%s", games[i][0]);
        po_solution *reply = solution_of(scenario, (po_problem){.reply = true});
        assert_near(exact_mean(games[i][1], "win.1"), reply->value, 1e-11);
        assert_mean_is(games[i][1], 20000, "win.1", reply->value);
        po_solution_free(reply);
        po_scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_fights_give_the_same_endings_whether_or_not_the_cap_bites),
        cmocka_unit_test(simulation_agrees),
        cmocka_unit_test(fights_are_merged_only_where_best_play_is_the_same_in_all),
        cmocka_unit_test(optimal_achieves_its_value),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
