/* NAME: a strategy for Dragonslayer, to be changed into yours.
 *
 *   playout describe dragonslayer                                its decisions and observations
 *   playout compare dragonslayer --seat 1 build/NAME.so random   which is better
 *
 * A po_wide holds one number of many games, and C's operators work on all of them at once. In place
 * of `if` there are masks, which comparisons give, and po_select. plugins.md is the guide. */
#include <playout/module.h>

/* Set it as NAME.so:behind=5, or let `playout optimize` find it. */
static const po_parameter parameters[] = {
    {"behind", PO_INT, "3", 0, 20, .help = "rolls its largest die from this deficit on"},
    {0},
};

/* All that is worked out before play. It is shared by all threads, and holds no po_wide. */
typedef struct {
    int behind;
    int die_decision, hand, deficit;
} strategy;

static po_status configure(void *plan, po_agent_setup *setup, po_error *error) {
    strategy *own = plan;
    own->behind = po_int(setup->values, "behind");
    own->die_decision = po_find_decision(setup->schema, "die");
    own->hand = po_find_observation(setup->schema, "hand");
    own->deficit = po_find_observation(setup->schema, "deficit");
    if (own->die_decision < 0 || own->hand < 0 || own->deficit < 0)
        return PO_REFUSE(error, "NAME needs a decision 'die', and to see 'hand' and 'deficit'");
    return PO_OK;
}

/* Answers one decision in a few hundred games. An illegal move stops the run, and says why. */
static po_status decide(const void *plan, const po_turn *turn) {
    const strategy *own = plan;
    po_wide *move = turn->move[0];
    if (turn->ask->decision != own->die_decision) {
        PO_EACH (v, turn) move[v] = po_all(0); /* never pays to roll again */
        return PO_OK;
    }
    /* A hand has a bit for each of up to 8 unused dice, smallest first. */
    const po_wide *hand = po_seen(turn, own->hand, 0), *deficit = po_seen(turn, own->deficit, 0);
    PO_EACH (v, turn) {
        po_wide smallest = po_lowest_bit(hand[v]);
        po_wide largest = po_nth_bit(hand[v], 8, po_bit_count(hand[v]) - 1);
        move[v] = po_select(deficit[v] >= po_all(own->behind), largest, smallest);
    }
    return PO_OK;
}

static const po_agent agent = {
    .size = sizeof(po_agent),
    .name = "NAME",
    .help = "the smallest die, until it falls behind",
    .parameters = parameters,
    .plan_size = sizeof(strategy),
    .configure = configure,
    .decide = decide,
};

PO_MODULE(.agents_for = "dragonslayer", .agents = (const po_agent *const[]){&agent, NULL});
