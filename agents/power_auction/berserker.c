/* Burns health: what it has above the others only draws attacks, so it is spent as energy. */
#include "strategy.h"

typedef struct {
    strategy shared;
    int burn, keep;
} berserker_plan;

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    (void)error;
    berserker_plan *plan = memory;
    configure_strategy(&plan->shared, setup);
    plan->burn = po_int(setup->values, "burn");
    plan->keep = po_int(setup->values, "keep");
    return PO_OK;
}

static void intend(const strategy *shared, situation *now) {
    const berserker_plan *plan = (const berserker_plan *)shared;
    const po_wide spare = po_max(now->health - scaled(now->most, plan->keep), po_all(0));
    now->to_burn = percent_of(spare, plan->burn) & (now->opponents > 1);
    now->shields = shields_by_place(shared, now);
    now->target = now->strongest;
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){intend}, turn);
}

static const po_parameter parameters[] = {
    STRATEGY_PARAMETERS("bargain", "20", "23", "215", "92"),
    GUARD_PARAMETERS("22", "16", "5"),
    {"keep", PO_INT, "65", 0, 200, .step = 10,
     .help = "percent of the strongest opponent's health that it keeps for itself"},
    {"burn", PO_INT, "42", 0, 100, .step = 10,
     .help = "percent of its health above that to burn, as far as the game allows"},
    {0},
};

const po_agent berserker_agent = {
    .size = sizeof(po_agent),
    .name = "berserker",
    .help = "burns its spare health as energy, and throws it all at the leader",
    .parameters = parameters,
    .plan_size = sizeof(berserker_plan),
    .configure = configure,
    .decide = decide,
};
