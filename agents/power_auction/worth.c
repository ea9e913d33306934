/* Rough values of powers, worked out from their effects so that they serve any table. */
#include "strategy.h"

/* A player expects to last about this many rounds, and to have this share of its first health. */
enum { LIFETIME = 5, USUAL_HEALTH_PERCENT = 70 };

/* A point of health is worth this many points of damage, which also help the other opponents. */
enum { DAMAGE_PER_HEALTH = 3 };

/* What 100 of an effect is worth in a round, in points of damage. The second number is for effects
 * that grow with the player's energy, and is given for an energy of 100. */
static const struct {
    int fixed, with_energy;
} worth_of[EFFECTS] = {
    [ENERGY] = {120, 0},  [ATTACK_FLAT] = {100, 0}, [ATTACK_PCT] = {0, 55}, [TAKEN_PCT] = {0, -100},
    [SHIELD] = {0, 0},    [SHIELD_PCT] = {0, 10},   [ARMOR] = {220, 0},     [THORNS_PCT] = {0, 8},
    [TAX_PCT] = {0, -20}, [HEAL] = {300, 0},        [LEECH_PCT] = {0, 100}, [BOUNTY] = {300, 0},
    [BANK_PCT] = {0, 2},  [DAMAGE] = {100, 0},      [PIERCE] = {120, 0},    [BREAK] = {15, 0},
    [WEAKEN] = {0, 25},   [SAP] = {50, 0},
};

/* Only some of a round's opponents are worth hurting. */
int reach_percent(const auction_rules *rules, const power *of, int effect) {
    return effect >= FIRST_AIMED && of->target == AT_ALL ? 100 + 25 * (rules->players - 2) : 100;
}

cast_worth estimated_cast(const auction_rules *rules, const power *of, int thrift) {
    cast_worth worth = {0};
    for (int i = 0; i < of->effects; i++) {
        const int effect = of->effect[i];
        const int amount = of->amount[i] * reach_percent(rules, of, effect) / 100;
        worth.fixed += amount * worth_of[effect].fixed / 100;
        worth.of_energy += amount * worth_of[effect].with_energy / 100;
        if (effect == SHIELD) worth.shields += amount;
        if (effect == TAX_PCT) worth.tax += amount;
    }
    if (of->active)
        worth.fixed -= of->energy_cost + of->health_cost * DAMAGE_PER_HEALTH * thrift / 100;
    return worth;
}

int estimated_value(const auction_rules *rules, const power *of) {
    const cast_worth once = estimated_cast(rules, of, 100);
    const int energy = rules->health * USUAL_HEALTH_PERCENT / 100;
    const int in_a_round = once.fixed + once.of_energy * energy / 100 + once.shields / 2;
    int rounds = rules->rounds < LIFETIME ? rules->rounds : LIFETIME;
    if (of->active && in_a_round < 0) rounds = 0;
    if (of->active && of->uses > 0 && of->uses < rounds) rounds = of->uses;
    return in_a_round * rounds / DAMAGE_PER_HEALTH + of->revive / 4;
}
