#include "scripting/dice.h"

#include "engine/play/stage.h"
#include <glib.h>

enum { MOST_ENUMERATED = 1 << 16 };

/* The same number as po_below gives, for a lane of any width. */
static uint32_t below(po_dice *dice, const void *column, int slot, int lane, uint32_t n) {
    uint16_t bits = (uint16_t)po_lane_get(dice->stage->kernels, column, lane);
    uint32_t least = po_scale(bits, 0, n);
    return least == po_scale(bits, n - 1, n) ? least : po_dice_settle(dice, slot, lane, n);
}

po_weighting po_weigh(const double *weights, uint32_t n) {
    po_weighting weighting = {.is_whole = true};
    for (uint32_t i = 0; i < n; i++) {
        weighting.total += weights[i];
        weighting.is_whole &=
            weights[i] <= PO_FINEST_DRAW && weights[i] == (double)(int64_t)weights[i];
    }
    weighting.is_whole &= weighting.total <= PO_FINEST_DRAW;
    weighting.span = weighting.is_whole ? (uint32_t)weighting.total : PO_FINEST_DRAW;
    return weighting;
}

static double point_of(po_weighting weighting, uint32_t even) {
    return weighting.is_whole ? even : (even + 0.5) / PO_FINEST_DRAW * weighting.total;
}

int64_t po_weighted_outcome(po_weighting weighting, const double *weights, uint32_t n,
                            uint32_t least, uint32_t most) {
    double low = point_of(weighting, least), high = point_of(weighting, most);
    uint32_t index = 0;
    for (; index + 1 < n; index++) {
        high -= weights[index];
        if ((low -= weights[index]) < 0) return high < 0 ? (int64_t)index : -1;
    }
    return index;
}

int64_t po_lua_draw_at(po_dice *dice, int slot, int lane, uint32_t n, const double *weights) {
    const void *column = po_dice_bits(dice, slot);
    if (!column && n > MOST_ENUMERATED) return -1;
    if (!weights)
        return column ? below(dice, column, slot, lane, n)
                      : (uint32_t)po_dice_scripted(dice, slot, (int)n, NULL);

    const po_weighting weighting = po_weigh(weights, n);
    if (column) {
        const int64_t outcome = po_outcome_of_bits(
            weighting, weights, n, (uint16_t)po_lane_get(dice->stage->kernels, column, lane));
        if (outcome >= 0) return outcome;
        const uint32_t even = po_dice_settle(dice, slot, lane, weighting.span);
        return po_weighted_outcome(weighting, weights, n, even, even);
    }
    g_autofree double *odds = g_new(double, n);
    for (uint32_t i = 0; i < n; i++) odds[i] = weights[i] / weighting.total;
    return po_dice_scripted(dice, slot, (int)n, odds);
}
