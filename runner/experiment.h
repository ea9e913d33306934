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

/* An unfinished result replaces no file, and the host is told of that. `path` may be NULL. */
bool po_keeps_earlier(const char *path, bool is_unfinished, const po_host *host);

/* Writes the page. Without gnuplot it lacks its pictures, and the host is told. If gnuplot fails,
 * an earlier page stays. */
po_status po_write_report(const po_record *record, const char *path, bool replace,
                          const po_host *host, po_error *error);

#endif
