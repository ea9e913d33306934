/* A record as text, JSON, CSV, plots or a page. Nothing here prints: the caller writes the result,
 * and frees it with g_free. */
#ifndef ANALYSIS_RENDER_RENDER_H
#define ANALYSIS_RENDER_RENDER_H

#include "analysis/record.h"

typedef struct {
    int width;   /* in columns; 0 means 100 */
    bool colour; /* ANSI escapes */
    bool all;    /* detail sheets and assumptions too, and no sheet cut short */
} po_text_style;

/* What suits a file descriptor: its width and colour on a terminal, unless NO_COLOR is set. */
po_text_style po_text_style_for(int descriptor);

/* The title, set-up, changed rules, summary sheets, findings and small print. Long sheets of
 * numbers are cut, with a hint; sheets of text alone, as in `describe`, are wrapped and whole. */
char *po_render_text(const po_record *record, po_text_style style);

/* The answer, with "partial": true added if it is. */
char *po_render_json(const po_record *record);

/* The sheet of that name, or the main one for NULL. */
po_status po_render_csv(const po_record *record, const char *name, char **csv, po_error *error);

typedef enum { PO_PLOT_SVG, PO_PLOT_PNG, PO_PLOT_PDF, PO_PLOT_TEXT } po_plot_format;

/* From "svg", "png", "pdf" or "text". */
po_status po_plot_format_parse(const char *name, po_plot_format *format, po_error *error);

/* Draws one figure of a checked record with gnuplot: $PLAYOUT_GNUPLOT, or the one on the PATH. */
po_status po_render_plot(const po_figure *figure, po_plot_format format, GBytes **picture,
                         po_error *error);

/* Writes every figure to FOLDER/NAME.EXTENSION, making the folder if needed. Unless `replace`, it
 * refuses before drawing if one exists. Adds each path to `paths` (to g_free), which may be NULL.
 */
po_status po_render_plots(const po_record *record, const char *folder, po_plot_format format,
                          bool replace, GPtrArray *paths, po_error *error);

/* One self-contained page, which *html always receives. Without gnuplot it lacks the pictures and
 * says so: that is PO_OK, with the advice in `error`, whose message is otherwise empty. If gnuplot
 * fails, the page is likewise usable but the status is PO_FAILED. */
po_status po_render_html(const po_record *record, char **html, po_error *error);

#endif
