/* Curves and scatters. */
#include "analysis/render/plot/drawing.h"

enum { MOST_POINTS = 4000, MOST_DOTS_ON_A_CURVE = 25, MOST_LABELS = 60 };

typedef struct {
    po_plot_axis x, y;
} frame;

/* Keeps evenly chosen points, since more would only make the file large. */
static void thin_out(po_canvas *canvas, po_points *points) {
    unsigned count = points->all->len;
    if (count <= MOST_POINTS) return;
    po_point *all = (void *)points->all->data;
    for (size_t i = 0; i < MOST_POINTS; i++) all[i] = all[i * (count - 1) / (MOST_POINTS - 1)];
    g_array_set_size(points->all, MOST_POINTS);
    g_ptr_array_add(canvas->notes,
                    g_strdup_printf("%s of %s points are drawn, evenly chosen.",
                                    po_say_integer(MOST_POINTS).text, po_say_integer(count).text));
}

static frame draw_frame_around(po_canvas *canvas, const po_points *points) {
    po_plot_axis x = po_x_axis(points), y = po_y_axis(points);
    PO_FOR_ITEMS (po_point, point, points->all) {
        po_axis_include_all(&x, point->x);
        po_axis_include_all(&y, point->y);
    }
    if (points->figure->has_reference) po_axis_include(&y, points->figure->reference);
    if (!x.names) po_axis_pad(&x, points->figure->kind == PO_FIGURE_SCATTER ? 0.06 : 0.025);
    bool are_shares = y.hints & PO_HINT_PERCENT && y.low >= 0 && y.high <= 1;
    po_axis_pad(&y, 0.06);
    if (are_shares) {
        y.low = fmax(y.low, 0);
        y.high = fmin(y.high, 1);
    }
    po_draw_frame(canvas, &x, &y, points->figure);
    return (frame){x, y};
}

static po_place place_of(const frame *axes, double across, double up) {
    return (po_place){po_axis_at(&axes->x, across), po_axis_at(&axes->y, up)};
}

static void draw_whiskers(po_canvas *canvas, const frame *axes, const po_point *point) {
    int pen = canvas->is_text ? PO_PEN_INK : point->series;
    po_place low = place_of(axes, point->x.mean, point->y.low);
    po_place high = place_of(axes, point->x.mean, point->y.high);
    if (low.y - high.y > canvas->line / 2 + canvas->is_text)
        po_draw_whisker(canvas, low, high, pen);
    low = place_of(axes, point->x.low, point->y.mean);
    high = place_of(axes, point->x.high, point->y.mean);
    if (high.x - low.x > canvas->letter) po_draw_whisker(canvas, low, high, pen);
}

static void draw_curve(po_canvas *canvas, const frame *axes, const GArray *curve, bool has_dots) {
    size_t count = curve->len;
    const po_point *all = (void *)curve->data;
    g_autofree po_place *middle = g_new0(po_place, count);
    g_autofree po_place *outline = g_new0(po_place, 2 * count);
    for (size_t i = 0; i < count; i++) {
        middle[i] = place_of(axes, all[i].x.mean, all[i].y.mean);
        outline[i] = place_of(axes, all[i].x.mean, all[i].y.low);
        outline[2 * count - 1 - i] = place_of(axes, all[i].x.mean, all[i].y.high);
        if (count == 1) draw_whiskers(canvas, axes, &all[i]);
        if (has_dots || count == 1) po_draw_dot(canvas, middle[i], all[i].series, 0.7);
    }
    if (count < 2) return;
    po_draw_band(canvas, outline, 2 * count, all->series);
    po_draw_path(canvas, middle, count, all->series);
}

void po_plot_curves(po_canvas *canvas, po_points *points) {
    po_keep_at_most(canvas, points, MOST_POINTS, PO_MOST_SERIES);
    thin_out(canvas, points);
    bool has_dots = points->all->len <= MOST_DOTS_ON_A_CURVE * points->series->len;
    po_write_legend(canvas, points, has_dots ? PO_KEY_LINE_AND_DOT : PO_KEY_LINE);
    const frame axes = draw_frame_around(canvas, points);
    for (unsigned series = 0; series < points->series->len; series++) {
        g_autoptr(GArray) curve = po_points_by_x(points, (int)series);
        draw_curve(canvas, &axes, curve, has_dots);
    }
}

typedef struct {
    double left, right, y;
} label_box;

static bool is_free(const po_canvas *canvas, const GArray *taken, label_box wanted) {
    PO_FOR_ITEMS (label_box, other, taken)
        if (wanted.left < other->right && other->left < wanted.right &&
            fabs(wanted.y - other->y) < 0.75 * canvas->line)
            return false;
    return true;
}

/* Beside the dot, on the first side where it covers nothing; otherwise not at all. */
static bool label_dot(po_canvas *canvas, const frame *axes, GArray *taken, po_place dot,
                      const char *label) {
    g_auto(GStrv) lines = po_fit_text(canvas, label, canvas->width / 3, 1);
    double width = po_text_width(canvas, lines[0]);
    double gap = (canvas->is_text ? 2 : 1.1) * canvas->letter;
    double rise = 0.85 * canvas->line;
    const struct {
        po_align align;
        double x, left, y;
    } sides[] = {
        {PO_ALIGN_LEFT, gap, gap, 0},
        {PO_ALIGN_RIGHT, -gap, -gap - width, 0},
        {PO_ALIGN_CENTRE, 0, -width / 2, -rise},
        {PO_ALIGN_CENTRE, 0, -width / 2, rise},
    };
    for (int i = 0; i < PO_COUNT(sides); i++) {
        label_box wanted = {dot.x + sides[i].left, dot.x + sides[i].left + width,
                            dot.y + sides[i].y};
        bool is_inside = wanted.left >= axes->x.from && wanted.right <= axes->x.to &&
                         wanted.y >= axes->y.to && wanted.y <= axes->y.from;
        if (!is_inside || !is_free(canvas, taken, wanted)) continue;
        g_array_append_val(taken, wanted);
        po_draw_text(canvas, (po_place){dot.x + sides[i].x, wanted.y}, sides[i].align, PO_PEN_INK,
                     lines[0]);
        return true;
    }
    return false;
}

void po_plot_scatter(po_canvas *canvas, po_points *points) {
    po_keep_at_most(canvas, points, 0, PO_MOST_SERIES);
    thin_out(canvas, points);
    po_write_legend(canvas, points, PO_KEY_DOT);
    const frame axes = draw_frame_around(canvas, points);
    bool is_crowded = points->all->len > 100;
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(label_box));
    PO_FOR_ITEMS (po_point, point, points->all) {
        po_place dot = place_of(&axes, point->x.mean, point->y.mean);
        if (!is_crowded) draw_whiskers(canvas, &axes, point);
        po_draw_dot(canvas, dot, point->series, is_crowded ? 0.5 : 1);
        label_box covered = {dot.x - 0.7 * canvas->letter, dot.x + 0.7 * canvas->letter, dot.y};
        g_array_append_val(taken, covered);
    }
    int drawn = 0;
    int wanted = 0;
    PO_FOR_ITEMS (po_point, point, points->all) {
        if (!point->label || wanted++ >= MOST_LABELS) continue;
        po_place dot = place_of(&axes, point->x.mean, point->y.mean);
        drawn += label_dot(canvas, &axes, taken, dot, point->label);
    }
    if (drawn < wanted)
        g_ptr_array_add(canvas->notes, g_strdup_printf("There is room for %d of %s names.", drawn,
                                                       po_say_integer(wanted).text));
}
