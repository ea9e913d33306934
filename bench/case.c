#include "bench/bench.h"

#include <math.h>

/* Enough for the runner to share out between threads, on many lanes and on one. */
enum { DIGEST_GAMES = 5000, SCRIPTED_DIGEST_GAMES = 200 };

/* A command sets up its scenarios and writes its result in every lap. */
static const double COMMAND_LAP_FACTOR = 4;

/* Seat 1's chances, as `run --exact` gives them. */
static const double KNOWN_WINS[] = {[BENCH_NO_QUESTION] = NAN,
                                    [BENCH_FIGHT_A] = 0.7151405342,
                                    [BENCH_FIGHT_B] = 0.5749589699,
                                    [BENCH_PIG] = 0.534698,
                                    [BENCH_BRAWL] = NAN};

static void enter_baseline(bench_case *measured, bench_contender baseline) {
    baseline.threads = 1;
    baseline.question = measured->workload->question;
    if (baseline.play) g_array_append_val(measured->contenders, baseline);
}

/* Scripts are compiled before any lap. Whatever is wrong with one shows first in the interpreter.
 */
static po_status build(bench_case *measured, po_compile_mode mode, const po_host *host,
                       po_error *error) {
    measured->inputs = bench_inputs_new(PO_COMPILE_NEVER);
    PO_TRY(bench_build(measured->workload, measured->inputs, &measured->scenario, error));
    if (mode == PO_COMPILE_NEVER || po_compiled_share(measured->inputs->compiler) < 0) return PO_OK;
    g_autoptr(po_inputs) inputs = bench_inputs_new(PO_COMPILE_ALWAYS);
    po_compiler_heed(inputs->compiler, host->stop);
    po_scenario *compiled = NULL;
    if (bench_build(measured->workload, inputs, &compiled, &measured->not_compiled) != PO_OK)
        return mode == PO_COMPILE_AUTO ? PO_OK
                                       : PO_FAIL(error, "%s", measured->not_compiled.message);
    measured->interpreted_inputs = measured->inputs;
    measured->interpreted = measured->scenario;
    measured->inputs = g_steal_pointer(&inputs);
    measured->scenario = compiled;
    return PO_OK;
}

static po_status enter_interpreter(bench_case *measured, po_isa isa, const po_host *host,
                                   po_error *error) {
    bench_contender engine;
    po_status status =
        bench_engine(measured->interpreted, false, isa, 1, host->stop, &engine, error);
    engine.name = bench_baseline_names[BENCH_INTERPRETER];
    engine.only_that_isa = true;
    enter_baseline(measured, engine);
    return status;
}

/* A game in Lua plays on one lane whichever set is asked for, and is then timed only once. */
static po_status enter_contenders(bench_case *measured, const bench_plan *plan,
                                  bench_python *const *pythons, const po_host *host,
                                  po_error *error) {
    const bench_workload *workload = measured->workload;
    const po_scenario *scenario = measured->scenario;
    bool used[PO_ISA_COUNT] = {0};
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        if (plan->isas[isa]) used[po_playable_isa(scenario, scenario->seats, (po_isa)isa)] = true;
    for (int isa = PO_ISA_COUNT - 1; isa >= 0; isa--)
        for (int threads = 1; used[isa] && threads <= PO_MAX_THREADS; threads++) {
            if (!plan->threads[threads]) continue;
            bench_contender engine;
            po_status status = bench_engine(scenario, workload->only, (po_isa)isa, threads,
                                            host->stop, &engine, error);
            g_array_append_val(measured->contenders, engine);
            PO_TRY(status);
        }
    for (int isa = PO_ISA_COUNT - 1; plan->baselines[BENCH_CEILING] && isa >= 0; isa--)
        if (used[isa]) enter_baseline(measured, bench_ceiling_for(workload, (po_isa)isa));
    if (plan->baselines[BENCH_SCALAR]) enter_baseline(measured, bench_scalar_for(workload));
    if (plan->baselines[BENCH_REFERENCE])
        enter_baseline(measured, bench_reference_for(workload, scenario));
    for (int isa = PO_ISA_COUNT - 1; plan->baselines[BENCH_INTERPRETER] && isa >= 0; isa--)
        if (used[isa] && measured->interpreted)
            PO_TRY(enter_interpreter(measured, (po_isa)isa, host, error));
    for (int baseline = 0; baseline < BENCH_BASELINES; baseline++)
        enter_baseline(measured, bench_python_for(workload, pythons[baseline]));
    return PO_OK;
}

