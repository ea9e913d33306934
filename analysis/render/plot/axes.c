/* Axes of numbers and of names. */
#include "analysis/render/plot/drawing.h"

po_plot_axis po_x_axis(const po_points *points) {
    po_plot_axis axis = {INFINITY, -INFINITY, .hints = points->x_hints,
                         .is_whole = points->x_is_whole, .label = points->x_label};
    if (points->names->len > 0) {
        axis.names = points->names;
        axis.low = -0.5;
        axis.high = points->names->len - 0.5;
    }
    return axis;
}

po_plot_axis po_y_axis(const po_points *points) {
    return (po_plot_axis){INFINITY, -INFINITY, .hints = points->y_hints,
                          .is_whole = points->y_is_whole, .label = points->y_label};
}

void po_axis_include(po_plot_axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

void po_axis_include_all(po_plot_axis *axis, po_estimate value) {
    po_axis_include(axis, value.low);
    po_axis_include(axis, value.mean);
    po_axis_include(axis, value.high);
}

void po_axis_pad(po_plot_axis *axis, double part) {
    double span = axis->high - axis->low;
    double size = fmax(fabs(axis->low), fabs(axis->high));
    double room = span * part;
    if (span <= size * 1e-9 || span < 1e-12)
        room = fmax(size / 10, axis->hints & PO_HINT_PERCENT ? 0.01 : 1);
    axis->low -= room;
    axis->high += room;
}

double po_axis_at(const po_plot_axis *axis, double value) {
    return axis->from + (value - axis->low) / (axis->high - axis->low) * (axis->to - axis->from);
}

double po_round_step(double rough) {
    double unit = pow(10, floor(log10(rough)));
    double times = rough / unit - 1e-9;
    if (times <= 2) return times <= 1 ? unit : 2 * unit;
    return times <= 5 ? 5 * unit : 10 * unit;
}

typedef struct {
    double first, step; /* tick i is at (first + i) * step */
    int count, decimals;
    unsigned hints;
} ticks;

static ticks ticks_of(const po_plot_axis *axis, double most) {
    double step = po_round_step((axis->high - axis->low) / fmax(most, 2));
    if (axis->is_whole) step = fmax(step, 1);
    double first = ceil(axis->low / step - 1e-9);
    double shown_step = axis->hints & PO_HINT_PERCENT ? 100 * step : step;
    return (ticks){first, step, (int)(floor(axis->high / step + 1e-9) - first) + 1,
                   (int)ceil(-log10(shown_step) - 1e-9), axis->hints};
}

static double tick_value(const ticks *t, int index) {
    return (t->first + index) * t->step;
}

static po_phrase tick_text(const ticks *t, int index) {
    return po_say_fixed(tick_value(t, index), t->decimals, t->hints);
}

static double widest_tick(const po_canvas *canvas, const ticks *t) {
    return fmax(po_text_width(canvas, tick_text(t, 0).text),
                po_text_width(canvas, tick_text(t, t->count - 1).text));
}

static void draw_centred(po_canvas *canvas, po_place at, const char *text) {
    double half = canvas->is_text ? 0 : po_text_width(canvas, text) / 2;
    at.x = fmax(half, fmin(at.x, canvas->width - half));
    po_draw_text(canvas, at, PO_ALIGN_CENTRE, PO_PEN_MUTED, text);
}

static void draw_numbers_across(po_canvas *canvas, const po_plot_axis *x, double grid_top) {
    ticks t = ticks_of(x, 8);
    double room = widest_tick(canvas, &t) + 2 * canvas->letter;
    t = ticks_of(x, fmin((x->to - x->from) / room, x->is_whole ? 20 : 10));
    double base = canvas->y - 0.8 * canvas->line;
    for (int i = 0; i < t.count; i++) {
        double at = po_axis_at(x, tick_value(&t, i));
        draw_centred(canvas, (po_place){at, canvas->y}, tick_text(&t, i).text);
        if (!isnan(grid_top)) {
            po_draw_line(canvas, (po_place){at, grid_top}, (po_place){at, base}, PO_PEN_GRID);
        } else if (!canvas->is_text) {
            po_draw_line(canvas, (po_place){at, base}, (po_place){at, base + 4}, PO_PEN_MUTED);
        }
    }
    canvas->y += canvas->line;
}

static double widest_name(const po_canvas *canvas, const GPtrArray *names) {
    double widest = 0;
    for (unsigned i = 0; i < names->len; i++)
        widest = fmax(widest, po_text_width(canvas, names->pdata[i]));
    return widest;
}

static void draw_slanted_names(po_canvas *canvas, const po_plot_axis *x, double pitch) {
    const double sine = 0.65; /* of the slant */
    const double cosine = 0.77;
    double longest = 0;
    unsigned stride = (unsigned)ceil(1.3 * canvas->line / pitch);
    for (unsigned i = 0; i < x->names->len; i += stride) {
        double at = po_axis_at(x, i) + 3;
        double room = fmin(at / cosine, 22 * canvas->letter);
        g_auto(GStrv) lines = po_fit_text(canvas, x->names->pdata[i], room, 1);
        po_draw_text(canvas, (po_place){at, canvas->y - 2}, PO_ALIGN_SLANT, PO_PEN_MUTED, lines[0]);
        longest = fmax(longest, po_text_width(canvas, lines[0]));
    }
    canvas->y += longest * sine + canvas->line / 2;
}

/* Short names, which are mostly numbers, are thinned out; long ones are wrapped or slanted. */
static void draw_names_across(po_canvas *canvas, const po_plot_axis *x) {
    double pitch = (x->to - x->from) / x->names->len;
    double widest = widest_name(canvas, x->names);
    bool is_short = widest <= 5 * canvas->letter;
    double needed = fmin(widest, 9 * canvas->letter) + canvas->letter;
    if (needed > pitch && !is_short && !canvas->is_text) {
        draw_slanted_names(canvas, x, pitch);
        return;
    }
    unsigned stride = (unsigned)ceil(needed / pitch);
    unsigned height = 1;
    for (unsigned i = 0; i < x->names->len; i += stride) {
        g_auto(GStrv) lines =
            po_fit_text(canvas, x->names->pdata[i], stride * pitch - canvas->letter, 3);
        for (unsigned line = 0; lines[line]; line++)
            draw_centred(canvas, (po_place){po_axis_at(x, i), canvas->y + line * canvas->line},
                         lines[line]);
        height = MAX(height, g_strv_length(lines));
    }
    canvas->y += height * canvas->line;
}

void po_draw_x_axis(po_canvas *canvas, const po_plot_axis *x, double grid_top) {
    if (x->names) {
        draw_names_across(canvas, x);
    } else {
        draw_numbers_across(canvas, x, grid_top);
    }
    po_skip(canvas, 4);
    if (po_text_width(canvas, x->label) > x->to - x->from) {
        po_write_lines(canvas, PO_ALIGN_CENTRE, PO_PEN_INK, x->label);
        return;
    }
    po_place middle = {(x->from + x->to) / 2, canvas->y};
    po_draw_text(canvas, middle, PO_ALIGN_CENTRE, PO_PEN_INK, x->label);
    canvas->y += canvas->line;
}

static void draw_level(po_canvas *canvas, const po_plot_axis *x, double y, int pen) {
    po_draw_line(canvas, (po_place){x->from, y}, (po_place){x->to, y}, pen);
}

void po_draw_frame(po_canvas *canvas, po_plot_axis *x, po_plot_axis *y, const po_figure *figure) {
    po_write_lines(canvas, PO_ALIGN_LEFT, PO_PEN_INK, y->label);
    po_skip(canvas, 6);
    ticks t = ticks_of(y, y->is_short ? 5 : 7);
    y->to = canvas->y;
    y->from =
        y->to + round((canvas->is_text ? 18 : 130 + canvas->width / 6) * (y->is_short ? 0.55 : 1));
    x->from = canvas->left + ceil(widest_tick(canvas, &t) + canvas->letter);
    x->to = canvas->right;
    for (int i = 0; i < t.count; i++) {
        double at = po_axis_at(y, tick_value(&t, i));
        draw_level(canvas, x, at, PO_PEN_GRID);
        po_draw_text(canvas, (po_place){x->from - canvas->letter - canvas->is_text, at},
                     PO_ALIGN_RIGHT, PO_PEN_MUTED, tick_text(&t, i).text);
    }
    draw_level(canvas, x, y->from, PO_PEN_MUTED);
    canvas->y = y->from + (canvas->is_text ? 1 : 0.8 * canvas->line);
    po_draw_x_axis(canvas, x, NAN);
    if (figure && figure->has_reference)
        draw_level(canvas, x, po_axis_at(y, figure->reference), PO_PEN_GUIDE);
}

po_row_layout po_draw_rows(po_canvas *canvas, const GPtrArray *names, double pitch) {
    double room = fmin(widest_name(canvas, names), 0.38 * (canvas->right - canvas->left));
    int most_lines = canvas->is_text || names->len > 24 ? 2 : 3;
    g_autoptr(GPtrArray) fitted = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    double spacing = canvas->is_text ? 1 : 14;
    for (unsigned i = 0; i < names->len; i++) {
        char **lines = po_fit_text(canvas, names->pdata[i], room, most_lines);
        g_ptr_array_add(fitted, lines);
        if (lines[1]) pitch = fmax(pitch, g_strv_length(lines) * spacing + 8 * !canvas->is_text);
    }
    po_row_layout rows = {canvas->left + ceil(room + canvas->letter), canvas->y - canvas->line / 2,
                          pitch};
    for (unsigned i = 0; i < names->len; i++) {
        char **lines = fitted->pdata[i];
        double y = rows.top + (i + 0.5) * pitch - (g_strv_length(lines) - 1) * spacing / 2;
        if (canvas->is_text) y = rows.top + i * pitch + 0.5;
        for (unsigned line = 0; lines[line]; line++)
            po_draw_text(canvas,
                         (po_place){canvas->left + room - canvas->is_text, y + line * spacing},
                         PO_ALIGN_RIGHT, PO_PEN_INK, lines[line]);
    }
    rows.bottom = rows.top + names->len * pitch;
    canvas->y += names->len * pitch;
    po_skip(canvas, 6);
    return rows;
}

void po_draw_upright(po_canvas *canvas, const po_row_layout *rows, double x, int pen) {
    double inset = canvas->is_text ? 0.5 : 0;
    po_draw_line(canvas, (po_place){x, rows->top + inset}, (po_place){x, rows->bottom - inset},
                 pen);
}
