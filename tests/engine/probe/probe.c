#include "tests/engine/probe/probe.h"

#include <playout/dice.h>

static po_wide from_tables(operation chosen, po_wide a, po_wide b, po_wide c,
                           const uint8_t *table) {
    po_lane large[PROBE_TABLE];
    for (int i = 0; i < PROBE_TABLE; i++) large[i] = (po_lane)(table[i] * -100);
    po_column columns[PROBE_COLUMNS] = {{b}, {c}, {b ^ c}};
    if (chosen == LOOK_UP) return po_look_up(table, a);
    if (chosen == LOOK_UP_FROM_ZERO) return po_look_up_from_zero(table, a);
    if (chosen == LOOK_UP_LONG_OF_16) return po_look_up_long(table, 16, a);
    if (chosen == LOOK_UP_LONG) return po_look_up_long(table, PROBE_TABLE, a);
    return chosen == GATHER ? po_gather(large, PROBE_TABLE, a)
                            : po_pick(columns, PROBE_COLUMNS, 0, a);
}

static po_wide result_of(operation chosen, po_wide a, po_wide b, po_wide c, const uint8_t *table) {
    po_mask unsure;
    switch (chosen) {
    case SELECT:
        return po_select(a < 0, b, c);
    case ANY:
        return po_when(po_any((a & 63) == 0));
    case MASK_BITS:
        return po_all(__builtin_ffs((int)po_mask_bits((a & 7) == 0)) +
                      64 * __builtin_popcount(po_mask_bits((a & 7) == 0)));
    case MINIMUM:
        return po_min(a, b);
    case MAXIMUM:
        return po_max(a, b);
    case CLAMP:
        return po_clamp(a, po_min(b, c), po_max(b, c));
    case ABS:
        return po_abs(a);
    case SUM_BYTES:
        return po_all(po_sum_bytes(a));
    case BIT:
        return po_bit(a);
    case SMALL_BIT:
        return po_small_bit(a & 7);
    case SMALL_BIT_COUNT:
        return po_small_bit_count(a & 255);
    case HAS_BIT:
        return po_has_bit(a, PO_LANE_BITS - 1) + 2 * po_has_bit(a, 3);
    case BIT_COUNT:
        return po_bit_count(a);
    case LOWEST_BIT:
        return po_lowest_bit(a);
    case NTH_BIT:
        return po_nth_bit(a, 16, b) + 16 * po_nth_bit(a & 255, 8, c);
    case DIVIDE:
        return po_divide(a, b);
    case ROUGH_DRAW:
        return po_draw_roughly(a, b, &unsure);
    case DRAW_IS_UNSURE:
        po_draw_roughly(a, b, &unsure);
        return unsure;
    default:
        return from_tables(chosen, a, b, c, table);
    }
}

static po_wide load(const int32_t *values) {
    po_wide vector = {0};
    for (int lane = 0; lane < PO_LANES; lane++) vector[lane] = (po_lane)values[lane];
    return vector;
}

static void apply(operation chosen, const int32_t *a, const int32_t *b, const int32_t *c,
                  const uint8_t *table, int32_t *result) {
    po_wide vector = result_of(chosen, load(a), load(b), load(c), table);
    for (int lane = 0; lane < PO_LANES; lane++) result[lane] = vector[lane];
}

const probe PO_ENTRY = {PO_LANES, apply};
