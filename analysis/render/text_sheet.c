/* A sheet as aligned columns that fit the terminal. */

#include "analysis/render/display.h"
#include <math.h>
#include <string.h>

enum {
    GAP = 2,
    LONGEST_WHOLE = 40, /* rows; a longer sheet is cut to CUT_ROWS */
    CUT_ROWS = 25,
    WIDE_BAR = 30,
    NARROW_BAR = 10,
    NARROW_TEXT = 16,
};

typedef enum { PRINTS_TEXT, PRINTS_NUMBER, PRINTS_INTERVAL, PRINTS_BAR } column_kind;

/* A sheet's column of estimates is printed as up to three: number, interval and bar. */
typedef struct {
    column_kind kind;
    po_column_look look;
    GPtrArray *cells; /* the heading, then each row */
    int width, least;
} printed_column;

typedef struct {
    printed_column *columns;
    int count;
    size_t rows;
    po_text_style style;
} layout;

void po_text_ink(GString *out, po_text_style style, const char *ink, const char *text) {
    if (style.colour && ink && *text) {
        g_string_append_printf(out, "\033[%sm%s\033[0m", ink, text);
    } else {
        g_string_append(out, text);
    }
}

static void set_cell(printed_column *s, size_t index, char *text) {
    g_free(s->cells->pdata[index]);
    s->cells->pdata[index] = text;
}

static void measure(printed_column *s) {
    s->width = 0;
    for (unsigned i = 0; i < s->cells->len; i++) {
        int width = po_display_width(s->cells->pdata[i]);
        s->width = MAX(s->width, width);
    }
}

static int fraction_width(const char *number) {
    const char *fraction = strpbrk(number, ".%");
    return fraction ? (int)strlen(fraction) : 0;
}

static void align_decimal_points(printed_column *s) {
    int widest = 0;
    for (unsigned i = 1; i < s->cells->len; i++)
        widest = MAX(widest, fraction_width(s->cells->pdata[i]));
    for (unsigned i = 1; i < s->cells->len; i++) {
        const char *number = s->cells->pdata[i];
        set_cell(s, i, g_strdup_printf("%s%*s", number, widest - fraction_width(number), ""));
    }
}

static char *cell_text(const printed_column *s, size_t row) {
    if (s->kind == PRINTS_TEXT) return po_printable(po_cell_text(s->look.column, row));
    if (s->kind == PRINTS_BAR) return g_strdup("");
    po_shown_number shown = po_show_number(&s->look, row);
    return g_strdup(s->kind == PRINTS_NUMBER ? shown.value.text : shown.interval.text);
}

static void add_column(layout *l, column_kind kind, po_column_look look, const char *heading) {
    printed_column *s = &l->columns[l->count++];
    *s = (printed_column){kind, look, g_ptr_array_new_with_free_func(g_free), WIDE_BAR, 0};
    g_ptr_array_add(s->cells, po_printable(heading));
    for (size_t row = 0; row < l->rows; row++) g_ptr_array_add(s->cells, cell_text(s, row));
    if (kind == PRINTS_NUMBER) align_decimal_points(s);
    if (kind != PRINTS_BAR) measure(s);
}

static int excess_width(const layout *l) {
    int total = 0;
    for (int i = 0; i < l->count; i++) total += GAP + l->columns[i].width;
    return total - (l->style.width ? l->style.width : PO_DEFAULT_TEXT_WIDTH);
}

static void shorten_to_margins(printed_column *s, size_t rows) {
    set_cell(s, 0, g_strdup(""));
    for (size_t row = 0; row < rows; row++)
        set_cell(s, row + 1, g_strdup(po_show_number(&s->look, row).margin.text));
    measure(s);
}

/* The least width of a column in which only the first `cells` cells may be wrapped. */
static int longest_word(const printed_column *s, unsigned cells) {
    int longest = 0;
    for (unsigned i = 0; i < s->cells->len; i++) {
        g_auto(GStrv) words = po_wrap(s->cells->pdata[i], i < cells ? 1 : G_MAXINT);
        for (char **word = words; *word; word++) longest = MAX(longest, po_display_width(*word));
    }
    return longest;
}

static void narrow_widest_texts(layout *l) {
    for (int i = 0; i < l->count; i++) {
        printed_column *s = &l->columns[i];
        s->least = s->width;
        if (s->kind == PRINTS_TEXT) s->least = MAX(NARROW_TEXT, longest_word(s, s->cells->len));
        if (s->kind == PRINTS_NUMBER) s->least = longest_word(s, 1);
    }
    for (int excess = excess_width(l); excess > 0; excess--) {
        printed_column *widest = NULL;
        for (int i = 0; i < l->count; i++) {
            printed_column *s = &l->columns[i];
            if (s->width > s->least && (!widest || s->width > widest->width)) widest = s;
        }
        if (!widest) return;
        widest->width--;
    }
}

