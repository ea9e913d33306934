#include "analysis/stats/intervals.h"

#include "engine/tally/outcomes.h"
#include <gsl/gsl_cdf.h>
#include <math.h>

po_estimate po_no_estimate(void) {
    return (po_estimate){NAN, NAN, NAN};
}

po_estimate po_exactly(double value) {
    return (po_estimate){value, value, value};
}

po_estimate po_scaled(po_estimate estimate, double factor) {
    return (po_estimate){estimate.mean * factor, estimate.low * factor, estimate.high * factor};
}

double po_normal_critical(double alpha) {
    return gsl_cdf_ugaussian_Qinv(alpha / 2);
}

/* GSL's inversion is slow and fragile for many degrees, where two terms of the series are exact. */
double po_student_critical(double alpha, double degrees) {
    if (degrees < 1) return INFINITY;
    if (degrees < 1000) return gsl_cdf_tdist_Qinv(alpha / 2, degrees);
    double z = po_normal_critical(alpha), square = z * z;
    return z * (1 + (square + 1) / (4 * degrees) +
                (5 * square * square + 16 * square + 3) / (96 * degrees * degrees));
}

double po_unseen_rate(double games, double alpha) {
    return -log(alpha / 2) / games;
}

/* Wilson's bound is too high for a few events, and there the Poisson bound replaces it (Brown, Cai
 * and DasGupta, 2001). */
static double lowest_rate(double events, double games, double alpha) {
    if (events <= 0) return 0;
    double z = po_normal_critical(alpha);
    double spread = z * sqrt(events * (games - events) / games + z * z / 4);
    double wilson = events * events / games / (events + z * z / 2 + spread);
    if (events > 3) return wilson;
    return events < 1 ? 0 : fmin(wilson, gsl_cdf_gamma_Pinv(alpha / 2, floor(events), 1) / games);
}

po_estimate po_rate_interval(double events, double games, double alpha) {
    if (games <= 0) return po_no_estimate();
    events = fmin(events, games);
    return (po_estimate){events / games, lowest_rate(events, games, alpha),
                         1 - lowest_rate(games - events, games, alpha)};
}

/* Centring on a whole number first keeps the sums exact, however large the mean. */
double po_standard_deviation(po_moments moments) {
    if (moments.count < 2) return NAN;
    po_int128 centre = moments.sum / moments.count, rest = moments.sum - centre * moments.count;
    long double squares = (long double)(moments.squares - centre * (moments.sum + rest));
    squares -= (long double)rest * (long double)rest / moments.count;
    return sqrt(fmax((double)squares, 0) / (double)(moments.count - 1));
}

po_estimate po_mean_interval(po_moments moments, double alpha) {
    double games = (double)moments.count;
    if (moments.count == 0) return po_no_estimate();
    bool only_0_and_1 = moments.sum == moments.squares;
    if (only_0_and_1) return po_rate_interval((double)moments.sum, games, alpha);
    double mean = (double)((long double)moments.sum / moments.count);
    if (moments.count == 1) return (po_estimate){mean, -INFINITY, INFINITY};
    double reach =
        po_student_critical(alpha, games - 1) * po_standard_deviation(moments) / sqrt(games);
    reach = fmax(reach, po_unseen_rate(games, alpha));
    return (po_estimate){mean, mean - reach, mean + reach};
}

/* Ranks count from 1. */
static double value_of_rank(const po_histogram *histogram, double rank) {
    uint64_t seen = 0;
    if (rank < 1) return -INFINITY;
    for (int i = 0; i < histogram->size; i++) {
        if (histogram->values[i] == PO_NOT_RECORDED) continue;
        seen += histogram->counts[i];
        if ((double)seen >= rank) return histogram->values[i];
    }
    return INFINITY;
}

po_estimate po_percentile_interval(const po_histogram *histogram, double share, double alpha) {
    double games = (double)po_histogram_moments(histogram).count;
    if (games == 0) return po_no_estimate();
    double rank = games * share, reach = po_normal_critical(alpha) * sqrt(rank * (1 - share));
    double point = fmax(ceil(rank * (1 - 1e-15)), 1);
    po_estimate result = {value_of_rank(histogram, point),
                          value_of_rank(histogram, floor(rank - reach)),
                          value_of_rank(histogram, ceil(rank + reach) + 1)};
    /* A coarse value stands for all that share its top 11 bits. */
    if (histogram->coarse)
        result.low -= fabs(result.low) / 1024, result.high += fabs(result.high) / 1024;
    return result;
}

/* Half a game for each seat alone keeps the width honest when one of them never wins. */
static po_estimate seat_difference(const po_histogram *winners, int seat, int other, double z) {
    double games = 0, sum = 0, squares = 0;
    for (int i = 0; i < winners->size; i++) {
        double count = (double)winners->counts[i];
        double gap = (double)(po_win_share(winners->values[i], seat) -
                              po_win_share(winners->values[i], other)) /
                     PO_WHOLE_WIN;
        games += count;
        sum += count * gap;
        squares += count * gap * gap;
    }
    double padded = games + z * z, centre = fabs(sum) / padded;
    double reach = z * sqrt(fmax((squares + z * z) / padded - centre * centre, 0) / padded);
    return (po_estimate){fabs(sum) / games, centre - reach, centre + reach};
}

po_estimate po_seat_gap_interval(const po_histogram *winners, int seats, double alpha) {
    if (winners->size == 0) return po_no_estimate();
    po_estimate gap = {0, 0, 0};
    double z = po_normal_critical(alpha / fmax(seats * (seats - 1) / 2.0, 1));
    for (int seat = 0; seat < seats; seat++)
        for (int other = 0; other < seat; other++) {
            po_estimate pair = seat_difference(winners, seat, other, z);
            gap = (po_estimate){fmax(gap.mean, pair.mean), fmax(gap.low, pair.low),
                                fmax(gap.high, pair.high)};
        }
    gap.high = fmin(fmax(gap.high, gap.mean), 1);
    return gap;
}

po_verdict po_judge(po_estimate estimate, double low, double high) {
    if (estimate.low >= low && estimate.high <= high) return PO_INSIDE;
    return estimate.high < low || estimate.low > high ? PO_OUTSIDE : PO_UNDECIDED;
}

double po_games_to_settle(po_estimate estimate, double low, double high, double games) {
    double room = fmin(fabs(estimate.mean - low), fabs(estimate.mean - high));
    double reach = fmax(estimate.high - estimate.mean, estimate.mean - estimate.low);
    /* A handful of games says too little about the spread to promise that a few more will do. */
    const double least = fmax(2 * games, 1000);
    double needed = fmax(1.5 * games * (reach / room) * (reach / room), least);
    if (!(needed < 1e15)) return 1e15;
    double unit = pow(10, floor(log10(fmax(needed, 1))));
    return ceil(needed / unit) * unit;
}
