/* The baselines in C as contenders. */
#include "bench/bench.h"

typedef struct {
    const ref_rules *rules;
    void *setup;
    ref_game game;
} reference;

static po_status play_reference(const bench_contender *self, bench_lap *lap, po_error *error) {
    (void)error;
    reference *own = self->state;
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

bench_contender bench_reference_for(const bench_workload *workload, const po_scenario *scenario) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("popcnt")) return (bench_contender){0};
#endif
    if (!workload->reference) return (bench_contender){0};
    reference *own = g_new(reference, 1);
    *own = (reference){
        workload->reference,
        ref_set_up(workload->reference, scenario, &workload->words.recipe, true),
        {.fast_state = {BENCH_SEED, 0x9E3779B97F4A7C15, 0xD1B54A32D192ED03, 0x8CB92BA72F3D8DD7}}};
    return (bench_contender){"reference", play_reference, own, release_reference};
}

static bench_yardstick *const CEILINGS[PO_ISA_COUNT] = {
    [PO_ISA_SCALAR] = NULL,
#ifdef BENCH_CEILING_AVX2
    [PO_ISA_AVX2] = bench_ceiling_avx2,
#endif
#ifdef BENCH_CEILING_AVX512
    [PO_ISA_AVX512] = bench_ceiling_avx512,
#endif
};

static po_status play_yardstick(const bench_contender *self, bench_lap *lap, po_error *error) {
    (void)error;
    bench_yardstick *play = self->only_that_isa ? CEILINGS[self->isa] : bench_scalar;
    lap->wins = play(self->question, lap->first, lap->games);
    return PO_OK;
}

bench_contender bench_scalar_for(const bench_workload *workload) {
    if (workload->question == BENCH_NO_QUESTION) return (bench_contender){0};
    return (bench_contender){"scalar", play_yardstick};
}

bench_contender bench_ceiling_for(const bench_workload *workload, po_isa isa) {
    if (!CEILINGS[isa] || !bench_is_fight(workload)) return (bench_contender){0};
    return (bench_contender){"ceiling", play_yardstick, .isa = isa, .only_that_isa = true};
}
