/* Shapes and text, gathered into a gnuplot script. */
#include "analysis/render/plot/drawing.h"

#include <string.h>

/* Places are written in whole hundredths, so that no locale can put a decimal comma in them. */
enum { PARTS = 100 };
/* gnuplot 6 splits lines of more than about 1,024 bytes, unless they are continued before that. */
enum { LETTERS_IN_A_LINE = 100 };

typedef struct {
    unsigned rgb;
    const char *name;
} colour;

/* Okabe and Ito's palette for colour-blind readers, with a violet and a grey for its yellow and
 * black, which vanish on light or dark paper. */
static const colour series_colours[PO_PEN_COLOURS] = {
    {0x0072B2, "accent"}, {0xE69F00}, {0x009E73},           {0xCC79A7},
    {0x56B4E9},           {0xD55E00}, {0x4B3A96, "violet"}, {0x999999},
};
static const colour plain_colours[] = {
    {0x1C2430, "ink"},   {0x5B6675, "muted"}, {0xE2E6EB, "rule"},
    {0x5B6675, "muted"}, {0xFFFFFE},          {0x111111},
};

static unsigned rgb_of(int pen) {
    return (pen < 0 ? plain_colours[-pen - 1] : series_colours[pen % PO_PEN_COLOURS]).rgb;
}

const char *po_colour_name(unsigned rgb) {
    for (int i = 0; i < PO_COUNT(series_colours); i++)
        if (series_colours[i].rgb == rgb) return series_colours[i].name;
    for (int i = 0; i < PO_COUNT(plain_colours); i++)
        if (plain_colours[i].rgb == rgb) return plain_colours[i].name;
    return NULL;
}

int po_pen_upon(int series) {
    if (series >= PO_PEN_COLOURS) return PO_PEN_INK;
    bool is_dark = series % 2 == 0 && series != 4;
    return is_dark || series == 5 ? PO_PEN_WHITE : PO_PEN_BLACK;
}

/* From the bottom up. In text, axes and guides lie with the grid, or they would cut through bars.
 */
typedef enum { DEPTH_GRID, DEPTH_AREA, DEPTH_LINE, DEPTH_DOT, DEPTHS } depth;

/* All shapes of one style. */
typedef struct {
    depth depth;
    char *style;
    GString *places;
} layer;

po_canvas po_canvas_create(po_plot_format format, int width) {
    bool is_text = format == PO_PLOT_TEXT;
    return (po_canvas){
        .format = format,
        .is_text = is_text,
        .width = width,
        .letter = is_text ? 1 : 7.6,
        .line = is_text ? 1 : 16,
        .left = is_text ? 0 : 1,
        .right = width - 1,
        .y = is_text ? 0 : 10,
        .notes = g_ptr_array_new_with_free_func(g_free),
        .layers = g_array_new(false, false, sizeof(layer)),
        .texts = g_ptr_array_new_with_free_func(g_free),
        .labels = g_string_new(NULL),
    };
}

void po_canvas_clear(po_canvas *canvas) {
    g_ptr_array_unref(canvas->notes);
    PO_FOR_ITEMS (layer, each, canvas->layers) {
        g_free(each->style);
        g_string_free(each->places, true);
    }
    g_array_unref(canvas->layers);
    g_ptr_array_unref(canvas->texts);
    g_string_free(canvas->labels, true);
}

PO_PRINTF(3, 4) static GString *layer_for(po_canvas *canvas, depth level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *style = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    PO_FOR_ITEMS (layer, each, canvas->layers)
        if (each->depth == level && strcmp(each->style, style) == 0) return each->places;
    layer added = {level, g_steal_pointer(&style), g_string_new(NULL)};
    g_array_append_val(canvas->layers, added);
    return added.places;
}

static long parts_of(const po_canvas *canvas, double length) {
    return canvas->is_text ? lround(length) * PARTS : lround(length * PARTS);
}

static void append_places(const po_canvas *canvas, GString *out, const po_place *places,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(out, "%ld %ld\n", parts_of(canvas, places[i].x),
                               parts_of(canvas, places[i].y));
    g_string_append_c(out, '\n');
}

static void put_glyph(po_canvas *canvas, depth level, po_place at, const char *glyph) {
    append_places(canvas, layer_for(canvas, level, "with points pt \"%s\"", glyph), &at, 1);
}

static const char *dot_glyph(int pen) {
    static const char *const glyphs[PO_MOST_SERIES] = {"●", "■", "▲", "◆", "▼", "+", "x", "*",
                                                       "○", "□", "△", "◇", "▽", "#", "=", "~"};
    return pen < 0 ? "·" : glyphs[pen % PO_MOST_SERIES];
}

