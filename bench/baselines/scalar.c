/* What a careful C programmer writes for one question without vectors: rules and strategies fused,
 * tables where they help, many dice from one draw, and few branches that the dice decide. A wrongly
 * guessed branch costs as much as a round, so a fight is played out even after it is settled. */
#include "bench/yardsticks.h"

#include <stdbool.h>
#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 6")

typedef struct {
    uint64_t s0, s1, s2, s3;
} generator;

INLINE uint64_t rotate(uint64_t x, int by) {
    return x << by | x >> (64 - by);
}

/* xoshiro256++ (Blackman and Vigna). */
INLINE uint64_t draw(generator *g) {
    uint64_t bits = rotate(g->s0 + g->s3, 23) + g->s0, shifted = g->s1 << 17;
    g->s2 ^= g->s0;
    g->s3 ^= g->s1;
    g->s1 ^= g->s2;
    g->s0 ^= g->s3;
    g->s2 ^= shifted;
    g->s3 = rotate(g->s3, 45);
    return bits;
}

/* Takes a number below n from the top of half a draw, and leaves the rest for the next. */
INLINE int below(uint32_t *bits, int n) {
    const uint64_t product = (uint64_t)*bits * (unsigned)n;
    *bits = (uint32_t)product;
    return (int)(product >> 32);
}

INLINE void draw_halves(generator *g, uint32_t *halves) {
    const uint64_t bits = draw(g);
    halves[0] = (uint32_t)bits;
    halves[1] = (uint32_t)(bits >> 32);
}

/* Every piece rolls once a round, so the totals may count each face from 0. A knight's leads are
 * joined by `|`, which is below 0 if it ever fell behind. */
INLINE bool dragon_wins_ascending(generator *g) {
    int lead[2] = {0, 0}, leads[2] = {0, 0};
    uint32_t bits[4]; /* the six dice of a piece take 19 */
    draw_halves(g, bits);
    draw_halves(g, bits + 2);
    UNROLLED for (int round = 0; round < BENCH_DICE; round++) {
        const int dragon = below(&bits[2], BENCH_SIDES[round]);
        UNROLLED for (int k = 0; k < 2; k++) {
            lead[k] += below(&bits[k], BENCH_SIDES[round]) - dragon;
            leads[k] |= lead[k];
        }
    }
    return (leads[0] & leads[1]) < 0;
}

enum { FULL_HAND = 63, MOST_LEAD = 64, ORDERS = 720 };

typedef struct {
    uint8_t orders[ORDERS][8]; /* the sides of the dice, in every order */
    /* By hand and deficit: the die that `cover` takes, and the hand that is left. */
    uint8_t sides[FULL_HAND + 1][2 * MOST_LEAD], left[FULL_HAND + 1][2 * MOST_LEAD];
} fight_tables;

static int covering_die(int hand, int deficit) {
    int enough = 0;
    for (int die = 0; die < BENCH_DICE; die++) enough |= (BENCH_SIDES[die] >= 2 * deficit) << die;
    enough &= hand;
    return enough ? __builtin_ctz((unsigned)enough) : 31 - __builtin_clz((unsigned)hand);
}

static void fill_fight_tables(fight_tables *t) {
    for (int hand = 1; hand <= FULL_HAND; hand++)
        for (int place = 0; place < 2 * MOST_LEAD; place++) {
            const int die = covering_die(hand, place - MOST_LEAD);
            t->sides[hand][place] = (uint8_t)BENCH_SIDES[die];
            t->left[hand][place] = (uint8_t)(hand & ~(1 << die));
        }
    for (int order = 0; order < ORDERS; order++)
        for (int die = 0, rest = order; die < BENCH_DICE; rest /= ++die) {
            const int place = rest % (die + 1);
            t->orders[order][die] = t->orders[order][place];
            t->orders[order][place] = (uint8_t)BENCH_SIDES[die];
        }
}

INLINE bool dragon_wins_against_cover(generator *g, const fight_tables *t) {
    uint32_t bits[4];
    draw_halves(g, bits);
    draw_halves(g, bits + 2);
    const uint8_t *order = t->orders[below(&bits[3], ORDERS)];
    long deficit[2] = {0, 0}, leads[2] = {0, 0}, hand[2] = {FULL_HAND, FULL_HAND};
    UNROLLED for (int round = 0; round < BENCH_DICE; round++) {
        const int dragon = below(&bits[2], order[round]) + 1;
        UNROLLED for (int k = 0; k < 2; k++) {
            const long place = (deficit[k] += dragon) + MOST_LEAD;
            deficit[k] -= below(&bits[k], t->sides[hand[k]][place]) + 1;
            hand[k] = t->left[hand[k]][place];
            leads[k] |= -deficit[k];
        }
    }
    return (leads[0] & leads[1]) < 0;
}

