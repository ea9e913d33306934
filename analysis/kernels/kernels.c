/* Most of these change the width of their numbers, which the wide types cannot, so they are plain
 * loops for the compiler to vectorize. The instruction budgets show if it stops doing so. */
#include "analysis/kernels/kernels.h"

#include <math.h>
#include <string.h>

/* The bodies are so short that counting the rows would be much of the work. */
#define EACH_ROW(count) _Pragma("GCC unroll 2") for (int row = 0; row < (count); row++)

static const double ROUNDING = 1e-12;

static bool is_in_order(const po_outcomes *outcomes) {
    const int16_t *narrow = outcomes->tickets;
    const int32_t *broad = outcomes->tickets;
    uint16_t gaps = 0;
    if (outcomes->kernels->lane_bytes == 2)
        for (int row = 1; row < outcomes->count; row++)
            gaps |= (uint16_t)(narrow[row] - narrow[row - 1] - 1);
    else
        for (int row = 1; row < outcomes->count; row++)
            gaps |= (uint16_t)(broad[row] - broad[row - 1] - 1);
    return gaps == 0;
}

/* Of the low 16. No set has an instruction for it that gcc would use. */
PO_INLINE int32_t bit_count(int32_t bits) {
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
    return (bits + (bits >> 8)) & 0x1F;
}

static void win_shares(const int32_t *winners, int count, int seat, int seats,
                       int32_t *restrict scores) {
    enum { TABLED_SEATS = 4, TWELFTH = PO_WHOLE_WIN / 12 };
    /* By seat and set of winners, in twelfths. */
    static const uint8_t shares[TABLED_SEATS][16] = {
        {0, 12, 0, 6, 0, 6, 0, 4, 0, 6, 0, 4, 0, 4, 0, 3},
        {0, 0, 12, 6, 0, 0, 6, 4, 0, 0, 6, 4, 0, 0, 4, 3},
        {0, 0, 0, 0, 12, 6, 6, 4, 0, 0, 0, 0, 6, 4, 4, 3},
        {0, 0, 0, 0, 0, 0, 0, 0, 12, 6, 6, 4, 6, 4, 4, 3}};
    int row = 0;
    for (; seats <= TABLED_SEATS && row + PO_LANES <= count; row += PO_LANES) {
        po_wide lanes;
        memcpy(&lanes, winners + row, sizeof lanes);
        lanes = po_look_up(shares[seat], lanes) * TWELFTH;
        memcpy(scores + row, &lanes, sizeof lanes);
    }
    /* A float holds every share exactly. */
    for (; row < count; row++) {
        const float share = PO_WHOLE_WIN / (float)bit_count(winners[row] | 1 << seat);
        scores[row] = (int32_t)share & -(winners[row] >> seat & 1);
    }
}

static void has_any(const int32_t *sets, int count, unsigned seats, bool wanted,
                    int32_t *restrict scores) {
    const int32_t flip = wanted;
    EACH_ROW(count) scores[row] = (int32_t)(((unsigned)sets[row] & seats) == 0) ^ flip;
}

static void count_seats(const int32_t *sets, int count, int32_t *restrict scores) {
    for (int row = 0; row < count; row++) scores[row] = bit_count(sets[row]);
}

/* The same as round(), which no compiler vectorizes. The constant is the last below a half. */
PO_INLINE double rounded(double number) {
    return trunc(number + copysign(0x1.fffffffffffffp-2, number));
}

static void fill(double number, int count, double *numbers) {
    EACH_ROW(count) numbers[row] = number;
}

static void to_numbers(const int32_t *scores, int count, double unit, double *restrict numbers) {
    for (int row = 0; row < count; row++) {
        const double score = scores[row];
        numbers[row] = score == PO_NOT_RECORDED ? NAN : score * unit;
    }
}

PO_INLINE bool to_scores_of(double unit, const double *numbers, int count,
                            int32_t *restrict scores) {
    int64_t too_large = 0;
    for (int row = 0; row < count; row++) {
        const double score = rounded(numbers[row] / unit);
        scores[row] = (int32_t)(fabs(score) <= INT32_MAX ? score : PO_NOT_RECORDED);
        too_large |= fabs(score) > INT32_MAX ? 1 : 0;
    }
    return !too_large;
}

/* Most units are 1, and then the slow division falls away. */
static bool to_scores(const double *numbers, int count, double unit, int32_t *scores) {
    return unit == 1 ? to_scores_of(1, numbers, count, scores)
                     : to_scores_of(unit, numbers, count, scores);
}

