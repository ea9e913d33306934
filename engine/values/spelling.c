#include "engine/values/spelling.h"

#include "engine/names.h"
#include "engine/utf8.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";
static const char typeset_minus[] = "\u2212";

static bool is_blank(uint32_t character) {
    if (character < 0x7F) return character <= ' ';
    return character <= 0xA0 || (character >= 0x2000 && character <= 0x200A) ||
           character == 0x2028 || character == 0x2029 || character == 0x202F || character == 0x3000;
}

static bool is_invisible(uint32_t character) {
    return character == 0x200B || character == 0xFEFF;
}

void po_tidy(char *text) {
    char *end = text;
    bool gap = false;
    for (const char *next = text; *next;) {
        const char *start = next;
        uint32_t character = po_utf8_next(&next);
        if (is_blank(character)) {
            gap = end > text;
        } else if (!is_invisible(character)) {
            if (gap) *end++ = ' ';
            gap = false;
            while (start < next) *end++ = *start++;
        }
    }
    *end = '\0';
}

/* The C locale is built in: asking for it neither allocates nor fails. */
static locale_t c_locale(void) {
    return newlocale(LC_ALL_MASK, "C", NULL);
}

static bool may_be_thousands(const char *text, bool dot_may_group) {
    size_t leading = strspn(text, digits);
    if (leading < 1 || leading > 3 || text[0] == '0') return false;
    const char *mark = text + leading;
    if (*mark != ',' && !(*mark == '.' && dot_may_group)) return false;
    return strspn(mark + 1, digits) == 3 && mark[4] == '\0';
}

static bool read_magnitude(const char *text, double *magnitude) {
    char plain[64];
    size_t length = strlen(text);
    if (length == 0 || length >= sizeof plain) return false;
    if (strspn(text, "0123456789.,eE+-") != length || *text == '+' || *text == '-') return false;
    memcpy(plain, text, length + 1);
    char *comma = strchr(plain, ',');
    if (comma) *comma = '.';

    char *end = NULL;
    locale_t locale = c_locale();
    *magnitude = strtod_l(plain, &end, locale);
    freelocale(locale);
    return *end == '\0' && isfinite(*magnitude);
}

po_status po_read_number(const char *text, bool dot_may_group, double *number, po_error *error) {
    size_t sign = *text == '+' || *text == '-';
    if (strncmp(text, typeset_minus, strlen(typeset_minus)) == 0) sign = strlen(typeset_minus);
    if (may_be_thousands(text + sign, dot_may_group))
        return PO_REFUSE(error,
                         "'%s' is ambiguous: write thousands without a separator, and decimals "
                         "with more or fewer than three places",
                         text);
    if (!read_magnitude(text + sign, number)) return PO_REFUSE(error, "'%s' is not a number", text);
    if (sign && *text != '+' && *number != 0) *number = -*number;
    return PO_OK;
}

po_status po_read_truth(const char *text, bool *truth, po_error *error) {
    /* A spreadsheet saves TRUE and FALSE in its own language. */
    static const char *const words[][2] = {
        {"false", "true"},      {"no", "yes"},           {"off", "on"},     {"n", "y"},
        {"falsch", "wahr"},     {"faux", "vrai"},        {"falso", "vero"}, {"onwaar", "waar"},
        {"falso", "verdadero"}, {"falso", "verdadeiro"},
    };
    for (int i = 0; i < PO_COUNT(words); i++) {
        *truth = po_same_name(text, words[i][1]);
        if (*truth || po_same_name(text, words[i][0])) return PO_OK;
    }
    double number = 0;
    if (po_read_number(text, false, &number, NULL) != PO_OK || (number != 0 && number != 1))
        return PO_REFUSE(error, "'%s' is neither true nor false (yes or no, 1 or 0)", text);
    *truth = number == 1;
    return PO_OK;
}

po_spelled_number po_spell_number(double number) {
    po_spelled_number spelled;
    if (fabs(number) < 1e15 && number == trunc(number)) {
        snprintf(spelled.text, sizeof spelled.text, "%lld", (long long)number);
        return spelled;
    }
    locale_t locale = c_locale();
    locale_t callers = uselocale(locale);
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(spelled.text, sizeof spelled.text, "%.*g", precision, number);
        if (strtod(spelled.text, NULL) == number) break;
    }
    uselocale(callers);
    freelocale(locale);
    return spelled;
}
