/* Going on when a game fails. An experiment that holds many designs attempts their tasks, leaves
 * out those that fail, and notes them for the record. */
#ifndef RUNNER_FAILURES_H
#define RUNNER_FAILURES_H

#include "runner/context.h"

/* Like po_context_answer, but a task in which a game fails gets `failure` and no games, and leaves
 * no trace in the digest. It is always the failing game of the lowest index that is named. The
 * later parts of a task that has failed are not played. What no single game repeats is still an
 * error. Under --exact, a task that has no exact answer fails too. */
po_status po_context_attempt(po_context *context, po_task *const *tasks, int count,
                             po_error *error);
/* The same, but it plays even under --exact. */
po_status po_context_attempt_games(po_context *context, po_task *const *tasks, int count,
                                   po_error *error);

/* Whether the cause names that agent, as engine/play/decide.c does for an error or an illegal move.
 */
bool po_failure_names(const char *cause, const char *agent);

/* The result will list the design, as "k=10", with its cause, and the exit status will be 1. */
void po_context_note_failure(po_context *context, const char *design, const char *cause);
/* The runner calls it after the experiment. */
void po_report_failures(po_context *context, po_record *record);

#endif
