#include "solvers/index.h"
#include "tests/solvers/answers.h"

#include <stdio.h>

#define SEARCHER "1:rollout:base=random,effort=200"

/* Seat 1's share of the wins lies this close to its mean, but for a chance of 1 in 10,000 on each
 * side. The bound (Hoeffding, 1963) holds for any number of games, and for shared wins. */
static double reach_of(uint64_t games) {
    return sqrt(log(10000) / (2 * (double)games));
}

/* Random rerolls drag a Dragonslayer match out, which would make this take a minute. */
static void it_beats_random_in_every_game(void **state) {
    (void)state;
    enum { BLIND_GAMES = 20000 };
    const struct {
        const char *game;
        uint64_t games;
    } trials[] = {{"dragonslayer reroll=off", 400},
                  {"fantos", 300},
                  {"fantos mode=campaign rounds=3", 120},
                  {"robots", 60},
                  {"dragoneering", 120},
                  {"power-auction", 40}};
    for (int i = 0; i < PO_COUNT(trials); i++) {
        char words[2][128];
        (void)snprintf(words[0], sizeof words[0], "%s :random", trials[i].game);
        (void)snprintf(words[1], sizeof words[1], "%s :random " SEARCHER, trials[i].game);
        const double blind = mean_of(words[0], BLIND_GAMES, "win.1") + reach_of(BLIND_GAMES);
        const double searching =
            mean_of(words[1], trials[i].games, "win.1") - reach_of(trials[i].games);
        require(searching > blind, "%s: rollout wins at least %.3f, and random at most %.3f",
                trials[i].game, searching, blind);
    }
}

static void with_enough_effort_it_finds_the_best_play_of_a_short_game(void **state) {
    (void)state;
    const char *words = LONE_KNIGHT "dice=4/20 2:ascending 1:rollout:base=ascending";
    const double best = exact_mean(LONE_KNIGHT "dice=4/20 2:ascending 1:optimal", "win.1");
    assert_true(best > exact_mean(LONE_KNIGHT "dice=4/20 :ascending", "win.1") + 0.2);
    assert_mean_is(words, 1000, "win.1", best);
}

/* A base agent meets positions that its own moves would not have led to. */
static void every_built_in_agent_can_be_the_base(void **state) {
    (void)state;
    const char *games[] = {"dragonslayer points_to_win=2", "fantos mode=campaign rounds=2",
                           "robots", "dragoneering", "power-auction"};
    for (int i = 0; i < PO_COUNT(games); i++) {
        po_scenario *plain = scenario_from("%s", games[i]);
        const po_agent *base;
        for (int n = 0; strcmp((base = po_catalog_agent(plain, n))->name, "random") != 0; n++) {
            po_scenario *scenario =
                scenario_from("%s :random 2:rollout:effort=16,base=%s", games[i], base->name);
            po_tally *tally = tally_of(scenario, 3);
            assert_int_equal(tally->games, 3);
            po_tally_free(tally);
            po_scenario_free(scenario);
        }
        po_scenario_free(plain);
    }
}

static void it_plays_lua_games_for_a_metric(void **state) {
    (void)state;
    assert_true(mean_of("games/keep.lua :rollout:maximize=score,effort=30", 200, "score") > 4.2);
    assert_true(mean_of("games/keep.lua :rollout:minimize=score,effort=30", 200, "score") < 2.8);
}

static void it_does_not_see_the_real_dice(void **state) {
    (void)state;
    assert_mean_is("games/guess.lua :rollout:effort=4,caution=0", 2000, "win.1", 0.5);
}

static po_state *first_decision_of(const po_scenario *scenario, int seat, uint64_t game) {
    po_state *state;
    po_error error;
    assert_ok(po_state_create(scenario, (po_state_options){0}, &state, &error), error);
    po_state_seed(state, 0, game);
    assert_ok(po_state_play_on(state, &error), error);
    g_autofree int32_t *move = g_new(int32_t, po_move_width(&scenario->schema));
    while (state->turn != seat) {
        assert_ok(po_state_agent_move(state, move, &error), error);
        assert_ok(po_state_apply(state, move, &error), error);
    }
    return state;
}

enum { GAMES = 300 };

