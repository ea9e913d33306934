/* One function for each kind of figure. Each gets at least one point, and may change them. */
#ifndef ANALYSIS_RENDER_PLOT_KINDS_H
#define ANALYSIS_RENDER_PLOT_KINDS_H

#include "analysis/render/plot/axes.h"

enum { PO_MOST_ROWS = 60 };

void po_plot_rows(po_canvas *canvas, po_points *points); /* bars, tornado and forest */
void po_plot_distribution(po_canvas *canvas, po_points *points);
void po_plot_stacked(po_canvas *canvas, po_points *points);
void po_plot_curves(po_canvas *canvas, po_points *points);
void po_plot_scatter(po_canvas *canvas, po_points *points);
void po_plot_heat_map(po_canvas *canvas, po_points *points);

#endif
