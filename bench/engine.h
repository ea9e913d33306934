/* The engine as `playout run` drives it: through the runner, with every metric and choice tallied.
 */
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "bench/contender.h"
#include "engine/scenario.h"

/* It must not outlive the scenario. Once `stop` is set, a lap may end early. */
po_status bench_engine(const po_scenario *scenario, po_isa isa, int threads,
                       const _Atomic bool *stop, bench_contender *contender, po_error *error);

/* That of `playout run --seed 1 --games N`. */
po_status bench_engine_digest(const bench_contender *engine, uint64_t games, uint64_t *digest,
                              po_error *error);

#endif
