/* A record as text, JSON or CSV. Nothing here prints: the caller writes the result,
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
void po_write_json(const po_record *record, po_text_sink *sink, void *data);

/* The sheet of that name, or the main one for NULL. */
po_status po_render_csv(const po_record *record, const char *name, char **csv, po_error *error);

#endif
