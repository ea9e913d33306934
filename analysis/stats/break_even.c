#include "analysis/stats/break_even.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

typedef enum { MEAN, LOW, HIGH } edge;

/* Steps double at first, since a game may fail at a price far beyond its purse. */
enum { GENTLE_DISTANCE = 64, ROUGH_PARTS = 16, FINE_PARTS = 4, LEAST_CUT = 8 };
enum { CLIFF_STEEPNESS = 3 };

const po_price_point *po_price_curve_at(const po_price_curve *curve, int price) {
    for (int i = 0; i < curve->count; i++)
        if (curve->points[i].price == price) return &curve->points[i];
    return NULL;
}

void po_price_curve_add(po_price_curve *curve, int price, po_estimate gain) {
    if (curve->count == PO_MOST_PRICES || po_price_curve_at(curve, price)) return;
    int at = curve->count++;
    for (; at > 0 && curve->points[at - 1].price > price; at--)
        curve->points[at] = curve->points[at - 1];
    curve->points[at] = (po_price_point){price, gain};
}

static double height(const po_price_curve *curve, int point, edge which) {
    const po_estimate gain = curve->points[point].gain;
    return which == LOW ? gain.low : which == HIGH ? gain.high : gain.mean;
}

static bool is_even_when_free(const po_price_curve *curve) {
    return po_price_curve_at(curve, 0)->gain.mean == 0;
}

/* The edge falls to 0 just before this point, which may be one past the last. */
static int crossing(const po_price_curve *curve, edge which) {
    const int free = (int)(po_price_curve_at(curve, 0) - curve->points);
    const bool upwards = which == MEAN ? height(curve, free, MEAN) > 0 : which == LOW;
    int at = which == MEAN ? free : upwards ? 0 : curve->count;
    while (upwards && at < curve->count && height(curve, at, which) > 0) at++;
    while (!upwards && at > 0 && height(curve, at - 1, which) < 0) at--;
    return at;
}

static double interpolate(const po_price_curve *curve, int at, edge which) {
    const double before = height(curve, at - 1, which), after = height(curve, at, which),
                 share = before / (before - after);
    const int from = curve->points[at - 1].price;
    return from + (isfinite(share) ? share : 0.5) * (curve->points[at].price - from);
}

static int step_from(const po_price_curve *curve, int price) {
    const int distance = MAX(abs(price - curve->guess), 1);
    return distance < GENTLE_DISTANCE ? distance : 3 * distance;
}

/* How far apart the two prices around a crossing may stay. */
static int tolerance(const po_price_curve *curve, int at, bool with_interval) {
    if (!with_interval) return MAX(abs(curve->points[at].price) / ROUGH_PARTS, 1);
    const int first = crossing(curve, LOW), last = crossing(curve, HIGH) - 1;
    if (last <= first) return 1;
    return MAX((curve->points[last].price - curve->points[first].price) / FINE_PARTS, 1);
}

/* A price that has been measured already means that none is wanted. */
static int next_price(const po_price_curve *curve, edge which, bool with_interval) {
    if (which == MEAN && is_even_when_free(curve)) return 0;
    const int at = crossing(curve, which), first = curve->points[0].price,
              last = curve->points[curve->count - 1].price;
    if (at == 0) return MAX(first - step_from(curve, first), curve->lowest);
    if (at == curve->count) return MIN(last + step_from(curve, last), curve->highest);
    const int from = curve->points[at - 1].price, to = curve->points[at].price;
    if (to - from <= tolerance(curve, at, with_interval)) return 0;
    const int cut = MAX((to - from) / LEAST_CUT, 1),
              price = (int)lround(interpolate(curve, at, which));
    return CLAMP(price, from + cut, to - cut);
}

int po_price_curve_wanted(const po_price_curve *curve, bool with_interval,
                          int prices[PO_MOST_WANTED_PRICES]) {
    int count = 0;
    if (curve->count + PO_MOST_WANTED_PRICES > PO_MOST_PRICES) return 0;
    for (int which = MEAN; which <= (with_interval ? HIGH : MEAN); which++) {
        const int price = next_price(curve, (edge)which, with_interval);
        bool known = po_price_curve_at(curve, price);
        for (int i = 0; i < count; i++) known |= prices[i] == price;
        if (!known) prices[count++] = price;
    }
    return count;
}

/* Across a gap the gain need not be linear, so an end of the interval moves to its far side. */
static double root(const po_price_curve *curve, edge which) {
    const int at = crossing(curve, which);
    if (at == 0) return -INFINITY;
    if (at == curve->count) return INFINITY;
    const int from = curve->points[at - 1].price, to = curve->points[at].price;
    if (which == MEAN || to - from == 1) return interpolate(curve, at, which);
    return which == LOW ? from : to;
}

po_estimate po_break_even(const po_price_curve *curve) {
    return (po_estimate){is_even_when_free(curve) ? 0 : root(curve, MEAN), root(curve, LOW),
                         root(curve, HIGH)};
}

bool po_breaks_even_at_a_cliff(const po_price_curve *curve) {
    const int at = crossing(curve, MEAN);
    if (at == 0 || at == curve->count) return false;
    const po_price_point *free = po_price_curve_at(curve, 0), *before = &curve->points[at - 1],
                         *after = &curve->points[at];
    if (before == free || after == free) return false;
    const double fall = (before->gain.low - after->gain.high) / (after->price - before->price),
                 approach = before->price > 0 ? (free->gain.high - before->gain.low) / before->price
                                              : (free->gain.low - after->gain.high) / after->price;
    return fall > CLIFF_STEEPNESS * fmax(approach, 0);
}
