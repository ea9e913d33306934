/* Plays each of the benchmark's workloads twice with AVX2, and has callgrind write its counts under
 * the label "NAME GAMES". The runner is left out, since it sizes its pieces by the clock. */
#include "bench/bench.h"
#include "engine/play/play.h"
#include <stdio.h>
#include <valgrind/callgrind.h>

enum { WIDE_GAMES = 1024, SCRIPTED_GAMES = 32, EXIT_SKIPPED = 77 };

static po_status play(const char *name, const po_scenario *scenario, int games, po_error *error) {
    g_autofree char *label = g_strdup_printf("%s %d", name, games);
    po_tally *tally = po_tally_for(&scenario->schema);
    CALLGRIND_ZERO_STATS;
    po_status status =
        po_play_range(scenario, 1, PO_WATCHED_GAMES, (uint64_t)games, PO_ISA_AVX2, 1, tally, error);
    if (games > 1) CALLGRIND_DUMP_STATS_AT(label);
    po_tally_free(tally);
    return status;
}

/* One game of each kind stands for the interpreter, since the others would take long. */
static bool is_counted_interpreted(const bench_workload *workload) {
    return g_str_equal(workload->name, "pig/lua") ||
           g_str_equal(workload->name, "dragonslayer/lua");
}

static po_status play_workload(const bench_workload *workload, po_compile_mode mode,
                               po_error *error) {
    g_autoptr(po_inputs) inputs = bench_inputs_new(mode);
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(bench_build(workload, inputs, &scenario, error));
    g_autofree char *name =
        g_strconcat(workload->name, mode == PO_COMPILE_NEVER ? ",interpreted" : "", NULL);
    /* Setting up a script varies a little with Lua's hash seed, so quick games must be many. */
    int games = scenario->game->open || mode == PO_COMPILE_NEVER ? SCRIPTED_GAMES : WIDE_GAMES;
    /* A first game pays for what happens only once, such as binding symbols. */
    PO_TRY(play(name, scenario, 1, error));
    PO_TRY(play(name, scenario, games, error));
    return play(name, scenario, 5 * games, error);
}

static po_status play_all(po_error *error) {
    g_autoptr(GPtrArray) workloads = bench_choose_workloads(NULL, error);
    for (unsigned i = 0; i < workloads->len; i++) {
        PO_TRY(play_workload(workloads->pdata[i], PO_COMPILE_ALWAYS, error));
        if (is_counted_interpreted(workloads->pdata[i]))
            PO_TRY(play_workload(workloads->pdata[i], PO_COMPILE_NEVER, error));
    }
    return PO_OK;
}

int main(void) {
    if (!po_isa_available(PO_ISA_AVX2)) return EXIT_SKIPPED;
    CALLGRIND_START_INSTRUMENTATION;
    po_error error;
    if (play_all(&error) == PO_OK) return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
