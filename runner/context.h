/* What an experiment works with.
 *
 * An experiment must be a pure function of its request and of what po_context_play and
 * po_context_recall give it: no clock, and no chance but from the seed. The context logs those
 * results, so that running the function again is all it takes to resume, extend or merge it.
 *
 * An experiment checks its whole request before it plays. After each po_context_play it looks at
 * `stopped`, and if that is set it reports what it has; tasks may then hold few games or none. */
#ifndef RUNNER_CONTEXT_H
#define RUNNER_CONTEXT_H

#include "runner/command.h"
#include "runner/request/setup.h"
#include "runner/task.h"

/* Searches play from this game index on, so that their choice can be measured afresh from 0. */
#define PO_SEARCH_GAMES (UINT64_C(1) << 62)

struct po_context {
    po_request *request;
    po_setup *setup; /* the user's */
    uint64_t seed;
    double alpha; /* 1 - confidence */
    po_isa isa;
    int threads;
    bool stopped;

    /* The experiment may set these. */
    const char *activity;  /* for the progress bar: "Racing" */
    double expected_games; /* of all its tasks together; 0 if that is not known */
    uint64_t digest;       /* so far, of every task played; an experiment may fold in more */
    int exit_status;

    /* The runner's own. */
    const po_host *host;
    po_inputs *inputs;
    struct po_runner *runner;
    po_scenario *scenario;
    const json_t *earlier_rules; /* of the file that is being continued */
    json_t *rules;               /* the game's name and version, once a scenario was built */
};

/* That many games, or a hundredth of them with Lua, and a thousandth with rollout. */
uint64_t po_context_usual(const po_context *context, uint64_t usual);
/* --games, or else po_context_usual. */
uint64_t po_context_games(const po_context *context, uint64_t usual);

po_status po_context_build(po_context *context, const po_setup *setup, po_scenario **scenario,
                           po_error *error);
/* The user's own set-up, built once. The context keeps it. */
po_status po_context_scenario(po_context *context, const po_scenario **scenario, po_error *error);

/* Gives each task the counts of exactly its range of games, playing only what is not yet known. So
 * raise `games` and call again to play on. Many tasks in one call share the threads best. */
po_status po_context_play(po_context *context, po_task *const *tasks, int count, po_error *error);

/* For costly results other than games, such as exact values. `key` is any text that tells them
 * apart. Recalling gives NULL for an unknown one, and sets `stopped` if no new work may be done. */
const GArray *po_context_recall(po_context *context, const char *key);
/* The same for a result that need not exist, so that its absence stops nothing. */
const GArray *po_context_peek(po_context *context, const char *key);
void po_context_remember(po_context *context, const char *key, const uint64_t *words, size_t count);

/* For such work to call often, from the experiment's thread. False means that it should stop. */
bool po_context_progress(po_context *context, const char *unit, double done, double total);

/* The name and version of a game's rules and of the generator, as a result file records them. */
json_t *po_rules_of(const po_scenario *scenario);
po_status po_check_same_rules(const json_t *stored, const json_t *present, po_error *error);

#endif
