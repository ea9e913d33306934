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

enum { NUMBER_BYTES = 64, TYPESET_MINUS = 0x2212 };

static bool is_blank(uint32_t character) {
    if (character < 0x7F) return character <= ' ';
    return character <= 0xA0 || (character >= 0x2000 && character <= 0x200A) ||
           character == 0x2028 || character == 0x2029 || character == 0x202F || character == 0x3000;
}

/* Soft hyphens, zero-width spaces and marks of direction. Joiners stay: some scripts need them. */
static bool is_invisible(uint32_t character) {
    return character == 0xAD || character == 0x200B || character == 0x200E || character == 0x200F ||
           (character >= 0x202A && character <= 0x202E) || character == 0x2060 ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xFEFF;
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

/* False if the text is too long, or holds a character that no number does. */
static bool spell_in_ascii(const char *text, char ascii[NUMBER_BYTES]) {
    for (int length = 0; length < NUMBER_BYTES; length++) {
        uint32_t character = po_narrow_character(po_utf8_next(&text));
        if (character == TYPESET_MINUS) character = '-';
        ascii[length] = (char)character;
        if (character == 0) return length > 0;
        if (character > 0x7F || !strchr("0123456789.,eE+-", ascii[length])) return false;
    }
    return false;
}

static bool read_ascii(char *ascii, double *number) {
    char *comma = strchr(ascii, ',');
    if (comma) *comma = '.';
    char *end = NULL;
    locale_t locale = c_locale();
    *number = strtod_l(ascii, &end, locale);
    freelocale(locale);
    if (*number == 0) *number = 0; /* never minus zero */
    return *end == '\0' && isfinite(*number);
}

po_status po_read_number(const char *text, bool dot_may_group, double *number, po_error *error) {
    char ascii[NUMBER_BYTES] = "";
    bool plausible = spell_in_ascii(text, ascii);
    if (plausible && may_be_thousands(ascii + (*ascii == '+' || *ascii == '-'), dot_may_group))
        return PO_REFUSE(error,
                         "'%s' is ambiguous: write thousands without a separator, and decimals "
                         "with more or fewer than three places",
                         text);
    if (!plausible || !read_ascii(ascii, number))
        return PO_REFUSE(error, "'%s' is not a number", text);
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
