/* What every result says of how it was made: the games that it holds, the seed, digest and speed.
 */
#ifndef RUNNER_PROVENANCE_H
#define RUNNER_PROVENANCE_H

#include "runner/context.h"

/* A finding, and `gaps` in the answer, if a merge lacks some games. */
void po_report_gaps(const po_context *context, po_record *record);

/* Facts for people, and the keys with which every answer begins. */
void po_add_provenance(const po_context *context, po_record *record);

#endif
