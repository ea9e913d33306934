/* The commands. Each is one file that defines a po_command, and one line in commands.c. */
#ifndef RUNNER_COMMAND_H
#define RUNNER_COMMAND_H

#include "analysis/record.h"
#include "runner/request/request.h"
#include <stdatomic.h>

typedef struct po_context po_context;

typedef struct {
    const char *activity; /* NULL for plain playing */
    const char *unit;     /* "games", "positions" */
    double done, total;   /* the total is 0 if it is not known */
    double rate;          /* a second */
} po_progress;

/* What the program lends to a command. Any of it may be NULL. */
typedef struct {
    void (*progress)(const po_progress *progress);
    void (*notice)(const char *line); /* for standard error */
    const atomic_bool *stop;          /* begin nothing more */
    const atomic_bool *abandon;       /* drop what is under way too */
    struct po_ranks *ranks;           /* under mpirun, the others that can play */
} po_host;

enum { PO_EXIT_INTERRUPTED = 130 };

/* What to print. It may hold a result even after a failure, as when only saving failed. */
typedef struct {
    po_record *record;
    char *text;
    char *postscript; /* for standard error, after the result */
    int exit_status;  /* if the command itself did not fail */
} po_reply;

struct po_command {
    const char *name, *summary;
    const char *details;      /* a paragraph for its help */
    const char *examples;     /* a command on each line */
    unsigned groups;          /* of shared options */
    const po_option *options; /* its own, which replace shared ones of the same name */

    /* For a command whose arguments may stand for the request of another; usually NULL. */
    po_status (*read_words)(const po_command *command, int count, const char *const *words,
                            po_request **request, po_error *error);

    /* One of these two. An experiment fills in the record; see runner/context.h. */
    po_status (*experiment)(po_context *context, po_record *record, po_error *error);
    po_status (*act)(const po_request *request, const po_host *host, po_reply *reply,
                     po_error *error);
};

/* In the order of the help; NULL past the last. */
const po_command *po_command_at(int number);
/* NULL, with a suggestion in `error`, if there is none. */
const po_command *po_find_command(const char *name, po_error *error);
const po_command *po_find_command_among(const po_command *(*at)(int number), const char *name,
                                        po_error *error);

/* From flags and arguments as a shell passes them. Free the request even after a failure. */
po_status po_request_from_words(const po_command *command, int count, const char *const *words,
                                po_request **request, po_error *error);

po_status po_perform(const po_request *request, const po_host *host, po_reply *reply,
                     po_error *error);
void po_reply_release(po_reply *reply);

#endif
