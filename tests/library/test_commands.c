/* Commands, the caller's agents and episodes, through the public headers alone. */
#include <playout/commands.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { MOST_ROWS = 1024, DICE = 6 };

/* As Dragonslayer's `ascending`. */
static void choose_smallest(const po_turns *turns, int count, int64_t *moves) {
    static int32_t bounds[MOST_ROWS][2];
    static bool legal[MOST_ROWS][DICE];
    po_turns_legal(turns, 0, NULL, bounds[0], DICE, legal[0]);
    for (int row = 0; row < count; row++) moves[row] = bounds[row][0];
}

static void *open_worker(void *context, const char *game) {
    return strstr(game, "\"d20\"") ? context : NULL;
}

static const int64_t *decide(void *moves, const po_turns *turns, int count, int decision,
                             int role) {
    (void)decision, (void)role;
    static uint32_t bits[MOST_ROWS];
    choose_smallest(turns, count, moves);
    return po_turns_random(turns, 3, bits) && !po_turns_random(turns, 4, bits) ? moves : NULL;
}

static void close_worker(void *worker) {
    (void)worker;
}

static po_scenario *open_fight(void) {
    const po_scenario_words words = {sizeof words, "dragonslayer", LIST("mode=fight"),
                                     LIST("ascending")};
    po_scenario *scenario = NULL;
    assert_int_equal(po_scenario_open(&words, &scenario, &(po_error){0}), PO_OK);
    return scenario;
}

static void the_callers_agent_plays_a_command(void **unused) {
    (void)unused;
    static int64_t moves[MOST_ROWS];
    const po_batch_agent agent = {sizeof agent, "mine", moves, open_worker, decide, close_worker};
    const po_call call = {sizeof call,
                          LIST("run", "dragonslayer", "--set=mode=fight", "--agent=mine",
                               "--seed=1", "--games=3000", "--threads=1"),
                          (const po_batch_agent *const[]){&agent, NULL}};
    po_answer *answer = NULL;
    po_result *result = NULL;
    po_error error;
    if (po_command_run(&call, &answer, &error) != PO_OK) fail_msg("%s", error.message);
    po_scenario *scenario = open_fight();
    assert_int_equal(po_play(scenario, 1, 0, 3000, 1, &result, &error), PO_OK);
    char digest[17], *text = NULL;
    (void)snprintf(digest, sizeof digest, "%016llx", (unsigned long long)po_result_digest(result));
    const char *const expected[][2] = {{"json", digest}, {"text", digest}, {"tables", "\"cells\""}};
    for (int i = 0; i < PO_COUNT(expected); i++) {
        assert_int_equal(po_answer_render(answer, expected[i][0], &text, &error), PO_OK);
        assert_non_null(strstr(text, expected[i][1]));
        po_free(text);
    }
    assert_int_equal(po_answer_render(answer, "pdf", &text, &error), PO_BAD_INPUT);
    po_answer_free(answer);
    po_result_free(result);
    po_scenario_close(scenario);
}

static void episodes_are_the_games_of_a_run(void **unused) {
    (void)unused;
    enum { GAMES = 50, MOST_STEPS = 3 * DICE, MOST_RESULTS = 64 };
    po_scenario *scenario = open_fight();
    const po_episodes_options options = {sizeof options, GAMES, .agent_seats = 1, .seed = 1};
    po_episodes *episodes = NULL;
    po_error error;
    assert_int_equal(po_episodes_open(scenario, &options, &episodes, &error), PO_OK);
    const void *bytes = NULL;
    size_t size = 0;
    assert_int_equal(po_episodes_save(episodes, 0, &bytes, &size, &error), PO_OK);
    assert_int_equal(po_episodes_restore(episodes, 0, bytes, size - 1, &error), PO_BAD_INPUT);
    assert_int_equal(po_episodes_restore(episodes, 0, bytes, size, &error), PO_OK);
    int64_t moves[GAMES];
    for (int step = 0; step < MOST_STEPS; step++) {
        choose_smallest(po_episodes_turns(episodes), GAMES, moves);
        assert_int_equal(po_episodes_apply(episodes, moves, &error), PO_OK);
    }
    double results[GAMES * MOST_RESULTS];
    po_episodes_results(episodes, results);
    po_result *result = NULL;
    po_estimate win;
    assert_int_equal(po_play(scenario, 1, 0, 1, 1, &result, &error), PO_OK);
    assert_int_equal(po_result_estimate(result, "win.1", 0.95, &win, &error), PO_OK);
    assert_true(results[0] == win.mean && results[1] == 1 - win.mean);
    po_result_free(result);
    po_episodes_close(episodes);
    po_scenario_close(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_callers_agent_plays_a_command),
                                       cmocka_unit_test(episodes_are_the_games_of_a_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
