/* Axes of numbers and of names. */
#ifndef ANALYSIS_RENDER_PLOT_AXES_H
#define ANALYSIS_RENDER_PLOT_AXES_H

#include "analysis/render/plot/lettering.h"
#include <math.h>

typedef struct {
    double low, high; /* the values at its ends */
    double from, to;  /* their places */
    unsigned hints;
    bool is_whole;          /* ticks only at whole numbers */
    bool is_short;          /* upright, for a picture with little in it */
    const GPtrArray *names; /* if not NULL, the ticks at 0, 1, 2 and so on */
    const char *label;
} po_axis;

/* Axes that span nothing yet. */
po_axis po_x_axis(const po_points *points);
po_axis po_y_axis(const po_points *points);

void po_axis_include(po_axis *axis, double value);
void po_axis_include_all(po_axis *axis, po_estimate value);
/* Adds that part of its span at each end, and gives an axis of one value some room. */
void po_axis_pad(po_axis *axis, double part);
double po_axis_at(const po_axis *axis, double value);

/* The least of 1, 2 or 5 times a power of ten that is at least `rough`. */
double po_round_step(double rough);

/* Ticks and the label of a placed axis, from the next free line on. A grid rises to `grid_top`,
 * unless that is NaN. */
void po_draw_x_axis(po_canvas *canvas, const po_axis *x, double grid_top);

/* Places both axes and draws them, with the grid and a reference on y. */
void po_draw_frame(po_canvas *canvas, po_axis *x, po_axis *y, const po_figure *figure);

/* Names down the left side. */
typedef struct {
    double left;       /* where the picture beside them may begin */
    double top, pitch; /* the upper edge of the first row, and the height of each */
    double bottom;
} po_rows;

/* Draws them from the next free line on, at least `pitch` apart. */
po_rows po_draw_rows(po_canvas *canvas, const GPtrArray *names, double pitch);
/* A line through all rows. */
void po_draw_upright(po_canvas *canvas, const po_rows *rows, double x, int pen);

#endif
