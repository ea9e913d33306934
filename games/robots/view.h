/* Robots: the rules' numbers, and what its agents see. docs/games/robots.md has the rules in full,
 * and parameters.c the parameters with their defaults.
 *
 * Each team rolls a budget and spends it, in secret, on a robot's attributes and features. From
 * then on nothing is hidden. The robots meet in pairs on a ring of nine tiles, which may have
 * spikes, a red tile or a healing spot. They take turns of two actions (move, attack or use a
 * feature) until one has no HP left. A bracket of single or double elimination finds the winner. */
#ifndef ROBOTS_VIEW_H
#define ROBOTS_VIEW_H

#include "board.h"
#include <playout/game.h>

enum { MOST_TEAMS = 16, MOST_POINTS = 300, MOST_SIDES = 20, MOST_ACTIONS = 4 };
enum { RING_NONE, RING_SPIKES, RING_RED_TILE, RING_HEALING, RINGS, RING_RANDOM = RINGS };
enum { BRACKET_SINGLE, BRACKET_DOUBLE, BRACKETS, BRACKET_RANDOM = BRACKETS };
enum { DURABILITY, OFFENSE, DEFENSE, MANEUVER, ATTRIBUTES };

/* The bits of a robot's traits: the features that it can still use, then what is in effect. */
enum {
    RANGED,
    ARMOR_PIERCING,
    KNOCKBACK,
    IMPROVED_MOVEMENT,
    FLIGHT,
    BARRIER,
    MAGNET,
    TELEPORT,
    REPAIR,
    WEIGHT,
    FEATURES,
    FLYING = FEATURES,
    SHIELDED, /* behind its barrier */
    WEIGHTED,
    HELD,    /* by a magnet */
    RESTING, /* it has stood on the healing spot since the round began */
};

/* An action that a feature gives is numbered one below that feature. */
enum {
    DO_PASS,
    DO_MOVE,
    DO_ATTACK,
    DO_FLIGHT,
    DO_BARRIER,
    DO_MAGNET,
    DO_TELEPORT,
    DO_REPAIR,
    DO_WEIGHT,
    ACTIONS
};

enum { DECIDE_BUILD, DECIDE_ACTION };
/* A build is 0 or 1 for each feature, then the points for each attribute. */
enum { FIRST_ATTRIBUTE_FIELD = FEATURES, BUILD_FIELDS = FEATURES + ATTRIBUTES };
enum { ACTION_FIELD, TILE_FIELD };

enum { SEE_HP, SEE_FULL_HP, SEE_OFFENSE, SEE_DEFENSE, SEE_MANEUVER, SEE_TRAITS, SEE_TILE };
/* ENEMY + SEE_HP is the enemy's HP, and so on. */
enum { OWN = 0, ENEMY = SEE_TILE + 1 };
enum {
    SEE_ACTIONS = 2 * ENEMY,
    SEE_STEPS,
    SEE_ADJACENT,
    SEE_ACTIONS_LEFT,
    SEE_MOVES_FIRST,
    SEE_ROUND,
    SEE_SPOT,
    SEE_RING,
    SEE_BRACKET,
    SEE_POINTS,
    SEE_GRANTED,
    OBSERVATIONS
};

/* What a team has before it builds. */
typedef struct {
    int dice;                        /* for its budget */
    int price;                       /* of all that it was granted */
    int features, bonus[ATTRIBUTES]; /* granted: a bit for each feature, and points */
} team_start;

typedef struct {
    bool duel;
    int teams, budget, budget_die, base_hp;
    int cost[FEATURES], feature_in_row[FEATURES];
    int ring, bracket, first_tile;
    int actions, max_rounds;
    int initiative_die, attack_die, dodge_die, repair_die;
    int min_damage, piercing, crash_damage;
    int spike_damage, red_damage, entry_healing, rest_healing, ring_period;
    team_start start[MOST_TEAMS];
    /* By battle, counted from 1: the next battle of its winner and of its loser; 0 for none. */
    uint8_t winner_goes[2 * MOST_TEAMS], loser_goes[2 * MOST_TEAMS];
} robots_rules;

/* One robot of a battle, in one vector of games. */
typedef struct {
    po_wide hp, full_hp, offense, defense, maneuver, traits, tile;
} fighter;

/* HP is at least 1, so without base HP a point must go to durability. */
static inline int least_durability(const robots_rules *rules) {
    return rules->base_hp == 0;
}

PO_INLINE po_mask has(const fighter *f, int trait) {
    return po_has_bit(f->traits, trait);
}

/* Nothing can target a robot behind a barrier, and only a ranged or flying robot one that flies. */
PO_INLINE po_mask can_target(po_wide traits, po_wide target_traits) {
    const po_mask earthbound = ~overlap(traits, po_all(1 << RANGED | 1 << FLYING));
    return ~overlap(target_traits, 1 << SHIELDED | member_if(FLYING, earthbound));
}

/* Armor-piercing lowers the target's defense, but not below 0. */
PO_INLINE po_wide defense_against(const fighter *attacker, const fighter *target,
                                  po_wide piercing) {
    po_wide pierced = po_only_if(piercing, has(attacker, ARMOR_PIERCING));
    return po_max(target->defense - pierced, po_all(0));
}

/* Defense counts against the ring's damage too. */
PO_INLINE po_wide ring_damage(const fighter *victim, po_wide damage) {
    return po_max(damage - victim->defense, po_all(0));
}

/* Whether a * b > c * d, for factors that are not negative. The products take 32 bits, so their
 * high halves are compared first. Flipping the sign bit compares the low ones as unsigned. */
PO_INLINE po_mask product_exceeds(po_wide a, po_wide b, po_wide c, po_wide d) {
    const po_wide high = po_high_product(a, b) - po_high_product(c, d),
                  sign_bit = po_all(INT16_MIN);
    return (high > 0) | ((high == 0) & ((a * b ^ sign_bit) > (c * d ^ sign_bit)));
}

/* Whether `one` has the larger fraction of its full HP. */
PO_INLINE po_mask is_healthier(const fighter *one, const fighter *other) {
    const po_wide hp = po_max(one->hp, po_all(0)), other_hp = po_max(other->hp, po_all(0));
    return product_exceeds(hp, other->full_hp, other_hp, one->full_hp);
}

#endif
