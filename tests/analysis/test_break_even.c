#include "analysis/stats/break_even.h"
#include "analysis/stats/intervals.h"
#include "tests/support/assertions.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* A gain that flattens out on both sides, measured with some noise that all prices share. */
typedef struct {
    double worth, scale, noise;
    gsl_rng *dice;
    double shared;
} truth;

static po_estimate measure(const truth *t, int price) {
    const double own = t->dice ? gsl_ran_ugaussian(t->dice) : 0,
                 mean =
                     tanh((t->worth - price) / t->scale) + t->noise * (t->shared + own) * M_SQRT1_2,
                 reach = t->noise * po_normal_critical(0.05);
    return (po_estimate){mean, mean - reach, mean + reach};
}

static po_price_curve close_in(const truth *t, int lowest, int highest) {
    po_price_curve curve = {lowest, highest};
    int prices[PO_MOST_WANTED_PRICES] = {0};
    for (int count = 1; count > 0; count = po_price_curve_wanted(&curve, true, prices))
        for (int i = 0; i < count; i++) {
            assert_true(prices[i] >= lowest && prices[i] <= highest);
            po_price_curve_add(&curve, prices[i], measure(t, prices[i]));
        }
    return curve;
}

static void finds_small_large_and_negative_worths_in_few_steps(void **state) {
    (void)state;
    const double worths[] = {0.25, 7, -12.5, 4321.75};
    for (int i = 0; i < 4; i++) {
        const po_price_curve curve =
            close_in(&(truth){worths[i], 20 + fabs(worths[i])}, -100000, 100000);
        assert_true(fabs(po_break_even(&curve).mean - worths[i]) < 0.001);
        assert_true(curve.count <= 24);
        assert_false(po_breaks_even_at_a_cliff(&curve));
    }
}

static void a_worth_past_a_limit_is_infinite(void **state) {
    (void)state;
    po_price_curve curve = close_in(&(truth){30, 20, 0.01}, -5, 12);
    assert_true(po_break_even(&curve).low == INFINITY);
    assert_non_null(po_price_curve_at(&curve, 12));
    curve = close_in(&(truth){-30, 20, 0.01}, -5, 12);
    assert_true(po_break_even(&curve).high == -INFINITY);
    curve = close_in(&(truth){11.5, 20, 0.05}, -5, 12);
    assert_true(isfinite(po_break_even(&curve).mean) && po_break_even(&curve).high == INFINITY);
}

static void a_sudden_fall_is_a_cliff(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        const po_price_curve curve = close_in(&(truth){side * 6.5, 0.1, 0.01}, -100, 100);
        assert_true(po_breaks_even_at_a_cliff(&curve));
    }
}

/* With little noise the interval lies between two whole prices; with much it spans dozens. */
static void the_interval_misses_at_most_as_often_as_it_says(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    const double noises[] = {0.002, 0.02, 0.2};
    gsl_rng *dice = gsl_rng_alloc(gsl_rng_mt19937);
    for (int i = 0; i < 3; i++) {
        int misses = 0, tight = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            const truth t = {17 + trial % 10 / 10.0, 50, noises[i], dice, gsl_ran_ugaussian(dice)};
            const po_price_curve curve = close_in(&t, -1000, 1000);
            const po_estimate worth = po_break_even(&curve);
            assert_true(worth.low <= worth.mean && worth.mean <= worth.high);
            misses += t.worth < worth.low || t.worth > worth.high;
            tight += worth.high - worth.low < 2 * (2 * 1.96 * t.noise * t.scale);
        }
        assert_in_range(misses, 0, TRIALS * 6 / 100);
        assert_in_range(tight, TRIALS * 9 / 10, TRIALS);
    }
    gsl_rng_free(dice);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_small_large_and_negative_worths_in_few_steps),
        cmocka_unit_test(a_worth_past_a_limit_is_infinite),
        cmocka_unit_test(a_sudden_fall_is_a_cliff),
        cmocka_unit_test(the_interval_misses_at_most_as_often_as_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
