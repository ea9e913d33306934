/* The benchmark: workloads, the contenders that play them, and the report. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "bench/references/scenarios.h"
#include "bench/yardsticks.h"
#include "engine/play/scheduler.h"
#include "runner/request/setup.h"
#include "scripting/compile/compiling.h"

/* A command without --games and the options of the machine. */
typedef struct {
    const char *words;
    uint64_t per_asked, per_answered; /* games played for each of --games, and of its JSON */
} bench_command_words;

/* A workload is a scenario that is timed: a built-in game, or one of the examples. */
typedef struct {
    char *name; /* "robots/duel", or the path of a user's game */
    ref_words words;
    const ref_rules *reference;         /* NULL if none plays it */
    bench_question question;            /* if baselines written for it alone exist */
    const char *missing;                /* an example that it needs, and that this copy lacks */
    char *path;                         /* of the example, if it was found */
    bool only;                          /* it is played as by `run --only` */
    const bench_command_words *command; /* NULL, or one to time against `run` on the scenario */
} bench_workload;

/* An array that owns its workloads. The request's names are workloads, games, or paths of games;
 * without any, or without a request, it takes all. NULL, with the cause in `error`, if a name is
 * unknown. */
GPtrArray *bench_choose_workloads(const po_request *request, po_error *error);

/* Inputs whose scripts are compiled in that mode. */
po_inputs *bench_inputs_new(po_compile_mode mode);
/* Its label is what `playout run` takes. It must not outlive `inputs`. */
po_status bench_build(const bench_workload *workload, po_inputs *inputs, po_scenario **scenario,
                      po_error *error);

/* Whether the game or an agent is a script, or as slow as one. */
bool bench_is_scripted(const po_scenario *scenario);

/* A contender is anything that plays a workload against the clock: the engine on some instruction
 * set and number of threads, or a baseline. Contenders take their timed laps in turn, so that
 * changes in the machine's speed meet all of them alike. */

/* Of nine values, the second and the eighth enclose the true median 96 times in 100. */
enum { BENCH_LAPS = 9, BENCH_SEED = 1 };

typedef struct {
    uint64_t first, games; /* multiples of 32 */
    uint64_t wins;         /* games in which seat 1 is a winner */
    double seconds;        /* only if it was timed elsewhere, as in another process */
} bench_lap;

typedef struct bench_contender {
    const char *name; /* of a baseline; NULL for the engine */
    po_status (*play)(const struct bench_contender *self, bench_lap *lap, po_error *error);
    void *state;
    void (*release)(void *state); /* may be NULL */
    bench_question question;
    int threads;
    po_isa
        isa; /* the engine's; or, with `only_that_isa`, the one that a baseline is compared with */
    bool only_that_isa;

    uint64_t lap_games, next_game;
    double played, won;
    /* Games a second. One thread's `rates` go by processor time, and all else by the clock. */
    double rates[BENCH_LAPS], clock_rates[BENCH_LAPS];
} bench_contender;

/* For a GArray of contenders. */
void bench_contender_clear(void *contender);

/* Warms it up, and finds the number of games that take about that long. */
po_status bench_warm_up(bench_contender *contender, double lap_seconds, po_error *error);
po_status bench_take_lap(bench_contender *contender, int lap, po_error *error);

/* Fails unless its wins fit the known chance or, if that is NaN, the wins of `other`. */
po_status bench_check_wins(const bench_contender *contender, double known,
                           const bench_contender *other, po_error *error);

/* The median of the laps, and of their lap-by-lap ratios. */
po_estimate bench_median(const double values[BENCH_LAPS]);
po_estimate bench_ratio(const double above[BENCH_LAPS], const double below[BENCH_LAPS]);

/* The engine as `playout run` drives it, with or without --only. It must not outlive
 * the scenario. Once `stop` is set, a lap may end early. Clear it even after a failure. */
po_status bench_engine(const po_scenario *scenario, bool only, po_isa isa, int threads,
                       const _Atomic bool *stop, bench_contender *contender, po_error *error);

/* The digest of `playout run --seed 1 --games N`. */
po_status bench_engine_digest(const bench_contender *engine, uint64_t games, uint64_t *digest,
                              po_error *error);

/* The workload's command, found among the host's. A lap's `games` become those that it played. */
bench_contender bench_command_for(const bench_workload *workload, po_isa isa, const po_host *host);
/* Its words for a lap of about that many games, to g_free. */
char *bench_command_line(const bench_workload *workload, po_isa isa, uint64_t games);

