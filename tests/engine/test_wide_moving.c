/* Picking lanes out of columns, on every instruction set. */
#include "engine/isa.h"
#include "engine/kernels/kernels.h"
#include "tests/support/assertions.h"

enum { VARIED, ZERO, SAME_WHERE_CHOSEN, ONE_DIFFERS, ONE_IS_NOT_ZERO, KINDS, COLUMNS = 3 * KINDS };
enum { ROOM = PO_MAX_LANES + 32, BEFORE = 77 };

typedef struct {
    _Alignas(64) int32_t masks[ROOM], from[COLUMNS][ROOM], to[COLUMNS][ROOM];
    int32_t expected[COLUMNS][ROOM];
} columns;

static int32_t value_for(int column, int lane, bool chosen, int odd_lane) {
    switch (column % KINDS) {
    case VARIED:
        return lane * COLUMNS + column;
    case SAME_WHERE_CHOSEN:
        return chosen ? -column : lane;
    case ONE_DIFFERS:
        return lane == odd_lane ? 1 : column;
    default:
        return column % KINDS == ONE_IS_NOT_ZERO && lane == odd_lane;
    }
}

static void check_gather(const po_kernels *kernels, uint64_t trial, columns *all) {
    const bool wanted = trial & 1, in_place = trial & 2;
    const int lanes = 1 + (int)(po_mix(trial) % (uint64_t)kernels->column_lanes),
              odd_lane = (int)(po_mix(~trial) % (uint64_t)lanes);
    int count = 0;
    for (int lane = 0; lane < kernels->column_lanes; lane++) {
        const bool chosen = po_mix(trial << 16 | (uint64_t)lane) % 4 < trial % 5;
        po_lane_set(kernels, all->masks, lane, -(chosen == wanted));
        for (int c = 0; c < COLUMNS; c++) {
            all->expected[c][count] = value_for(c, lane, chosen, odd_lane);
            po_lane_set(kernels, all->from[c], lane, all->expected[c][count]);
            po_lane_set(kernels, all->to[c], lane, BEFORE);
        }
        count += chosen && lane < lanes;
    }
    const int first = in_place ? 0 : (int)(trial % (uint64_t)(kernels->column_lanes - count + 1));
    const void *from[COLUMNS];
    void *to[COLUMNS];
    for (int c = 0; c < COLUMNS; c++) {
        from[c] = all->from[c];
        to[c] = in_place ? all->from[c] : all->to[c];
    }
    po_selection selection;
    kernels->select_lanes(all->masks, wanted, lanes, &selection);
    assert_int_equal(selection.count, count);
    kernels->gather(&selection, from, to, first, COLUMNS);
    for (int c = 0; c < COLUMNS; c++)
        for (int lane = 0; lane < first + count; lane++)
            assert_int_equal(po_lane_get(kernels, to[c], lane),
                             lane < first ? BEFORE : all->expected[c][lane - first]);
}

static void the_chosen_lanes_arrive_in_order(void **state) {
    (void)state;
    static columns all;
    for (po_isa isa = 0; (int)isa < PO_ISA_COUNT; isa++)
        for (int bits = 16; bits <= 32 && po_isa_available(isa); bits += 16)
            for (uint64_t trial = 0; trial < 100; trial++)
                check_gather(po_kernels_for(isa, bits), trial, &all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_chosen_lanes_arrive_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
