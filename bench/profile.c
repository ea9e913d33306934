/* The game, its agents and the kernels are given copies of their function tables, whose entries
 * note which part is running. A timer samples that note. Reading a clock around each call instead
 * would take as long as many of the calls do. The ordinary path knows nothing of all this. */
#include "bench/bench.h"

#include "engine/play/player.h"
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_player, po_player_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_tally, po_tally_free)

enum { SAMPLE_NANOSECONDS = 97000 };

/* Neither a kernel nor a signal handler takes a context. */
static struct {
    volatile sig_atomic_t part;
    volatile uint64_t samples[BENCH_PARTS];
    const po_game *game;
    const po_kernels *kernels;
    po_strategy *const *seats;
    const po_agent *agents[PO_MAX_SEATS];
    po_game marked_game;
    po_kernels marked_kernels;
    po_agent marked_agents[PO_MAX_SEATS];
} probe;

#define WITHIN(inner, call)              \
    do {                                 \
        sig_atomic_t outer = probe.part; \
        probe.part = (inner);            \
        call;                            \
        probe.part = outer;              \
    } while (0)

static void generate(const po_block *block, int vectors, void *columns) {
    WITHIN(BENCH_GENERATOR, probe.kernels->generate(block, vectors, columns));
}

static void count_choices(const po_choice_count *request, int vectors, uint64_t *counts) {
    WITHIN(BENCH_TALLY, probe.kernels->count_choices(request, vectors, counts));
}

static po_step advance(const void *rules, po_batch *batch) {
    ((po_stage *)batch)->kernels = &probe.marked_kernels;
    po_step step = PO_STOPPED;
    WITHIN(BENCH_RESOLVE, step = probe.game->advance(rules, batch));
    return step;
}

static void ask(const void *rules, po_batch *batch, po_ask *question) {
    WITHIN(BENCH_ASKING, probe.game->ask(rules, batch, question));
}

/* An agent may walk the legal moves too, and that is its own time. */
static void legal(const void *rules, po_batch *batch, const po_ask *question, po_form *form) {
    WITHIN(outer == BENCH_AGENTS ? outer : BENCH_CHECKING,
           probe.game->legal(rules, batch, question, form));
}

static po_status decide(const void *plan, const po_turn *turn) {
    int seat = 0;
    while (probe.seats[seat]->plan != plan) seat++;
    po_status status = PO_OK;
    WITHIN(BENCH_AGENTS, status = probe.agents[seat]->decide(plan, turn));
    return status;
}

static po_status tally_outcomes(void *tally, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    WITHIN(BENCH_TALLY, po_tally_add(tally, outcomes));
    return PO_OK;
}

/* A compiled game calls its agents itself, and would play otherwise with wrappers around them. */
static bool calls_its_agents(const po_scenario *scenario) {
    return scenario->game->open && po_compiled_share(scenario->compiler) > 0;
}

static void attach(po_scenario *scenario, po_isa isa) {
    probe.kernels = po_kernels_for(isa, scenario->library->game.lane_bits);
    probe.marked_kernels = *probe.kernels;
    probe.marked_kernels.generate = generate;
    probe.marked_kernels.count_choices = count_choices;

    probe.game = scenario->library->game.by_isa[isa];
    probe.marked_game = *probe.game;
    probe.marked_game.advance = advance;
    probe.marked_game.ask = ask;
    probe.marked_game.legal = legal;
    scenario->library->game.by_isa[isa] = &probe.marked_game;

    /* Seats may share a strategy, so all are read before any is changed. */
    int seats = scenario->schema.layout.seats;
    probe.seats = scenario->seats;
    for (int seat = 0; seat < seats; seat++)
        probe.agents[seat] = probe.seats[seat]->code.by_isa[isa];
    for (int seat = 0; seat < seats && !calls_its_agents(scenario); seat++) {
        probe.marked_agents[seat] = *probe.agents[seat];
        probe.marked_agents[seat].decide = decide;
        probe.seats[seat]->code.by_isa[isa] = &probe.marked_agents[seat];
    }
}

