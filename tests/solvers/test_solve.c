#include "tests/solvers/answers.h"

static double value_of(const char *words, po_problem problem) {
    po_scenario *scenario = scenario_from("%s", words);
    po_solution *solution = solution_of(scenario, problem);
    double value = solution->value;
    po_solution_free(solution);
    po_scenario_free(scenario);
    return value;
}

static void the_lone_knight_has_its_known_value(void **state) {
    (void)state;
    assert_near(value_of(LONE_KNIGHT, (po_problem){0}), 0.646698264388, 1e-12);
}

static void a_war_without_a_winner_counts_half_between_two_sides(void **state) {
    (void)state;
    assert_near(value_of(WAR, (po_problem){0}), (305 + 771 / 2.0) / 7776, 1e-14);
    assert_near(value_of(WAR ":raider", (po_problem){.reply = true}), 305 / 7776.0, 1e-14);
}

static void two_knights_are_one_side_like_knight_and_knave(void **state) {
    (void)state;
    assert_near(value_of(FIGHT "dice=3/4/6", (po_problem){0}),
                value_of(FIGHT "dice=3/4/6 players=2", (po_problem){0}), 1e-14);
}

enum { PIG_GOAL = 12 };

/* The rules of Pig written out again, and iterated. */
static double pig_value(void) {
    static double wins[PIG_GOAL][PIG_GOAL][PIG_GOAL];
    for (int step = 0; step < 200 * PIG_GOAL * PIG_GOAL; step++) {
        const int mine = step % PIG_GOAL, rival = step / PIG_GOAL % PIG_GOAL;
        for (int stake = PIG_GOAL - 1 - mine; stake >= 0; stake--) {
            double roll = 1 - wins[rival][mine][0];
            for (int face = 2; face <= 6; face++)
                roll += mine + stake + face >= PIG_GOAL ? 1 : wins[mine][rival][stake + face];
            wins[mine][rival][stake] = fmax(roll / 6, 1 - wins[rival][mine + stake][0]);
        }
    }
    return wins[0][0][0];
}

static void pig_agrees_with_plain_value_iteration(void **state) {
    (void)state;
    assert_near(value_of("../../examples/pig.lua goal=12", (po_problem){0}), pig_value(), 1e-12);
    assert_near(exact_mean("../../examples/pig.lua goal=12 :optimal", "win.1"), pig_value(), 1e-11);
}

static void best_play_does_not_go_round_in_circles(void **state) {
    (void)state;
    assert_near(exact_mean("games/stall.lua :optimal", "win.1"), 2 / 3.0, 1e-14);
}

/* Rerolls make this a game in which the best move depends on the position. */
static void no_reply_beats_best_play_and_best_replies_beat_the_rest(void **state) {
    (void)state;
#define GAME SMALL_MATCH "max_fights=5 instant_win=6 "
    const double value = value_of(GAME, (po_problem){0});
    const double first = exact_mean(GAME "1:optimal 2:random", "win.1");
    const double second = exact_mean(GAME "1:optimal 2:random", "win.2");
    assert_true(first + (1 - first - second) / 2 > value + 0.01);
    const double reply = value_of(GAME ":random", (po_problem){.reply = true});
    assert_true(reply > first + 1e-4);
    assert_near(exact_mean(GAME "1:optimal:against=random 2:random", "win.1"), reply, 1e-11);
    assert_mean_is(GAME "1:optimal:against=random,seat=1 2:random", 50000, "win.1", reply);
    assert_true(value_of(GAME ":optimal", (po_problem){.reply = true}) <= value + 1e-11);
}

/* Keep a 5 or 6 and then a 4 or more, for 14/3; the other way round gives 7/3. */
static void a_metric_can_be_the_goal(void **state) {
    (void)state;
    assert_near(exact_mean("games/keep.lua :optimal:maximize=score", "score"), 14 / 3.0, 1e-14);
    assert_near(exact_mean("games/keep.lua :optimal:minimize=score", "score"), 7 / 3.0, 1e-14);
    assert_near(exact_mean("games/keep.lua :optimal:maximize=pips", "pips"), 10.5, 1e-14);
    assert_near(exact_mean("games/keep.lua :optimal:minimize=pips", "pips"), 3.5, 1e-14);
}

