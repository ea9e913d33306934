/* Where nobody wins, all shares of the wins are equal, and prove nothing. */
#ifndef EXPERIMENTS_COMMON_EVIDENCE_H
#define EXPERIMENTS_COMMON_EVIDENCE_H

#include "analysis/record.h"
#include "runner/task/task.h"

/* Whether the quantity is about wins, and none of the games that were tallied had a winner. */
bool po_task_lacks_winners(const po_task *task, const po_quantity *quantity);
void po_warn_of_no_winners(po_record *record);

#endif
