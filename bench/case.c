#include "bench/bench.h"

#include "engine/play/scheduler.h"

/* Enough for the runner to share out between threads, on many lanes and on one. */
enum { DIGEST_GAMES = 5000, SCRIPTED_DIGEST_GAMES = 200 };

static GArray *new_contenders(void) {
    GArray *contenders = g_array_new(false, false, sizeof(bench_contender));
    g_array_set_clear_func(contenders, bench_contender_clear);
    return contenders;
}

static bench_contender *contender_at(const bench_case *measured, unsigned number) {
    if (number < measured->engines->len)
        return &g_array_index(measured->engines, bench_contender, number);
    number -= measured->engines->len;
    return number < measured->baselines->len
               ? &g_array_index(measured->baselines, bench_contender, number)
               : NULL;
}

/* A game in Lua plays on one lane whichever set is asked for, and is then timed only once. */
static po_status enter_engines(bench_case *measured, const bench_plan *plan, const po_host *host,
                               po_error *error) {
    bool used[PO_ISA_COUNT] = {0};
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        if (plan->isas[isa])
            used[po_playable_isa(measured->scenario, measured->scenario->seats, (po_isa)isa)] =
                true;
    for (int isa = PO_ISA_COUNT - 1; isa >= 0; isa--) {
        if (!used[isa]) continue;
        PO_FOR_ITEMS (int, threads, plan->threads) {
            bench_contender engine;
            PO_TRY(bench_engine(measured->scenario, (po_isa)isa, *threads, host->stop, &engine,
                                error));
            g_array_append_val(measured->engines, engine);
        }
        if (plan->baselines[BENCH_CEILING])
            bench_add_ceiling(measured->baselines, measured->workload, (po_isa)isa);
    }
    return PO_OK;
}

static po_status check_digests(bench_case *measured, po_error *error) {
    measured->digest_games =
        bench_is_scripted(measured->scenario) ? SCRIPTED_DIGEST_GAMES : DIGEST_GAMES;
    PO_FOR_ITEMS (bench_contender, engine, measured->engines) {
        uint64_t digest = 0;
        PO_TRY(bench_engine_digest(engine, measured->digest_games, &digest, error));
        if (engine == contender_at(measured, 0)) measured->digest = digest;
        if (digest != measured->digest)
            return PO_FAIL(error, "%s on %d threads gives another digest than %s on one",
                           po_isa_name(engine->isa), engine->threads,
                           po_isa_name(contender_at(measured, 0)->isa));
    }
    return PO_OK;
}

/* An engine on several threads takes its lap size from the same engine on one, which comes just
 * before it. Its laps are twice as long, so that waiting for the last thread matters less. */
static po_status warm_up(bench_case *measured, double lap_seconds, po_error *error) {
    bench_contender *contender = NULL;
    uint64_t games_alone = 0;
    for (unsigned i = 0; (contender = contender_at(measured, i)); i++) {
        if (contender->threads == 1) {
            PO_TRY(bench_warm_up(contender, lap_seconds, error));
            games_alone = contender->lap_games;
            continue;
        }
        int cores = MIN(contender->threads, po_allowed_threads());
        contender->lap_games = 2 * games_alone * (uint64_t)cores;
        PO_TRY(bench_take_lap(contender, 0, error));
    }
    return PO_OK;
}

static po_status take_laps(bench_case *measured, const po_host *host, po_error *error) {
    bench_contender *contender = NULL;
    for (int lap = 0; lap < BENCH_LAPS; lap++)
        for (unsigned i = 0; (contender = contender_at(measured, i)); i++) {
            if (host->stop && *host->stop) return PO_FAIL(error, "interrupted");
            PO_TRY(bench_take_lap(contender, lap, error));
        }
    for (unsigned i = 0; (contender = contender_at(measured, i)); i++)
        PO_TRY(bench_check_wins(contender, measured->workload->known_win, contender_at(measured, 0),
                                error));
    return PO_OK;
}

po_status bench_case_measure(bench_case *measured, const bench_plan *plan,
                             bench_python *const *pythons, const po_host *host, po_error *error) {
    measured->engines = new_contenders();
    measured->baselines = new_contenders();
    PO_TRY(bench_build(measured->workload, &measured->scenario, error));
    PO_TRY(enter_engines(measured, plan, host, error));
    if (plan->baselines[BENCH_SCALAR]) bench_add_scalar(measured->baselines, measured->workload);
    if (plan->baselines[BENCH_REFERENCE])
        bench_add_reference(measured->baselines, measured->workload, measured->scenario);
    for (int baseline = 0; baseline < BENCH_BASELINES; baseline++)
        bench_add_python(measured->baselines, measured->workload, pythons[baseline]);
    PO_TRY(check_digests(measured, error));
    PO_TRY(warm_up(measured, plan->seconds / BENCH_LAPS, error));
    PO_TRY(take_laps(measured, host, error));
    PO_FOR_ITEMS (bench_contender, engine, measured->engines)
        if (engine->threads == 1)
            PO_TRY(bench_take_profile(measured->scenario, engine->isa, engine->lap_games,
                                      plan->seconds / 2, &measured->profiles[engine->isa], error));
    return PO_OK;
}

void bench_case_release(bench_case *measured) {
    if (measured->engines) g_array_unref(measured->engines);
    if (measured->baselines) g_array_unref(measured->baselines);
    po_scenario_free(measured->scenario);
}
