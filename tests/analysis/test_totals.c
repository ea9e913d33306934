/* The sums of paired scores, on every instruction set, against their definitions. */
#include "analysis/stats/totals.h"
#include "engine/isa.h"
#include "tests/support/assertions.h"
#include <math.h>

enum { MOST_SCORES = 70 };

typedef struct {
    int scores;
    int32_t size;       /* each is from -size to size */
    int missing_from;   /* a third of the later scores are missing */
    bool is_always_top; /* each is `size` */
} side;

typedef struct {
    po_int128 x[PO_MAX_LANES], n[PO_MAX_LANES];
} plain_totals;

static void total(side from, uint64_t seed, po_totals *totals, plain_totals *plain) {
    for (int i = 0; i < from.scores; i++) {
        int32_t scores[PO_MAX_LANES];
        for (int row = 0; row < totals->count; row++) {
            const uint64_t r = po_mix(++seed);
            const int64_t drawn = (int64_t)(r % (2 * (uint64_t)from.size + 1)) - from.size;
            const bool missing = i >= from.missing_from && (r >> 40) % 3 == 0;
            scores[row] = missing              ? PO_NOT_RECORDED
                          : from.is_always_top ? from.size
                                               : (int32_t)drawn;
            plain->x[row] += missing ? 0 : scores[row];
            plain->n[row] += !missing;
        }
        po_totals_add(totals, scores);
    }
}

static void check_pair(side own, side versus, po_isa isa, int games) {
    po_totals totals[2];
    plain_totals a = {0}, b = {0};
    po_totals_begin(&totals[0], isa, games);
    po_totals_begin(&totals[1], isa, games);
    total(own, 0, &totals[0], &a);
    total(versus, UINT64_C(1) << 32, &totals[1], &b);
    po_sums expected = {0}, sums = {0};
    for (int i = 0; i < games; i++)
        po_sums_merge(&expected,
                      &(po_sums){a.n[i], a.x[i], a.x[i] * a.x[i], a.x[i] * a.n[i], a.n[i] * a.n[i],
                                 a.x[i] * b.x[i], a.x[i] * b.n[i], a.n[i] * b.x[i], a.n[i] * b.n[i],
                                 a.x[i] != b.x[i] || a.n[i] != b.n[i],
                                 a.x[i] < 0 ? -a.x[i] : a.x[i]});
    po_sums_add(&sums, &totals[0], &totals[1]);
    assert_memory_equal(&sums, &expected, sizeof sums);
}

/* The sides lie on both sides of each limit: of products in 64 bits, and of totals in 32. */
static void sums_are_exact_at_every_size(void **state) {
    (void)state;
    static const side sides[] = {{0},
                                 {1, 0, MOST_SCORES},
                                 {1, 1, MOST_SCORES},
                                 {3, 1, MOST_SCORES},
                                 {3, 1, 1},
                                 {2, PO_WHOLE_WIN, 0},
                                 {1, PO_SMALL_SCORE - 1, MOST_SCORES, true},
                                 {2, PO_SMALL_SCORE - 1, MOST_SCORES, true},
                                 {1, INT32_MAX, MOST_SCORES},
                                 {2, 1 << 30, MOST_SCORES, true},
                                 {5, INT32_MAX, 2}};
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        for (int own = 0; po_isa_available((po_isa)isa) && own < PO_COUNT(sides); own++)
            for (int versus = 0; versus < PO_COUNT(sides); versus++) {
                check_pair(sides[own], sides[versus], (po_isa)isa, PO_MAX_LANES);
                check_pair(sides[own], sides[versus], (po_isa)isa, 37);
            }
}

static void every_set_of_winners_shares_the_win(void **state) {
    (void)state;
    static const int seat_counts[] = {2, 4, 5, 16};
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        for (int i = 0; po_isa_available((po_isa)isa) && i < PO_COUNT(seat_counts); i++) {
            const int seats = seat_counts[i], all = (1 << seats) - 1;
            int32_t winners[PO_MAX_LANES], scores[PO_MAX_LANES];
            for (int row = 0; row < PO_MAX_LANES; row++)
                winners[row] = (row % 2 ? all >> row % 17 : row / 2 * 127) & all;
            for (int seat = 0; seat < seats; seat++) {
                po_score_kernels_for((po_isa)isa)
                    ->win_shares(winners, PO_MAX_LANES - 1, seat, seats, scores);
                for (int row = 0; row < PO_MAX_LANES - 1; row++)
                    assert_int_equal(scores[row], po_win_share(winners[row], seat));
            }
        }
}

static void scores_round_halves_away_from_zero(void **state) {
    (void)state;
    const double cases[] = {
        0.5, -0.5, 2.5, -2.5, nextafter(0.5, 0), nextafter(1.5, 0), NAN, INT32_MAX + 0.25};
    const int32_t expected[] = {1, -1, 3, -3, 0, 1, PO_NOT_RECORDED, INT32_MAX};
    enum { COUNT = 8 * PO_COUNT(cases) };
    for (int isa = 0; isa < PO_ISA_COUNT; isa++) {
        if (!po_isa_available((po_isa)isa)) continue;
        const po_score_kernels *kernels = po_score_kernels_for((po_isa)isa);
        double numbers[COUNT];
        int32_t scores[COUNT];
        for (int row = 0; row < COUNT; row++) numbers[row] = cases[row % PO_COUNT(cases)];
        assert_true(kernels->to_scores(numbers, COUNT, 1, scores));
        for (int row = 0; row < COUNT; row++)
            assert_int_equal(scores[row], expected[row % PO_COUNT(cases)]);
        numbers[3] = -(INT32_MAX + 0.5);
        assert_false(kernels->to_scores(numbers, COUNT, 1, scores));
    }
}

static void a_comparison_allows_for_rounding_and_fails_on_nan(void **state) {
    (void)state;
    const double cases[] = {0.2, 3 * 0.1, 0.3, 0.31, NAN};
    const int relations[] = {PO_LESS, PO_EQUAL, PO_EQUAL, PO_GREATER, 0};
    enum { COUNT = 15 * PO_COUNT(cases) };
    double left[COUNT], right[COUNT];
    for (int row = 0; row < COUNT; row++)
        left[row] = cases[row % PO_COUNT(cases)], right[row] = 0.3;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        for (int accepted = 1; po_isa_available((po_isa)isa) && accepted < 7; accepted++) {
            bool holds[COUNT];
            po_score_kernels_for((po_isa)isa)->compare(left, accepted, right, COUNT, holds);
            for (int row = 0; row < COUNT; row++)
                assert_int_equal(holds[row], (relations[row % PO_COUNT(cases)] & accepted) != 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exact_at_every_size),
        cmocka_unit_test(every_set_of_winners_shares_the_win),
        cmocka_unit_test(scores_round_halves_away_from_zero),
        cmocka_unit_test(a_comparison_allows_for_rounding_and_fails_on_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
