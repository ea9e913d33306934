/* Dice notation. */
#include "scripting/roll.h"
#include "tests/fuzz/targets.h"
#include <math.h>

/* Larger dice are only read, or only rolled. */
enum { MOST_ROLLED = 2000, MOST_ENUMERATED_REACH = 200, ROLLS = 20 };

static uint32_t draw(void *random, uint32_t n, const double *weights) {
    g_assert_true(n >= 1 && n <= 1U << 31);
    if (!weights) return (uint32_t)(g_rand_double(random) * n);
    double total = 0;
    for (uint32_t i = 0; i < n; i++) total += weights[i];
    g_assert_true(total > 0 && isfinite(total));
    uint32_t outcome = 0;
    for (total *= g_rand_double(random); outcome + 1 < n && (total -= weights[outcome]) >= 0;)
        outcome++;
    return outcome;
}

static int64_t sum_of(const po_dice_pool *pool) {
    int64_t sum = 0;
    for (int i = 0; i < pool->count; i++) {
        g_assert_true(i == 0 || pool->faces[i] <= pool->faces[i - 1]);
        sum += pool->faces[i];
    }
    return sum;
}

static void assert_possible(const po_roll_odds *odds, int64_t result) {
    g_assert_true(!odds->chances ||
                  (result >= odds->lowest && result < odds->lowest + odds->count &&
                   odds->chances[result - odds->lowest] > 0));
}

/* The chances add up to 1 and allow whatever is rolled. A pool has the dice of the sum. */
static bool feed_dice(const char *input, size_t size) {
    (void)size;
    po_roll_spec roll, as_pool;
    const char *fault = po_roll_parse(input, &roll);
    const bool is_pool = !po_dice_pool_parse(input, &as_pool);
    g_assert_true(!fault || (*fault && !is_pool));
    if (fault || roll.dice > MOST_ROLLED) return !fault;

    const po_roll_odds odds =
        roll.reach <= MOST_ENUMERATED_REACH ? po_roll_distribution(&roll) : (po_roll_odds){0};
    double total = 0;
    for (int i = 0; i < odds.count; i++) total += odds.chances[i];
    g_assert_true(!odds.chances || fabs(total - 1) < 1e-12);
    g_autoptr(GRand) random = g_rand_new_with_seed(1), same = g_rand_new_with_seed(1),
                     other = g_rand_new_with_seed(2);
    for (int i = 0; i < ROLLS; i++) {
        const int64_t result = po_roll_make(&roll, (po_drawer){draw, random});
        assert_possible(&odds, result);
        if (!is_pool) continue;
        po_dice_pool pool;
        po_dice_pool_make(&as_pool, (po_drawer){draw, same}, &pool);
        g_assert_cmpint(sum_of(&pool), ==, result);
        if (odds.chances && po_dice_pool_enumerate(&as_pool, (po_drawer){draw, other}, &pool))
            assert_possible(&odds, sum_of(&pool));
    }
    g_free(odds.chances);
    return true;
}

static void sow_dice(GPtrArray *seeds) {
    static const char *const samples[] = {"2",         "2d6 + D4 - 1", "4d6kh3",        "2d20kl1",
                                          "3d6!dl1",   "2d8!!>6dh",    "4dF+d%",        "2d6r<=2",
                                          "3d6ro1!k2", "5d10>=8f1",    "-3d6kl2=6!>4r5"};
    for (int i = 0; i < PO_COUNT(samples); i++) sow_text(seeds, samples[i]);
}

const fuzz_target fuzz_dice = {"dice", feed_dice, sow_dice, 3000};