enum { PIG_GOAL = 100, PIG_HOLD = 20, USUAL_ROLLS = 6, LOST = 1 << 10 };

/* Nearly every turn ends within six rolls, so those are always made, and count while it lasts. */
INLINE int pig_turn(generator *g, int needed) {
    static const int gains[6] = {LOST, 2, 3, 4, 5, 6};
    const int hold = needed < PIG_HOLD ? needed : PIG_HOLD;
    uint32_t bits[2];
    draw_halves(g, bits);
    int turn = 0;
    UNROLLED for (int roll = 0; roll < USUAL_ROLLS; roll++) {
        const int more = turn + gains[below(&bits[0], 6)];
        turn = turn < hold ? more : turn;
    }
    while (turn < hold) turn += gains[below(&bits[1], 6)];
    return turn & -(turn < LOST);
}

INLINE bool first_player_wins_pig(generator *g) {
    for (int first = PIG_GOAL, second = PIG_GOAL;;) {
        if ((first -= pig_turn(g, first)) <= 0) return true;
        if ((second -= pig_turn(g, second)) <= 0) return false;
    }
}

enum { TILES = 9, CENTRE = 4, NOWHERE = -1, MOST_BUDGET = 16, MOST_ROUNDS = 50, RING_PERIOD = 3 };
enum { SPIKES = 1, RED_TILE, HEALING };
enum { SPIKE_DAMAGE = 5, RED_DAMAGE = 4, REST_HEALING = 4 };

typedef struct {
    uint8_t budgets[256]; /* by four dice */
    struct {
        int hp, defense, maneuver;
    } builds[MOST_BUDGET + 1];
    uint8_t damage[MOST_BUDGET + 1][MOST_BUDGET + 1][16]; /* by budgets, and the two dice */
    int8_t step[TILES][TILES];                            /* NOWHERE if the enemy is in reach */
} duel_tables;

static int tiles_between(int a, int b) {
    return abs(a / 3 - b / 3) + abs(a % 3 - b % 3);
}

static void fill_duel_tables(duel_tables *t) {
    for (int dice = 0; dice < 256; dice++)
        t->budgets[dice] =
            (uint8_t)(4 + (dice & 3) + (dice >> 2 & 3) + (dice >> 4 & 3) + dice / 64);
    for (int own = 0; own <= MOST_BUDGET; own++) {
        t->builds[own].defense = own / 10;
        t->builds[own].maneuver = own * 2 / 10;
        t->builds[own].hp = own - own * 3 / 10 - own / 10 - own * 2 / 10;
        for (int foe = 0; foe <= MOST_BUDGET; foe++)
            for (int dice = 0; dice < 16; dice++) {
                const int harm = dice / 4 + own * 3 / 10 - dice % 4 - foe * 2 / 10 - foe / 10;
                t->damage[own][foe][dice] = (uint8_t)(harm > 0 ? harm : 0);
            }
    }
    for (int from = 0; from < TILES; from++)
        for (int foe = 0; foe < TILES; foe++) {
            int best = NOWHERE;
            const bool is_far = abs(from / 3 - foe / 3) == 2 || abs(from % 3 - foe % 3) == 2;
            for (int to = 0; is_far && to < TILES; to++)
                if (tiles_between(from, to) == 1 &&
                    (best == NOWHERE || tiles_between(to, foe) < tiles_between(best, foe)))
                    best = to;
            t->step[from][foe] = (int8_t)best;
        }
}

typedef struct {
    int hp, full_hp, defense, tile;
    const uint8_t *damage;
} robot;

INLINE robot build(const duel_tables *t, int budget, int foes_budget, int tile) {
    return (robot){t->builds[budget].hp, t->builds[budget].hp, t->builds[budget].defense, tile,
                   t->damage[budget][foes_budget]};
}

