#include "analysis/stats/tails.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The other end makes up for most of that. Shared alphas get less room, since they lie further out,
 * where it makes up for less. */
double po_tolerated_miss(double alpha) {
    return alpha > 0.04 ? fmin(alpha, 0.25 + alpha / 4) : 0.7 * alpha;
}

/* The saddlepoint formula with Daniels's (1987) second correction for whole numbers. GSL's beta
 * distribution gives NaN from about 10^7 games on. */
double po_binomial_tail(double events, double games, double rate) {
    if (events >= games) return pow(rate, games);
    const double hits = events - 0.5, misses = games - hits, excess = hits - games * rate;
    const double log_hits = log1p(excess / (games * rate)),
                 log_misses = log1p(-excess / (games * (1 - rate)));
    const double root = copysign(sqrt(2 * (hits * log_hits + misses * log_misses)), excess);
    const double score = 2 * sinh((log_hits - log_misses) / 2) * sqrt(hits * misses / games);
    const double z = root + log(score / root) / root;
    return isnan(z) ? NAN : gsl_cdf_ugaussian_Q(z);
}

double po_rate_with_tail(double events, double games, double tail) {
    enum { HALVINGS = 44 };
    /* Markov's inequality gives the low end. */
    double low = tail * events / games, high = events / games;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = sqrt(low * high);
        *(po_binomial_tail(events, games, middle) <= tail ? &low : &high) = middle;
    }
    return low;
}

/* The gamma bound of Fay and Feuer (1997), as if one more rare game had come up, with the quantile
 * of Wilson and Hilferty (1931). */
static double leaning_reach(double error, double lean, double z) {
    if (!(lean > 1e-9 * error)) return z * error;
    const double events = (error / lean) * (error / lean) + 1;
    return lean * (1 + events * expm1(3 * log1p(z / (3 * sqrt(events)) - 1 / (9 * events))));
}

/* `direction` is 1 for the high end and -1 for the low one. */
static double rare_reach(po_rare_games rare, int direction, double tail) {
    const double lean = direction * rare.lean;
    const double unseen = rare.may_reverse && lean < 0 ? hypot(rare.swing, lean) : rare.swing;
    return hypot(leaning_reach(rare.error, lean, gsl_cdf_ugaussian_Qinv(tail)), log(tail) * unseen);
}

po_estimate po_allow_for_rare(po_estimate estimate, po_rare_games rare, double alpha) {
    const double tail = po_tolerated_miss(alpha);
    const double down = rare_reach(rare, -1, tail), up = rare_reach(rare, 1, tail);
    return (po_estimate){estimate.mean, fmin(estimate.low, estimate.mean - down),
                         fmax(estimate.high, estimate.mean + up)};
}
