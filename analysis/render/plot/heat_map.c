/* Values as the opacity of one colour, or of two around a reference, which suits any paper. */
#include "analysis/render/plot/drawing.h"

enum { MOST_ACROSS = 100, MOST_DOWN = 100, PEN_ABOVE = 0, PEN_BELOW = 5, SCALE_STEPS = 24 };

typedef struct {
    po_plot_axis values;
    double origin, reach; /* the faintest value, and the distance from it to the strongest */
} shading;

static shading shading_of(const po_points *points) {
    const po_figure *figure = points->figure;
    shading s = {po_y_axis(points)};
    PO_FOR_ITEMS (po_point, point, points->all) po_axis_include(&s.values, point->y.mean);
    if (figure->has_reference) po_axis_include(&s.values, figure->reference);
    po_axis_pad(&s.values, 0);
    s.origin = figure->has_reference ? figure->reference : s.values.low;
    s.reach = fmax(s.values.high - s.origin, s.origin - s.values.low);
    return s;
}

/* Returns the opacity. */
static double shade(po_canvas *canvas, const shading *s, double value, po_place from, po_place to) {
    double opacity = 0.04 + 0.94 * fabs(value - s->origin) / s->reach;
    po_draw_box(canvas, from, to, value < s->origin ? PEN_BELOW : PEN_ABOVE, opacity);
    return opacity;
}

static po_phrase value_text(const shading *s, double value) {
    double span = s->values.high - s->values.low;
    int decimals = po_supported_decimals((po_estimate){0, 0, span / 2.5}, s->values.hints);
    return po_say_fixed(value, decimals, s->values.hints);
}

static void draw_scale(po_canvas *canvas, shading *s, const po_figure *figure) {
    g_autofree char *label =
        figure->has_reference
            ? g_strdup_printf("%s, faintest at %s%s%s", s->values.label,
                              po_say_real(s->origin, s->values.hints).text,
                              figure->reference_label ? ": " : "",
                              figure->reference_label ? figure->reference_label : "")
            : g_strdup(s->values.label);
    po_write_lines(canvas, PO_ALIGN_LEFT, PO_PEN_INK, label);
    po_skip(canvas, 2);
    po_plot_axis *axis = &s->values;
    po_phrase lowest = value_text(s, axis->low);
    axis->from = canvas->left + po_text_width(canvas, lowest.text) + canvas->letter;
    axis->to = axis->from + SCALE_STEPS * round(canvas->letter);
    double y = canvas->y;
    double half = 0.35 * canvas->line;
    double step = (axis->high - axis->low) / SCALE_STEPS;
    for (int i = 0; i < SCALE_STEPS; i++)
        shade(canvas, s, axis->low + (i + 0.5) * step,
              (po_place){axis->from + i * round(canvas->letter), y - half},
              (po_place){axis->from + (i + 1) * round(canvas->letter), y + half});
    po_draw_text(canvas, (po_place){canvas->left, y}, PO_ALIGN_LEFT, PO_PEN_MUTED, lowest.text);
    po_draw_text(canvas, (po_place){axis->to + canvas->letter, y}, PO_ALIGN_LEFT, PO_PEN_MUTED,
                 value_text(s, axis->high).text);
    canvas->y += canvas->line;
    po_skip(canvas, 10);
}

/* Many rows are drawn thin, and only some of them named. */
static po_row_layout draw_names_down(po_canvas *canvas, const GPtrArray *names) {
    double pitch = canvas->is_text ? 1 : CLAMP(round(420.0 / names->len), 5, 36);
    unsigned stride = (unsigned)ceil(0.8 * canvas->line / pitch);
    g_autoptr(GPtrArray) some = g_ptr_array_new();
    for (unsigned i = 0; i < names->len; i++)
        g_ptr_array_add(some, i % stride ? "" : names->pdata[i]);
    return po_draw_rows(canvas, some, pitch);
}

void po_plot_heat_map(po_canvas *canvas, po_points *points) {
    po_keep_at_most(canvas, points, canvas->is_text ? MOST_ACROSS / 2 : MOST_ACROSS, MOST_DOWN);
    shading s = shading_of(points);
    if (!canvas->is_text) draw_scale(canvas, &s, points->figure);
    po_write_lines(canvas, PO_ALIGN_LEFT, PO_PEN_INK, points->series_label);
    po_skip(canvas, 4);
    po_row_layout rows = draw_names_down(canvas, points->series);
    po_plot_axis x = po_x_axis(points);
    x.from = rows.left;
    x.to = canvas->right;
    po_draw_x_axis(canvas, &x, NAN);
    double width = (x.to - x.from) / points->names->len;
    double widest = fmax(po_text_width(canvas, value_text(&s, s.values.low).text),
                         po_text_width(canvas, value_text(&s, s.values.high).text));
    bool has_numbers = width >= widest + 0.6 * canvas->letter && rows.pitch >= canvas->line;
    double gap = fmin(width, rows.pitch) >= 12 ? 1 : 0;
    PO_FOR_ITEMS (po_point, point, points->all) {
        /* Edges within a pixel would show as seams. */
        po_place from = {round(x.from + point->x.mean * width),
                         rows.top + point->series * rows.pitch};
        po_place to = {round(x.from + (point->x.mean + 1) * width) - gap,
                       from.y + rows.pitch - gap};
        po_place middle = {(from.x + to.x) / 2,
                           canvas->is_text ? from.y + 0.5 : (from.y + to.y) / 2};
        double opacity =
            has_numbers && canvas->is_text
                ? 0
                : shade(canvas, &s, point->y.mean, (po_place){from.x + gap, from.y + gap}, to);
        if (has_numbers)
            po_draw_text(canvas, middle, PO_ALIGN_CENTRE,
                         opacity > 0.72 ? PO_PEN_WHITE : PO_PEN_INK,
                         value_text(&s, point->y.mean).text);
    }
    /* Text shows numbers or shades, and only now is it known which. */
    if (canvas->is_text && !has_numbers) draw_scale(canvas, &s, points->figure);
    if (canvas->is_text && has_numbers)
        g_ptr_array_add(canvas->notes, g_strdup_printf("In the cells: %s", points->y_label));
}
