#include "bench/bench.h"

#include "runner/context.h"

typedef struct {
    po_host host;
    po_context context;
    po_task *task;
} run;

static void release(void *state) {
    run *own = state;
    po_task_free(own->task);
    po_context_release(&own->context);
    g_free(own);
}

static po_status play_range(run *own, uint64_t first, uint64_t games, po_error *error) {
    own->task->first = first;
    own->task->games = games;
    PO_TRY(po_context_play(&own->context, &own->task, 1, error));
    po_tally_settle(own->task->counts->tallies[0]);
    return own->context.stopped ? PO_FAIL(error, "interrupted") : PO_OK;
}

/* Skips the first games of a run, which are slower because their standings are followed. */
static po_status play(const bench_contender *self, bench_lap *lap, po_error *error) {
    run *own = self->state;
    PO_TRY(play_range(own, PO_WATCHED_GAMES + lap->first, lap->games, error));
    const po_histogram *winners = &own->task->counts->tallies[0]->outcomes[PO_OUTCOME_WINNERS];
    for (int i = 0; i < winners->size; i++)
        if (winners->values[i] & 1) lap->wins += winners->counts[i];
    return PO_OK;
}

po_status bench_engine(const po_scenario *scenario, bool only, po_isa isa, int threads,
                       const _Atomic bool *stop, bench_contender *contender, po_error *error) {
    run *own = g_new0(run, 1);
    own->host.stop = stop;
    po_context_init(&own->context, &(po_request){&po_setup_options}, &(po_history){0}, &own->host);
    own->context.seed = BENCH_SEED;
    own->context.isa = isa;
    own->context.threads = threads;
    own->task = po_task_new(&own->context, 0, 0);
    own->task->only = only;
    own->task->leads = !only;
    *contender = (bench_contender){NULL, play, own, release, .threads = threads, .isa = isa};
    return po_task_survey(own->task, scenario, error);
}

po_status bench_engine_digest(const bench_contender *engine, uint64_t games, uint64_t *digest,
                              po_error *error) {
    run *own = engine->state;
    PO_TRY(play_range(own, 0, games, error));
    *digest = po_tally_digest(own->task->counts->tallies[0]);
    return PO_OK;
}