/* Returns whether both still stand. The two meet in the first round, before any tile is special. */
INLINE bool act(const duel_tables *t, robot *own, robot *foe, int ring, int red, unsigned dice) {
    const int step = (int)t->step[own->tile][foe->tile];
    if (step != NOWHERE) {
        own->tile = step;
        if (step == CENTRE && ring == SPIKES) own->hp -= SPIKE_DAMAGE - own->defense;
        return own->hp > 0;
    }
    if ((foe->hp -= own->damage[dice & 15]) <= 0) return false;
    if (own->tile == red) own->hp -= RED_DAMAGE - own->defense;
    return own->hp > 0;
}

INLINE void rest(robot *r) {
    r->hp = r->hp + REST_HEALING < r->full_hp ? r->hp + REST_HEALING : r->full_hp;
}

INLINE bool first_to_act_wins(generator *g, const duel_tables *t, robot first, robot second,
                              int ring, uint64_t dice, uint64_t *rounds) {
    int spot = NOWHERE, outer = 0; /* the spot, and its place among the outer tiles */
    for (int round = 1, until_change = RING_PERIOD; round <= MOST_ROUNDS; round++, dice >>= 16) {
        int red = NOWHERE;
        ++*rounds;
        if (--until_change == 0) {
            until_change = RING_PERIOD;
            dice = draw(g);
            uint32_t bits = (uint32_t)(dice >> 48 << 16);
            const int moves = spot != NOWHERE, chosen = below(&bits, 8 - moves);
            outer = chosen + (moves & (chosen >= outer));
            red = (outer + (outer >= CENTRE)) | -(ring != RED_TILE);
            spot = (outer + (outer >= CENTRE)) | -(ring != HEALING);
        }
        if (!act(t, &first, &second, ring, red, (unsigned)dice) ||
            !act(t, &first, &second, ring, red, (unsigned)dice >> 4) ||
            !act(t, &second, &first, ring, red, (unsigned)dice >> 8) ||
            !act(t, &second, &first, ring, red, (unsigned)dice >> 12))
            return second.hp <= 0;
        if (first.tile == spot) rest(&first);
        if (second.tile == spot) rest(&second);
    }
    const int lead = first.hp * second.full_hp - second.hp * first.full_hp;
    return lead == 0 ? draw(g) & 1 : lead > 0;
}

INLINE bool first_brawler_wins(generator *g, const duel_tables *t, uint64_t *rounds) {
    const uint64_t bits = draw(g);
    const int one = t->budgets[bits & 255], two = t->budgets[bits >> 8 & 255];
    const int lead = (int)(bits >> 16 & 3) + t->builds[one].maneuver - (int)(bits >> 18 & 3) -
                     t->builds[two].maneuver;
    const int seat = 2 * lead < (int)(bits >> 20 & 1), swap = (one ^ two) & -seat;
    return seat ^ first_to_act_wins(g, t, build(t, one ^ swap, two ^ swap, 8 * seat),
                                    build(t, two ^ swap, one ^ swap, 8 - 8 * seat),
                                    (int)(bits >> 21 & 3), bits >> 32, rounds);
}

static generator seeded(uint64_t first) {
    return (generator){first + 1, 0x9E3779B97F4A7C15, 0xD1B54A32D192ED03, 0x8CB92BA72F3D8DD7};
}

bench_brawls bench_scalar_brawls(uint64_t first, uint64_t count) {
    generator g = seeded(first);
    duel_tables tables;
    fill_duel_tables(&tables);
    uint64_t wins = 0, rounds = 0;
    for (uint64_t i = 0; i < count; i++) wins += first_brawler_wins(&g, &tables, &rounds);
    return (bench_brawls){wins, rounds};
}

uint64_t bench_scalar(bench_question question, uint64_t first, uint64_t count) {
    if (question == BENCH_BRAWL) return bench_scalar_brawls(first, count).wins;
    generator g = seeded(first);
    uint64_t wins = 0;
    if (question == BENCH_FIGHT_A)
        for (uint64_t i = 0; i < count; i++) wins += dragon_wins_ascending(&g);
    if (question == BENCH_FIGHT_B) {
        fight_tables tables = {0};
        fill_fight_tables(&tables);
        for (uint64_t i = 0; i < count; i++) wins += dragon_wins_against_cover(&g, &tables);
    }
    if (question == BENCH_PIG)
        for (uint64_t i = 0; i < count; i++) wins += first_player_wins_pig(&g);
    return wins;
}
