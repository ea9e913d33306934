#include "engine/isa.h"
#include "engine/tally/histogram.h"
#include "tests/support/assertions.h"

static void assert_same(po_histogram *first, po_histogram *second) {
    po_histogram_sort(first);
    po_histogram_sort(second);
    assert_int_equal(first->size, second->size);
    assert_memory_equal(first->values, second->values, (size_t)first->size * sizeof *first->values);
    assert_memory_equal(first->counts, second->counts, (size_t)first->size * sizeof *first->counts);
    po_histogram_release(first);
    po_histogram_release(second);
}

static void check_columns(const po_kernels *kernels, int32_t low, uint32_t spread) {
    _Alignas(64) int32_t column[PO_MAX_LANES + 16] = {0};
    po_histogram by_column = {0}, by_value = {0};
    int32_t missing = kernels->lane_bytes == 2 ? INT16_MIN : INT32_MIN;
    for (uint64_t batch = 0; batch < 60; batch++) {
        int lanes = batch % 3 ? kernels->column_lanes
                              : 1 + (int)(po_mix(batch) % (uint64_t)kernels->column_lanes);
        for (int lane = 0; lane < lanes; lane++) {
            uint64_t r = po_mix(batch * 1000 + (uint64_t)lane);
            /* Some batches have rare values, and some have games that record nothing. */
            int32_t value = low + (int32_t)(r % spread) * (batch % 7 == 6 && r >> 60 == 0 ? 3 : 1);
            bool absent = batch % 5 == 4 && r >> 62 == 1;
            po_lane_set(kernels, column, lane, absent ? missing : value);
            po_histogram_add(&by_value, absent ? PO_NOT_RECORDED : value, 1);
        }
        po_histogram_add_column(&by_column, kernels, column, lanes);
    }
    assert_same(&by_column, &by_value);
}

static void columns_count_like_single_values(void **state) {
    (void)state;
    static const uint32_t spreads[] = {1, 2, 7, 16, 17, 60, 255, 300, 9000};
    for (po_isa isa = 0; (int)isa < PO_ISA_COUNT; isa++)
        for (int bits = 16; bits <= 32 && po_isa_available(isa); bits += 16)
            for (int i = 0; i < PO_COUNT(spreads); i++) {
                check_columns(po_kernels_for(isa, bits), 0, spreads[i]);
                check_columns(po_kernels_for(isa, bits), i % 2 ? -32767 : 5000, spreads[i]);
                /* Up to the top of a lane. */
                check_columns(po_kernels_for(isa, bits),
                              (bits == 16 ? INT16_MAX : INT32_MAX) - 3 * ((int32_t)spreads[i] - 1),
                              spreads[i]);
            }
}

static void past_the_exact_values_the_mean_stays_exact_in_any_order(void **state) {
    (void)state;
    enum { VALUES = 100000 };
    po_histogram whole = {0}, halves[2] = {{0}};
    for (int32_t i = 1; i <= VALUES; i++) {
        po_histogram_add(&whole, 7 * i, 1000000000);
        po_histogram_add(&halves[i % 2], 7 * (VALUES + 1 - i), 1000000000);
    }
    assert_true(whole.coarse && !halves[0].coarse);
    po_histogram_merge(&halves[0], &halves[1]);
    po_int128 n = VALUES;
    for (int i = 0; i < 2; i++) {
        po_moments moments = po_histogram_moments(i ? &whole : &halves[0]);
        assert_true(moments.sum == 7 * n * (n + 1) / 2 * 1000000000);
        assert_true(moments.squares == 49 * n * (n + 1) * (2 * n + 1) / 6 * 1000000000);
    }
    assert_same(&whole, &halves[0]);
    po_histogram_release(&halves[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_count_like_single_values),
        cmocka_unit_test(past_the_exact_values_the_mean_stays_exact_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
