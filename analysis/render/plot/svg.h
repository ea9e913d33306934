#ifndef ANALYSIS_RENDER_PLOT_SVG_H
#define ANALYSIS_RENDER_PLOT_SVG_H

#include "analysis/render/plot/canvas.h"

/* Rewrites gnuplot's SVG of a canvas: with the canvas's texts in place, and without all that draws
 * nothing. With an `id`, which must be unique in the page, it is for a page and takes its colours.
 * False if it is not whole. */
bool po_svg_finish(GString *svg, const po_canvas *canvas, const char *title, const char *id);

#endif