static const char *fill_glyph(int pen, double opacity) {
    static const char *const shades[] = {"·", "░", "▒", "▓", "█"};
    static const char *const fills[] = {"█", "░", "▓", "▒"};
    if (opacity < 1 && pen == 0) return shades[(int)(opacity * PO_COUNT(shades))];
    if (opacity < 1) return opacity < 0.5 ? "-" : "=";
    return pen >= 0 && pen < PO_COUNT(fills) ? fills[pen] : dot_glyph(pen);
}

void po_draw_box(po_canvas *canvas, po_place from, po_place to, int pen, double opacity) {
    po_place low = {fmin(from.x, to.x), fmin(from.y, to.y)};
    po_place high = {fmax(from.x, to.x), fmax(from.y, to.y)};
    if (canvas->is_text) {
        /* The cells whose middles it covers. */
        for (long y = lround(ceil(low.y)); (double)y < high.y; y++)
            for (long x = lround(ceil(low.x)); (double)x < high.x; x++)
                put_glyph(canvas, DEPTH_AREA, (po_place){(double)x, (double)y},
                          fill_glyph(pen, opacity));
        return;
    }
    if (low.x == high.x || low.y == high.y) return;
    if (pen >= PO_PEN_COLOURS) opacity *= 0.45;
    po_place corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    GString *out =
        layer_for(canvas, DEPTH_AREA,
                  "with filledcurves closed fs transparent solid %ld/50. noborder lc rgb 0x%06X",
                  lround(opacity * 50), rgb_of(pen));
    append_places(canvas, out, corners, 4);
}

void po_draw_band(po_canvas *canvas, const po_place *outline, size_t count, int pen) {
    if (canvas->is_text) return;
    GString *out = layer_for(
        canvas, DEPTH_AREA,
        "with filledcurves closed fs transparent solid 0.2 noborder lc rgb 0x%06X", rgb_of(pen));
    append_places(canvas, out, outline, count);
}

static void trace_in_glyphs(po_canvas *canvas, po_place from, po_place to, int pen) {
    bool is_upright = from.x == to.x;
    const char *glyph = is_upright ? "│" : "─";
    if (pen == PO_PEN_GUIDE) glyph = is_upright ? "┊" : "┄";
    if (pen >= 0) glyph = dot_glyph(pen);
    long steps = MAX(1, lround(ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y)))));
    for (long step = 0; pen != PO_PEN_GRID && step <= steps; step++) {
        double part = (double)step / (double)steps;
        po_place at = {from.x + part * (to.x - from.x), from.y + part * (to.y - from.y)};
        put_glyph(canvas, pen < PO_PEN_INK ? DEPTH_GRID : DEPTH_LINE, at, glyph);
    }
}

void po_draw_path(po_canvas *canvas, const po_place *places, size_t count, int pen) {
    if (canvas->is_text) {
        for (size_t i = 1; i < count; i++) trace_in_glyphs(canvas, places[i - 1], places[i], pen);
        return;
    }
    bool is_dashed = pen == PO_PEN_GUIDE || pen >= PO_PEN_COLOURS;
    GString *out = layer_for(canvas, pen == PO_PEN_GRID ? DEPTH_GRID : DEPTH_LINE,
                             "with lines lw %s dt %s lc rgb 0x%06X", pen < 0 ? "1" : "2",
                             is_dashed ? "(8,6)" : "solid", rgb_of(pen));
    append_places(canvas, out, places, count);
}

void po_draw_line(po_canvas *canvas, po_place from, po_place to, int pen) {
    po_draw_path(canvas, (po_place[]){from, to}, 2, pen);
}

void po_draw_whisker(po_canvas *canvas, po_place from, po_place to, int pen) {
    if (canvas->is_text) {
        trace_in_glyphs(canvas, from, to, pen);
        return;
    }
    GString *out = layer_for(canvas, DEPTH_LINE, "with lines lw 1.5 lc rgb 0x%06X", rgb_of(pen));
    append_places(canvas, out, (po_place[]){from, to}, 2);
}

void po_draw_dot(po_canvas *canvas, po_place at, int pen, double size) {
    static const int filled_shapes[] = {7, 5, 9, 13, 11};
    if (canvas->is_text) {
        put_glyph(canvas, DEPTH_DOT, at, dot_glyph(pen));
        return;
    }
    int shape = filled_shapes[MAX(pen, 0) % PO_COUNT(filled_shapes)] - (pen >= PO_PEN_COLOURS);
    GString *out = layer_for(canvas, DEPTH_DOT, "with points pt %d ps %ld/100. lc rgb 0x%06X",
                             shape, lround(100 * size), rgb_of(pen));
    append_places(canvas, out, &at, 1);
}

