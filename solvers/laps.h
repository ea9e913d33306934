/* Lets chance run lap by lap through positions that were merged without their count of laps. That
 * puts the count back into the endings, and caps what is left at the limit. */
#ifndef SOLVERS_LAPS_H
#define SOLVERS_LAPS_H

#include "solvers/flow.h"

/* Explores the flow's graph, which must be set up, and fills in the rest of the flow. */
po_status po_flow_by_laps(po_flow *flow, const po_search *search, po_error *error);

#endif
