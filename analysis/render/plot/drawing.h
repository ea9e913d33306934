/* What the kinds of figure are drawn with. Private to this folder. */
#ifndef ANALYSIS_RENDER_PLOT_DRAWING_H
#define ANALYSIS_RENDER_PLOT_DRAWING_H

#include "analysis/render/display.h"
#include "analysis/render/plot/plot.h"
#include <math.h>

/* Shapes and text, gathered into a gnuplot script. Figures lay themselves out, because gnuplot can
 * neither wrap a label nor grow with its rows. Places count from the top left, in pixels or, for
 * text, in character cells. */

/* A pen is a colour and style. Series N has pen N; the second eight are dashed or paler. */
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

/* The pen for text that stays legible on a box of that series. */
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

/* The rows of a sheet that a figure shows. */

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

/* Text that fits its room: paragraphs, notes and legends. */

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

/* Axes of numbers and of names. */

typedef struct {
    double low, high; /* the values at its ends */
    double from, to;  /* their places */
    unsigned hints;
    bool is_whole;          /* ticks only at whole numbers */
    bool is_short;          /* an upright axis that is drawn low, as there is little to show */
    const GPtrArray *names; /* if not NULL, the ticks at 0, 1, 2 and so on */
    const char *label;
} po_plot_axis;

/* Axes that span nothing yet. */
po_plot_axis po_x_axis(const po_points *points);
po_plot_axis po_y_axis(const po_points *points);

void po_axis_include(po_plot_axis *axis, double value);
void po_axis_include_all(po_plot_axis *axis, po_estimate value);
/* Adds that part of its span at each end, and gives an axis of one value some room. */
void po_axis_pad(po_plot_axis *axis, double part);
double po_axis_at(const po_plot_axis *axis, double value);

/* The least of 1, 2 or 5 times a power of ten that is at least `rough`. */
double po_round_step(double rough);

/* Ticks and the label of a placed axis, from the next free line on. A grid rises to `grid_top`,
 * unless that is NaN. */
void po_draw_x_axis(po_canvas *canvas, const po_plot_axis *x, double grid_top);

/* Places both axes and draws them, with the grid and a reference on y. */
void po_draw_frame(po_canvas *canvas, po_plot_axis *x, po_plot_axis *y, const po_figure *figure);

/* Names down the left side. */
typedef struct {
    double left;       /* where the picture beside them may begin */
    double top, pitch; /* the upper edge of the first row, and the height of each */
    double bottom;
} po_row_layout;

/* Draws them from the next free line on, at least `pitch` apart. */
po_row_layout po_draw_rows(po_canvas *canvas, const GPtrArray *names, double pitch);
/* A line through all rows. */
void po_draw_upright(po_canvas *canvas, const po_row_layout *rows, double x, int pen);

/* One function for each kind of figure. Each gets at least one point, and may change them. */

enum { PO_MOST_ROWS = 60 };

void po_plot_rows(po_canvas *canvas, po_points *points); /* bars, tornado and forest */
void po_plot_distribution(po_canvas *canvas, po_points *points);
void po_plot_stacked(po_canvas *canvas, po_points *points);
void po_plot_curves(po_canvas *canvas, po_points *points);
void po_plot_scatter(po_canvas *canvas, po_points *points);
void po_plot_heat_map(po_canvas *canvas, po_points *points);

/* Rewrites gnuplot's SVG of a canvas: with the canvas's texts in place, and without all that draws
 * nothing. With an `id`, which must be unique in the page, it is for a page and takes its colours.
 * False if it is not whole. */
bool po_svg_finish(GString *svg, const po_canvas *canvas, const char *title, const char *id);

/* Runs a gnuplot script and appends what it writes to `output`. */
po_status po_gnuplot_run(const char *script, GString *output, po_error *error);

#endif
