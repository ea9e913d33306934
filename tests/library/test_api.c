/* Through the shared library and the public header alone. */
#include <playout/playout.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    po_scenario *scenario;
    po_result *result;
} played;

static played play(po_scenario_words words, uint64_t first, uint64_t count, int threads) {
    played games;
    po_error error;
    words.size = sizeof words;
    if (po_scenario_open(&words, &games.scenario, &error) != PO_OK) fail_msg("%s", error.message);
    assert_int_equal(po_play(games.scenario, 1, first, count, threads, &games.result, &error),
                     PO_OK);
    return games;
}

static void finish(played games) {
    po_result_free(games.result);
    po_scenario_close(games.scenario);
}

static po_estimate estimate_of(played games, const char *quantity) {
    po_estimate estimate;
    po_error error;
    assert_int_equal(po_result_estimate(games.result, quantity, 0.999, &estimate, &error), PO_OK);
    return estimate;
}

static void assert_covers(po_estimate estimate, double truth) {
    assert_true(estimate.low <= truth && truth <= estimate.high);
    assert_true(estimate.high - estimate.low < 0.03);
}

/* To a goal of 1, each turn is one roll that wins five times in six. */
static void estimates_cover_what_the_rules_give(void **unused) {
    (void)unused;
    played games = play((po_scenario_words){.game = PIG, .settings = LIST("goal=1")}, 0, 50000, 0);
    assert_int_equal(po_scenario_seats(games.scenario), 2);
    assert_covers(estimate_of(games, "win.1"), 6.0 / 7);
    assert_covers(estimate_of(games, "seat_gap"), 5.0 / 7);
    assert_covers(estimate_of(games, "turns"), 6.0 / 5);
    assert_covers(estimate_of(games, "p90(turns)"), 2);
    assert_covers(estimate_of(games, "P(turns>2)"), 1.0 / 36);
    assert_covers(estimate_of(games, "P(not win.1)"), 1.0 / 7);
    finish(games);
}

static void ranges_add_up_on_any_number_of_cores(void **unused) {
    (void)unused;
    const po_scenario_words craps = {.game = SOURCE_DIR "/examples/craps.lua"};
    played whole = play(craps, 0, 900, 1), shared = play(craps, 0, 900, 3);
    played head = play(craps, 0, 300, 1), tail = play(craps, 300, 600, 1);
    assert_true(po_result_digest(whole.result) == po_result_digest(shared.result));
    assert_true(po_result_digest(whole.result) != po_result_digest(head.result));
    double wins = 300 * estimate_of(head, "win.1").mean + 600 * estimate_of(tail, "win.1").mean;
    assert_true(fabs(wins - 900 * estimate_of(whole, "win.1").mean) < 1e-9);
    finish(whole), finish(shared), finish(head), finish(tail);
}

static void agents_and_grants_reach_their_seats(void **unused) {
    (void)unused;
    const po_scenario_words cases[] = {
        {.game = "dragonslayer", .agents = LIST("random", "2=cover")},
        {.game = "dragonslayer", .grants = LIST("2=edge", "2=edge", "2=point")},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        played games = play(cases[i], 0, 5000, 1);
        assert_true(estimate_of(games, "win.2").low > estimate_of(games, "win.1").high + 0.1);
        finish(games);
    }
}

static void assert_refused(po_status status, const po_error *error, const char *cause) {
    assert_int_equal(status, PO_BAD_INPUT);
    if (!strstr(error->message, cause)) fail_msg("'%s' lacks '%s'", error->message, cause);
}

static void bad_words_are_refused(void **unused) {
    (void)unused;
    const size_t size = sizeof(po_scenario_words);
    const struct {
        po_scenario_words words;
        const char *cause;
    } cases[] = {
        {{0, "dragonslayer"}, ".size"},
        {{size}, "needs a game"},
        {{size, "dragonslyer"}, "did you mean 'dragonslayer'"},
        {{size, "dragonslayer", LIST("mode")}, "KEY=VALUE"},
        {{size, "dragonslayer", .agents = LIST("9=cover")}, "no seat 9"},
        {{size, "dragonslayer", .grants = LIST("edge")}, "needs a seat"},
        {{size, "dragonslayer", .grants = LIST("1=edge@0.5")}, "whole number"},
    };
    for (int i = 0; i < PO_COUNT(cases); i++) {
        po_scenario *scenario = NULL;
        po_error error;
        assert_refused(po_scenario_open(&cases[i].words, &scenario, &error), &error,
                       cases[i].cause);
        assert_null(scenario);
    }
}

static void bad_questions_are_refused(void **unused) {
    (void)unused;
    played games = play((po_scenario_words){.game = PIG}, 0, 10, 1);
    po_result *none = NULL;
    po_estimate out;
    po_error error;
    assert_refused(po_play(games.scenario, 1, 0, 0, 1, &none, &error), &error, "one game");
    assert_refused(po_play(games.scenario, 1, 0, 1, -1, &none, &error), &error, "threads");
    assert_refused(po_play(games.scenario, 1, UINT64_MAX, 2, 1, &none, &error), &error, "indices");
    assert_refused(po_result_estimate(games.result, "turn", 0.9, &out, &error), &error, "'turns'");
    assert_refused(po_result_estimate(games.result, "turns", 95, &out, &error), &error, "0.5 to");
    assert_refused(po_result_estimate(games.result, "P(win.1 and turns>9)", 0.9, &out, &error),
                   &error, "one metric");
    finish(games);
}

static void a_script_gives_its_warnings(void **unused) {
    (void)unused;
    played games = play((po_scenario_words){.game = LEAKY}, 0, 1, 1);
    assert_non_null(strstr(po_scenario_warning(games.scenario, 0), "leaky.lua:3: pick()"));
    assert_null(po_scenario_warning(games.scenario, 1));
    finish(games);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(estimates_cover_what_the_rules_give),
        cmocka_unit_test(ranges_add_up_on_any_number_of_cores),
        cmocka_unit_test(agents_and_grants_reach_their_seats),
        cmocka_unit_test(a_script_gives_its_warnings),
        cmocka_unit_test(bad_words_are_refused),
        cmocka_unit_test(bad_questions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
