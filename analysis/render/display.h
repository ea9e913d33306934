/* What the terminal, the page and the plots share in showing a record to people. */
#ifndef ANALYSIS_RENDER_DISPLAY_H
#define ANALYSIS_RENDER_DISPLAY_H

#include "analysis/render/numbers.h"
#include "analysis/render/render.h"
#include "engine/text.h"

#define PO_PARTIAL_NOTICE "Partial result: the experiment stopped before its end."

/* po_printable's copy, escaped for HTML and SVG. */
char *po_escape_markup(const char *text);

/* In terminal columns. */
int po_display_width(const char *text);

/* Lines of at most `width` columns, broken only at blanks, to g_strfreev. */
char **po_wrap(const char *text, int width);

/* Whether people see the column: it is not hidden, and holds more than empty texts. */
bool po_column_is_shown(const po_cells *column, size_t rows);

/* What the rows of a column of numbers have in common. */
typedef struct {
    const po_cells *column;
    bool has_intervals;
    int fewest_decimals; /* among its estimates */
    int most_decimals;   /* among its reals */
    double bar_low, bar_high;
    bool bars_show_whole; /* a full bar is 100% */
} po_column_look;

po_column_look po_column_look_of(const po_cells *column, size_t rows);

typedef struct {
    po_phrase value, interval, margin; /* 52.3%; 52.1% to 52.6%; ±0.3% */
} po_shown_number;

po_shown_number po_show_number(const po_column_look *look, size_t row);

/* Where a value lies along the column's bars, from 0 to 1. */
double po_bar_position(const po_column_look *look, double value);

/* "95% interval" */
po_phrase po_interval_heading(const po_record *record);

bool po_has_facts(const po_record *record, po_fact_kind kind);

/* Inks: the ANSI attributes of text on a terminal. */
#define PO_INK_BOLD "1"
#define PO_INK_FAINT "2"
#define PO_INK_GREEN "32"
#define PO_INK_YELLOW "33"
#define PO_INK_CYAN "36"

enum { PO_DEFAULT_TEXT_WIDTH = 100 };

/* Appends text that is already printable, in that ink if the style has colour. `ink` may be NULL.
 */
void po_text_ink(GString *out, po_text_style style, const char *ink, const char *text);

/* Appends a sheet as aligned columns, and returns how many rows were left out. */
size_t po_text_sheet(GString *out, const po_record *record, const po_sheet *sheet,
                     po_text_style style);

#endif
