/* Agents that roll their dice in a fixed order. */
#include "agents.h"

typedef struct {
    bool reroll;
    int die[2][MOST_DICE]; /* for the dragon and for fighters, by round */
} order_plan;

/* For a game in which earlier dice may have been rolled out of order. */
static void first_unused(const int *order, const po_turn *turn) {
    const po_wide *hand = po_seen(turn, SEE_HAND, 0);
    PO_EACH (v, turn) {
        po_wide die = {0};
        for (int place = turn->ask->round; place >= 0; place--)
            po_set_if(&die, po_all(order[place]), po_has_bit(hand[v], order[place]));
        turn->move[0][v] = die;
    }
}

static po_status decide(const void *shared, const po_turn *turn) {
    const order_plan *plan = shared;
    if (turn->ask->decision == DECIDE_REROLL) {
        reroll_to_survive(plan->reroll, turn);
        return PO_OK;
    }
    const int *order = plan->die[turn->ask->role != ROLE_DRAGON];
    if (turn->imagined) {
        first_unused(order, turn);
        return PO_OK;
    }
    const po_wide die = po_all(order[turn->ask->round]);
    po_wide *move = turn->move[0];
    PO_UNROLLED
    PO_EACH (v, turn) move[v] = die;
    return PO_OK;
}

/* Starts at die `first` and moves by `step`, round the set. */
static po_status rotate(order_plan *plan, const po_agent_setup *setup, int first, int step) {
    int dice = ((const dragonslayer_rules *)setup->rules)->dice;
    plan->reroll = po_int(setup->values, "reroll");
    for (int round = 0; round < dice; round++)
        plan->die[0][round] = plan->die[1][round] = (dice + first + step * round) % dice;
    return PO_OK;
}

static po_status configure_ascending(void *plan, po_agent_setup *setup, po_error *error) {
    (void)error;
    return rotate(plan, setup, 0, 1);
}

static po_status configure_descending(void *plan, po_agent_setup *setup, po_error *error) {
    (void)error;
    return rotate(plan, setup, -1, -1);
}

/* Turns a list of sides into places in `set`; false if it is not an order of that set. */
static bool read_order(const po_values *values, const char *list, const uint8_t *set, int dice,
                       int *order) {
    unsigned used = 0;
    if (po_length(values, list) != dice) return false;
    for (int round = 0; round < dice; round++) {
        int die = 0;
        while (die < dice && (used >> die & 1 || set[die] != po_item(values, list, round))) die++;
        if (die == dice) return false;
        used |= 1U << die;
        order[round] = die;
    }
    return true;
}

static po_status configure_order(void *shared, po_agent_setup *setup, po_error *error) {
    const dragonslayer_rules *rules = setup->rules;
    order_plan *plan = shared;
    rotate(plan, setup, -1, 1);
    for (int piece = DRAGON; piece <= FIRST_FIGHTER; piece++) {
        const char *own = piece == DRAGON ? "dragon" : "knight";
        const char *list = po_is_set(setup->values, own) ? own : "dice";
        /* Fighters with other dice follow `dice` by rank: the k-th smallest for the k-th smallest.
         */
        const uint8_t *set = rules->sides[list == own ? piece : DRAGON];
        if (po_is_set(setup->values, list) &&
            !read_order(setup->values, list, set, rules->dice, plan->die[piece]))
            return PO_REFUSE(error, "agent order: %s=%s must name each of the %s's dice once", list,
                             po_text(setup->values, list), own);
    }
    return PO_OK;
}

static const po_parameter only_reroll[] = {REROLL_PARAMETER, {0}};

#define ORDER_OF(set) \
    2, MOST_SIDES, .fewest = 1, .most = MOST_DICE, .of = (set), .arrangement = PO_ORDER

static const po_parameter order_parameters[] = {
    {"dice", PO_INTS, NULL, ORDER_OF("dice"),
     .help = "the order for both roles; unless set, the largest die and then upwards"},
    {"dragon", PO_INTS, NULL, ORDER_OF("dice"),
     .help = "the order as the dragon, in place of dice"},
    {"knight", PO_INTS, NULL, ORDER_OF("knight_dice"),
     .help = "the order as a fighter, in place of dice"},
    REROLL_PARAMETER,
    {0},
};

const po_agent ascending_agent = AGENT("ascending", only_reroll, order_plan, configure_ascending,
                                       decide, "the smallest unused die");

const po_agent descending_agent = AGENT("descending", only_reroll, order_plan, configure_descending,
                                        decide, "the largest unused die");

const po_agent order_agent = AGENT("order", order_parameters, order_plan, configure_order, decide,
                                   "the dice in a fixed order");
