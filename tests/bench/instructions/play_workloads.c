/* Plays each of the benchmark's workloads twice with AVX2, and has callgrind write its counts under
 * the label "NAME GAMES". The runner sizes its pieces by the clock, so only the whole commands have
 * it, where that moves their counts by about 1%. */
#include "bench/bench.h"
#include "engine/play/player.h"
#include "experiments/commands.h"
#include <stdio.h>
#include <valgrind/callgrind.h>

enum { WIDE_GAMES = 1024, SCRIPTED_GAMES = 32, COMMAND_GAMES = 1 << 17, EXIT_SKIPPED = 77 };

static po_status play(const char *name, const po_scenario *scenario, bool only, int games,
                      po_error *error) {
    g_autofree char *label = g_strdup_printf("%s %d", name, games);
    g_autofree bool *wins = bench_only_wins(scenario);
    po_tally *tally = only ? po_tally_of(&scenario->schema, wins) : po_tally_for(&scenario->schema);
    const po_job job = {1, PO_WATCHED_GAMES, (uint64_t)games, .tally = tally, .reads = wins};
    po_player *player = NULL;
    CALLGRIND_ZERO_STATS;
    po_status status = po_player_create(scenario, PO_ISA_AVX2, &player, error);
    if (status == PO_OK) status = po_player_play(player, &job, error);
    if (games > 1) CALLGRIND_DUMP_STATS_AT(label);
    po_player_free(player);
    po_tally_free(tally);
    return status;
}

static po_status play_command(const bench_workload *workload, po_error *error) {
    bench_contender command =
        bench_command_for(workload, PO_ISA_AVX2, &(po_host){.commands = po_commands});
    po_status status = PO_OK;
    for (int size = 0; size < 3 && status == PO_OK; size++) {
        bench_lap lap = {.games = (uint64_t)(size * size * COMMAND_GAMES)};
        CALLGRIND_ZERO_STATS;
        status = command.play(&command, &lap, error);
        g_autofree char *label = g_strdup_printf("%s %d", workload->name, (int)lap.games);
        if (size > 0) CALLGRIND_DUMP_STATS_AT(label);
    }
    bench_contender_clear(&command);
    return status;
}

/* One game of each kind stands for the interpreter, since the others would take long. */
static bool is_counted_interpreted(const bench_workload *workload) {
    return g_str_equal(workload->name, "pig/lua") ||
           g_str_equal(workload->name, "dragonslayer/lua");
}

static po_status play_workload(const bench_workload *workload, po_compile_mode mode,
                               po_error *error) {
    if (workload->command) return play_command(workload, error);
    g_autoptr(po_inputs) inputs = bench_inputs_new(mode);
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(bench_build(workload, inputs, &scenario, error));
    g_autofree char *name =
        g_strconcat(workload->name, mode == PO_COMPILE_NEVER ? ",interpreted" : "", NULL);
    /* Setting up a script varies a little with Lua's hash seed, so quick games must be many. */
    int games = scenario->game->open || mode == PO_COMPILE_NEVER ? SCRIPTED_GAMES : WIDE_GAMES;
    /* A first game pays for what happens only once, such as binding symbols. */
    PO_TRY(play(name, scenario, workload->only, 1, error));
    PO_TRY(play(name, scenario, workload->only, games, error));
    return play(name, scenario, workload->only, 5 * games, error);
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
