/* A benchmark case is one workload with all its contenders, from warming up to the checks of their
 * results.
 */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "bench/baselines/baselines.h"
#include "bench/plan.h"
#include "bench/profile.h"
#include "runner/request/request.h"

typedef struct {
    const bench_workload *workload;
    po_scenario *scenario;
    GArray *engines;   /* of bench_contender: the best instruction set first, then by threads */
    GArray *baselines; /* likewise */
    bench_profile profiles[PO_ISA_COUNT];
    uint64_t digest, digest_games;
} bench_case;

/* `pythons` has a process or NULL for each baseline. Release the measured even after a failure. */
po_status bench_case_measure(bench_case *measured, const bench_plan *plan,
                             bench_python *const *pythons, const po_host *host, po_error *error);
void bench_case_release(bench_case *measured);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_case, bench_case_release)

#endif
