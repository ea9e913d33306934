/* The rows of a sheet that a figure shows. */
#ifndef ANALYSIS_RENDER_PLOT_POINTS_H
#define ANALYSIS_RENDER_PLOT_POINTS_H

#include "analysis/record.h"

typedef struct {
    po_estimate x, y;  /* finite; where x is a name, it is the place in `names` */
    int series;        /* the place in `series` */
    const char *label; /* or NULL */
} po_point;

typedef struct {
    const po_figure *figure;
    GArray *all;               /* of po_point, in the order of the rows */
    GPtrArray *names, *series; /* of text; `names` is empty where x is a number */
    GStringChunk *labels;
    const char *x_label, *y_label;
    const char *series_label; /* NULL if the figure has no series */
    unsigned x_hints, y_hints;
    bool x_is_whole, y_is_whole;
} po_points;

po_points po_points_of(const po_figure *figure);
void po_points_clear(po_points *points);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_points, po_points_clear)

/* Drops the points of all but the first names and series. */
void po_points_keep(po_points *points, unsigned names, unsigned series);

/* The points of one series, by rising x, to g_array_unref. */
enum { PO_EVERY_SERIES = -1 };
GArray *po_points_by_x(const po_points *points, int series);

#endif
