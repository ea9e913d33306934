/* What a careful C programmer writes for one question: scalar, strategies inlined, early exit. */
#include "bench/yardsticks.h"

#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))

enum { FULL_HAND = 63, DEFICITS = 32, PIG_GOAL = 100, PIG_HOLD = 20 };

typedef struct {
    uint64_t s0, s1, s2, s3;
} generator;

INLINE uint64_t rotate(uint64_t x, int by) {
    return x << by | x >> (64 - by);
}

/* xoshiro256++ (Blackman and Vigna). */
INLINE int below(generator *g, int n) {
    uint64_t bits = rotate(g->s0 + g->s3, 23) + g->s0, shifted = g->s1 << 17;
    g->s2 ^= g->s0;
    g->s3 ^= g->s1;
    g->s1 ^= g->s2;
    g->s0 ^= g->s3;
    g->s2 ^= shifted;
    g->s3 = rotate(g->s3, 45);
    return (int)((unsigned __int128)bits * (unsigned)n >> 64);
}

static int covering_die(int hand, int deficit) {
    int enough = 0;
    for (int die = 0; die < BENCH_DICE; die++) enough |= (BENCH_SIDES[die] >= 2 * deficit) << die;
    enough &= hand;
    return enough ? __builtin_ctz((unsigned)enough) : 31 - __builtin_clz((unsigned)hand);
}

INLINE bool dragon_wins(generator *g, uint8_t cover[][DEFICITS], bool adaptive) {
    int dragon = 0, total[2] = {0, 0}, alive[2] = {1, 1}, hand[2] = {FULL_HAND, FULL_HAND};
    int unused[BENCH_DICE] = {0, 1, 2, 3, 4, 5};
    for (int round = 0; round < BENCH_DICE && (alive[0] | alive[1]); round++) {
        int die = round;
        if (adaptive) {
            int slot = round + below(g, BENCH_DICE - round);
            die = unused[slot];
            unused[slot] = unused[round];
        }
        dragon += below(g, BENCH_SIDES[die]) + 1;
        for (int k = 0; k < 2; k++) {
            if (!alive[k]) continue;
            int deficit = dragon - total[k];
            die = adaptive ? cover[hand[k]][deficit > 0 ? deficit : 0] : round;
            hand[k] &= ~(1 << die);
            total[k] += below(g, BENCH_SIDES[die]) + 1;
            alive[k] = total[k] >= dragon;
        }
    }
    return !(alive[0] | alive[1]);
}

INLINE bool first_player_wins_pig(generator *g) {
    int score[2] = {0, 0};
    for (int seat = 0;; seat ^= 1) {
        int turn = 0, face = 0;
        do {
            face = below(g, 6) + 1;
            turn = face == 1 ? 0 : turn + face;
        } while (face != 1 && turn < PIG_HOLD && score[seat] + turn < PIG_GOAL);
        score[seat] += turn;
        if (score[seat] >= PIG_GOAL) return seat == 0;
    }
}

uint64_t bench_scalar(bench_question question, uint64_t first, uint64_t count) {
    uint8_t cover[FULL_HAND + 1][DEFICITS] = {{0}};
    for (int hand = 1; hand <= FULL_HAND; hand++)
        for (int deficit = 0; deficit < DEFICITS; deficit++)
            cover[hand][deficit] = (uint8_t)covering_die(hand, deficit);
    generator g = {first + 1, 0x9E3779B97F4A7C15, 0xD1B54A32D192ED03, 0x8CB92BA72F3D8DD7};
    uint64_t wins = 0;
    if (question == BENCH_FIGHT_A)
        for (uint64_t i = 0; i < count; i++) wins += dragon_wins(&g, cover, false);
    if (question == BENCH_FIGHT_B)
        for (uint64_t i = 0; i < count; i++) wins += dragon_wins(&g, cover, true);
    if (question == BENCH_PIG)
        for (uint64_t i = 0; i < count; i++) wins += first_player_wins_pig(&g);
    return wins;
}
