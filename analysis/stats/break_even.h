/* The price at which a gain falls to 0, from gains measured at whole prices. Between two
 * neighbouring whole prices the gain is taken to be linear. See docs/methods/prices.md. */
#ifndef ANALYSIS_STATS_BREAK_EVEN_H
#define ANALYSIS_STATS_BREAK_EVEN_H

#include <playout/estimate.h>
#include <stdbool.h>

enum { PO_MOST_PRICES = 96, PO_MOST_WANTED_PRICES = 3 };

typedef struct {
    int price;
    po_estimate gain;
} po_price_point;

/* Price 0 must be among the first points that are added. */
typedef struct {
    int lowest, highest; /* that may be asked for; they may close in at any time */
    int guess;           /* steps outwards grow with the distance from here */
    int count;
    po_price_point points[PO_MOST_PRICES]; /* by rising price */
} po_price_curve;

/* NULL if that price has not been measured. */
const po_price_point *po_price_curve_at(const po_price_curve *curve, int price);
void po_price_curve_add(po_price_curve *curve, int price, po_estimate gain);

/* Writes the prices to measure next and returns how many, which is 0 once the break-even price,
 * and if wanted both ends of its interval, are pinned down. */
int po_price_curve_wanted(const po_price_curve *curve, bool with_interval,
                          int prices[PO_MOST_WANTED_PRICES]);

/* The mean is the crossing nearest to price 0, and the interval spans every price at which the gain
 * may be 0. Each of the three is infinite if it lies beyond the measured prices. */
po_estimate po_break_even(const po_price_curve *curve);

/* Whether the gain provably falls much faster at the crossing than on the way there from price 0.
 */
bool po_breaks_even_at_a_cliff(const po_price_curve *curve);

#endif
