/* Where one thread's time goes, and how full its vectors are. */
#ifndef BENCH_PROFILE_H
#define BENCH_PROFILE_H

#include "engine/scenario.h"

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

/* Plays `lap_games` at a time for about that long. The scenario is changed meanwhile, so nothing
 * else may be playing it, and only one profile can be taken at a time. */
po_status bench_take_profile(po_scenario *scenario, po_isa isa, uint64_t lap_games, double seconds,
                             bench_profile *profile, po_error *error);

#endif
