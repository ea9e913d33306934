/* Bars, tornadoes and forests: a row for each name, and in it a lane for each of its points. */
#include "analysis/render/plot/drawing.h"

enum { MOST_LANES = 160 }; /* in the whole picture */

typedef struct {
    po_canvas *canvas;
    const po_points *points;
    po_plot_axis axis;
    bool has_bars;
    double origin, lane; /* where bars begin; the height of a lane */
} layout;

static bool points_left(const layout *l, const po_point *point) {
    const po_figure *figure = l->points->figure;
    if (l->has_bars) return point->y.mean < l->origin;
    return figure->has_reference && point->y.mean < figure->reference;
}

/* A tornado's bars to the left and to the right can share a lane. */
static int side_of(const layout *l, const po_point *point) {
    return l->points->figure->kind == PO_FIGURE_TORNADO && points_left(l, point);
}

static po_phrase value_text(const layout *l, const po_point *point) {
    if (point->y.low == point->y.high) return po_say_real(point->y.mean, l->axis.hints);
    int decimals = po_supported_decimals(point->y, l->axis.hints);
    return po_say_rounded(point->y.mean, MIN(decimals, 3), l->axis.hints);
}

/* Spans the values, with room for the numbers beside them. */
static void place_axis(layout *l, double left) {
    const po_figure *figure = l->points->figure;
    double room[2] = {0, 0};
    if (l->has_bars || figure->has_reference) po_axis_include(&l->axis, figure->reference);
    if (l->has_bars) po_axis_include(&l->axis, l->origin);
    PO_FOR_ITEMS (po_point, point, l->points->all) {
        po_axis_include_all(&l->axis, point->y);
        double width = po_text_width(l->canvas, value_text(l, point).text) + 2 * l->canvas->letter;
        room[points_left(l, point)] = fmax(room[points_left(l, point)], ceil(width));
    }
    if (l->has_bars && l->axis.low == l->axis.high) l->axis.high += 1;
    po_axis_pad(&l->axis, l->has_bars ? 0 : 0.05);
    l->axis.from = left + room[1];
    l->axis.to = fmax(l->canvas->right - room[0], l->axis.from + l->canvas->letter);
}

static void draw_point(const layout *l, const po_point *point, double y) {
    po_canvas *canvas = l->canvas;
    double at = po_axis_at(&l->axis, point->y.mean);
    double low = fmin(at, po_axis_at(&l->axis, point->y.low));
    double high = fmax(at, po_axis_at(&l->axis, point->y.high));
    double half = canvas->is_text ? 0.5 : l->lane / 2 - 1;
    if (l->has_bars)
        po_draw_box(canvas, (po_place){po_axis_at(&l->axis, l->origin), y - half},
                    (po_place){at, y + half}, point->series, 1);
    if (high - low >= 3) {
        int pen = l->has_bars || canvas->is_text ? PO_PEN_INK : point->series;
        po_draw_whisker(canvas, (po_place){low, y}, (po_place){high, y}, pen);
    }
    if (!l->has_bars) po_draw_dot(canvas, (po_place){at, y}, point->series, 1);
    double gap = canvas->is_text ? 2 : 6 + 3 * !l->has_bars;
    bool is_left = points_left(l, point);
    po_phrase value = value_text(l, point);
    /* The reference line must not strike the number through. */
    double guide = po_axis_at(&l->axis, l->points->figure->reference);
    if (l->points->figure->has_reference && guide < high + gap + po_text_width(canvas, value.text))
        high = fmax(high, guide);
    po_draw_text(canvas, (po_place){is_left ? low - gap : high + gap, y},
                 is_left ? PO_ALIGN_RIGHT : PO_ALIGN_LEFT, PO_PEN_MUTED, value.text);
}

static int count_lanes(const layout *l, int lanes[][2]) {
    int most = 1;
    PO_FOR_ITEMS (po_point, point, l->points->all) {
        int count = ++lanes[(int)point->x.mean][side_of(l, point)];
        most = MAX(most, count);
    }
    return MIN(most, PO_MOST_SERIES);
}

void po_plot_rows(po_canvas *canvas, po_points *points) {
    const po_figure *figure = points->figure;
    bool is_tornado = figure->kind == PO_FIGURE_TORNADO;
    layout l = {canvas, points, po_y_axis(points), figure->kind != PO_FIGURE_FOREST,
                is_tornado ? figure->reference : 0};
    unsigned series = MIN(points->series->len, PO_MOST_SERIES);
    po_keep_at_most(canvas, points, MIN(PO_MOST_ROWS, MOST_LANES / series), series);
    po_write_legend(canvas, points, l.has_bars ? PO_KEY_BOX : PO_KEY_DOT);
    int lanes[PO_MOST_ROWS][2] = {{0}};
    int used[PO_MOST_ROWS][2] = {{0}};
    int most = count_lanes(&l, lanes);
    l.lane = most > 1 || points->names->len > 12 ? canvas->line : 22;
    if (canvas->is_text) l.lane = 1;
    double gap = canvas->is_text ? most > 1 : 8 + 4 * (most > 1);
    po_row_layout rows = po_draw_rows(canvas, points->names, most * l.lane + gap);
    place_axis(&l, rows.left);
    po_draw_x_axis(canvas, &l.axis, rows.top);
    if (l.has_bars && !(figure->has_reference && figure->reference == l.origin))
        po_draw_upright(canvas, &rows, po_axis_at(&l.axis, l.origin), PO_PEN_MUTED);
    for (unsigned row = 0; !l.has_bars && row <= points->names->len; row++) {
        double y = rows.top + row * rows.pitch;
        po_draw_line(canvas, (po_place){canvas->left, y}, (po_place){canvas->right, y},
                     PO_PEN_GRID);
    }
    if (figure->has_reference)
        po_draw_upright(canvas, &rows, po_axis_at(&l.axis, figure->reference), PO_PEN_GUIDE);
    PO_FOR_ITEMS (po_point, point, points->all) {
        int row = (int)point->x.mean;
        int side = side_of(&l, point);
        int lane = used[row][side]++;
        double spare = canvas->is_text ? 0 : rows.pitch - MIN(lanes[row][side], most) * l.lane;
        double y = rows.top + row * rows.pitch + spare / 2 + (lane + 0.5) * l.lane;
        if (lane < most) draw_point(&l, point, y);
    }
}
