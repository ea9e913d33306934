/* Where an experiment's checkpoints and result go.
 *
 * Checkpoints go to --out itself, unless that would cost what is there: a file under --force, or a
 * finished result that is being extended. Then they go to FILE.unfinished-N, with an N above all
 * others, and only the finished result takes the place of FILE and of those. */
#ifndef RUNNER_DESTINATION_H
#define RUNNER_DESTINATION_H

#include "runner/journal.h"
#include "runner/request/outputs.h"

typedef struct {
    char *out;        /* NULL without --out, and then so are the others */
    char *checkpoint; /* its rows are beside it */
    GPtrArray
        *unfinished; /* every FILE.unfinished-N, oldest first, with `checkpoint` if it is one */
    bool replaces_out, replaces_checkpoint;
    bool is_new_attempt; /* `checkpoint` is an unfinished file that this run begins */
} po_destination;

/* Adds all its files to `outputs`. Release it whatever the status. */
po_status po_destination_choose(po_destination *destination, const po_request *request,
                                const po_history *history, po_outputs *outputs, po_error *error);
void po_destination_release(po_destination *destination);

/* Once the finished result is saved, removes the checkpoints and rows that it replaces. */
void po_destination_finish(const po_destination *destination);
/* After the experiment has failed, withdraws its attempt to replace an earlier file. */
void po_destination_withdraw(const po_destination *destination);

/* The latest unfinished replacement of a result, to g_free; NULL if it has none. */
char *po_unfinished_replacement(const char *path);
/* Tells the user who reads a result that it has one. */
void po_mention_replacement(const char *path, const po_host *host);

#endif
