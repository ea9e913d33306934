/* What one call measures. */
#ifndef BENCH_PLAN_H
#define BENCH_PLAN_H

#include "bench/workloads.h"

typedef enum {
    BENCH_CEILING,
    BENCH_SCALAR,
    BENCH_REFERENCE,
    BENCH_NUMPY,
    BENCH_NUMBA,
    BENCH_BASELINES
} bench_baseline;

extern const char *const bench_baseline_names[BENCH_BASELINES];

typedef struct {
    GPtrArray *workloads;
    bool isas[PO_ISA_COUNT], baselines[BENCH_BASELINES];
    GArray *threads; /* of int, rising */
    double seconds;  /* for each contender */
    const char *python;
} bench_plan;

/* Release the plan even after a failure. */
po_status bench_plan_read(const po_request *request, bench_plan *plan, po_error *error);
void bench_plan_release(bench_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_plan, bench_plan_release)

#endif
