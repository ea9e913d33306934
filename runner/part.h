/* One experiment as a part of another. It shares the journal, so the whole resumes as one. */
#ifndef RUNNER_PART_H
#define RUNNER_PART_H

#include "runner/context.h"

/* Runs the request's experiment into `record`. Of the request only the experiment's own options and
 * --games count: the rules and agents are those of `setup`, which it may change. */
po_status po_context_run_part(po_context *context, po_request *request, po_setup *setup,
                              double alpha, po_record *record, po_error *error);

#endif
