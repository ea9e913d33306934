/* Numbers as people read them, in sheets and in findings. `hints` are PO_HINT_PERCENT and
 * PO_HINT_SIGNED. The text is returned by value, so it can stand in a call:
 *
 *     po_record_finding(record, PO_TONE_NEUTRAL, "Seat 1 wins %s of %s games.",
 *                       po_say_estimate(win, PO_HINT_PERCENT).text, po_say_integer(games).text);
 */
#ifndef ANALYSIS_RENDER_NUMBERS_H
#define ANALYSIS_RENDER_NUMBERS_H

#include "analysis/sheet.h"

typedef struct {
    char text[128];
} po_phrase;

po_phrase po_say_integer(int64_t value);                         /* 1,000,000 */
po_phrase po_say_real(double value, unsigned hints);             /* about four digits: 33.33% */
po_phrase po_say_mean(po_estimate estimate, unsigned hints);     /* 52.3% */
po_phrase po_say_interval(po_estimate estimate, unsigned hints); /* 52.1% to 52.6% */
po_phrase po_say_estimate(po_estimate estimate, unsigned hints); /* 52.3% (52.1% to 52.6%) */

/* "1 game", "1,000 games", for a noun whose plural adds an s. */
po_phrase po_say_count(int64_t count, const char *noun);

/* A whole sentence for a result of po_games_to_settle. `unit` is "games", or says more. */
po_phrase po_say_games_to_settle(double games, const char *unit);

/* The decimals of po_say_real, or `wanted` if they only add zeros within its four digits. */
int po_real_decimals(double value, int wanted, unsigned hints);

/* The decimals that an interval supports, and a value with that many. */
int po_supported_decimals(po_estimate estimate, unsigned hints);
po_phrase po_say_fixed(double value, int decimals, unsigned hints);
/* The same, but exactly 0 and 100% have no decimals, which tells them from rounded values. */
po_phrase po_say_rounded(double value, int decimals, unsigned hints);

#endif
