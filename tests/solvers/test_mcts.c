#include "agents/mcts/mcts.h"
#include "tests/solvers/answers.h"

typedef struct {
    po_scenario *scenario;
    po_state *state;
    po_mcts_move *moves;
    int count;
} ranking;

/* Searches with the first seat's agent, after moves that end with a 0. */
static ranking rank_after(const char *words, const int32_t *moves) {
    ranking made = {scenario_from("%s", words)};
    po_error error;
    assert_ok(po_state_create(made.scenario, (po_state_options){0}, &made.state, &error), error);
    assert_ok(po_state_play_on(made.state, &error), error);
    for (; *moves; moves++) assert_ok(po_state_apply(made.state, moves, &error), error);
    assert_ok(po_mcts_rank_moves(made.scenario->seats[0], made.state, 1, &made.moves, &made.count,
                                 &error),
              error);
    return made;
}

static void release(ranking *made) {
    g_free(made->moves);
    po_state_free(made->state);
    po_scenario_free(made->scenario);
}

/* X has the squares 1 and 2, and O the centre. A move is a place among the free squares. */
static void it_proves_that_only_the_block_draws(void **state) {
    (void)state;
    ranking made = rank_after("../games/lua/tictactoe.lua :mcts", (const int32_t[]){1, 4, 1, 0});
    assert_int_equal(made.count, 6);
    assert_int_equal(made.moves[0].move[0], 1);
    for (int i = 0; i < made.count; i++) {
        assert_true(made.moves[i].is_exact);
        assert_true(made.moves[i].value == (i == 0 ? 0.5 : 0));
    }
    po_error error;
    assert_ok(po_state_apply(made.state, made.moves[0].move, &error), error);
    assert_int_equal(made.state->turn, 0);
    release(&made);
}

static void the_visits_add_up_to_the_effort(void **state) {
    (void)state;
    const char *games[] = {"../../examples/skirmish.lua", "robots", "dragonslayer"};
    for (int game = 0; game < PO_COUNT(games); game++) {
        g_autofree char *words = g_strdup_printf("%s :mcts:effort=50", games[game]);
        ranking made = rank_after(words, (const int32_t[]){0});
        int visits = 0;
        for (int i = 0; i < made.count; i++) {
            visits += made.moves[i].visits;
            assert_false(made.moves[i].is_exact);
        }
        assert_int_equal(visits, 50);
        release(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_proves_that_only_the_block_draws),
        cmocka_unit_test(the_visits_add_up_to_the_effort),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