static po_status enter_command(bench_case *measured, const bench_plan *plan, const po_host *host,
                               po_error *error) {
    for (int isa = PO_ISA_COUNT - 1; isa >= 0; isa--) {
        if (!plan->isas[isa]) continue;
        bench_contender pair[2] = {[1] = bench_command_for(measured->workload, (po_isa)isa, host)};
        po_status status =
            bench_engine(measured->scenario, false, (po_isa)isa, 1, host->stop, &pair[0], error);
        g_array_append_vals(measured->contenders, pair, 2);
        PO_TRY(status);
    }
    return PO_OK;
}

static po_status check_digests(bench_case *measured, po_error *error) {
    measured->digest_games =
        bench_is_scripted(measured->scenario) ? SCRIPTED_DIGEST_GAMES : DIGEST_GAMES;
    const bench_contender *first = (const void *)measured->contenders->data;
    PO_FOR_ITEMS (bench_contender, engine, measured->contenders) {
        if (engine->play != first->play) continue;
        uint64_t digest = 0;
        PO_TRY(bench_engine_digest(engine, measured->digest_games, &digest, error));
        if (engine == first) measured->digest = digest;
        if (digest != measured->digest && engine->name)
            return PO_FAIL(error, "the %s gives another digest than compiled code", engine->name);
        if (digest != measured->digest)
            return PO_FAIL(error, "%s on %d threads gives another digest than %s on one",
                           po_isa_name(engine->isa), engine->threads, po_isa_name(first->isa));
    }
    return PO_OK;
}

/* An engine on several threads takes its lap size from the same engine on one, which comes just
 * before it. Its laps are twice as long, so that waiting for the last thread matters less. */
static po_status warm_up(bench_case *measured, double lap_seconds, po_error *error) {
    uint64_t games_alone = 0;
    for (unsigned i = 0; i < measured->contenders->len; i++) {
        bench_contender *contender = &g_array_index(measured->contenders, bench_contender, i);
        if (contender->threads == 1) {
            const bool is_command = measured->workload->command && contender->name;
            PO_TRY(bench_warm_up(contender, lap_seconds * (is_command ? COMMAND_LAP_FACTOR : 1),
                                 error));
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
    bench_contender *all = (void *)measured->contenders->data;
    for (int lap = 0; lap < BENCH_LAPS; lap++)
        for (unsigned i = 0; i < measured->contenders->len; i++) {
            if (host->stop && *host->stop) return PO_FAIL(error, "interrupted");
            PO_TRY(bench_take_lap(&all[i], lap, error));
        }
    return PO_OK;
}

po_status bench_case_measure(bench_case *measured, const bench_plan *plan,
                             bench_python *const *pythons, const po_host *host, po_error *error) {
    measured->contenders = g_array_new(false, false, sizeof(bench_contender));
    g_array_set_clear_func(measured->contenders, bench_contender_clear);
    PO_TRY(build(measured, plan->compile, host, error));
    const bench_workload *workload = measured->workload;
    PO_TRY(workload->command ? enter_command(measured, plan, host, error)
                             : enter_contenders(measured, plan, pythons, host, error));
    PO_TRY(check_digests(measured, error));
    PO_TRY(warm_up(measured, plan->seconds / BENCH_LAPS, error));
    PO_TRY(take_laps(measured, host, error));
    if (workload->command) return PO_OK;
    const bench_contender *first = (const void *)measured->contenders->data;
    PO_FOR_ITEMS (bench_contender, one, measured->contenders) {
        PO_TRY(bench_check_wins(one, KNOWN_WINS[workload->question], first, error));
        if (!one->name && one->threads == 1)
            PO_TRY(bench_take_profile(measured->scenario, workload->only, one->isa, one->lap_games,
                                      plan->seconds / 2, &measured->profiles[one->isa], error));
    }
    return PO_OK;
}

void bench_case_release(bench_case *measured) {
    if (measured->contenders) g_array_unref(measured->contenders);
    po_scenario_free(measured->scenario);
    po_scenario_free(measured->interpreted);
    po_inputs_free(measured->inputs);
    po_inputs_free(measured->interpreted_inputs);
}
