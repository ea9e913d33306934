/* A record's figures as pictures, drawn by gnuplot. */
#ifndef ANALYSIS_RENDER_PLOT_PLOT_H
#define ANALYSIS_RENDER_PLOT_PLOT_H

#include "analysis/record.h"

typedef enum { PO_PLOT_SVG, PO_PLOT_PNG, PO_PLOT_PDF, PO_PLOT_TEXT } po_plot_format;

/* From "svg", "png", "pdf" or "text". */
po_status po_plot_format_parse(const char *name, po_plot_format *format, po_error *error);

/* Draws one figure of a checked record with gnuplot: $PLAYOUT_GNUPLOT, or the one on the PATH. */
po_status po_render_plot(const po_figure *figure, po_plot_format format, GBytes **picture,
                         po_error *error);

/* FOLDER/NAME.EXTENSION, to g_free. */
char *po_plot_path(const char *folder, const po_figure *figure, po_plot_format format);

/* Writes every figure to its path, making the folder if needed. Unless `replace`, it
 * refuses before drawing if one exists. Adds each path to `paths` (to g_free), which may be NULL.
 */
po_status po_render_plots(const po_record *record, const char *folder, po_plot_format format,
                          bool replace, GPtrArray *paths, po_error *error);

/* Appends SVG for a page, which has the title and caption itself. `id` is unique in the page. */
po_status po_plot_for_page(const po_figure *figure, int width, const char *id, GString *page,
                           po_error *error);

/* Whether there is a gnuplot to run; if not, the message says what to install. */
po_status po_gnuplot_find(po_error *error);

#endif
