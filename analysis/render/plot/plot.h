#ifndef ANALYSIS_RENDER_PLOT_PLOT_H
#define ANALYSIS_RENDER_PLOT_PLOT_H

#include "analysis/record.h"

/* Appends SVG for a page, which has the title and caption itself. `id` is unique in the page. */
po_status po_plot_for_page(const po_figure *figure, int width, const char *id, GString *page,
                           po_error *error);

#endif
