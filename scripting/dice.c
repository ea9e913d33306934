#include "scripting/dice.h"

#include "engine/play/stage.h"
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENUMERATED = 1 << 16, MOST_SUMS = 1 << 14 };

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

uint32_t po_weighted_outcome(po_weighting weighting, const double *weights, uint32_t n,
                             uint32_t even) {
    double point = weighting.is_whole ? even : (even + 0.5) / PO_FINEST_DRAW * weighting.total;
    uint32_t index = 0;
    while (index + 1 < n && (point -= weights[index]) >= 0) index++;
    return index;
}

int64_t po_lua_draw_at(po_dice *dice, int slot, int lane, uint32_t n, const double *weights) {
    const void *column = po_dice_bits(dice, slot);
    if (!column && n > MOST_ENUMERATED) return -1;
    if (!weights)
        return column ? below(dice, column, slot, lane, n)
                      : (uint32_t)po_dice_scripted(dice, slot, (int)n, NULL);

    const po_weighting weighting = po_weigh(weights, n);
    if (column)
        return po_weighted_outcome(weighting, weights, n,
                                   below(dice, column, slot, lane, weighting.span));
    g_autofree double *odds = g_new(double, n);
    for (uint32_t i = 0; i < n; i++) odds[i] = weights[i] / weighting.total;
    return po_dice_scripted(dice, slot, (int)n, odds);
}

/* Takes "+3" or " - 1" from the text, if it goes on so. */
static long long read_modifier(char **text) {
    const char *sign = *text + strspn(*text, " ");
    if (*sign != '+' && *sign != '-') return 0;
    const char *digits = sign + 1 + strspn(sign + 1, " ");
    if (*digits < '0' || *digits > '9') return 0;
    long long amount = strtoll(digits, text, 10);
    return *sign == '-' ? -amount : amount;
}

bool po_roll_parse(const char *text, po_roll_spec *roll) {
    char *end = NULL;
    roll->dice = strtoll(text, &end, 10);
    if (end == text) roll->dice = 1;
    roll->sides = *end == 'd' || *end == 'D' ? strtoll(end + 1, &end, 10) : 0;
    roll->modifier = read_modifier(&end);
    return roll->dice >= 0 && roll->sides >= 1 && !*end && llabs(roll->modifier) <= INT32_MAX;
}

long long po_roll_make(const po_roll_spec *roll, po_drawer drawer) {
    long long sum = roll->modifier;
    for (long long i = 0; i < roll->dice; i++)
        sum += drawer.draw(drawer.context, (uint32_t)roll->sides, NULL) + 1LL;
    return sum;
}

bool po_roll_is_one_draw(const po_roll_spec *roll) {
    return roll->dice > 1 && roll->dice < MOST_SUMS && roll->dice * (roll->sides - 1) < MOST_SUMS;
}

/* Adds one die at a time. A running sum would be faster, but its subtractions would drown the
 * tails. */
po_roll_odds po_roll_distribution(const po_roll_spec *roll) {
    const int sides = (int)roll->sides, count = (int)roll->dice * (sides - 1) + 1;
    double *chances = g_new0(double, (size_t)count);
    chances[0] = 1;
    for (int dice = 1; dice <= roll->dice; dice++)
        for (int sum = dice * (sides - 1); sum >= 0; sum--) {
            double ways = 0;
            for (int face = 0; face < sides && face <= sum; face++) ways += chances[sum - face];
            chances[sum] = ways / sides;
        }
    return (po_roll_odds){roll->dice + roll->modifier, count, chances};
}