static void detach(po_scenario *scenario, po_isa isa) {
    scenario->library->game.by_isa[isa] = probe.game;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        scenario->seats[seat]->code.by_isa[isa] = probe.agents[seat];
}

static void take_sample(int signal_number) {
    (void)signal_number;
    probe.samples[probe.part]++;
}

/* A timer of processor time ticks only with the scheduler. With this one, all the ticks that pass
 * while the thread waits for a core count as one. The handler stays, for a tick may be pending. */
static po_status start_sampling(timer_t *timer, po_error *error) {
    probe.part = BENCH_LOOP;
    for (int part = 0; part < BENCH_PARTS; part++) probe.samples[part] = 0;
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
              NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN};
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, timer) != 0)
        return PO_FAIL(error, "cannot start a timer: %s", strerror(errno));
    const struct timespec period = {.tv_nsec = SAMPLE_NANOSECONDS};
    timer_settime(*timer, 0, &(struct itimerspec){period, period}, NULL);
    return PO_OK;
}

static uint64_t samples_taken(void) {
    uint64_t sum = 0;
    for (int part = 0; part < BENCH_PARTS; part++) sum += probe.samples[part];
    return sum;
}

/* The player is left only the choices to count, and hands the outcomes to a function of ours. */
static po_status split_time(const po_scenario *scenario, po_isa isa, po_job job, double seconds,
                            bench_profile *profile, po_error *error) {
    g_autoptr(po_player) player = NULL;
    PO_TRY(po_player_create(scenario, isa, &player, error));
    g_autoptr(po_tally) tally =
        job.reads ? po_tally_of(&scenario->schema, job.reads) : po_tally_for(&scenario->schema);
    if (!tally) return PO_FAIL(error, "out of memory");
    po_tally choices = {.choice_count = tally->choice_count, .choices = tally->choices};
    job.tally = job.reads ? NULL : &choices;
    job.take = tally_outcomes;
    job.context = tally;
    timer_t timer;
    PO_TRY(start_sampling(&timer, error));
    po_status status = PO_OK;
    double end = po_thread_seconds() + seconds;
    for (; status == PO_OK && (samples_taken() == 0 || po_thread_seconds() < end);
         job.first += job.count)
        status = po_player_play(player, &job, error);
    timer_delete(timer);
    for (int part = 0; part < BENCH_PARTS; part++)
        profile->shares[part] = (double)probe.samples[part] / (double)MAX(samples_taken(), 1);
    return status;
}

static po_status count_lanes(const po_scenario *scenario, po_isa isa, po_job job,
                             bench_profile *profile, po_error *error) {
    g_autoptr(po_player) player = NULL;
    po_meter meter = {0};
    job.meter = &meter;
    PO_TRY(po_player_create(scenario, isa, &player, error));
    PO_TRY(po_player_play(player, &job, error));
    profile->decisions = (double)meter.decisions / (double)job.count;
    profile->useful_lanes = (double)meter.decisions / (double)meter.lanes;
    return PO_OK;
}

bool *bench_only_wins(const po_scenario *scenario) {
    bool *wins = g_new0(bool, (size_t)scenario->schema.outcome_count);
    wins[PO_OUTCOME_WINNERS] = wins[PO_OUTCOME_CAPPED] = true;
    return wins;
}

po_status bench_take_profile(po_scenario *scenario, bool only, po_isa isa, uint64_t lap_games,
                             double seconds, bench_profile *profile, po_error *error) {
    po_job job = {.seed = BENCH_SEED, .first = PO_WATCHED_GAMES, .count = lap_games};
    PO_TRY(count_lanes(scenario, isa, job, profile, error));
    g_autofree bool *wins = bench_only_wins(scenario);
    job.reads = only ? wins : NULL;
    attach(scenario, isa);
    po_status status = split_time(scenario, isa, job, seconds, profile, error);
    detach(scenario, isa);
    return status;
}
