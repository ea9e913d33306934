/* Text that fits its room: paragraphs, notes and legends. */
#ifndef ANALYSIS_RENDER_PLOT_LETTERING_H
#define ANALYSIS_RENDER_PLOT_LETTERING_H

#include "analysis/render/plot/canvas.h"
#include "analysis/render/plot/points.h"

/* A generous guess, since the reader's font is not known. */
double po_text_width(const po_canvas *canvas, const char *text);

/* At most `most_lines` lines, to g_strfreev. What does not fit is taken from the middle, because
 * long names often differ only at their ends. */
char **po_fit_text(const po_canvas *canvas, const char *text, double width, int most_lines);

/* Wraps the text between the margins, at the next free line. */
void po_write_lines(po_canvas *canvas, po_align align, int pen, const char *text);

/* Leaves that many pixels free; in text, the nearest number of lines. */
void po_skip(po_canvas *canvas, double pixels);

/* Cuts the points to what a picture can show, and notes what is missing. */
void po_keep_at_most(po_canvas *canvas, po_points *points, unsigned names, unsigned series);

typedef enum { PO_KEY_BOX, PO_KEY_LINE, PO_KEY_DOT, PO_KEY_LINE_AND_DOT } po_key_shape;

/* The series and the reference, if there are any. */
void po_write_legend(po_canvas *canvas, const po_points *points, po_key_shape shape);

#endif
