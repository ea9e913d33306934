/* The words of a record as JSON: its title, facts, findings, columns and figures. */
#ifndef ANALYSIS_STORE_DESCRIPTION_H
#define ANALYSIS_STORE_DESCRIPTION_H

#include "analysis/record.h"

json_t *po_description_write(const po_record *record);

/* A record whose sheets have their columns but no rows, or NULL if the description is not valid.
 * The paths of its attachments are left in the description, under "inputs". */
po_record *po_description_read(json_t *description);

#endif
