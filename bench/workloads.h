/* The scenarios that are timed: each reference's own, and some of the examples. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "bench/baselines/yardsticks.h"
#include "bench/references/scenarios.h"
#include "runner/request/setup.h"

typedef struct {
    char *name; /* "robots/duel", or the path of a user's game */
    ref_words words;
    const ref_rules *reference; /* NULL if none plays it */
    bench_question question;    /* if baselines written for it alone exist */
    double known_win;           /* seat 1's exact chance, or NaN */
    const char *missing;        /* an example that it needs, and that this copy lacks */
    char *path;                 /* of the example, if it was found */
} bench_workload;

/* An array that owns its workloads. The request's names are workloads, games, or paths of games;
 * without any, or without a request, it takes all. NULL, with the cause in `error`, if a name is
 * unknown. */
GPtrArray *bench_choose_workloads(const po_request *request, po_error *error);

/* Its label is what `playout run` takes. */
po_status bench_build(const bench_workload *workload, po_scenario **scenario, po_error *error);

/* Whether the game or an agent is a script, or as slow as one. */
bool bench_is_scripted(const po_scenario *scenario);

#endif
