/* Robots as its agents see it.
 *
 * Each team rolls a budget and spends it, in secret, on a robot's attributes and features. From
 * then on nothing is hidden. The robots meet in pairs on a ring of nine tiles, taking turns of two
 * actions until one is wrecked, and a knockout bracket finds the winner. */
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
    SHIELDED,
    WEIGHTED,
    HELD,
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

typedef struct {
    int dice;  /* for its budget */
    int price; /* of all that it was granted */
    int features, bonus[ATTRIBUTES];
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

/* One robot in a battle, held in registers. */
typedef struct {
    po_wide hp, full_hp, offense, defense, maneuver, traits, tile;
} fighter;

/* HP is at least 1, so without base HP a point must go to durability. */
static inline int least_durability(const robots_rules *rules) {
    return rules->base_hp == 0;
}

PO_INLINE po_wide trait(po_mask where, int bit) {
    return where & po_all(1 << bit);
}

/* Whether an attack or a magnet can find the target, distance aside. */
PO_INLINE po_mask can_target(po_wide traits, po_wide target_traits) {
    po_mask earthbound = (traits & (1 << RANGED | 1 << FLYING)) == 0;
    return (target_traits & (1 << SHIELDED | trait(earthbound, FLYING))) == 0;
}

PO_INLINE po_wide defense_against(const fighter *attacker, const fighter *target,
                                  po_wide piercing) {
    po_wide pierced = piercing & po_has_bit(attacker->traits, ARMOR_PIERCING);
    return po_max(target->defense - pierced, po_all(0));
}

PO_INLINE po_wide ring_damage(const fighter *victim, po_wide damage) {
    return po_max(damage - victim->defense, po_all(0));
}

/* Whether `one` has the larger fraction of its full HP. The products take 32 bits. */
PO_INLINE po_mask is_healthier(const fighter *one, const fighter *other) {
    po_wide hp = po_max(one->hp, po_all(0)), other_hp = po_max(other->hp, po_all(0));
    po_wide high = po_high_product(hp, other->full_hp) - po_high_product(other_hp, one->full_hp);
    po_mask low_is_larger =
        (hp * other->full_hp ^ PO_MISSING) > (other_hp * one->full_hp ^ PO_MISSING);
    return (high > 0) | ((high == 0) & low_is_larger);
}

#endif
