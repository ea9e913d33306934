#include "engine/values/spelling.h"

#include "engine/names.h"
#include "engine/text.h"

#include <math.h>
#include <string.h>

static const char digits[] = "0123456789";

enum { TYPESET_MINUS = 0x2212 };

bool po_may_be_thousands(const char *text, po_number_style style) {
    text += *text == '+' || *text == '-';
    size_t leading = strspn(text, digits);
    if (leading < 1 || leading > 3 || text[0] == '0') return false;
    const char *mark = text + leading;
    if (*mark != ',' && !(*mark == '.' && style == PO_NUMBER_DOT_MAY_GROUP)) return false;
    return strspn(mark + 1, digits) == 3 && mark[4] == '\0';
}

/* A copy with ASCII for full-width characters and the typeset minus, and ? for all else. */
static char *in_ascii(const char *text) {
    char *ascii = g_malloc0(strlen(text) + 1);
    for (char *end = ascii; *text; end++) {
        gunichar character = po_narrow_character(po_next_character(&text));
        *end = (char)(character == TYPESET_MINUS ? '-' : character < 0x80 ? character : '?');
    }
    return ascii;
}

po_status po_read_number(const char *text, po_number_style style, double *number, po_error *error) {
    if (g_ascii_isalpha(*text)) return PO_REFUSE(error, "'%s' is not a number", text);
    g_autofree char *ascii = in_ascii(text);
    if (po_may_be_thousands(ascii, style))
        return PO_REFUSE(error,
                         "'%s' is ambiguous: write thousands without a separator, and decimals "
                         "with more or fewer than three places",
                         text);
    if (style != PO_NUMBER_IN_OPTION) g_strdelimit(ascii, ",", '.');
    char *rest = NULL;
    *number = g_ascii_strtod(ascii, &rest);
    if (*number == 0) *number = 0; /* never minus zero */
    bool valid = rest > ascii && isfinite(*number);
    if (style == PO_NUMBER_IN_OPTION) {
        rest += strspn(rest, " ");
        if (*rest == '%') *number /= 100, rest += 1 + strspn(rest + 1, " ");
    } else {
        valid &= !ascii[strspn(ascii, "0123456789.eE+-")]; /* strtod also takes 0x10 */
    }
    return valid && !*rest ? PO_OK : PO_REFUSE(error, "'%s' is not a number", text);
}

/* A comma counts only before exactly three digits, so that 1,5 is never 15. */
static bool is_group_mark(const char *at, bool after_point) {
    if (*at == ',') return !after_point && strspn(at + 1, digits) == 3;
    return *at == '_' && g_ascii_isdigit(at[1]);
}

static bool read_exponent(const char *text, int *exponent) {
    static const char suffixes[] = "kmgtb";
    static const int powers[] = {3, 6, 9, 12, 9};
    if (!*text) return true;
    const char *suffix = strchr(suffixes, g_ascii_tolower(*text));
    gint64 power = suffix ? powers[suffix - suffixes] : 0;
    bool valid = suffix ? !text[1]
                        : g_ascii_tolower(*text) == 'e' &&
                              g_ascii_string_to_signed(text + 1, 10, -30, 30, &power, NULL);
    *exponent += (int)power;
    return valid;
}

/* In whole numbers throughout, since a double cannot hold every seed. */
bool po_parse_count(const char *text, uint64_t *count) {
    if (g_str_has_prefix(text, "0x"))
        return g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, count, NULL);
    if (!g_ascii_isdigit(*text)) return false;
    int exponent = 0;
    bool after_point = false;
    for (*count = 0;; text++) {
        if (g_ascii_isdigit(*text)) {
            if (__builtin_mul_overflow(*count, 10, count) ||
                __builtin_add_overflow(*count, *text - '0', count))
                return false;
            exponent -= after_point;
        } else if (*text == '.' && !after_point) {
            after_point = true;
        } else if (!is_group_mark(text, after_point)) {
            break;
        }
    }
    /* 1.000 is one in some countries and a thousand in others. */
    if ((!*text && exponent == -3) || !read_exponent(text, &exponent)) return false;
    for (; exponent < 0 && *count % 10 == 0; exponent++) *count /= 10;
    for (; exponent > 0; exponent--)
        if (__builtin_mul_overflow(*count, 10, count)) return false;
    return exponent == 0;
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
    if (po_read_number(text, PO_NUMBER_PLAIN, &number, NULL) != PO_OK ||
        (number != 0 && number != 1))
        return PO_REFUSE(error, "'%s' is neither true nor false (yes or no, 1 or 0)", text);
    *truth = number == 1;
    return PO_OK;
}

po_spelled_number po_spell_number(double number) {
    po_spelled_number spelled;
    if (fabs(number) < 1e15 && number == trunc(number)) {
        g_snprintf(spelled.text, sizeof spelled.text, "%lld", (long long)number);
        return spelled;
    }
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (int i = 0; i < PO_COUNT(formats); i++) {
        g_ascii_formatd(spelled.text, sizeof spelled.text, formats[i], number);
        if (g_ascii_strtod(spelled.text, NULL) == number) break;
    }
    return spelled;
}