/* Within double quotes, where a backtick would run a command and @ expand a macro. */
static void append_quoted(const po_canvas *canvas, const char *text) {
    for (int count = 1; *text; text = g_utf8_next_char(text), count++) {
        gunichar letter = g_utf8_get_char(text);
        if (count % LETTERS_IN_A_LINE == 0) g_string_append(canvas->labels, "\\\n");
        if (strchr("\\\"`@", *text)) {
            g_string_append_printf(canvas->labels, "\\%03o", letter);
        } else {
            g_string_append_unichar(canvas->labels, letter);
        }
        if (canvas->is_text && g_unichar_iswide(letter))
            g_string_append(canvas->labels, PO_WIDE_FILLER);
    }
}

/* SVG gets a number in place of the text, which svg.c puts back with sound escaping. */
static void begin_label(po_canvas *canvas, po_place at, const char *text) {
    g_string_append(canvas->labels, "set label \"");
    g_ptr_array_add(canvas->texts, po_printable(text));
    unsigned index = canvas->texts->len - 1;
    if (canvas->format == PO_PLOT_SVG) {
        g_string_append_printf(canvas->labels, "%u", index);
    } else {
        append_quoted(canvas, canvas->texts->pdata[index]);
    }
    g_string_append_printf(canvas->labels, "\" at %ld,%ld front", parts_of(canvas, at.x),
                           parts_of(canvas, at.y));
}

void po_draw_text(po_canvas *canvas, po_place at, po_align align, int pen, const char *text) {
    static const char *const alignments[] = {"left", "center", "right", "right rotate by 40"};
    if (!*text) return;
    if (canvas->is_text) {
        int width = po_display_width(text);
        if (align != PO_ALIGN_LEFT) at.x -= align == PO_ALIGN_CENTRE ? width / 2 : width - 1;
        at.x = fmax(0, fmin(at.x, canvas->width - width));
        align = PO_ALIGN_LEFT;
    }
    begin_label(canvas, at, text);
    g_string_append_printf(canvas->labels, " %s tc rgb 0x%06X\n", alignments[align], rgb_of(pen));
}

void po_draw_title(po_canvas *canvas, po_place at, const char *text) {
    begin_label(canvas, at, text);
    g_string_append_printf(canvas->labels, " font \"sans-serif:Bold,16\" tc rgb 0x%06X\n",
                           rgb_of(PO_PEN_INK));
}

static void append_terminal(GString *script, po_plot_format format, long width, long height) {
    g_string_append(script, "set encoding utf8\nset terminal ");
    if (format == PO_PLOT_TEXT) {
        g_string_append_printf(script, "dumb size %ld,%ld nofeed noenhanced\n", width, height);
        return;
    }
    if (format == PO_PLOT_SVG) g_string_append_printf(script, "svg size %ld,%ld", width, height);
    /* Twice the pixels, for sharp screens. The scales make all formats look alike. */
    if (format == PO_PLOT_PNG)
        g_string_append_printf(script, "pngcairo size %ld,%ld fontscale 1.5 lw 2 dl 2 pointscale 3",
                               2 * width, 2 * height);
    if (format == PO_PLOT_PDF)
        g_string_append_printf(
            script, "pdfcairo size %ld/72.,%ld/72. fontscale 0.75 lw 2 dl 2 pointscale 1.5", width,
            height);
    g_string_append(script, " noenhanced font \"sans-serif,12\" background \"white\"\n");
}

char *po_canvas_script(const po_canvas *canvas) {
    long width = lround(canvas->width);
    long height = lround(canvas->y);
    GString *script = g_string_new(NULL);
    append_terminal(script, canvas->format, width, height);
    g_string_append_printf(script,
                           "unset key\nunset border\nunset tics\nset margins 0,0,0,0\n"
                           "set xrange [0:%ld]\nset yrange [%ld:0]\n%s",
                           (width - canvas->is_text) * PARTS, (height - canvas->is_text) * PARTS,
                           canvas->labels->str);
    const layer *layers = (void *)canvas->layers->data;
    for (unsigned i = 0; i < canvas->layers->len; i++)
        g_string_append_printf(script, "$layer%u << END\n%sEND\n", i, layers[i].places->str);
    g_string_append(script, "plot NaN");
    for (depth level = 0; level < DEPTHS; level++)
        for (unsigned i = 0; i < canvas->layers->len; i++)
            if (layers[i].depth == level)
                g_string_append_printf(script, ", \\\n$layer%u %s", i, layers[i].style);
    g_string_append(script, "\nunset output\n");
    return g_string_free(script, false);
}
