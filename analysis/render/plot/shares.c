/* Counts drawn as shares: distributions and stacks. */
#include "analysis/render/plot/drawing.h"

#include <string.h>

enum { MOST_BINS = 100 };
#define RARE 0.001 /* a tail with less than this share may be left out */

typedef struct {
    double start, width; /* the lower edge of the first bin, and the width of each */
    int count, series;
    double sums[MOST_BINS + 2][PO_MOST_SERIES];
} bins;

static po_plot_axis share_axis(const po_points *points, double high) {
    const char *label = points->figure->y_label;
    return (po_plot_axis){0, high, .hints = PO_HINT_PERCENT, .label = label ? label : "Share"};
}

/* Never rounds up to 100%, which would claim that something always happens. */
static po_phrase share_text(double share, int decimals) {
    if (share >= 0.995 && share < 1 - 1e-12) return (po_phrase){">99%"};
    return po_say_fixed(share, decimals, PO_HINT_PERCENT);
}

/* Bins of a round width from `low` to `high`, one for each value if there is room. */
static void fill_bins(bins *b, const po_points *points, double low, double high, double most) {
    g_autoptr(GArray) sorted = po_points_by_x(points, PO_EVERY_SERIES);
    double spacing = points->x_is_whole || low == high ? 1 : high - low;
    double last = INFINITY;
    PO_FOR_ITEMS (po_point, point, sorted) {
        if (point->x.mean > last) spacing = fmin(spacing, point->x.mean - last);
        last = point->x.mean;
    }
    *b = (bins){low - spacing / 2, spacing, .series = (int)points->series->len};
    most = fmin(most, MOST_BINS);
    if ((high - low) / spacing >= most) {
        b->width = po_round_step((high - low) / most);
        b->start = floor(low / b->width) * b->width - (points->x_is_whole ? 0.5 : 0);
    }
    b->count = (int)fmax(1, fmin((high - b->start) / b->width + 1, MOST_BINS + 2));
    PO_FOR_ITEMS (po_point, point, sorted) {
        if (point->x.mean < low || point->x.mean > high) continue;
        double bin = fmin((point->x.mean - b->start) / b->width, b->count - 1);
        b->sums[(int)fmax(bin, 0)][point->series] += fmax(point->y.mean, 0);
    }
}

static void turn_into_shares(po_points *points) {
    double totals[PO_MOST_SERIES] = {0};
    PO_FOR_ITEMS (po_point, point, points->all) totals[point->series] += fmax(point->y.mean, 0);
    for (unsigned i = 0; i < points->all->len; i++) {
        po_point *point = &g_array_index(points->all, po_point, i);
        point->y.mean = point->y.mean > 0 ? point->y.mean / totals[point->series] : 0;
    }
}

/* The values to show: all, unless rare ones would squeeze the rest into a corner. */
static po_plot_axis common_values(po_canvas *canvas, const po_points *points) {
    g_autoptr(GArray) sorted = po_points_by_x(points, PO_EVERY_SERIES);
    const po_point *all = (void *)sorted->data;
    unsigned first = 0;
    unsigned last = sorted->len - 1;
    po_plot_axis whole = po_x_axis(points);
    whole.low = all[first].x.mean;
    whole.high = all[last].x.mean;
    double tail = 0;
    while (first < last && (tail += all[first].y.mean) < RARE / 2) first++;
    tail = 0;
    while (first < last && (tail += all[last].y.mean) < RARE / 2) last--;
    po_plot_axis common = whole;
    common.low = all[first].x.mean;
    common.high = all[last].x.mean;
    double span = whole.high - whole.low;
    if (common.high - common.low > 0.6 * span || (points->x_is_whole && span < 20)) return whole;
    g_ptr_array_add(canvas->notes,
                    g_strdup_printf("Under 0.1%% lie outside the picture; all lie from %s to %s.",
                                    po_say_real(whole.low, whole.hints).text,
                                    po_say_real(whole.high, whole.hints).text));
    return common;
}

static void span_bins(po_plot_axis *x, const bins *b) {
    x->low = b->start;
    x->high = b->start + b->count * b->width;
    po_axis_pad(x, 0);
}

/* The places of a bin's edges, less a gap. */
static void bin_edges(const po_plot_axis *x, const bins *b, int bin, double edges[2]) {
    double left = po_axis_at(x, b->start + bin * b->width);
    double right = po_axis_at(x, b->start + (bin + 1) * b->width);
    double gap = fmax((right - left) * 0.08, (right - left - 90) / 2);
    if (x->to - x->from < 100 && right - left < 3) gap = 0; /* text has no cell to spare */
    edges[0] = left + gap;
    edges[1] = right - gap;
}

static void draw_columns(po_canvas *canvas, const po_plot_axis *x, const po_plot_axis *y,
                         const bins *b) {
    for (int bin = 0; bin < b->count; bin++) {
        double edges[2];
        bin_edges(x, b, bin, edges);
        double width = (edges[1] - edges[0]) / b->series;
        for (int series = 0; series < b->series; series++) {
            double share = b->sums[bin][series];
            po_place top = {edges[0] + series * width, po_axis_at(y, share)};
            po_draw_box(canvas, top, (po_place){top.x + width, y->from}, series, 1);
            po_phrase text = share_text(share, share < 0.0995);
            if (share >= 0.0005 && width >= 4 * canvas->letter)
                po_draw_text(canvas, (po_place){top.x + width / 2, top.y - 0.55 * canvas->line},
                             PO_ALIGN_CENTRE, PO_PEN_MUTED, text.text);
        }
    }
}

