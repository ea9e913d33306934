/* Finishes the weakest: an attack sized to kill, and what is left over on another opponent. */
#include "strategy.h"

typedef struct {
    strategy shared;
    int overkill, reach;
} finisher_plan;

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    (void)error;
    finisher_plan *plan = memory;
    configure_strategy(&plan->shared, setup);
    plan->overkill = po_int(setup->values, "overkill");
    plan->reach = po_int(setup->values, "reach");
    return PO_OK;
}

static void intend(const strategy *shared, situation *now) {
    const finisher_plan *plan = (const finisher_plan *)shared;
    now->shields = shields_by_place(shared, now);
    po_mask within_reach = now->least <= scaled(now->energy, plan->reach);
    now->target = po_select(within_reach, now->weakest, now->strongest);
}

static void attack(const strategy *shared, situation *now) {
    const finisher_plan *plan = (const finisher_plan *)shared;
    attack_seat(shared, now, now->target, scaled(now->least, plan->overkill));
    attack_seat(shared, now, now->strongest, now->energy);
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){intend, attack}, turn);
}

static const po_parameter parameters[] = {
    STRATEGY_PARAMETERS("value", "20", "52", "385", "79"),
    GUARD_PARAMETERS("53", "18", "13"),
    {"reach", PO_INT, "82", 50, 400, .step = 10,
     .help = "it goes for the weakest once that health is at most this percent of its own energy"},
    {"overkill", PO_INT, "126", 50, 400, .step = 10,
     .help = "percent of that health to attack with; the rest goes to the strongest"},
    {0},
};

const po_agent finisher_agent = {
    .size = sizeof(po_agent),
    .name = "finisher",
    .help = "kills the weakest opponent when it can, and spends the rest on the strongest",
    .parameters = parameters,
    .plan_size = sizeof(finisher_plan),
    .configure = configure,
    .decide = decide,
};
