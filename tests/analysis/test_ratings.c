#include "analysis/stats/equilibrium.h"
#include "analysis/stats/jackknife.h"
#include "analysis/stats/ratings.h"
#include "tests/support/assertions.h"

static void two_players_get_the_odds_with_half_a_win_added_to_each(void **state) {
    (void)state;
    /* Firth (1993) gives this closed form for one binomial logit. */
    const po_schedule schedule = {2, 2, &(po_meeting){{0, 1}, 1}, 1};
    const double cases[][2] = {{7, 3}, {1, 0}, {20, 0}, {1e9, 0}, {6e11, 4e11}};
    for (int i = 0; i < PO_COUNT(cases); i++) {
        double ratings[2] = {0}, leverage[2];
        assert_true(
            po_fit_ratings(&schedule, cases[i], cases[i][0] + cases[i][1], ratings, leverage));
        assert_near(ratings[0] - ratings[1], log((cases[i][0] + 0.5) / (cases[i][1] + 0.5)), 1e-5);
        assert_near(ratings[0] + ratings[1], 0, 1e-9);
    }
}

static void many_sides_recover_planted_strengths(void **state) {
    (void)state;
    /* Strengths 1, 2 and 5: the first table splits 1:2:5, and the second 1:(5+5), twice. */
    const po_meeting meetings[] = {{{0, 1, 2}, 1}, {{0, 2, 2}, 2}};
    const double games = 1e9, wins[] = {games * (1.0 / 8 + 2.0 / 11), games * 2 / 8,
                                        games * (5.0 / 8 + 20.0 / 11)};
    double ratings[3] = {0}, leverage[3];
    assert_true(po_fit_ratings(&(po_schedule){3, 3, meetings, 2}, wins, games, ratings, leverage));
    assert_near(ratings[1] - ratings[0], log(2), 1e-7);
    assert_near(ratings[2] - ratings[0], log(5), 1e-7);
}

static void one_table_of_three_adds_half_a_win_to_each(void **state) {
    (void)state;
    double ratings[3] = {0}, leverage[3];
    assert_true(po_fit_ratings(&(po_schedule){3, 3, &(po_meeting){{0, 1, 2}, 1}, 1},
                               (double[]){8, 2, 0}, 10, ratings, leverage));
    assert_near(ratings[0] - ratings[2], log(8.5 / 0.5), 1e-7);
    assert_near(ratings[1] - ratings[2], log(2.5 / 0.5), 1e-7);
}

static void find_mean(void *context, const double *sums, double games, double *values) {
    (void)context;
    values[0] = sums[0] / games;
}

static void the_jackknife_of_a_mean_is_students_interval(void **state) {
    (void)state;
    const double games[] = {1, 1, 0, 1, 1}, sums[] = {2, 4, 0, 4, 10};
    g_autoptr(po_jackknife) all =
        po_jackknife_new((po_grouped_sums){5, 1, games, sums}, find_mean, NULL, 1);
    po_estimate mean = po_jackknife_difference(all, 0, PO_MINUS_NOTHING, 0, 0.05);
    assert_near(mean.mean, 5, 1e-12);
    assert_near(mean.high - 5, 3.182446 * sqrt(12.0 / 4), 1e-5);

    g_autoptr(po_jackknife) one =
        po_jackknife_new((po_grouped_sums){1, 1, games, sums}, find_mean, NULL, 1);
    assert_true(isinf(po_jackknife_difference(one, 0, PO_MINUS_NOTHING, 0, 0.05).high));
}

enum { PLAYERS = 4, PAIRS = 6, GROUPS = 64, TRIALS = 300 };
static const double TRUTH[PLAYERS] = {0.9, 0.1, -0.3, -0.7};
static const po_meeting ROUND_ROBIN[PAIRS] = {{{0, 1}, 1}, {{0, 2}, 1}, {{0, 3}, 1},
                                              {{1, 2}, 1}, {{1, 3}, 1}, {{2, 3}, 1}};

