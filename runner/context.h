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

#include "runner/ranks/ranks.h"
#include "runner/rows/rows.h"

/* Searches play from this game index on, so that their choice can be measured afresh from 0. */
#define PO_SEARCH_GAMES (UINT64_C(1) << 62)

/* For an experiment that sets the context's `policy`. */
#define PO_SAVE_OPTION(help) \
    { "save", PO_TAKES_PATH, "FILE.policy", help, .local = true }

struct po_context {
    po_request *request;
    po_setup *setup; /* the user's */
    uint64_t seed;
    double alpha; /* 1 - confidence */
    po_isa isa;
    int threads;
    uint64_t shard, shards; /* the first counts from 0 */
    po_traits traits;       /* known once a scenario was built */
    bool stopped;

    /* The experiment may set these. */
    const char *activity;    /* for the progress bar: "Racing" */
    int step, steps;         /* likewise: "3/7", unless `steps` is 0 */
    double expected_games;   /* of all its tasks together; 0 if that is not known */
    uint64_t digest;         /* so far, of every task played; an experiment may fold in more */
    double learning_seconds; /* which the speed of its games leaves out */
    int exit_status;
    GBytes *policy; /* the file for PO_SAVE_OPTION; the context frees it */

    /* The runner's own. */
    const po_host *host;
    const po_request *whole_request; /* the user's, while `request` is that of a part (part.h) */
    po_inputs *inputs;
    po_scenario *scenario;
    json_t *rules;         /* the game's name and version, once a scenario was built */
    bool seats_share_wins; /* in some scenario, several seats play together */
    json_t *failures;      /* NULL, or the cause of each design that was left out */
    po_journal *journal;
    po_history history;
    GArray *gaps;       /* of po_range: the games that a merge lacks, in order */
    po_game_rows *rows; /* with --raw */
    po_error fault;     /* if it has a message, why the context has stopped */
    void (*save_checkpoint)(po_context *context); /* may be NULL */
    double checkpoint_seconds, last_checkpoint, began;
    double games_known, games_played; /* in the journal's used entries, and of those in this run */
    po_isa isa_used;
    po_grain grain;
    po_dealer dealer;
    struct {
        double cut;        /* the most of any evaluation */
        char doubt[160];   /* what a sample has against the first that it contradicts */
        int refused;       /* attempts that had no exact answer */
        bool has_answered; /* some attempt had one */
    } exact;
};

/* Copies the request. The caller goes on to set the seed, instruction set and threads. */
void po_context_init(po_context *context, const po_request *request, const po_history *history,
                     const po_host *host);
void po_context_release(po_context *context);

/* That many games, divided by the slowness that the game and the agents declare. It needs a
 * scenario to have been built. */
uint64_t po_context_usual(const po_context *context, uint64_t usual);
/* --games, or else po_context_usual. */
uint64_t po_context_games(const po_context *context, uint64_t usual);

po_status po_context_build(po_context *context, const po_setup *setup, po_scenario **scenario,
                           po_error *error);
/* The user's own set-up, built once. The context keeps it. */
po_status po_context_scenario(po_context *context, const po_scenario **scenario, po_error *error);

/* A task under the request's --where and --only. */
po_task *po_task_new(const po_context *context, uint64_t first, uint64_t games);

/* --raw, for a context's only task, before it is played. `games` is 0 if their number is not known
 * yet. Says how large the file will be, and refuses one that the disk cannot hold. */
po_status po_context_keep_rows(po_context *context, po_task *task, uint64_t games, po_error *error);

/* Gives each task the counts of exactly its range of games, playing only what is not yet known. So
 * raise `games` and call again to play on. Many tasks in one call share the threads best. */
po_status po_context_play(po_context *context, po_task *const *tasks, int count, po_error *error);

/* Its parts, for runner/failures.c. Counting leaves out the last task's games from `end` on. If it
 * fails, it fills in `suspects`, unless that is NULL, and may be called again. */
po_status po_context_count(po_context *context, po_task *const *tasks, int count, uint64_t end,
                           po_suspects *suspects, po_error *error);
void po_context_digest(po_context *context, const po_task *task);
/* This shard's part of the task's games. */
po_range po_context_share(const po_context *context, const po_task *task);
po_worker_settings po_context_worker_settings(const po_context *context);

/* Frees the memory of all that was counted so far, for an experiment that will not ask for it
 * again. */
void po_context_move_on(po_context *context);

/* For costly results other than games, such as exact values. `key` is any text that tells them
 * apart. Recalling gives NULL for an unknown one, and sets `stopped` if no new work may be done. */
const GArray *po_context_recall(po_context *context, const char *key);
/* Like po_context_recall, but never sets `stopped`. */
const GArray *po_context_peek(po_context *context, const char *key);
void po_context_remember(po_context *context, const char *key, const uint64_t *words, size_t count);
/* For a result that grows in stages: takes over `words`, in place of any earlier ones. */
void po_context_revise(po_context *context, const char *key, GArray *words);
/* Before each such stage. If no new work may be done, it sets `stopped`. */
bool po_context_may_work(po_context *context);

/* For such work to call often, from the experiment's thread. False means that it should stop. */
bool po_context_progress(po_context *context, const char *unit, double done, double total);
/* The same, for the solver to call. */
po_watch po_context_watch(po_context *context);

/* The name and version of a game's rules and of the generator, as a result file records them. */
json_t *po_rules_of(const po_scenario *scenario);
po_status po_check_same_rules(const json_t *stored, const json_t *present, po_error *error);

#endif
