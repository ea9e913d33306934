/* A sheet's cells as one compound dataset, which pandas and R read as a data frame. */
#ifndef ANALYSIS_STORE_ROWS_H
#define ANALYSIS_STORE_ROWS_H

#include "analysis/store/arrays.h"

bool po_rows_save(hid_t group, const po_sheet *sheet);

/* Fills a sheet that has its columns; fails unless the dataset has just those. */
bool po_rows_load(hid_t group, po_sheet *sheet);

#endif
