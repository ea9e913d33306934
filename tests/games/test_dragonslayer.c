#include "tests/support/games.h"

#include <stdio.h>

#define LONE_KNIGHT "dragonslayer mode=fight players=2 knave=false "

static void known_answers_hold(void **state) {
    (void)state;
    assert_mean_is("dragonslayer mode=fight :ascending", 2000000, "win.1", 0.7151405342);
    assert_mean_is("dragonslayer mode=fight 1:random :cover", 2000000, "win.1", 0.5749589699);
    assert_mean_is(LONE_KNIGHT ":ascending", 500000, "win.1", 0.824354);
    assert_mean_is(LONE_KNIGHT "1:ascending 2:descending", 500000, "win.1", 0.501931);
    assert_mean_is(LONE_KNIGHT "1:descending 2:ascending", 500000, "win.1", 0.974930);
    assert_mean_is(LONE_KNIGHT ":descending", 500000, "win.1", 0.646698);
}

static void knights_who_keep_up_live_and_the_higher_scores(void **state) {
    (void)state;
    scripted_game *game = play_scripted("dragonslayer mode=fight dice=10", "5 7 8", "");
    assert_int_equal(scripted_outcome(game, "winners"), 4);
    assert_null(strstr(game->narration, "falls"));
    scripted_free(game);
    game = play_scripted("dragonslayer mode=fight dice=10 both_survive=both", "5 7 8", "");
    assert_int_equal(scripted_outcome(game, "winners"), 6);
    scripted_free(game);
}

static void a_tie_holds_and_one_short_falls(void **state) {
    (void)state;
    scripted_game *game = play_scripted("dragonslayer mode=fight dice=10", "5 5 4", "");
    assert_int_equal(scripted_outcome(game, "winners"), 2);
    assert_contains(game->narration, "1 short, and falls");
    scripted_free(game);
}

static void a_reroll_costs_a_point_and_can_win_at_once(void **state) {
    (void)state;
    scripted_game *game =
        play_scripted("dragonslayer dice=60 +2=point :cover:reroll=true", "30 2 50", "");
    assert_int_equal(scripted_outcome(game, "winners"), 2);
    assert_int_equal(scripted_outcome(game, "instant_wins"), 1);
    assert_int_equal(scripted_outcome(game, "rerolls.2"), 1);
    assert_int_equal(scripted_outcome(game, "points.2"), 0);
    scripted_free(game);
}

static void a_match_without_a_winner_is_capped(void **state) {
    (void)state;
    assert_near(mean_of("dragonslayer max_fights=2 instant_win=0", 1000, "capped"), 1, 0);
    assert_near(mean_of("dragonslayer max_fights=2 instant_win=0", 1000, "no_winner"), 1, 0);
}

static void the_reference_agrees_over_all_switches(void **state) {
    (void)state;
    static const char *const agents[] = {"random", "ascending:reroll=true",        "descending",
                                         "cover",  "cover:factor=0.7,reroll=true", "order",
                                         "odds"};
    static const char *const dice[] = {"", "dice=6/6/2", "dice=100/3/30/8/8/9/2/50",
                                       "dice=20/4 knight_dice=12/13"};
    static const char *const rerolls[] = {"any", "dying", "off"};
    for (uint64_t trial = 1; trial <= 80; trial++) {
        uint64_t r = po_mix(trial);
        char words[512];
        (void)snprintf(words, sizeof words,
                       "dragonslayer mode=%s players=%d knave=%d %s head_start=%d points_to_win=%d "
                       "instant_win=%d both_survive=%s reroll=%s max_fights=%d 1:%s 2:%s :%s %s",
                       r % 3 ? "match" : "fight", 2 + (int)(r >> 2 & 1), (int)(r >> 3 & 1),
                       dice[r >> 4 & 3], (int)(r >> 6 & 7) - 2, 1 + (int)(r >> 9 & 3),
                       (int)(r >> 11 & 3) * 25, r >> 13 & 1 ? "both" : "higher",
                       rerolls[(r >> 14) % 3], 3 + (int)(r >> 18 & 15), agents[(r >> 22) % 7],
                       agents[(r >> 30) % 7], agents[(r >> 38) % 7], r >> 50 & 1 ? "+2=edge" : "");
        assert_agrees_with_reference(words, trial % 10 ? 100 : 1300);
    }
}

static void the_default_agent_beats_the_baselines(void **state) {
    (void)state;
    static const char *const rivals[] = {"random", "ascending", "descending", "order", "cover"};
    for (int rival = 0; rival < PO_COUNT(rivals); rival++) {
        double share = 0;
        for (int seat = 1; seat <= 2; seat++) {
            char words[128], quantity[16];
            (void)snprintf(words, sizeof words, "dragonslayer players=2 %d:%s", 3 - seat,
                           rivals[rival]);
            (void)snprintf(quantity, sizeof quantity, "win.%d", seat);
            share += mean_of(words, 20000, quantity) / 2;
        }
        require(share > 0.52, "the default wins %.3f against %s", share, rivals[rival]);
    }
}

static void wrong_dice_are_refused(void **state) {
    (void)state;
    assert_refused("dragonslayer knight_dice=4/6", "equally long");
    assert_refused("dragonslayer :order:dice=4/4/8/10/12/20", "4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers_hold),
        cmocka_unit_test(knights_who_keep_up_live_and_the_higher_scores),
        cmocka_unit_test(a_tie_holds_and_one_short_falls),
        cmocka_unit_test(a_reroll_costs_a_point_and_can_win_at_once),
        cmocka_unit_test(a_match_without_a_winner_is_capped),
        cmocka_unit_test(the_reference_agrees_over_all_switches),
        cmocka_unit_test(the_default_agent_beats_the_baselines),
        cmocka_unit_test(wrong_dice_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