static void draw_outlines(po_canvas *canvas, const po_plot_axis *x, const po_plot_axis *y,
                          const bins *b) {
    for (int series = 0; series < b->series; series++) {
        po_place places[MOST_BINS + 2];
        for (int bin = 0; bin < b->count; bin++)
            places[bin] = (po_place){po_axis_at(x, b->start + (bin + 0.5) * b->width),
                                     po_axis_at(y, b->sums[bin][series])};
        po_draw_path(canvas, places, (size_t)b->count, series);
    }
}

void po_plot_distribution(po_canvas *canvas, po_points *points) {
    const po_figure *figure = points->figure;
    po_keep_at_most(canvas, points, 0, PO_MOST_SERIES);
    turn_into_shares(points);
    po_plot_axis x = common_values(canvas, points);
    g_autofree bins *b = g_new(bins, 1);
    double room = canvas->is_text ? canvas->width - 10 : canvas->width / 6;
    fill_bins(b, points, x.low, x.high, room);
    span_bins(&x, b);
    if (figure->has_reference) po_axis_include(&x, figure->reference);
    if (b->width > 1 && points->x_is_whole)
        g_ptr_array_add(canvas->notes, g_strdup_printf("Values are grouped by %s.",
                                                       po_say_real(b->width, 0).text));
    po_plot_axis y = share_axis(points, 0.001);
    y.is_short = b->count * b->series <= 8;
    for (int bin = 0; bin < b->count; bin++)
        for (int series = 0; series < b->series; series++)
            po_axis_include(&y, 1.1 * b->sums[bin][series]);
    bool has_columns = b->series == 1 || b->count * b->series <= 0.6 * room;
    po_write_legend(canvas, points, has_columns ? PO_KEY_BOX : PO_KEY_LINE);
    po_draw_frame(canvas, &x, &y, NULL);
    (has_columns ? draw_columns : draw_outlines)(canvas, &x, &y, b);
    double at = po_axis_at(&x, figure->reference);
    if (figure->has_reference)
        po_draw_line(canvas, (po_place){at, y.to}, (po_place){at, y.from}, PO_PEN_GUIDE);
}

/* Shares must still add up, so the series beyond the last pen become one. */
static void merge_last_series(po_points *points) {
    if (points->series->len <= PO_MOST_SERIES) return;
    for (unsigned i = 0; i < points->all->len; i++) {
        po_point *point = &g_array_index(points->all, po_point, i);
        point->series = MIN(point->series, PO_MOST_SERIES - 1);
    }
    char *others = g_strdup_printf("%u others", points->series->len - (PO_MOST_SERIES - 1));
    g_ptr_array_set_size(points->series, PO_MOST_SERIES - 1);
    g_ptr_array_add(points->series, others);
}

/* One stack between two edges, along `shares`, which runs up or across. */
static void draw_stack(po_canvas *canvas, const po_plot_axis *shares, const double *sums, int count,
                       const double edges[2]) {
    bool is_upright = shares->to < shares->from;
    double total = 0;
    for (int series = 0; series < count; series++) total += sums[series];
    double below = 0;
    for (int series = 0; total > 0 && series < count; series++) {
        double start = po_axis_at(shares, below / total);
        double end = po_axis_at(shares, (below += sums[series]) / total);
        po_place from = is_upright ? (po_place){edges[0], start} : (po_place){start, edges[0]};
        po_place to = is_upright ? (po_place){edges[1], end} : (po_place){end, edges[1]};
        po_draw_box(canvas, from, to, series, 1);
        if (fabs(to.x - from.x) >= 4.5 * canvas->letter && fabs(to.y - from.y) >= canvas->line)
            po_draw_text(canvas, (po_place){(from.x + to.x) / 2, (from.y + to.y) / 2},
                         PO_ALIGN_CENTRE, po_pen_upon(series),
                         share_text(sums[series] / total, 0).text);
    }
}

void po_plot_stacked(po_canvas *canvas, po_points *points) {
    merge_last_series(points);
    po_keep_at_most(canvas, points, PO_MOST_ROWS, PO_MOST_SERIES);
    po_plot_axis x = po_x_axis(points);
    x.low = INFINITY;
    x.high = -INFINITY;
    PO_FOR_ITEMS (po_point, point, points->all) po_axis_include(&x, point->x.mean);
    g_autofree bins *b = g_new(bins, 1);
    fill_bins(b, points, x.low, x.high, x.names ? MOST_BINS : canvas->width - 10);
    po_plot_axis shares = share_axis(points, 1);
    shares.is_short = b->series <= 3;
    po_write_legend(canvas, points, PO_KEY_BOX);
    po_row_layout rows = {0};
    if (x.names) {
        rows = po_draw_rows(canvas, x.names, canvas->is_text ? 1 : 28);
        shares.from = rows.left;
        shares.to = canvas->right;
        po_draw_x_axis(canvas, &shares, rows.top);
        if (points->figure->has_reference)
            po_draw_upright(canvas, &rows, po_axis_at(&shares, points->figure->reference),
                            PO_PEN_GUIDE);
    } else {
        span_bins(&x, b);
        po_draw_frame(canvas, &x, &shares, points->figure);
    }
    for (int bin = 0; bin < b->count; bin++) {
        double middle = rows.top + bin * rows.pitch + (canvas->is_text ? 0.5 : rows.pitch / 2);
        double half = canvas->is_text ? 0.5 : 11;
        double edges[2] = {middle - half, middle + half};
        if (!x.names) bin_edges(&x, b, bin, edges);
        draw_stack(canvas, &shares, b->sums[bin], b->series, edges);
    }
}
