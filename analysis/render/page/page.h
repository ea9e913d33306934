/* A record as an HTML page. */
#ifndef ANALYSIS_RENDER_PAGE_PAGE_H
#define ANALYSIS_RENDER_PAGE_PAGE_H

#include "analysis/record.h"

/* One self-contained page, which *html always receives. Without gnuplot it lacks the pictures and
 * says so: that is PO_OK, with the advice in `error`, whose message is otherwise empty. If gnuplot
 * fails, the page is likewise usable but the status is PO_FAILED. */
po_status po_render_html(const po_record *record, char **html, po_error *error);

/* Appends `before`, the text escaped, and `after`. */
void po_page_text(GString *page, const char *before, const char *text, const char *after);

void po_page_table(GString *page, const po_record *record, const po_sheet *sheet);

#endif
