/* What major powers fetch among appraisers, worked out from their effects so that it serves any
 * table of powers. */
#include "strategy.h"

#include <math.h>

/* The prices are for this first health, and for a game of at least this many rounds. */
enum { USUAL_HEALTH = 100, USUAL_ROUNDS = 3 };

/* The health that 100 of an effect is worth, for a whole game. In self-play under the default
 * rules, each price was moved the way that helped a lone seat, until they settled. Effects that no
 * default major power has on its own are priced like their nearest kin. */
static const struct {
    int duel, three, eight; /* players; the counts from three to eight lie on a line */
    bool is_percent;        /* so it grows with the players' health */
} prices[EFFECTS] =
    {
        [ENERGY] = {92, 76, 55},          [ATTACK_FLAT] = {117, 45, 42},
        [ATTACK_PCT] = {43, 24, 8, true}, [TAKEN_PCT] = {-43, -24, -8, true},
        [SHIELD] = {50, 66, 26},          [SHIELD_PCT] = {15, 15, 8, true},
        [ARMOR] = {62, 97, 126},          [THORNS_PCT] = {34, 11, 3, true},
        [TAX_PCT] = {0, 0, 0, true},      [HEAL] = {99, 206, 175},
        [LEECH_PCT] = {10, 38, 47, true}, [BOUNTY] = {0, 42, 177},
        [BANK_PCT] = {0, 0, 1, true},     [DAMAGE] = {117, 45, 42},
        [PIERCE] = {107, 111, 59},        [BREAK] = {20, 27, 9},
        [WEAKEN] = {30, 14, 3, true},     [SAP] = {46, 38, 28},
},
  price_of_revival = {26, 51, 85};

static double at_table(const auction_rules *rules, int duel, int three, int eight) {
    const double hundredths =
        rules->players == 2 ? duel : three + (eight - three) * (rules->players - 3) / 5.0;
    return hundredths / 100;
}

static double price_of(const auction_rules *rules, int effect) {
    return at_table(rules, prices[effect].duel, prices[effect].three, prices[effect].eight) *
           (prices[effect].is_percent ? (double)rules->health / USUAL_HEALTH : 1);
}

int market_value(const auction_rules *rules, const power *of) {
    double value = 0;
    for (int i = 0; i < of->effects; i++)
        value += of->amount[i] * price_of(rules, of->effect[i]) *
                 reach_percent(rules, of, of->effect[i]) / 100;
    int rounds = rules->rounds < USUAL_ROUNDS ? rules->rounds : USUAL_ROUNDS;
    if (of->active) {
        value -= of->energy_cost * price_of(rules, ENERGY) + of->health_cost * USUAL_ROUNDS;
        if (of->uses > 0 && of->uses < rounds) rounds = of->uses;
    }
    return (int)lround(value * rounds / USUAL_ROUNDS +
                       of->revive * at_table(rules, price_of_revival.duel, price_of_revival.three,
                                             price_of_revival.eight));
}
