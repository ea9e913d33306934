#include "analysis/stats/intervals.h"

#include "analysis/stats/tails.h"
#include "engine/tally/outcomes.h"
#include <gsl/gsl_cdf.h>
#include <math.h>

static const double MOST_SHARPENING = 100, MOST_GAMES_ADVISED = 1e12;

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

/* Wilson's bound is too high for a few events. Up to three, the Poisson bound replaces it (Brown,
 * Cai and DasGupta, 2001), and beyond that Clopper and Pearson's, wherever it would miss too often.
 */
static double lowest_rate(double events, double games, double alpha) {
    if (events <= 0) return 0;
    double z = po_normal_critical(alpha);
    double spread = z * sqrt(events * (games - events) / games + z * z / 4);
    double wilson = events * events / games / (events + z * z / 2 + spread);
    if (events > 3)
        return po_binomial_tail(events, games, wilson) > po_tolerated_miss(alpha)
                   ? po_rate_with_tail(events, games, alpha / 2)
                   : wilson;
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

/* Of values that are mostly alike, the third and fourth moments tell how far off the rest lie. */
static po_rare_games rare_values(const po_histogram *histogram, double mean, double games) {
    double second = 0, third = 0, fourth = 0;
    for (int i = 0; i < histogram->size; i++) {
        if (histogram->values[i] == PO_NOT_RECORDED) continue;
        const double gap = histogram->values[i] - mean,
                     square = gap * gap * (double)histogram->counts[i] / games;
        second += square, third += square * gap, fourth += square * gap * gap;
    }
    if (second == 0) return (po_rare_games){0};
    const double lean = third / second;
    return (po_rare_games){sqrt(second / games), lean / games,
                           sqrt(fmax(fourth / second - 3 * second - lean * lean, 0)) / games};
}

po_estimate po_histogram_mean(const po_histogram *histogram, double alpha) {
    const po_moments moments = po_histogram_moments(histogram);
    const po_estimate plain = po_mean_interval(moments, alpha);
    if (moments.count < 2 || moments.sum == moments.squares || histogram->coarse) return plain;
    return po_allow_for_rare(plain, rare_values(histogram, plain.mean, (double)moments.count),
                             alpha);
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

/* The first count from `events` on that is rare enough to stand for an end of an interval. */
static double rare_count(double events, double games, double rate, double alpha) {
    while (events <= games && po_binomial_tail(events, games, rate) > po_tolerated_miss(alpha))
        events++;
    return events;
}

po_estimate po_percentile_interval(const po_histogram *histogram, double share, double alpha) {
    double games = (double)po_histogram_moments(histogram).count;
    if (games == 0) return po_no_estimate();
    double rank = games * share, reach = po_normal_critical(alpha) * sqrt(rank * (1 - share));
    double point = fmax(ceil(rank * (1 - 1e-15)), 1);
    double above = rare_count(games + 1 - floor(rank - reach), games, 1 - share, alpha),
           below = rare_count(ceil(rank + reach) + 1, games, share, alpha);
    po_estimate result = {value_of_rank(histogram, point),
                          value_of_rank(histogram, games + 1 - above),
                          value_of_rank(histogram, below)};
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
    bool any_won = false;
    for (int i = 0; i < winners->size; i++) any_won |= winners->values[i] && winners->counts[i];
    if (!any_won) return po_no_estimate();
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
    /* So near a bound, the room is all noise, and so would the figure be. */
    if (!(reach <= MOST_SHARPENING * room)) return NAN;
    /* A handful of games says too little about the spread to promise that a few more will do. */
    const double least = fmax(2 * games, 1000);
    double needed = fmax(1.5 * games * (reach / room) * (reach / room), least);
    if (needed > MOST_GAMES_ADVISED) return NAN;
    double unit = pow(10, floor(log10(fmax(needed, 1))));
    return ceil(needed / unit) * unit;
}
