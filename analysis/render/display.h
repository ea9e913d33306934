/* What the terminal, the page and the plots share in showing a record to people. */
#ifndef ANALYSIS_RENDER_DISPLAY_H
#define ANALYSIS_RENDER_DISPLAY_H

#include "analysis/record.h"
#include "analysis/render/numbers.h"
#include "engine/text.h"

#define PO_PARTIAL_NOTICE "Partial result: the experiment stopped before its end."

/* po_printable's copy, escaped for HTML and SVG. */
char *po_escape_markup(const char *text);

/* In terminal columns. */
int po_display_width(const char *text);

/* Lines of at most `width` columns, broken only at blanks, to g_strfreev. */
char **po_wrap(const char *text, int width);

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

#endif
