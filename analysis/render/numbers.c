#include "analysis/render/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECIMALS = 12, REAL_DIGITS = 4, EXACT_DIGITS = 6 };

static double scale_of(unsigned hints) {
    return hints & PO_HINT_PERCENT ? 100 : 1;
}

/* Copies a printed number, with commas in its whole part. */
static po_phrase grouped(const char *number, const char *unit) {
    po_phrase phrase = {{0}};
    size_t length = 0;
    if (*number == '-' || *number == '+') phrase.text[length++] = *number++;
    for (size_t left = strspn(number, "0123456789"); left > 0; left--) {
        phrase.text[length++] = *number++;
        if (left > 1 && left % 3 == 1) phrase.text[length++] = ',';
    }
    snprintf(phrase.text + length, sizeof phrase.text - length, "%s%s", number, unit);
    return phrase;
}

po_phrase po_say_integer(int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    return grouped(digits, "");
}

po_phrase po_say_count(int64_t count, const char *noun) {
    po_phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%s %s%s", po_say_integer(count).text, noun,
               count == 1 ? "" : "s");
    return phrase;
}

po_phrase po_say_fixed(double value, int decimals, unsigned hints) {
    if (isnan(value)) return (po_phrase){"–"};
    if (isinf(value)) return value > 0 ? (po_phrase){"∞"} : (po_phrase){"-∞"};
    char digits[40];
    value *= scale_of(hints);
    if (fabs(value) >= 1e15) {
        snprintf(digits, sizeof digits, "%+.3e", value);
    } else {
        snprintf(digits, sizeof digits, "%+.*f", CLAMP(decimals, 0, MOST_DECIMALS), value);
    }
    bool is_zero = !strpbrk(digits, "123456789");
    bool has_sign = !is_zero && (value < 0 || hints & PO_HINT_SIGNED);
    return grouped(has_sign ? digits : digits + 1, hints & PO_HINT_PERCENT ? "%" : "");
}

/* Enough for that many digits, without trailing zeros. */
static int decimals_for_digits(double value, int digits) {
    if (!isfinite(value) || value == 0) return 0;
    int decimals = digits - 1 - (int)floor(log10(fabs(value)));
    decimals = CLAMP(decimals, 0, MOST_DECIMALS);
    double whole = round(fabs(value) * pow(10, decimals));
    for (; decimals > 0 && fmod(whole, 10) == 0; decimals--) whole /= 10;
    return decimals;
}

int po_supported_decimals(po_estimate estimate, unsigned hints) {
    double mean = estimate.mean * scale_of(hints);
    double margin = (estimate.high - estimate.low) / 2 * scale_of(hints);
    if (margin == 0) return decimals_for_digits(mean, EXACT_DIGITS);
    if (!isfinite(margin) || margin < 0) return decimals_for_digits(mean, 3);
    /* One digit of the margin, or two where the first is a 1 and rounding would distort it. */
    int decimals = -(int)floor(log10(margin / 2));
    return CLAMP(decimals, 0, MOST_DECIMALS);
}

int po_real_decimals(double value, int wanted, unsigned hints) {
    double shown = fabs(value) * scale_of(hints);
    int own = decimals_for_digits(shown, REAL_DIGITS);
    return shown * pow(10, wanted) < pow(10, REAL_DIGITS) ? MAX(own, wanted) : own;
}

po_phrase po_say_real(double value, unsigned hints) {
    return po_say_fixed(value, po_real_decimals(value, 0, hints), hints);
}

po_phrase po_say_rounded(double value, int decimals, unsigned hints) {
    bool is_never_or_always = value == 0 || (value == 1 && hints & PO_HINT_PERCENT);
    return po_say_fixed(value, is_never_or_always ? 0 : decimals, hints);
}

po_phrase po_say_mean(po_estimate estimate, unsigned hints) {
    return po_say_rounded(estimate.mean, po_supported_decimals(estimate, hints), hints);
}

po_phrase po_say_interval(po_estimate estimate, unsigned hints) {
    if (!isfinite(estimate.low) && !isfinite(estimate.high)) return (po_phrase){"no interval"};
    int decimals = po_supported_decimals(estimate, hints);
    po_phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%s to %s",
               po_say_rounded(estimate.low, decimals, hints).text,
               po_say_rounded(estimate.high, decimals, hints).text);
    return phrase;
}

po_phrase po_say_estimate(po_estimate estimate, unsigned hints) {
    if (estimate.low == estimate.high || isnan(estimate.mean)) return po_say_mean(estimate, hints);
    po_phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%s (%s)", po_say_mean(estimate, hints).text,
               po_say_interval(estimate, hints).text);
    return phrase;
}

po_phrase po_say_games_to_settle(double games, const char *unit) {
    po_phrase phrase = {"There is no telling how many games would settle it: these are too few, or "
                        "it lies on the very edge."};
    if (!isnan(games))
        g_snprintf(phrase.text, sizeof phrase.text, "About %s %s should settle it.",
                   po_say_integer((int64_t)games).text, unit);
    return phrase;
}
