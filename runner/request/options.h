/* Options as data. The same declarations drive flags, study files, help and completion. */
#ifndef RUNNER_REQUEST_OPTIONS_H
#define RUNNER_REQUEST_OPTIONS_H

#include "engine/values/spelling.h"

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
    PO_OPTIONS_RULES = 1 << 0,    /* GAME, --set */
    PO_OPTIONS_SEATS = 1 << 1,    /* --agent, --grant */
    PO_OPTIONS_GAMES = 1 << 2,    /* --games, --confidence, --where */
    PO_OPTIONS_SEED = 1 << 3,     /* --seed */
    PO_OPTIONS_SHARD = 1 << 4,    /* --shard */
    PO_OPTIONS_MACHINE = 1 << 5,  /* --threads, --isa */
    PO_OPTIONS_SAVING = 1 << 6,   /* --out, --report, --title, --force, --checkpoint */
    PO_OPTIONS_PRINTING = 1 << 7, /* --json, --csv, --sheet, --all, --quiet */

    PO_OPTIONS_EXPERIMENT = 255 - PO_OPTIONS_SHARD,
};

/* An array of these ends with a zeroed one. */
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

#endif
