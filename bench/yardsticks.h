/* Programs that each answer one question as fast as they can, with rules and strategies fused.
 * Each plays games [first, first + count), both multiples of 32, and counts seat 1's wins. */
#ifndef BENCH_YARDSTICKS_H
#define BENCH_YARDSTICKS_H

#include <stdint.h>

typedef enum {
    BENCH_NO_QUESTION,
    BENCH_FIGHT_A,
    BENCH_FIGHT_B,
    BENCH_PIG,
    BENCH_BRAWL
} bench_question;

typedef uint64_t bench_yardstick(bench_question question, uint64_t first, uint64_t count);

enum { BENCH_DICE = 6 };
static const int BENCH_SIDES[BENCH_DICE] = {4, 6, 8, 10, 12, 20};

bench_yardstick bench_scalar;
/* Only the two fights, and only where that instruction set is built and present. */
bench_yardstick bench_ceiling_avx2, bench_ceiling_avx512;

/* Equal robots each win half their duels under almost any rules, so tests look at the rounds. */
typedef struct {
    uint64_t wins, rounds;
} bench_brawls;

bench_brawls bench_scalar_brawls(uint64_t first, uint64_t count);

#endif
