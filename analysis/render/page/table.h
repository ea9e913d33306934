#ifndef ANALYSIS_RENDER_PAGE_TABLE_H
#define ANALYSIS_RENDER_PAGE_TABLE_H

#include "analysis/record.h"

/* Appends `before`, the text escaped, and `after`. */
void po_page_text(GString *page, const char *before, const char *text, const char *after);

void po_page_table(GString *page, const po_record *record, const po_sheet *sheet);

#endif
