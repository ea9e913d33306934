/* The baselines in C as contenders. */
#include "bench/bench.h"

#include <stdlib.h>

typedef struct {
    const ref_rules *rules;
    void *setup;
    ref_game game;
} reference;

static po_status play_reference(void *state, bench_lap *lap, po_error *error) {
    reference *own = state;
    if (!own->setup) return PO_FAIL(error, "out of memory");
    for (uint64_t i = 0; i < lap->games; i++) {
        own->rules->play(own->setup, &own->game);
        lap->wins += own->game.winners & 1;
    }
    return PO_OK;
}

static void release_reference(void *state) {
    free(((reference *)state)->setup);
    g_free(state);
}

void bench_add_reference(GArray *contenders, const bench_workload *workload,
                         const po_scenario *scenario) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("popcnt")) return;
#endif
    if (!workload->reference) return;
    reference *own = g_new(reference, 1);
    *own = (reference){
        workload->reference,
        ref_set_up(workload->reference, scenario, &workload->words.recipe, true),
        {.fast_state = {BENCH_SEED, 0x9E3779B97F4A7C15, 0xD1B54A32D192ED03, 0x8CB92BA72F3D8DD7}}};
    bench_contender made = {"reference",
                            .suits_any_isa = true,
                            .threads = 1,
                            .play = play_reference,
                            .release = release_reference,
                            .state = own};
    g_array_append_val(contenders, made);
}

typedef struct {
    bench_yardstick *play;
    bench_question question;
} yardstick;

static po_status play_yardstick(void *state, bench_lap *lap, po_error *error) {
    (void)error;
    const yardstick *own = state;
    lap->wins = own->play(own->question, lap->first, lap->games);
    return PO_OK;
}

static void add_yardstick(GArray *contenders, bench_contender made, yardstick own) {
    made.threads = 1;
    made.play = play_yardstick;
    made.release = g_free;
    made.state = g_memdup2(&own, sizeof own);
    g_array_append_val(contenders, made);
}

void bench_add_scalar(GArray *contenders, const bench_workload *workload) {
    if (workload->question != BENCH_NO_QUESTION)
        add_yardstick(contenders, (bench_contender){"scalar", .suits_any_isa = true},
                      (yardstick){bench_scalar, workload->question});
}

void bench_add_ceiling(GArray *contenders, const bench_workload *workload, po_isa isa) {
    static bench_yardstick *const ceilings[PO_ISA_COUNT] = {
        [PO_ISA_SCALAR] = NULL,
#ifdef BENCH_CEILING_AVX2
        [PO_ISA_AVX2] = bench_ceiling_avx2,
#endif
#ifdef BENCH_CEILING_AVX512
        [PO_ISA_AVX512] = bench_ceiling_avx512,
#endif
    };
    if (ceilings[isa] && bench_is_fight(workload))
        add_yardstick(contenders, (bench_contender){"ceiling", isa},
                      (yardstick){ceilings[isa], workload->question});
}