static void rate_all(void *leverage, const double *wins, double games, double *ratings) {
    memcpy(ratings, TRUTH, sizeof TRUTH);
    assert_true(po_fit_ratings(&(po_schedule){PLAYERS, 2, ROUND_ROBIN, PAIRS}, wins, games, ratings,
                               leverage));
}

/* One draw decides all of an index's games, which is the most that dice can be shared. */
static void play_index(GRand *dice, double *wins) {
    double luck = g_rand_double(dice);
    for (int pair = 0; pair < PAIRS; pair++) {
        const int *players = ROUND_ROBIN[pair].players;
        wins[players[luck > 1 / (1 + exp(TRUTH[players[1]] - TRUTH[players[0]]))]]++;
    }
}

static void ratings_keep_their_coverage_on_shared_dice(void **state) {
    (void)state;
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    int covered = 0, covered_by_textbook = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double games[GROUPS], wins[GROUPS * PLAYERS] = {0}, leverage[PLAYERS];
        for (int group = 0; group < GROUPS; group++) {
            games[group] = 10 + group % 3 * 5;
            for (int game = 0; game < games[group]; game++)
                play_index(dice, wins + group * PLAYERS);
        }
        g_autoptr(po_jackknife) all = po_jackknife_new(
            (po_grouped_sums){GROUPS, PLAYERS, games, wins}, rate_all, leverage, PLAYERS);
        po_estimate first = po_jackknife_difference(all, 0, PO_MINUS_NOTHING, leverage[0], 0.05);
        covered += first.low <= TRUTH[0] && TRUTH[0] <= first.high;
        covered_by_textbook += fabs(first.mean - TRUTH[0]) <= 1.96 * sqrt(leverage[0]);
    }
    assert_in_range(covered, TRIALS * 92 / 100, TRIALS * 98 / 100);
    assert_in_range(covered_by_textbook, 0, TRIALS * 86 / 100);
}

/* Paper beats rock by 0.1, scissors paper by 0.2, and rock scissors by 0.3; the fourth loses to
 * all. Each weight is in proportion to the margin between the other two. */
static const double LOPSIDED[4][4] = {
    {0.5, 0.4, 0.8, 0.6}, {0.6, 0.5, 0.3, 0.6}, {0.2, 0.7, 0.5, 0.6}, {0.4, 0.4, 0.4, 0.5}};
static const double LOPSIDED_MIX[] = {2.0 / 6, 3.0 / 6, 1.0 / 6, 0};

static void both_methods_solve_a_lopsided_cycle(void **state) {
    (void)state;
    double payoffs[16], exact[4], evolved[4];
    po_error error;
    memcpy(payoffs, LOPSIDED, sizeof payoffs);
    assert_ok(po_maximin_mix(payoffs, 4, exact, &error), error);
    po_replicator_mix(payoffs, 4, evolved);
    for (int i = 0; i < 4; i++) {
        assert_near(exact[i], LOPSIDED_MIX[i], 1e-9);
        assert_near(evolved[i], LOPSIDED_MIX[i], 1e-5);
    }
    assert_near(po_mix_regret(payoffs, 4, exact), 0, 1e-9);
    assert_near(po_mix_regret(payoffs, 4, (double[]){0, 0, 1, 0}), 0.3, 1e-12);
    payoffs[5] = NAN;
    assert_int_equal(po_maximin_mix(payoffs, 4, exact, &error), PO_FAILED);
}

static void hawks_and_doves_settle_at_prize_over_cost(void **state) {
    (void)state;
    double mix[2];
    po_replicator_mix((double[]){(2 - 8) / 2.0, 2, 0, 1}, 2, mix);
    assert_near(mix[0], 2.0 / 8, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_players_get_the_odds_with_half_a_win_added_to_each),
        cmocka_unit_test(many_sides_recover_planted_strengths),
        cmocka_unit_test(one_table_of_three_adds_half_a_win_to_each),
        cmocka_unit_test(the_jackknife_of_a_mean_is_students_interval),
        cmocka_unit_test(ratings_keep_their_coverage_on_shared_dice),
        cmocka_unit_test(both_methods_solve_a_lopsided_cycle),
        cmocka_unit_test(hawks_and_doves_settle_at_prize_over_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