/* A sum is cleared of what rounding leaves, so that 0.3-3*0.1 is 0. */
static void combine(double *restrict left, char operation, const double *right, int count,
                    double unit) {
    const double sign = operation == '-' ? -1 : 1;
    if (operation == '*')
        for (int row = 0; row < count; row++) left[row] *= right[row];
    else if (operation == '/')
        for (int row = 0; row < count; row++) left[row] /= right[row] == 0 ? NAN : right[row];
    else if (unit == 1)
        for (int row = 0; row < count; row++) left[row] = rounded(left[row] + sign * right[row]);
    else if (unit > 0)
        for (int row = 0; row < count; row++)
            left[row] = rounded((left[row] + sign * right[row]) / unit) * unit;
    else
        for (int row = 0; row < count; row++) {
            const double sum = left[row] + sign * right[row];
            left[row] = fabs(sum) <= ROUNDING * fabs(left[row]) ? 0 : sum;
        }
}

/* The tolerance lets three steps of 0.1 equal 0.3. Only NaN is none of the three. */
PO_INLINE void compare_for(int accepted, const double *left, const double *right, int count,
                           uint8_t *restrict holds) {
    for (int row = 0; row < count; row++) {
        const double gap = left[row] - right[row], tolerance = ROUNDING * fabs(right[row]);
        holds[row] = accepted == PO_LESS                   ? gap < -tolerance
                     : accepted == PO_GREATER              ? gap > tolerance
                     : accepted == PO_EQUAL                ? fabs(gap) <= tolerance
                     : accepted == (PO_LESS | PO_EQUAL)    ? gap <= tolerance
                     : accepted == (PO_GREATER | PO_EQUAL) ? gap >= -tolerance
                                                           : fabs(gap) > tolerance;
    }
}

static void compare(const double *left, int accepted, const double *right, int count, bool *holds) {
#pragma GCC unroll 6
    for (int each = PO_LESS; each <= (PO_GREATER | PO_EQUAL); each++)
        if (each == accepted) compare_for(each, left, right, count, (uint8_t *)holds);
}

/* gcc vectorizes bytes, but not bools. */
static void connect(bool *restrict holds, char operation, const bool *other, int count) {
    uint8_t *own = (uint8_t *)holds;
    const uint8_t *theirs = (const uint8_t *)other;
    for (int row = 0; operation == '!' && row < count; row++) own[row] ^= 1;
    for (int row = 0; operation == '&' && row < count; row++) own[row] &= theirs[row];
    for (int row = 0; operation == '|' && row < count; row++) own[row] |= theirs[row];
}

static void score_truth(const bool *holds, int count, int32_t *restrict scores) {
    for (int row = 0; row < count; row++) scores[row] = ((const uint8_t *)holds)[row];
}

static void keep_fitting(const int32_t *scores, const bool *fits, int count,
                         int32_t *restrict kept) {
    for (int row = 0; row < count; row++) {
        const int32_t score = scores[row];
        kept[row] = ((const uint8_t *)fits)[row] ? score : PO_NOT_RECORDED;
    }
}

/* This build wraps, so that of PO_NOT_RECORDED is itself. */
PO_INLINE int32_t magnitude(int32_t x) {
    return x < 0 ? -x : x;
}

static int32_t magnitude_bits(const int32_t *scores, int count) {
    int32_t bits = 0;
    EACH_ROW(count) bits |= magnitude(scores[row]);
    return bits;
}

static void add(const int32_t *scores, int count, int32_t *restrict totals) {
    EACH_ROW(count) totals[row] += scores[row];
}

static void add_recorded(const int32_t *scores, int count, int32_t *restrict totals,
                         int32_t *restrict counted) {
    for (int row = 0; row < count; row++) {
        const int32_t is_recorded = -(scores[row] != PO_NOT_RECORDED);
        totals[row] += scores[row] & is_recorded;
        counted[row] -= is_recorded;
    }
}

static po_block_moments moments(const int32_t *x, int count) {
    int64_t sum = 0, squares = 0;
    int32_t largest = 0;
    for (int row = 0; row < count; row++) {
        sum += x[row];
        squares += (int64_t)x[row] * x[row];
        largest = magnitude(x[row]) > largest ? magnitude(x[row]) : largest;
    }
    return (po_block_moments){sum, squares, largest};
}

static int64_t dot(const int32_t *a, const int32_t *b, int count) {
    int64_t sum = 0;
    for (int row = 0; row < count; row++) sum += (int64_t)a[row] * b[row];
    return sum;
}

static int count_differing(const int32_t *x, const int32_t *other_x, const int32_t *n,
                           const int32_t *other_n, int count) {
    int differing = 0;
    for (int row = 0; row < count; row++)
        differing += (x[row] != other_x[row]) | (n && n[row] != other_n[row]);
    return differing;
}

const po_score_kernels PO_ENTRY = {
    .read = po_outcomes_read,
    .is_in_order = is_in_order,
    .win_shares = win_shares,
    .has_any = has_any,
    .count_seats = count_seats,
    .fill = fill,
    .to_numbers = to_numbers,
    .to_scores = to_scores,
    .combine = combine,
    .compare = compare,
    .connect = connect,
    .score_truth = score_truth,
    .keep_fitting = keep_fitting,
    .magnitude_bits = magnitude_bits,
    .add = add,
    .add_recorded = add_recorded,
    .moments = moments,
    .dot = dot,
    .count_differing = count_differing,
};
