/* Text that fits its room: paragraphs, notes and legends. */
#include "analysis/render/plot/drawing.h"

#include <string.h>

static double letter_width(const po_canvas *canvas, gunichar letter) {
    if (g_unichar_iszerowidth(letter)) return 0;
    if (canvas->is_text) return g_unichar_iswide(letter) ? 2 : 1;
    if (g_unichar_iswide(letter)) return 1.6 * canvas->letter;
    char ascii = (char)(letter < 128 ? letter : 'o');
    if (strchr(" ijlftI.,:;'!|()/-", ascii)) return 0.55 * canvas->letter;
    if (strchr("mwMW%@=+<>#&", ascii)) return 1.6 * canvas->letter;
    return (g_unichar_isupper(letter) ? 1.15 : 1) * canvas->letter;
}

double po_text_width(const po_canvas *canvas, const char *text) {
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += letter_width(canvas, g_utf8_get_char(text));
    return width;
}

/* The end of the letters that fit the width, which are at least one. */
static const char *end_of_fit(const po_canvas *canvas, const char *text, double width) {
    const char *end = text;
    for (; *end; end = g_utf8_next_char(end)) {
        width -= letter_width(canvas, g_utf8_get_char(end));
        if (width < -1e-6 && end > text) break;
    }
    return end;
}

static char *abridged(const po_canvas *canvas, const char *text, double width) {
    double half = (width - (canvas->is_text ? 1 : 1.6) * canvas->letter) / 2;
    g_autofree char *reversed = g_utf8_strreverse(text, -1);
    long head = end_of_fit(canvas, text, half) - text;
    long tail = end_of_fit(canvas, reversed, half) - reversed;
    return g_strdup_printf("%.*s…%s", (int)head, text, text + strlen(text) - tail);
}

static const char *best_break(const char *text, const char *end) {
    for (const char *after = end; *end && after > text + 1; after--)
        if (*after == ' ' || strchr(",:/_.", after[-1]) != NULL ||
            (after[-1] == '-' && g_ascii_isalpha(after[-2]))) {
            bool is_in_number = g_ascii_isdigit(*after) && g_ascii_isdigit(after[-2]);
            if (!is_in_number) return after;
        }
    return end;
}

char **po_fit_text(const po_canvas *canvas, const char *text, double width, int most_lines) {
    g_autofree char *printable = po_printable(text);
    GPtrArray *lines = g_ptr_array_new();
    for (const char *rest = printable; *rest; rest += strspn(rest, " ")) {
        const char *end = end_of_fit(canvas, rest, width);
        if (*end && (int)lines->len + 1 >= most_lines) {
            g_ptr_array_add(lines, abridged(canvas, rest, width));
            break;
        }
        end = best_break(rest, end);
        g_ptr_array_add(lines, g_strndup(rest, (size_t)(end - rest)));
        rest = end;
    }
    if (lines->len == 0) g_ptr_array_add(lines, g_strdup(""));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, false);
}

void po_write_lines(po_canvas *canvas, po_align align, int pen, const char *text) {
    if (!text || !*text) return;
    g_auto(GStrv) lines = po_fit_text(canvas, text, canvas->right - canvas->left, 8);
    double x = align == PO_ALIGN_CENTRE ? (canvas->left + canvas->right) / 2 : canvas->left;
    for (char **line = lines; *line; line++) {
        po_draw_text(canvas, (po_place){x, canvas->y}, align, pen, *line);
        canvas->y += canvas->line;
    }
}

void po_skip(po_canvas *canvas, double pixels) {
    canvas->y += canvas->is_text ? round(pixels / 16) : pixels;
}

static void note_cut(po_canvas *canvas, unsigned most, unsigned count, const char *label) {
    if (count <= most) return;
    g_ptr_array_add(canvas->notes,
                    g_strdup_printf("%s%sonly the first %u of %s are drawn.", label,
                                    *label ? ": " : "", most, po_say_integer(count).text));
}

void po_keep_at_most(po_canvas *canvas, po_points *points, unsigned names, unsigned series) {
    note_cut(canvas, names, points->names->len, points->x_label);
    note_cut(canvas, series, points->series->len, points->series_label);
    po_points_keep(points, names, series);
}

/* Makes room on the current line or a new one, and returns where it begins. */
static double reserve_in_legend(po_canvas *canvas, double *x, double width) {
    if (*x > canvas->left && *x + width > canvas->right) {
        *x = canvas->left;
        canvas->y += canvas->line;
        po_skip(canvas, 3);
    }
    *x += width + 2 * canvas->letter;
    return *x - width - 2 * canvas->letter;
}

static void write_key(po_canvas *canvas, double *x, po_key_shape shape, int pen, const char *name) {
    bool has_line = shape == PO_KEY_LINE || shape == PO_KEY_LINE_AND_DOT;
    double sample = (has_line ? 3 : 1.5) * canvas->letter;
    double indent = ceil(sample + 0.8 * canvas->letter);
    g_auto(GStrv) lines = po_fit_text(canvas, name, canvas->right - canvas->left - indent, 1);
    double start = reserve_in_legend(canvas, x, indent + po_text_width(canvas, lines[0]));
    double y = canvas->y;
    double half = 0.35 * canvas->line;
    double end = start + sample - canvas->is_text;
    if (shape == PO_KEY_BOX)
        po_draw_box(canvas, (po_place){start, y - half}, (po_place){start + sample, y + half}, pen,
                    1);
    if (has_line) po_draw_line(canvas, (po_place){start, y}, (po_place){end, y}, pen);
    if (shape >= PO_KEY_DOT) po_draw_dot(canvas, (po_place){(start + end) / 2, y}, pen, 0.8);
    po_draw_text(canvas, (po_place){start + indent, y}, PO_ALIGN_LEFT, PO_PEN_INK, lines[0]);
}

void po_write_legend(po_canvas *canvas, const po_points *points, po_key_shape shape) {
    const po_figure *figure = points->figure;
    double left = canvas->left;
    double x = left;
    if (points->series_label && *points->series_label) {
        g_auto(GStrv) lines = po_fit_text(canvas, points->series_label, canvas->right - x, 1);
        po_draw_text(canvas, (po_place){x, canvas->y}, PO_ALIGN_LEFT, PO_PEN_MUTED, lines[0]);
        x += po_text_width(canvas, lines[0]) + canvas->letter;
        if (x < canvas->width / 4) canvas->left = x;
    }
    for (unsigned i = 0; points->series_label && i < points->series->len; i++)
        write_key(canvas, &x, shape, (int)i, points->series->pdata[i]);
    if (figure->has_reference && figure->reference_label)
        write_key(canvas, &x, PO_KEY_LINE, PO_PEN_GUIDE, figure->reference_label);
    canvas->left = left;
    if (x == left) return;
    canvas->y += canvas->line;
    po_skip(canvas, 10);
}
