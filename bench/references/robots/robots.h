#ifndef BENCH_REFERENCES_ROBOTS_ROBOTS_H
#define BENCH_REFERENCES_ROBOTS_ROBOTS_H

#include "bench/references/reference.h"

enum {
    RANGED,
    PIERCING,
    KNOCKBACK,
    DIAGONAL,
    FLIGHT,
    BARRIER,
    MAGNET,
    TELEPORT,
    REPAIR,
    WEIGHT,
    FEATURES
};
enum { DURABILITY, OFFENSE, DEFENSE, MANEUVER, ATTRIBUTES };
enum { PLAIN, SPIKES, RED_TILE, HEALING, RINGS };
enum { RECORDED, BRAWLER, FLAILER };
enum { BUILD_DECISION, ACTION_DECISION };

/* The places of the metrics. Each seat has its budget and then its battles won. */
enum {
    BATTLES,
    ROUNDS,
    CAPPED_BATTLES,
    RICHEST_WINS,
    RING,
    BRACKET,
    OWNERS,
    WINNER_BY_RING = OWNERS + FEATURES,
    ROUNDS_BY_RING = WINNER_BY_RING + RINGS,
    SEATS = ROUNDS_BY_RING + RINGS,
};

typedef struct {
    int agent, dice, price;
    unsigned granted;
    int bonus[ATTRIBUTES];
    int wanted[FEATURES], wanted_count, weight[ATTRIBUTES], weight_sum;
} team;

/* Two dice that one draw decides, with the faces for each result. */
typedef struct {
    uint32_t results;
    uint8_t first[400], second[400];
} dice_pair;

typedef struct {
    bool duel;
    int teams, budget, base_hp, ring, bracket, low_tile, actions, max_rounds;
    int budget_die, repair_die, min_damage, piercing, crash_damage;
    int spike_damage, red_damage, entry_healing, rest_healing, ring_period;
    int cost[FEATURES];
    dice_pair budget_dice, initiative_dice, attack_dice;
    uint8_t distance[9][9], row_plus_column[9][9];
    unsigned steps[2][9]; /* without and with diagonals */
    team team[REF_MOST_SEATS];
} setup;

typedef struct {
    int seat, full_hp, offense, defense, maneuver;
    unsigned features;
} design;

void robots_configure(void *memory, const ref_scenario *scenario);
int robots_metric_place(const void *memory, const char *name);

/* Plays the game's next battle, and returns the winner's seat. */
int robots_battle(const setup *s, const design *lower, const design *higher, ref_game *game);

#endif
