#include "analysis/render/display.h"

#include <limits.h>
#include <math.h>
#include <string.h>

char *po_escape_markup(const char *text) {
    g_autofree char *printable = po_printable(text);
    return g_markup_escape_text(printable, -1);
}

int po_display_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        if (!g_unichar_iszerowidth(letter)) width += g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

char **po_wrap(const char *text, int width) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) lines = g_string_new(NULL);
    int used = 0;
    for (char **word = words; *word; word++) {
        int length = po_display_width(*word);
        if (word != words) {
            bool fits = used + 1 + length <= width;
            g_string_append_c(lines, fits ? ' ' : '\n');
            used = fits ? used + 1 : 0;
        }
        g_string_append(lines, *word);
        used += length;
    }
    return g_strsplit(lines->str, "\n", -1);
}

bool po_column_is_shown(const po_cells *column, size_t rows) {
    if (column->hints & PO_HINT_HIDDEN) return false;
    bool is_empty = column->type == PO_CELL_TEXT && rows > 0;
    for (size_t row = 0; is_empty && row < rows; row++) is_empty = !*po_cell_text(column, row);
    return !is_empty;
}

po_column_look po_column_look_of(const po_cells *column, size_t rows) {
    po_column_look look = {.column = column, .fewest_decimals = INT_MAX};
    for (size_t row = 0; row < rows; row++) {
        po_estimate number = po_cell_number(column, row);
        if (!isfinite(number.mean)) continue;
        look.bar_low = fmin(look.bar_low, isfinite(number.low) ? number.low : number.mean);
        look.bar_high = fmax(look.bar_high, isfinite(number.high) ? number.high : number.mean);
        int own = po_real_decimals(number.mean, 0, column->hints);
        look.most_decimals = MAX(look.most_decimals, own);
        if (!(number.low < number.high)) continue;
        look.has_intervals = true;
        int decimals = po_supported_decimals(number, column->hints);
        look.fewest_decimals = MIN(look.fewest_decimals, decimals);
    }
    /* Shares are drawn against the whole, unless that would leave them all stubs. */
    bool are_shares = (column->hints & (PO_HINT_PERCENT | PO_HINT_SIGNED)) == PO_HINT_PERCENT;
    look.bars_show_whole = are_shares && look.bar_high > 0.15;
    if (look.bars_show_whole) look.bar_high = fmax(look.bar_high, 1);
    return look;
}

/* A column reads better with one number of decimals, so a row may give up its last. */
static int decimals_in_column(const po_column_look *look, po_estimate number) {
    unsigned hints = look->column->hints;
    int own = po_supported_decimals(number, hints);
    if (own - 1 != look->fewest_decimals || number.low == number.high) return own;
    bool would_vanish = !strpbrk(po_say_fixed(number.mean, own - 1, hints).text, "123456789");
    if (would_vanish && number.low > 0) return own;
    po_phrase low = po_say_fixed(number.low, own - 1, hints);
    po_phrase high = po_say_fixed(number.high, own - 1, hints);
    return strcmp(low.text, high.text) == 0 ? own : own - 1;
}

po_shown_number po_show_number(const po_column_look *look, size_t row) {
    const po_cells *column = look->column;
    po_estimate number = po_cell_number(column, row);
    unsigned hints = column->hints;
    po_shown_number shown = {.value = po_say_real(number.mean, hints)};
    if (isnan(number.mean)) return shown;
    if (column->type == PO_CELL_REAL) {
        int decimals = po_real_decimals(number.mean, look->most_decimals, hints);
        shown.value = po_say_rounded(number.mean, decimals, hints);
        return shown;
    }
    if (column->type == PO_CELL_INTEGER) {
        int64_t integer = ((const int64_t *)column->cells)[row];
        if (!(hints & (PO_HINT_PERCENT | PO_HINT_SIGNED))) shown.value = po_say_integer(integer);
        return shown;
    }
    int decimals = decimals_in_column(look, number);
    shown.value = po_say_rounded(number.mean, decimals, hints);
    shown.interval = shown.margin = po_say_interval(number, hints);
    if (!(number.low < number.high) || (isinf(number.low) && isinf(number.high))) return shown;
    g_snprintf(shown.interval.text, sizeof shown.interval.text, "%s to %s",
               po_say_rounded(number.low, decimals, hints).text,
               po_say_rounded(number.high, decimals, hints).text);
    double margin = fmax(number.high - number.mean, number.mean - number.low);
    g_snprintf(
        shown.margin.text, sizeof shown.margin.text, "±%s",
        po_say_fixed(margin, po_supported_decimals(number, hints), hints & PO_HINT_PERCENT).text);
    return shown;
}

double po_bar_position(const po_column_look *look, double value) {
    double position = (value - look->bar_low) / (look->bar_high - look->bar_low);
    return position > 0 ? fmin(position, 1) : 0;
}

po_phrase po_interval_heading(const po_record *record) {
    po_phrase heading;
    g_snprintf(heading.text, sizeof heading.text, "%.8g%% interval", 100 * record->confidence);
    return heading;
}

bool po_has_facts(const po_record *record, po_fact_kind kind) {
    PO_FOR_ITEMS (po_fact, fact, record->facts)
        if (fact->kind == kind) return true;
    return false;
}