static void optimal_plays_the_same_on_every_instruction_set(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from(SMALL_MATCH "max_fights=5 1:optimal 2:random");
    po_tally *wide = po_tally_for(&scenario->schema), *narrow = po_tally_for(&scenario->schema);
    po_error error;
    assert_ok(po_play_range(scenario, 1, 0, 3000, po_isa_best(), 2, wide, &error), error);
    assert_ok(po_play_range(scenario, 1, 0, 3000, PO_ISA_SCALAR, 1, narrow, &error), error);
    assert_true(po_tally_digest(wide) == po_tally_digest(narrow));
    po_tally_free(wide);
    po_tally_free(narrow);
    po_scenario_free(scenario);
}

static void a_reply_fails_clearly_against_another_agent(void **state) {
    (void)state;
    po_scenario *scenario =
        scenario_from(LONE_KNIGHT "dice=4/6 1:ascending 2:optimal:against=descending");
    po_evaluation *evaluation;
    po_error error;
    assert_int_equal(po_evaluate(scenario, NULL, &evaluation, &error), PO_FAILED);
    assert_contains(error.message, "cannot arise in the game that was solved");
    po_scenario_free(scenario);
}

static void what_cannot_be_solved_says_why(void **state) {
    (void)state;
    assert_refused("fantos :optimal", "too large to solve");
    assert_refused("dragonslayer :optimal", "with 3 sides");
    assert_refused(LONE_KNIGHT ":optimal:max_positions=50", "limit of 50 positions");
    assert_refused(LONE_KNIGHT ":optimal:against=cover,seat=3", "there is no seat 3");
    assert_refused(LONE_KNIGHT ":optimal:seat=1", "seat goes with against");
    assert_refused("games/keep.lua :optimal", "name a metric");
    assert_refused("games/keep.lua :optimal:maximize=scor", "did you mean 'score'");
    assert_refused("games/keep.lua :optimal:maximize=early", "not every game records it");
}

static void the_advice_is_the_known_strategy(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from("games/keep.lua");
    const po_goal score = {po_find_outcome(&scenario->schema, "score"), false};
    po_solution *solution = solution_of(scenario, (po_problem){.goal = score});
    po_advice advice = {0};
    po_error error;
    assert_ok(po_advise(scenario, solution, NULL, &advice, &error), error);
    const struct {
        const char *when, *play;
        double times;
    } lines[] = {{"face <= 3", "again", 0.5 + 2 / 3.0 / 2},
                 {"face = 4, left = 1", "keep", 2 / 3.0 / 6},
                 {"face = 4, left = 2", "again", 1 / 6.0},
                 {"face >= 5", "keep", 1 / 3.0 + 2 / 3.0 / 3}};
    require(advice.count == 4, "%zu lines", advice.count);
    for (size_t i = 0; i < advice.count; i++) {
        assert_string_equal(advice.at[i].when, lines[i].when);
        assert_string_equal(advice.at[i].play, lines[i].play);
        assert_near(advice.at[i].times, lines[i].times, 1e-14);
        assert_near(advice.at[i].loss, 0, 1e-14);
    }
    free(advice.at);
    po_solution_free(solution);
    po_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lone_knight_has_its_known_value),
        cmocka_unit_test(a_war_without_a_winner_counts_half_between_two_sides),
        cmocka_unit_test(two_knights_are_one_side_like_knight_and_knave),
        cmocka_unit_test(pig_agrees_with_plain_value_iteration),
        cmocka_unit_test(best_play_does_not_go_round_in_circles),
        cmocka_unit_test(no_reply_beats_best_play_and_best_replies_beat_the_rest),
        cmocka_unit_test(a_metric_can_be_the_goal),
        cmocka_unit_test(optimal_plays_the_same_on_every_instruction_set),
        cmocka_unit_test(a_reply_fails_clearly_against_another_agent),
        cmocka_unit_test(what_cannot_be_solved_says_why),
        cmocka_unit_test(the_advice_is_the_known_strategy),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
