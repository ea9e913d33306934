/* A condition on one game: `rounds<2`, `win.1 and not (points.2>=points.1 or ring=spikes)`.
 * A comparison with a formula that has no value is false. */
#ifndef ANALYSIS_QUANTITIES_CONDITION_H
#define ANALYSIS_QUANTITIES_CONDITION_H

#include "analysis/quantities/formula.h"

enum { PO_MOST_COMPARISONS = 1000 };

typedef struct po_condition po_condition;

/* The condition suits only games of this schema, but does not refer to it afterwards. */
po_status po_condition_parse(const po_schema *schema, const char *text, po_condition **condition,
                             po_error *error);
void po_condition_free(po_condition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_condition, po_condition_free)

/* Writes whether each game fits. */
void po_condition_test(const po_condition *condition, po_finished_games games, bool *fits);

/* The only outcome that the condition reads, or -1 if it reads several. */
int po_condition_sole_outcome(const po_condition *condition);
bool po_condition_reads(const po_condition *condition, int outcome);
/* Whether a game fits, given the po_outcome_value of each outcome that the condition reads. */
bool po_condition_holds(const po_condition *condition, const int32_t *outcome_values);

#endif
