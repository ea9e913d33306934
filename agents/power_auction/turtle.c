/* Turtles within the tax: as many shields as it could afford to have left over. */
#include "strategy.h"

typedef struct {
    strategy shared;
    int risk, risk_at_edge;
} turtle_plan;

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    (void)error;
    turtle_plan *plan = memory;
    configure_strategy(&plan->shared, setup);
    plan->risk = po_int(setup->values, "risk");
    plan->risk_at_edge = po_int(setup->values, "risk_at_edge");
    return PO_OK;
}

static void intend(const strategy *shared, situation *now) {
    const turtle_plan *plan = (const turtle_plan *)shared;
    const po_mask first = now->health >= now->most, last = now->health <= now->least;
    const po_wide rate =
        po_all(now->turn->ask->facts[SEE_SHIELD_TAX]) + seen(now, SEE_PASSIVE + TAX_PCT, now->own);
    const po_wide bearable = po_select(first ^ last, percent_of(now->health, plan->risk_at_edge),
                                       percent_of(now->health, plan->risk));
    const po_wide tax_on_all = times_64ths(scaled(now->energy, 500), in_64ths(rate, po_all(500)));
    now->shields = po_select(tax_on_all > bearable,
                             times_64ths(now->energy, in_64ths(bearable, tax_on_all)), now->energy);
    now->shields &= ~(first & (now->opponents == 1));
    now->target = now->strongest;
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){intend}, turn);
}

static const po_parameter parameters[] = {
    STRATEGY_PARAMETERS("thin", "13", "45", "216", "72"),
    {"risk", PO_INT, "8", 0, 100, .step = 5,
     .help = "percent of its health that the tax may take if nobody attacks it"},
    {"risk_at_edge", PO_INT, "21", 0, 100, .step = 5,
     .help = "the same while it has the most or the least health, and so draws attacks"},
    {0},
};

const po_agent turtle_agent = {
    .size = sizeof(po_agent),
    .name = "turtle",
    .help = "raises all the shields whose tax it can bear, and hits the leader with the rest",
    .parameters = parameters,
    .plan_size = sizeof(turtle_plan),
    .configure = configure,
    .decide = decide,
};
