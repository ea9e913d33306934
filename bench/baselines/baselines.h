/* What the engine is measured against. */
#ifndef BENCH_BASELINES_BASELINES_H
#define BENCH_BASELINES_BASELINES_H

#include "bench/contender.h"
#include "bench/workloads.h"

/* Each of these adds a contender to the array, if that baseline can play the workload. */
void bench_add_reference(GArray *contenders, const bench_workload *workload,
                         const po_scenario *scenario);
void bench_add_scalar(GArray *contenders, const bench_workload *workload);
void bench_add_ceiling(GArray *contenders, const bench_workload *workload, po_isa isa);

static inline bool bench_is_fight(const bench_workload *workload) {
    return workload->question == BENCH_FIGHT_A || workload->question == BENCH_FIGHT_B;
}

/* A Python process that plays the two fights. */
typedef struct bench_python bench_python;

/* `library` is "numpy" or "numba". Without a `program`, the first python3 that has the library.
 * NULL, with the cause in `error`, if there is none. */
bench_python *bench_python_start(const char *program, const char *library, po_error *error);
void bench_python_stop(bench_python *python);
void bench_add_python(GArray *contenders, const bench_workload *workload, bench_python *python);

#endif
