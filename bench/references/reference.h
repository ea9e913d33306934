/* A reference is one game in plain scalar C, written from its rules and sharing no rule code with
 * the engine. NAME.c, or the folder NAME/, defines `const ref_rules ref_NAME`.
 *
 * The tests give it the engine's dice and compare the two game by game. The benchmark compiles it
 * with -O3 and REFERENCE_FAST, which swaps in a fast sequential generator, and times it. */
#ifndef BENCH_REFERENCES_REFERENCE_H
#define BENCH_REFERENCES_REFERENCE_H

#include "engine/generator.h"
#include <playout/parameters.h>
#include <stdlib.h>
#include <string.h>

enum { REF_MOST_SEATS = 16, REF_MOST_METRICS = 2048 };

#define REF_MISSING INT32_MIN
#define REF_INLINE static inline __attribute__((always_inline))

typedef struct {
    int seat; /* from 0 */
    const char *thing;
    int price; /* 0 if it is free */
} ref_grant;

typedef struct {
    const po_values *values;
    struct {
        const char *name; /* NULL if the seat's moves come from ref_move */
        const po_values *values;
    } agents[REF_MOST_SEATS];
    const ref_grant *grants;
    int grant_count;
} ref_scenario;

typedef struct ref_game {
    po_key key;
    uint64_t index;
    uint64_t fast_state[4];
    const int *(*next_move)(struct ref_game *game, int seat, int decision);

    /* The result. The reference sets all that it uses, in every game. */
    unsigned winners;
    bool capped;
    const char *illegal; /* the rule that a move from ref_move broke; NULL at the start */
    int32_t metrics[REF_MOST_METRICS];
} ref_game;

typedef struct {
    const char *name;
    const char *words; /* the scenario, as "robots mode=duel 1:random :chaser" */
} ref_workload;

typedef struct {
    const char *game;
    const char *const *agents; /* the baselines that it plays by itself; ends with NULL */
    const ref_workload
        *workloads; /* for the benchmark, with those agents; ends with a zeroed one */
    size_t setup_size;
    void (*configure)(void *setup, const ref_scenario *scenario);
    /* Where `play` leaves an outcome ("rounds", "points.2", "owners.Dynamo"), or -1. */
    int (*metric_place)(const void *setup, const char *name);
    void (*play)(const void *setup, ref_game *game);
} ref_rules;

/* The place of a name in a list that ends with NULL, or -1. "points.2" is found as "points". */
int ref_place_in(const char *const *names, const char *name);
/* The row of a table that has that name, or -1. */
int ref_row_named(const po_values *values, const char *table, const char *name);
/* Copies a list in rising order, and returns its length. */
int ref_read_sorted(const po_values *values, const char *list, int *items);
/* What follows the dot in an outcome such as "owners.Dynamo", or "". */
const char *ref_item_of(const char *name);
/* The seat, from 0, of an outcome such as "points.2". */
int ref_seat_of(const char *name);

/* The fields of the seat's next answer to that decision, as the engine's agent gave them. */
static inline const int *ref_move(ref_game *game, int seat, int decision) {
    return game->next_move(game, seat, decision);
}

#ifdef REFERENCE_FAST
/* xoshiro256+ (Blackman and Vigna), of which only the high bits are used. */
static inline uint32_t ref_fast_bits(ref_game *game) {
    uint64_t *s = game->fast_state, result = s[0] + s[3], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return (uint32_t)(result >> 32);
}
#endif

/* A seat's draw below n. Its slot is the ask's step times the agent's draws, plus the draw's own.
 */
static inline int ref_seat_below(ref_game *game, int seat, int decision, int tick, int slot,
                                 uint32_t n) {
#ifdef REFERENCE_FAST
    (void)seat, (void)decision, (void)tick, (void)slot;
    return (int)((uint64_t)ref_fast_bits(game) * n >> 32);
#else
    po_address address = {game->index, seat + 1, decision, tick, slot, false};
    return (int)po_address_below(&game->key, &address, n);
#endif
}

/* The rules' draw below n. The engine's po_chance(p) is `ref_below(2^31) < round(p * 2^31)`. */
static inline int ref_below(ref_game *game, int tick, int slot, uint32_t n) {
    return ref_seat_below(game, -1, 0, tick, slot, n);
}

#endif
