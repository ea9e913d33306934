/* 32 games in 8-bit lanes. */
#include "bench/baselines/ceiling.h"

#define ALL(value) _mm256_set1_epi8((char)(value))

/* A byte shuffle reads an index's low four bits, and gives 0 if its top bit is set. With these
 * bits for the dice of a hand, one shuffle tells all six apart. */
static const uint8_t BIT[BENCH_DICE] = {1, 2, 4, 8, 16, 128};
enum { FULL_HAND = 31 + 128 };

typedef struct {
    uint8_t covering[16], highest_bit[16], sides_below_20[16];
} tables;

static void fill_tables(tables *t) {
    for (int i = 0; i < 16; i++)
        for (int die = 0; die < BENCH_DICE; die++) {
            if (BENCH_SIDES[die] >= 2 * (i + 1)) t->covering[i] |= BIT[die];
            if (i & BIT[die]) t->highest_bit[i] = BIT[die];
        }
    for (int die = 0; die < BENCH_DICE - 1; die++)
        t->sides_below_20[BIT[die] % 16] = (uint8_t)(20 - BENCH_SIDES[die]);
}

INLINE lanes look_up(const uint8_t table[16], lanes index) {
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                               index);
}

/* 0 to n - 1 in each byte; even and odd bytes draw 16 bits from a vector each. */
INLINE lanes below(const lanes bits[2], lanes n) {
    lanes even = _mm256_set1_epi16(255);
    return _mm256_mulhi_epu16(bits[0], n & even) | (_mm256_mulhi_epu16(bits[1], n & ~even) & ~even);
}

/* Faces count from 0 and the dragon is one roll ahead, so its `lead` is the deficit less 1. */
INLINE lanes cover(const tables *t, lanes *hand, lanes lead, bool last) {
    lanes highest = _mm256_max_epu8(look_up(t->highest_bit, *hand),
                                    _mm256_max_epu8(*hand & ALL(16), *hand & ALL(128)));
    lanes enough = (*hand & look_up(t->covering, _mm256_min_epu8(lead, ALL(15)))) | highest;
    lanes bit = enough & _mm256_sub_epi8(ALL(0), enough);
    if (last) bit = *hand;
    *hand ^= bit;
    return _mm256_sub_epi8(ALL(20), look_up(t->sides_below_20, bit));
}

INLINE lanes draw_unused(lanes unused[BENCH_DICE], int round, const lanes bits[2]) {
    lanes sides = unused[round], slot = below(bits, ALL(BENCH_DICE - round));
    UNROLL for (int die = round + 1; die < BENCH_DICE; die++) {
        lanes chosen = _mm256_cmpeq_epi8(slot, ALL(die - round));
        sides = _mm256_blendv_epi8(sides, unused[die], chosen);
        unused[die] = _mm256_blendv_epi8(unused[die], unused[round], chosen);
    }
    return sides;
}

/* Each three blocks hold six draws: two rounds' rolls, or the dragon's choices. */
INLINE unsigned dragon_wins(const tables *t, uint32_t seed, uint64_t first, bool adaptive) {
    lanes bits[48], unused[BENCH_DICE], dragon = ALL(0), total[2] = {ALL(0), ALL(0)};
    lanes hand[2] = {ALL(FULL_HAND), ALL(FULL_HAND)}, fallen[2] = {ALL(0), ALL(0)};
    threefry(seed, (uint32_t)(first / 4), 9, bits + 36);
    UNROLL for (int i = 0; i < BENCH_DICE; i++) unused[i] = ALL(BENCH_SIDES[i]);
    UNROLL for (int round = 0; round < BENCH_DICE; round++) {
        if (round % 2 == 0) threefry(seed, (uint32_t)(first / 4), round / 2 * 3, bits + 6 * round);
        lanes in_order = ALL(BENCH_SIDES[round]);
        lanes sides = adaptive ? draw_unused(unused, round, bits + 2 * (18 + round)) : in_order;
        dragon = _mm256_add_epi8(dragon, below(bits + 6 * round, sides));
        UNROLL for (int k = 0; k < 2; k++) {
            lanes lead = _mm256_subs_epu8(dragon, total[k]);
            sides = adaptive ? cover(t, &hand[k], lead, round == BENCH_DICE - 1) : in_order;
            total[k] = _mm256_add_epi8(total[k], below(bits + 6 * round + 2 * (1 + k), sides));
            fallen[k] |= _mm256_cmpgt_epi8(dragon, total[k]);
        }
    }
    return (unsigned)__builtin_popcount((unsigned)_mm256_movemask_epi8(fallen[0] & fallen[1]));
}

uint64_t bench_ceiling_avx2(bench_question question, uint64_t first, uint64_t count) {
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
