/* The examples against known answers, and the searches that go back to a script's positions. */
#include "solvers/exact.h"
#include "tests/scripting/scripts.h"
#include <stdio.h>

enum { MOST_GOAL = 100, BEST_PLAY = 0 };

typedef double pig_table[MOST_GOAL][MOST_GOAL];

static double pig_turn(pig_table start, int goal, int at, int mine, int rival) {
    double wins[MOST_GOAL + 6] = {0};
    for (int stake = goal - mine + 5; stake >= 0; stake--) {
        wins[stake] = 1;
        if (mine + stake >= goal) continue;
        double hold = 1 - start[rival][mine + stake], roll = (1 - start[rival][mine]) / 6;
        for (int die = 2; die <= 6; die++) roll += wins[stake + die] / 6;
        wins[stake] = at == BEST_PLAY ? (stake ? fmax(hold, roll) : roll)
                      : stake >= at   ? hold
                                      : roll;
    }
    return wins[0];
}

/* The first player's chance, by value iteration over the scores at the start of a turn. */
static double pig_value(int goal, int at) {
    static pig_table start;
    for (int sum = 2 * goal - 2; sum >= 0; sum--)
        for (int mine = sum < goal ? 0 : sum - goal + 1; 2 * mine <= sum; mine++)
            for (int pass = 0; pass < 40; pass++) {
                start[mine][sum - mine] = pig_turn(start, goal, at, mine, sum - mine);
                start[sum - mine][mine] = pig_turn(start, goal, at, sum - mine, mine);
            }
    return start[0][0];
}

static double solved(scripts request, po_problem problem) {
    po_scenario *scenario = scenario_of(request);
    po_solution *solution = NULL;
    po_error error;
    assert_ok(po_solve(scenario, &problem, &solution, &error), error);
    double value = solution->value;
    po_solution_free(solution);
    po_scenario_free(scenario);
    return value;
}

static void pig_agrees_with_value_iteration(void **state) {
    (void)state;
    assert_near(pig_value(100, 20), 0.534698, 5e-7);
    assert_near(script_mean(SCRIPTS("examples/pig.lua"), 4000, "win.1"), 0.534698, 0.03);
    assert_near(script_exactly(SCRIPTS("examples/pig.lua goal=30 :hold:at=12"), "win.1"),
                pig_value(30, 12), 1e-9);
    assert_near(solved(SCRIPTS("examples/pig.lua goal=12"), (po_problem){0}),
                pig_value(12, BEST_PLAY), 1e-9);
}

static void craps_wins_244_in_495(void **state) {
    (void)state;
    assert_near(script_exactly(SCRIPTS("examples/craps.lua"), "win.1"), 244 / 495., 1e-12);
    assert_near(script_exactly(SCRIPTS("examples/craps.lua"), "throws"), 557 / 165., 1e-9);
}

static void threads_change_no_digest(void **state) {
    (void)state;
    const char *games[] = {"examples/pig.lua 2:random", "examples/craps.lua",
                           "examples/skirmish.lua 2:random +1=banner", "examples/flood.lua",
                           "catalog/templates/game.lua players=3"};
    for (int i = 0; i < PO_COUNT(games); i++)
        assert_int_equal(script_digest(SCRIPTS(games[i]), 120, po_isa_best(), 1),
                         script_digest(SCRIPTS(games[i]), 120, PO_ISA_SCALAR, 3));
}

/* The seat that leaves a multiple of four wins, and from 10 that is the first. */
static const char nim[] = "game{hidden = false} decision('take') function play()\n"
                          "local left, seat = 10, 1 while true do\n"
                          "  left = left - ask(seat, 'take', {}, range(1, math.min(3, left)))\n"
                          "  if left == 0 then return seat end seat = 3 - seat end end";

static void searches_need_no_strategy_and_no_position(void **state) {
    (void)state;
    assert_near(solved(SCRIPTS(.game = nim), (po_problem){0}), 1, 0);
    assert_near(script_mean(SCRIPTS("game.lua 1:optimal", nim), 100, "win.1"), 1, 0);
    assert_true(script_exactly(SCRIPTS(.game = nim), "win.1") < 0.55);
    scripts searching = {"game.lua 1:rollout:effort=60", nim};
    assert_true(script_mean(searching, 40, "win.1") > 0.8);
    assert_int_equal(script_digest(searching, 12, PO_ISA_SCALAR, 1),
                     script_digest(searching, 12, PO_ISA_SCALAR, 3));
}

static void optimal_plays_a_game_with_positions(void **state) {
    (void)state;
    const char *words = "examples/flood.lua crew=1 holes=2 depth=6";
    char best[128];
    snprintf(best, sizeof best, "%s :optimal", words);
    double value = solved(SCRIPTS(words), (po_problem){0});
    assert_true(value > script_exactly(SCRIPTS(words), "win.1") + 0.01);
    assert_near(script_mean(SCRIPTS(best), 3000, "win.1"), value, 0.04);
}

static void a_rollout_cannot_see_the_dice(void **state) {
    (void)state;
    const char *game = "game{seats = 1, hidden = false} decision('guess') function play()\n"
                       "return ask(1, 'guess', {}, range(1, 4)) == roll(4) end";
    assert_near(script_mean(SCRIPTS("game.lua :rollout:effort=20", game), 300, "win.1"), 0.25, 0.1);
}

static void what_is_shown_is_part_of_the_position(void **state) {
    (void)state;
    const char *game = "game{seats = 1, hidden = false} decision('guess') function play()\n"
                       "local die = roll(4) position()\n"
                       "return ask(1, 'guess', {die = die}, range(1, 4)) == die end";
    assert_near(
        script_exactly(SCRIPTS("game.lua :agent.lua", game, "function decide() return 1 end"),
                       "win.1"),
        0.25, 1e-12);
}

static void assert_not_exact(scripts request, const char *reason) {
    po_scenario *scenario = scenario_of(request);
    po_evaluation *evaluation = NULL;
    po_error error;
    assert_true(po_evaluate(scenario, &(po_exact_limits){0}, &evaluation, &error) != PO_OK);
    assert_contains(error.message, reason);
    po_scenario_free(scenario);
}

static void what_cannot_work_says_why(void **state) {
    (void)state;
    assert_script_refused(SCRIPTS("tests/solvers/games/liar.lua 1:rollout"),
                          "*hides something*on_redraw*playout learn*");
    assert_script_refused(SCRIPTS("examples/skirmish.lua 1:optimal"),
                          "*too large to solve*playout learn*");
    assert_not_exact(SCRIPTS(.game = "function play() position() while roll(6) < 6 do end end"),
                     "position(...)");
    assert_not_exact(SCRIPTS(.game = "function play() math.random() end"),
                     "too many outcomes to enumerate");
    const char *noting = "function decide(_, _, moves, notes) return moves[1] end";
    assert_not_exact(SCRIPTS("game.lua :agent.lua", nim, noting), "notes");
    assert_script_fails(SCRIPTS("game.lua :rollout:base=agent.lua", nim, noting),
                        "*an agent with notes cannot*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pig_agrees_with_value_iteration),
        cmocka_unit_test(craps_wins_244_in_495),
        cmocka_unit_test(threads_change_no_digest),
        cmocka_unit_test(searches_need_no_strategy_and_no_position),
        cmocka_unit_test(optimal_plays_a_game_with_positions),
        cmocka_unit_test(a_rollout_cannot_see_the_dice),
        cmocka_unit_test(what_is_shown_is_part_of_the_position),
        cmocka_unit_test(what_cannot_work_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
