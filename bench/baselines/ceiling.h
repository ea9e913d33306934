/* The ceiling is the practical limit for workloads A and B: one kernel with rules and strategies
 * fused, its state in registers, the engine's generator, no rejection step and no histograms. It is
 * a limit to measure against, not a design to follow. This is what its two forms share. */
#ifndef BENCH_BASELINES_CEILING_H
#define BENCH_BASELINES_CEILING_H

#include "bench/yardsticks.h"
#include <immintrin.h>
#include <stdbool.h>

#define UNROLL _Pragma("GCC unroll 12")
#define INLINE static inline __attribute__((always_inline))

#ifdef __AVX512BW__
typedef __m512i lanes;
#define IOTA ((words){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
enum { CHAINS = 1 };
#else
typedef __m256i lanes;
#define IOTA ((words){0, 1, 2, 3, 4, 5, 6, 7})
enum { CHAINS = 3 };
#endif

enum { GAMES_AT_ONCE = 32 };

typedef uint32_t words __attribute__((vector_size(sizeof(lanes))));

/* Not a constant, or the compiler would fold it into the generator as it cannot for the engine. */
INLINE uint32_t seed_for(uint64_t first) {
    return (uint32_t)(first >> 32) + 3;
}

/* Threefry4x32-12: CHAINS blocks of four vectors, whose rounds interleave to hide latency. */
INLINE void threefry(uint32_t seed, uint32_t first, int block, lanes out[4 * CHAINS]) {
    static const int turn[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                   {6, 20},  {17, 11}, {25, 10}, {18, 20}};
    const uint32_t key[5] = {seed, 0, 0, 0, 0x1BD11BDA ^ seed};
    words state[CHAINS][4] = {0};
    UNROLL for (int c = 0; c < CHAINS; c++) {
        state[c][0] = IOTA + first + seed;
        state[c][2] += (uint32_t)(block + c);
    }
    UNROLL for (int r = 0; r < 12; r++) {
        UNROLL for (int c = 0; c < CHAINS; c++) {
            words *x = state[c];
            int a = r % 2 ? 3 : 1, b = 4 - a, p = turn[r % 8][0], q = turn[r % 8][1];
            x[0] += x[a], x[a] = (x[a] << p | x[a] >> (32 - p)) ^ x[0];
            x[2] += x[b], x[b] = (x[b] << q | x[b] >> (32 - q)) ^ x[2];
            if (r % 4 != 3) continue;
            UNROLL for (int i = 0; i < 4; i++) {
                x[i] += key[(r / 4 + 1 + i) % 5] + (uint32_t)((i == 3) * (r / 4 + 1));
            }
        }
    }
    UNROLL for (int i = 0; i < 4 * CHAINS; i++) out[i] = (lanes)state[i / 4][i % 4];
}

#endif
