#ifndef ANALYSIS_RENDER_TEXT_SHEET_H
#define ANALYSIS_RENDER_TEXT_SHEET_H

#include "analysis/render/render.h"

/* ANSI attributes. */
#define PO_INK_BOLD "1"
#define PO_INK_FAINT "2"
#define PO_INK_GREEN "32"
#define PO_INK_YELLOW "33"
#define PO_INK_CYAN "36"

enum { PO_DEFAULT_TEXT_WIDTH = 100 };

/* Appends text that is already printable, in that ink if the style has colour. `ink` may be NULL.
 */
void po_text_ink(GString *out, po_text_style style, const char *ink, const char *text);

/* Appends the heading and the rows, and returns how many rows were left out. */
size_t po_text_sheet(GString *out, const po_record *record, const po_sheet *sheet,
                     po_text_style style);

#endif