static inline bool bench_is_fight(const bench_workload *workload) {
    return workload->question == BENCH_FIGHT_A || workload->question == BENCH_FIGHT_B;
}

/* A Python process that plays the two fights. */
typedef struct bench_python bench_python;

/* `library` is the name of a baseline in Python. Without a `program`, the first python3 that has
 * the library. NULL, with the cause in `error`, if there is none. */
bench_python *bench_python_start(const char *program, const char *library, po_error *error);
void bench_python_stop(bench_python *python);

/* The baselines as contenders. One that cannot play the workload has no `play`. */
bench_contender bench_ceiling_for(const bench_workload *workload, po_isa isa);
bench_contender bench_scalar_for(const bench_workload *workload);
bench_contender bench_reference_for(const bench_workload *workload, const po_scenario *scenario);
bench_contender bench_python_for(const bench_workload *workload, bench_python *python);

/* How each workload is measured. */
typedef enum {
    BENCH_CEILING,
    BENCH_SCALAR,
    BENCH_REFERENCE,
    BENCH_INTERPRETER,
    BENCH_NUMPY,
    BENCH_NUMBA,
    BENCH_NUMBA_EXACT,
    BENCH_CALLBACK,
    BENCH_BASELINES
} bench_baseline;

extern const char *const bench_baseline_names[BENCH_BASELINES];

typedef struct {
    bool isas[PO_ISA_COUNT], baselines[BENCH_BASELINES];
    bool threads[PO_MAX_THREADS + 1]; /* the counts to time */
    double seconds;                   /* for each contender */
    const char *python;
    po_compile_mode compile;
} bench_plan;

po_status bench_plan_read(const po_request *request, bench_plan *plan, po_error *error);

/* A profile says where one thread's time goes, and how full its vectors are. */
typedef enum {
    BENCH_GENERATOR,
    BENCH_AGENTS,
    BENCH_RESOLVE,  /* the rules' `advance` */
    BENCH_ASKING,   /* their `ask` */
    BENCH_CHECKING, /* their `legal`, and the test of each move against it */
    BENCH_TALLY,
    BENCH_LOOP, /* the rest: starting games, moving lanes, dispatch */
    BENCH_PARTS
} bench_part;

typedef struct {
    double shares[BENCH_PARTS];
    double decisions; /* in a game */
    double useful_lanes;
} bench_profile;

/* By outcome, whether a plain `run --only` counts it; to g_free. */
bool *bench_only_wins(const po_scenario *scenario);

/* Plays `lap_games` at a time for about that long. The scenario is changed meanwhile, so nothing
 * else may be playing it, and only one profile can be taken at a time. */
po_status bench_take_profile(po_scenario *scenario, bool only, po_isa isa, uint64_t lap_games,
                             double seconds, bench_profile *profile, po_error *error);

/* A benchmark case is one workload with all its contenders. */
typedef struct {
    const bench_workload *workload;
    po_inputs *inputs, *interpreted_inputs;
    po_scenario *scenario;
    po_scenario *interpreted; /* its twin, if its scripts are compiled */
    po_error not_compiled;    /* has a message if they could not be */
    /* Of bench_contender: the engines, best instruction set first and then by threads, and then the
     * baselines. With a command, an engine and then the command for each set. */
    GArray *contenders;
    bench_profile profiles[PO_ISA_COUNT];
    uint64_t digest, digest_games;
} bench_case;

/* `pythons` has a process or NULL for each baseline. Release the case even after a failure. */
po_status bench_case_measure(bench_case *measured, const bench_plan *plan,
                             bench_python *const *pythons, const po_host *host, po_error *error);
void bench_case_release(bench_case *measured);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_case, bench_case_release)

/* The benchmark's record, which grows by one case at a time. */
po_record *bench_report_begin(const bench_plan *plan);
void bench_report_case(po_record *record, const bench_case *measured);
void bench_report_skipped(po_record *record, const char *what, const char *reason);
void bench_report_end(po_record *record);

/* The findings of a finished report, which follow from its answer. */
void bench_say_findings(po_record *record);

/* A part of a result's JSON; all 0 or empty if there is none. */
const char *bench_text_in(const json_t *object, const char *key);
po_estimate bench_estimate_in(const json_t *object, const char *key);

/* Compares two files that `playout bench --json` wrote. */
po_status bench_compare(const char *old_path, const char *new_path, po_record **record,
                        po_error *error);

#endif
