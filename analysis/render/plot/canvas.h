/* Shapes and text, gathered into a gnuplot script. Figures lay themselves out, because gnuplot can
 * neither wrap a label nor grow with its rows. Places count from the top left, in pixels or, for
 * text, in character cells. */
#ifndef ANALYSIS_RENDER_PLOT_CANVAS_H
#define ANALYSIS_RENDER_PLOT_CANVAS_H

#include "analysis/render/render.h"

/* From 0 up, a pen is that of a series. The second eight are dashed or paler. */
enum {
    PO_PEN_INK = -1,
    PO_PEN_MUTED = -2,
    PO_PEN_GRID = -3,
    PO_PEN_GUIDE = -4, /* dashed, for a reference */
    PO_PEN_WHITE = -5, /* this and black stay so on dark paper */
    PO_PEN_BLACK = -6,
    PO_PEN_COLOURS = 8,
    PO_MOST_SERIES = 2 * PO_PEN_COLOURS,
};

typedef enum { PO_ALIGN_LEFT, PO_ALIGN_CENTRE, PO_ALIGN_RIGHT, PO_ALIGN_SLANT } po_align;

typedef struct {
    double x, y;
} po_place;

typedef struct {
    po_plot_format format;
    bool is_text;
    double width, letter, line; /* of the canvas and of a digit; the height of a line of text */
    double left, right;         /* the margins */
    double y;                   /* the middle of the next free line; it only grows */
    GPtrArray *notes;           /* of text, to stand under the picture */

    GArray *layers;
    GPtrArray *texts;
    GString *labels;
} po_canvas;

po_canvas po_canvas_create(po_plot_format format, int width);
void po_canvas_clear(po_canvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_canvas, po_canvas_clear)

/* The pen for text on a box of that series. */
int po_pen_upon(int series);

/* In any order: the grid lies lowest, then boxes and bands, lines, dots and text. */
void po_draw_box(po_canvas *canvas, po_place from, po_place to, int pen, double opacity);
void po_draw_line(po_canvas *canvas, po_place from, po_place to, int pen);
void po_draw_whisker(po_canvas *canvas, po_place from, po_place to, int pen);
void po_draw_path(po_canvas *canvas, const po_place *places, size_t count, int pen);
void po_draw_band(po_canvas *canvas, const po_place *outline, size_t count, int pen);
void po_draw_dot(po_canvas *canvas, po_place at, int pen, double size);
/* One line, with its middle at the height `at.y`. */
void po_draw_text(po_canvas *canvas, po_place at, po_align align, int pen, const char *text);
void po_draw_title(po_canvas *canvas, po_place at, const char *text);
#define PO_TITLE_SCALE 1.5 /* how much wider a title is than other text */

/* Ends the picture above the next free line. To g_free. */
char *po_canvas_script(const po_canvas *canvas);

/* In text, it fills the second cell of a wide letter, and must be taken out of gnuplot's output. */
#define PO_WIDE_FILLER "\xEF\xBF\xBF"

/* The name of a colour in the report's style sheet, or NULL if it is the same in the dark. */
const char *po_colour_name(unsigned rgb);

#endif