/* Gives up what matters least first. No number is ever cut, so a line may still be too long. */
static void fit(layout *l) {
    for (int i = 0; i < l->count && excess_width(l) > 0; i++)
        if (l->columns[i].kind == PRINTS_BAR)
            l->columns[i].width = MAX(NARROW_BAR, WIDE_BAR - excess_width(l));
    if (excess_width(l) <= 0) return;
    for (int i = 0; i < l->count; i++)
        if (l->columns[i].kind == PRINTS_INTERVAL) shorten_to_margins(&l->columns[i], l->rows);
    if (excess_width(l) > 0) narrow_widest_texts(l);
}

static char *draw_bar(const printed_column *s, size_t row) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    double value = po_cell_number(s->look.column, row).mean;
    if (isnan(value)) return g_strdup("");
    double zero = po_bar_position(&s->look, 0) * s->width;
    long length = lround(8 * fabs(po_bar_position(&s->look, value) * s->width - zero));
    long axis = lround(zero);
    /* Unicode has eighths of a block only from the left, so bars to the left are in halves. */
    length = value < 0 ? MIN((length + 2) / 4 * 4, 8 * axis) : MIN(length, 8 * (s->width - axis));
    GString *bar = g_string_new(NULL);
    g_string_printf(bar, "%*s", (int)(value < 0 ? axis - (length + 7) / 8 : axis), "");
    if (value < 0 && length % 8) g_string_append(bar, "▐");
    for (long block = 0; block < length / 8; block++) g_string_append(bar, "█");
    if (value > 0) g_string_append(bar, eighths[length % 8]);
    return g_string_free(bar, false);
}

static void append_cell(GString *out, const layout *l, const printed_column *s, bool is_heading,
                        const char *text) {
    const char *ink = s->kind == PRINTS_BAR ? PO_INK_CYAN : NULL;
    if (is_heading || s->kind == PRINTS_INTERVAL) ink = PO_INK_FAINT;
    int spare = MAX(0, s->width - po_display_width(text));
    int before = s->kind == PRINTS_NUMBER ? spare : 0;
    g_string_append_printf(out, "%*s", GAP + before, "");
    po_text_ink(out, l->style, ink, text);
    g_string_append_printf(out, "%*s", spare - before, "");
}

static void append_row(GString *out, const layout *l, size_t index) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    unsigned height = 0;
    for (int i = 0; i < l->count; i++) {
        char **lines = po_wrap(l->columns[i].cells->pdata[index], l->columns[i].width);
        height = MAX(height, g_strv_length(lines));
        g_ptr_array_add(cells, lines);
    }
    for (unsigned line = 0; line < height; line++) {
        for (int i = 0; i < l->count; i++) {
            char **lines = cells->pdata[i];
            const char *text = line < g_strv_length(lines) ? lines[line] : "";
            append_cell(out, l, &l->columns[i], index == 0, text);
        }
        while (out->str[out->len - 1] == ' ') g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

static size_t rows_to_show(const po_sheet *sheet, po_text_style style) {
    if (style.all || sheet->rows <= LONGEST_WHOLE) return sheet->rows;
    for (int i = 0; i < sheet->column_count; i++)
        if (sheet->columns[i].type != PO_CELL_TEXT) return CUT_ROWS;
    return sheet->rows;
}

size_t po_text_sheet(GString *out, const po_record *record, const po_sheet *sheet,
                     po_text_style style) {
    g_autofree printed_column *columns = g_new(printed_column, 3 * (size_t)sheet->column_count);
    layout l = {.columns = columns, .rows = rows_to_show(sheet, style), .style = style};
    for (int i = 0; i < sheet->column_count; i++) {
        const po_cells *column = &sheet->columns[i];
        if (!po_column_is_shown(column, l.rows)) continue;
        po_column_look look = po_column_look_of(column, l.rows);
        bool is_text = column->type == PO_CELL_TEXT;
        add_column(&l, is_text ? PRINTS_TEXT : PRINTS_NUMBER, look, column->label);
        if (look.has_intervals)
            add_column(&l, PRINTS_INTERVAL, look, po_interval_heading(record).text);
        if (column->hints & PO_HINT_BAR && !is_text) add_column(&l, PRINTS_BAR, look, "");
    }
    fit(&l);
    for (int i = 0; i < l.count; i++)
        for (size_t row = 0; columns[i].kind == PRINTS_BAR && row < l.rows; row++)
            set_cell(&columns[i], row + 1, draw_bar(&columns[i], row));
    for (size_t index = 0; index <= l.rows; index++) append_row(out, &l, index);
    for (int i = 0; i < l.count; i++) g_ptr_array_unref(columns[i].cells);
    return sheet->rows - l.rows;
}
