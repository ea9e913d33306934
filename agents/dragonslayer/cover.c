/* Rolls the smallest die that is likely to make up the deficit, and keeps the big ones for later.
 */
#include "agents.h"

#include <string.h>

typedef struct {
    bool reroll;
    int dice;
    /* These three are for the dragon, and then for fighters. */
    int reach[2][MOST_DICE]; /* the largest deficit that a die covers */
    /* If no die covers a deficit of 15, one look-up gives the set of dice that are too small. */
    bool tabled[2];
    uint8_t too_small[2][16];
} cover_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const dragonslayer_rules *rules = setup->rules;
    cover_plan *plan = shared;
    double factor = po_real(setup->values, "factor");
    plan->reroll = po_int(setup->values, "reroll");
    plan->dice = rules->dice;
    for (int piece = DRAGON; piece <= FIRST_FIGHTER; piece++) {
        for (int die = 0; die < rules->dice; die++) {
            /* The nudge lets 1.1 * 10 be 11, as it is on paper. */
            double reach = factor > 0 ? rules->sides[piece][die] / factor + 1e-9 : PO_LANE_MAX;
            plan->reach[piece][die] = reach < PO_LANE_MAX ? (int)reach : PO_LANE_MAX;
            for (int deficit = 0; deficit < 16; deficit++)
                if (deficit > plan->reach[piece][die])
                    plan->too_small[piece][deficit] |= (uint8_t)(1 << die);
        }
        plan->tabled[piece] = plan->reach[piece][rules->dice - 1] < 15;
    }
    return PO_OK;
}

/* The smallest die in hand that is not too small, or else the largest. */
PO_INLINE po_wide smallest_other_than(po_wide hand, po_wide too_small) {
    po_wide enough = hand & ~too_small;
    po_wide up_to_smallest = enough ^ (enough - 1); /* all dice, if none is enough */
    return largest_die(hand & up_to_smallest);
}

static po_status decide(const void *shared, const po_turn *turn) {
    const cover_plan *plan = shared;
    if (turn->ask->decision == DECIDE_REROLL) {
        reroll_to_survive(plan->reroll, turn);
        return PO_OK;
    }
    const int piece = turn->ask->role != ROLE_DRAGON;
    const po_wide *hand = po_seen(turn, SEE_HAND, 0), *deficit = po_seen(turn, SEE_DEFICIT, 0);
    po_wide *move = turn->move[0];
    if (plan->tabled[piece]) {
        uint8_t too_small[16]; /* a copy, which no move can overwrite, stays in a register */
        memcpy(too_small, plan->too_small[piece], sizeof too_small);
        PO_UNROLLED
        PO_EACH (v, turn) {
            po_wide row = po_clamp(deficit[v], po_all(0), po_all(15));
            move[v] = smallest_other_than(hand[v], po_look_up_from_zero(too_small, row));
        }
        return PO_OK;
    }
    PO_EACH (v, turn) {
        po_wide too_small = {0};
        for (int die = 0; die < plan->dice; die++)
            too_small |= po_only_if(po_all(1 << die), deficit[v] > po_all(plan->reach[piece][die]));
        move[v] = smallest_other_than(hand[v], too_small);
    }
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"factor", PO_REAL, "2", 0, 20, .step = 0.25,
     .help = "a die covers a deficit if it has this many times as many sides"},
    REROLL_PARAMETER,
    {0},
};

const po_agent cover_agent =
    AGENT("cover", parameters, cover_plan, configure, decide,
          "the smallest unused die that covers the deficit, else the largest");
