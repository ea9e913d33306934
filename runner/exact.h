/* Exact answers in place of games. A task is built as usual and then enumerated instead of played;
 * po_survey_value, po_json_values and the arms' estimates then give exact values. */
#ifndef RUNNER_EXACT_H
#define RUNNER_EXACT_H

#include "runner/context.h"

/* clang-format off */
#define PO_POSITIONS_OPTION(usual) \
    {"max-positions", PO_TAKES_COUNT, "N", "refuse a game with more positions; default: " usual, 1, PO_MOST_POSITIONS}
#define PO_EXACT_OPTIONS \
    {"exact", PO_TAKES_NOTHING, NULL, "follow every way that chance can fall, instead of playing games", .unshardable = true}, \
    PO_POSITIONS_OPTION("10M")
/* clang-format on */

/* Like po_context_play. It refuses a game that is too large, and a quantity, --where or --by that
 * needs a distribution which is out of reach. Once the context has stopped, values are NaN. */
po_status po_context_enumerate(po_context *context, po_task *task, po_error *error);

/* Says so if an exact answer left out an endless tail, or disagrees with a sample. */
void po_context_tell_caveats(const po_context *context, po_record *record);

/* Enumerates if the request has --exact, and otherwise plays. */
po_status po_context_answer(po_context *context, po_task *const *tasks, int count, po_error *error);

#endif
