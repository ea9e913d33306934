/* 32 games in 16-bit lanes. */
#include "bench/baselines/ceiling.h"

#define ALL(value) _mm512_set1_epi16((short)(value))

typedef struct {
    uint16_t covering[32], highest_bit[64], sides_of_bit[64];
} tables;

static void fill_tables(tables *t) {
    for (int deficit = 0; deficit < 32; deficit++)
        for (int die = 0; die < BENCH_DICE; die++)
            if (BENCH_SIDES[die] >= 2 * deficit) t->covering[deficit] |= (uint16_t)(1 << die);
    for (unsigned hand = 1; hand < 64; hand++) {
        t->highest_bit[hand] = (uint16_t)(1 << (31 - __builtin_clz(hand)));
        t->sides_of_bit[hand] = (uint16_t)BENCH_SIDES[__builtin_ctz(hand)];
    }
}

INLINE lanes add_roll(lanes total, lanes bits, lanes sides) {
    return _mm512_add_epi16(total, _mm512_add_epi16(_mm512_mulhi_epu16(bits, sides), ALL(1)));
}

INLINE lanes look_up(const uint16_t table[64], lanes index) {
    return _mm512_permutex2var_epi16(_mm512_loadu_si512(table), index,
                                     _mm512_loadu_si512(table + 32));
}

INLINE lanes cover(const tables *t, lanes *hand, lanes deficit) {
    deficit = _mm512_min_epi16(_mm512_max_epi16(deficit, ALL(0)), ALL(31));
    lanes enough = *hand & _mm512_permutexvar_epi16(deficit, _mm512_loadu_si512(t->covering));
    lanes bit = _mm512_mask_mov_epi16(look_up(t->highest_bit, *hand),
                                      _mm512_test_epi16_mask(enough, enough),
                                      enough & _mm512_sub_epi16(ALL(0), enough));
    *hand ^= bit;
    return look_up(t->sides_of_bit, bit);
}

INLINE lanes draw_unused(lanes unused[BENCH_DICE], int round, lanes bits) {
    lanes sides = unused[round], slot = _mm512_mulhi_epu16(bits, ALL(BENCH_DICE - round));
    UNROLL for (int die = round + 1; die < BENCH_DICE; die++) {
        __mmask32 chosen = _mm512_cmpeq_epi16_mask(slot, ALL(die - round));
        sides = _mm512_mask_mov_epi16(sides, chosen, unused[die]);
        unused[die] = _mm512_mask_mov_epi16(unused[die], chosen, unused[round]);
    }
    return sides;
}

INLINE unsigned dragon_wins(const tables *t, uint32_t seed, uint64_t first, bool adaptive) {
    lanes bits[24], unused[BENCH_DICE], dragon = ALL(0);
    lanes total[2] = {ALL(0), ALL(0)}, hand[2] = {ALL(63), ALL(63)};
    __mmask32 alive[2] = {~0U, ~0U};
    UNROLL for (int i = 0; i < BENCH_DICE; i++) {
        threefry(seed, (uint32_t)(first / 2), i, bits + 4 * i);
        unused[i] = ALL(BENCH_SIDES[i]);
    }
    UNROLL for (int round = 0; round < BENCH_DICE; round++) {
        lanes in_order = ALL(BENCH_SIDES[round]);
        lanes sides = adaptive ? draw_unused(unused, round, bits[18 + round]) : in_order;
        dragon = add_roll(dragon, bits[3 * round], sides);
        UNROLL for (int k = 0; k < 2; k++) {
            sides = adaptive ? cover(t, &hand[k], _mm512_sub_epi16(dragon, total[k])) : in_order;
            total[k] = add_roll(total[k], bits[3 * round + 1 + k], sides);
            alive[k] = _mm512_mask_cmpge_epi16_mask(alive[k], total[k], dragon);
        }
    }
    return (unsigned)(GAMES_AT_ONCE - __builtin_popcount(alive[0] | alive[1]));
}

uint64_t bench_ceiling_avx512(bench_question question, uint64_t first, uint64_t count) {
    _Alignas(lanes) tables t = {0};
    fill_tables(&t);
    uint64_t wins = 0, end = first + count;
    uint32_t seed = seed_for(first);
    if (question == BENCH_FIGHT_A)
        for (uint64_t i = first; i < end; i += GAMES_AT_ONCE)
            wins += dragon_wins(&t, seed, i, false);
    else
        for (uint64_t i = first; i < end; i += GAMES_AT_ONCE)
            wins += dragon_wins(&t, seed, i, true);
    return wins;
}
