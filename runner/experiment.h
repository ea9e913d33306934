/* An experiment from its request to its files. */
#ifndef RUNNER_EXPERIMENT_H
#define RUNNER_EXPERIMENT_H

#include "runner/context.h"

/* Checks the request, and runs its command. */
po_status po_perform(const po_request *request, const po_host *host, po_reply *reply,
                     po_error *error);
/* Runs an experiment, on top of any earlier results. */
po_status po_run_experiment(const po_request *request, const po_history *history,
                            const po_host *host, po_reply *reply, po_error *error);

/* Refuses --out and --report if they cannot be written, before any work is done. */
po_status po_check_outputs(const po_request *request, bool replaces_out, po_error *error);

/* Writes the page. Without gnuplot it lacks its pictures, and the host is told. */
po_status po_write_report(const po_record *record, const char *path, bool replace,
                          const po_host *host, po_error *error);

#endif