/* The first two legal moves of seat 2, each in GAMES imagined games. */
static void imagine(const char *words, po_isa isa, double *scores) {
    po_scenario *scenario = scenario_from("%s", words);
    po_state *real = first_decision_of(scenario, 1, 7);
    po_move_list legal = {0};
    po_rollouts *rollouts;
    po_error error;
    assert_ok(po_state_legal_moves(real, 1, &legal, &error), error);
    const size_t width = po_move_width(&scenario->schema);
    require(legal.count == 2 * width, "%s offers no choice", words);
    assert_ok(po_rollouts_create(scenario->seats[1], (po_goal){0}, isa, &rollouts, &error), error);
    assert_ok(po_rollouts_begin(rollouts, real, 5, &error), error);
    const int32_t *moves[2] = {legal.at, legal.at + width};
    assert_ok(po_rollouts_play(rollouts, moves, 2, GAMES, scores, &error), error);
    po_rollouts_free(rollouts);
    free(legal.at);
    po_state_free(real);
    po_scenario_free(scenario);
}

static void assert_imagines_alike(const char *first, po_isa isa, const char *second) {
    double scores[2][2 * GAMES], total = 0;
    imagine(first, isa, scores[0]);
    imagine(second, po_isa_best(), scores[1]);
    for (int i = 0; i < 2 * GAMES; i++) {
        require(scores[0][i] == scores[1][i], "%s differs in trial %d", first, i);
        total += scores[0][i];
    }
    require(total > 0, "%s is never won", first);
}

static void imagined_games_do_not_depend_on_the_instruction_set(void **state) {
    (void)state;
    const char *games[] = {"dragonslayer reroll=off :random", "fantos :random", "robots :random",
                           "dragoneering :random", "power-auction :random"};
    for (int i = 0; i < PO_COUNT(games); i++)
        assert_imagines_alike(games[i], PO_ISA_SCALAR, games[i]);
}

static void imagined_games_do_not_depend_on_sealed_orders(void **state) {
    (void)state;
    assert_imagines_alike("robots 2:random", po_isa_best(), "robots :random");
    assert_imagines_alike("power-auction 2:random", po_isa_best(), "power-auction :random");
    assert_imagines_alike("dragoneering 2:random", po_isa_best(), "dragoneering :random");
}

static void moves_are_listed_once_each_and_varied_legally(void **state) {
    (void)state;
    po_scenario *scenario = scenario_from(WAR ":raider");
    po_state *real = first_decision_of(scenario, 1, 0);
    po_move_list legal = {0};
    po_row_set distinct = {.width = po_move_width(&scenario->schema)};
    po_error error;
    uint32_t number;
    assert_ok(po_state_legal_moves(real, 64, &legal, &error), error);
    assert_int_equal(legal.count, 8 * distinct.width); /* any set of three defenders */
    for (size_t at = 0; at < legal.count; at += distinct.width)
        assert_ok(po_row_set_add(&distinct, legal.at + at, &number, &error), error);
    assert_int_equal(distinct.index.count, 8);
    for (uint64_t random = 0, last = 0; random < 50; random++, last = number) {
        po_state_vary_move(real, po_mix(random), legal.at);
        assert_ok(po_row_set_add(&distinct, legal.at, &number, &error), error);
        assert_true(number < 8 && __builtin_popcountll(number ^ last) == 1);
    }
    po_row_set_release(&distinct);
    free(legal.at);
    po_state_free(real);
    po_scenario_free(scenario);
}

static void what_it_cannot_play_says_why(void **state) {
    (void)state;
    assert_refused("games/liar.lua :rollout", "hides something");
    assert_refused("games/keep.lua :rollout", "name a metric");
    assert_refused("dragonslayer :rollout:base=covr", "did you mean 'cover'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_beats_random_in_every_game),
        cmocka_unit_test(with_enough_effort_it_finds_the_best_play_of_a_short_game),
        cmocka_unit_test(every_built_in_agent_can_be_the_base),
        cmocka_unit_test(it_plays_lua_games_for_a_metric),
        cmocka_unit_test(it_does_not_see_the_real_dice),
        cmocka_unit_test(imagined_games_do_not_depend_on_the_instruction_set),
        cmocka_unit_test(imagined_games_do_not_depend_on_sealed_orders),
        cmocka_unit_test(moves_are_listed_once_each_and_varied_legally),
        cmocka_unit_test(what_it_cannot_play_says_why),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
