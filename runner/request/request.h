/* Commands, and requests. A request is a command with the values of its options, which come from
 * flags, a study file or a stored result. */
#ifndef RUNNER_REQUEST_REQUEST_H
#define RUNNER_REQUEST_REQUEST_H

#include "analysis/record.h"
#include "engine/values/spelling.h"
#include <stdatomic.h>

#define PO_MOST_GAMES 1e15

typedef enum {
    PO_TAKES_NOTHING,
    PO_TAKES_TEXT,
    PO_TAKES_PATH,
    PO_TAKES_COUNT,  /* 1000000, 1e6, 1M, 1_000_000; a `high` of 0 allows all 64 bits */
    PO_TAKES_NUMBER, /* 0.001, 0.1% */
} po_option_kind;

/* The shared options come in groups, of which a command takes some. */
enum {
    PO_OPTIONS_RULES = 1 << 0,    /* GAME, --set, --payoff */
    PO_OPTIONS_SEATS = 1 << 1,    /* --agent, --grant */
    PO_OPTIONS_GAMES = 1 << 2,    /* --games, --confidence, --where */
    PO_OPTIONS_SEED = 1 << 3,     /* --seed */
    PO_OPTIONS_SHARD = 1 << 4,    /* --shard */
    PO_OPTIONS_MACHINE = 1 << 5,  /* --threads, --isa, --compile */
    PO_OPTIONS_SAVING = 1 << 6,   /* --out, --report, --title, --force, --checkpoint */
    PO_OPTIONS_PRINTING = 1 << 7, /* --json, --csv, --sheet, --all, --quiet */
    PO_OPTIONS_ONLY = 1 << 8,     /* --only */

    PO_OPTIONS_EXPERIMENT = 255 - PO_OPTIONS_SHARD,
};

/* The same declarations drive flags, study files, help and completion. An array of these ends with
 * a zeroed one. */
typedef struct {
    const char *name;
    po_option_kind kind;
    const char *value; /* in help: "N", "KEY=VALUE" */
    const char *help;
    double low, high;
    bool repeats;     /* each use adds a value, where otherwise the last one wins */
    bool bare;        /* given as an argument, without a flag */
    bool required;    /* at least once */
    bool local;       /* it changes no result, so it is not stored */
    bool unshardable; /* with it the games are not a fixed range, so shards cannot share them */
    unsigned group;
} po_option;

extern const po_option po_shared_options[];

/* Refuses a value of the wrong kind or outside the range. */
po_status po_option_check(const po_option *option, const char *value, po_error *error);

typedef struct po_command po_command;

typedef struct {
    const po_command *command;
    json_t *values; /* for each option that was given, an array of its texts */
    char **sources; /* NULL, or the paths of the study and of what that read */
} po_request;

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
    void (*notice)(const char *line);     /* for standard error */
    const atomic_bool *stop;              /* begin nothing more */
    const atomic_bool *abandon;           /* drop what is under way too */
    const po_command *const *commands;    /* all of the program's, and then NULL */
    struct po_ranks *ranks;               /* under mpirun, the others that can play */
    const struct po_agent *const *guests; /* agents of the library's caller, and then NULL */
} po_host;

/* Shows progress, if the host does that. False if the user has interrupted. */
static inline bool po_host_progress(const po_host *host, po_progress progress) {
    if (host->progress) host->progress(&progress);
    return !(host->stop && *host->stop);
}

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
    const char *why_no_agent; /* the refusal of --agent, if it needs explaining */

    /* For a command whose arguments may stand for the request of another; usually NULL. */
    po_status (*read_words)(const po_command *const *commands, const po_command *command, int count,
                            const char *const *words, po_request **request, po_error *error);

    /* One of these two. An experiment fills in the record; see runner/context.h. */
    po_status (*experiment)(po_context *context, po_record *record, po_error *error);
    po_status (*act)(const po_request *request, const po_host *host, po_reply *reply,
                     po_error *error);
};

/* `commands` ends with NULL. Gives NULL, with a suggestion in `error`, for an unknown name. */
const po_command *po_find_command(const po_command *const *commands, const char *name,
                                  po_error *error);

/* For a request that holds only a set-up: GAME, --set, --agent and --grant. */
extern const po_command po_setup_options;

po_request *po_request_new(const po_command *command);
po_request *po_request_copy(const po_request *request);
void po_request_free(po_request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_request, po_request_free)

/* The command's option after `last`, or its first for NULL. Arguments come first, in their order.
 */
const po_option *po_next_option(const po_command *command, const po_option *last);
#define PO_FOR_OPTIONS(option, command)                                       \
    for (const po_option *(option) = po_next_option(command, NULL); (option); \
         (option) = po_next_option(command, option))
/* NULL, with a suggestion in `error`, if the command has no such option. */
const po_option *po_command_find_option(const po_command *command, const char *name,
                                        po_error *error);

/* Checks the value and keeps it. An option that takes nothing ignores it. */
po_status po_request_add(po_request *request, const char *name, const char *value, po_error *error);
void po_request_remove(po_request *request, const char *name);
/* Adds flags and arguments as a shell passes them. */
po_status po_request_add_words(po_request *request, int count, const char *const *words,
                               po_error *error);
/* Adds those of `from` that this request's command takes too. */
po_status po_request_override(po_request *request, const po_request *from, po_error *error);
/* The first given option that keeps shards from sharing the work, or NULL. */
const po_option *po_request_unshardable(const po_request *request);
/* Refuses a request that lacks something required. */
po_status po_request_check(const po_request *request, po_error *error);

/* An option that was not given has no values, and reads as NULL or `otherwise`. */
int po_given(const po_request *request, const char *name); /* how many values */
const char *po_given_item(const po_request *request, const char *name, int index);
const char *po_given_text(const po_request *request, const char *name);
uint64_t po_given_count(const po_request *request, const char *name, uint64_t otherwise);
double po_given_number(const po_request *request, const char *name, double otherwise);

/* As a result file keeps it: {"command": NAME, "options": {NAME: [TEXT...]}}, without local ones.
 */
void po_request_store(const po_request *request, json_t *stored);
po_status po_request_restore(const po_command *const *commands, const json_t *stored,
                             po_request **request, po_error *error);

void po_reply_release(po_reply *reply);

/* "playout run GAME [OPTIONS]", to g_free. */
char *po_command_usage(const po_command *command);
/* The command that repeats it, to g_free. */
char *po_request_command_line(const po_request *request);
/* Appends a space and the word, quoted for a shell if it needs that. */
void po_append_word(GString *line, const char *word);

#endif
