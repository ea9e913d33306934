#include "analysis/stats/paired.h"

#include "analysis/stats/tails.h"
#include <math.h>

/* Sums from a damaged file may be anything, and must not make the addition undefined. */
static void add(po_int128 *into, po_int128 value) {
    (void)__builtin_add_overflow(*into, value, into);
}

void po_sums_merge(po_sums *into, const po_sums *from) {
    add(&into->n, from->n);
    add(&into->x, from->x);
    add(&into->xx, from->xx);
    add(&into->xn, from->xn);
    add(&into->nn, from->nn);
    add(&into->x_vx, from->x_vx);
    add(&into->x_vn, from->x_vn);
    add(&into->n_vx, from->n_vx);
    add(&into->n_vn, from->n_vn);
    add(&into->differing, from->differing);
    if (from->largest > into->largest) into->largest = from->largest;
}

static long double ratio(const po_sums *sums) {
    return (long double)sums->x / (long double)sums->n;
}

static double mean_of(po_side side) {
    return (double)ratio(side.sums) * side.unit;
}

/* How much one more score moves the mean. */
static long double leverage(po_side side) {
    return side.unit / (long double)side.sums->n;
}

static long double variance_of_mean(po_side side) {
    const po_sums *s = side.sums;
    long double mean = ratio(s);
    long double squares =
        (long double)s->xx - 2 * mean * (long double)s->xn + mean * mean * (long double)s->nn;
    return fmaxl(squares, 0) * leverage(side) * leverage(side);
}

static double standard_error(po_side own, po_side versus, uint64_t games) {
    const po_sums *s = own.sums;
    if (s->differing == 0 && own.unit == versus.unit) return 0;
    long double mean = ratio(s), other = ratio(versus.sums);
    long double cross = (long double)s->x_vx + mean * other * (long double)s->n_vn -
                        (other * (long double)s->x_vn + mean * (long double)s->n_vx);
    long double variance = variance_of_mean(own) + variance_of_mean(versus) -
                           2 * cross * (leverage(own) * leverage(versus));
    return sqrt(fmax((double)variance, 0) * (double)games / fmax((double)games - 1, 1));
}

/* The observations that the side's scores are worth, if some indices gave none. */
static double effective_games(po_side side) {
    return (double)side.sums->n * (double)side.sums->n / (double)side.sums->nn;
}

/* How far apart two observations may lie: known for a rate, and otherwise from the farthest seen.
 */
static double extent(po_side side) {
    if (side.is_rate) return 1;
    double scores_each = (double)side.sums->nn / (double)side.sums->n;
    return fmax((double)side.sums->largest / scores_each, 1) * side.unit * (side.is_signed ? 2 : 1);
}

/* Takes the scores for 0 in most games and of one size in the rest, unless none was that large. */
static double lean_of(po_side side) {
    const po_sums *s = side.sums;
    const double size = (double)s->xx / (double)s->x;
    if (!(fabs(size) <= (double)s->largest * (1 + 1e-9))) return 0;
    const double lean = size * (double)leverage(side) - 2 * mean_of(side) / effective_games(side);
    return lean * size > 0 ? lean : 0;
}

po_estimate po_side_mean(po_side side, uint64_t games, double alpha) {
    if (games == 0 || side.sums->n <= 0) return po_no_estimate();
    double mean = mean_of(side), worth = effective_games(side);
    if (side.is_rate) {
        po_estimate rate = po_rate_interval(mean * worth, worth, alpha);
        return (po_estimate){mean, fmin(rate.low, mean), fmax(rate.high, mean)};
    }
    if (worth < 2) return (po_estimate){mean, -INFINITY, INFINITY};
    double error = sqrt((double)variance_of_mean(side) * worth / (worth - 1));
    double reach = fmax(po_student_critical(alpha, worth - 1) * error,
                        po_unseen_rate(worth, alpha) * side.unit);
    return po_allow_for_rare((po_estimate){mean, mean - reach, mean + reach},
                             (po_rare_games){error, lean_of(side)}, alpha);
}

static po_estimate around_difference(po_side own, po_side versus, double reach) {
    double mean = mean_of(own) - mean_of(versus);
    return (po_estimate){mean, mean - reach, mean + reach};
}

static po_estimate possible_part(po_side own, po_side versus, po_estimate difference) {
    if (!own.is_rate || !versus.is_rate) return difference;
    return (po_estimate){difference.mean, fmax(difference.low, -1), fmin(difference.high, 1)};
}

/* Takes the games that differ to do so by one amount, up or down. */
static po_rare_games differing_games(double mean, double error, double differing, double games) {
    if (differing == 0) return (po_rare_games){error};
    const double rarity = games / differing, lean = mean * fmax(rarity - 2, 0);
    const double square = error * error * (games - 1) + mean * mean;
    return (po_rare_games){error, lean / games,
                           sqrt(fmax(square * (rarity - 3) - lean * lean, 0)) / games, true};
}

/* Where few games differ, Student's interval alone is too narrow: a difference that has not come up
 * yet may still be as common as po_unseen_rate. */
po_estimate po_paired_difference(po_side own, po_side versus, uint64_t games, double alpha) {
    if (games == 0 || own.sums->n <= 0 || versus.sums->n <= 0) return po_no_estimate();
    double worth = fmin(effective_games(own), effective_games(versus));
    if (worth < 2) return possible_part(own, versus, around_difference(own, versus, INFINITY));
    double error = standard_error(own, versus, games);
    double seen = po_student_critical(alpha, worth - 1) * error;
    double unseen = po_unseen_rate(worth, alpha) * (own.is_rate ? 1 : fmax(own.unit, versus.unit));
    po_estimate plain = around_difference(own, versus, hypot(seen, unseen));
    po_rare_games rare = differing_games(plain.mean, error, (double)own.sums->differing, worth);
    return possible_part(own, versus, po_allow_for_rare(plain, rare, alpha));
}

uint64_t po_look_games(int look) {
    return (uint64_t)1024 << (look - 1);
}

double po_look_alpha(int look, double alpha) {
    return alpha / ((double)look * (look + 1));
}

/* Maurer and Pontil (2009), theorem 4, on both sides. */
po_estimate po_bernstein_difference(po_side own, po_side versus, uint64_t games, double alpha) {
    if (games == 0 || own.sums->n <= 0 || versus.sums->n <= 0) return po_no_estimate();
    double worth = fmin(effective_games(own), effective_games(versus)), surprise = log(4 / alpha);
    double range = extent(own) + extent(versus);
    double reach = worth < 2 ? INFINITY
                             : standard_error(own, versus, games) * sqrt(2 * surprise) +
                                   7 * range * surprise / (3 * (worth - 1));
    return possible_part(own, versus, around_difference(own, versus, reach));
}
