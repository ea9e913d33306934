/* Hits the leaders: each opponent near the top is attacked by how far it stands out. */
#include "strategy.h"

typedef struct {
    strategy shared;
    int depth;
} leveller_plan;

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    (void)error;
    leveller_plan *plan = memory;
    configure_strategy(&plan->shared, setup);
    plan->depth = po_int(setup->values, "depth");
    return PO_OK;
}

static void intend(const strategy *plan, situation *now) {
    now->shields = shields_by_place(plan, now);
    now->target = now->strongest;
}

static void attack(const strategy *shared, situation *now) {
    const leveller_plan *plan = (const leveller_plan *)shared;
    const po_wide level = now->most - percent_of(now->most, plan->depth), energy = now->energy;
    po_wide excess[MOST_PLAYERS], total = {0};
    for (int seat = 0; seat < now->players; seat++)
        total += excess[seat] = po_max(now->healths[seat] - level, po_all(0)) & now->opponent[seat];
    for (int seat = 0; seat < now->players; seat++)
        attack_seat(shared, now, po_all(seat + 1),
                    times_64ths(energy, in_64ths(excess[seat], total)));
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){intend, attack}, turn);
}

static const po_parameter parameters[] = {
    STRATEGY_PARAMETERS("few", "22", "28", "192", "73"),
    GUARD_PARAMETERS("65", "15", "8"),
    {"depth", PO_INT, "8", 0, 100, .step = 5,
     .help = "opponents within this percent of the strongest one's health share its attack"},
    {0},
};

const po_agent leveller_agent = {
    .size = sizeof(po_agent),
    .name = "leveller",
    .help = "attacks the opponents with the most health, in proportion to their lead",
    .parameters = parameters,
    .plan_size = sizeof(leveller_plan),
    .configure = configure,
    .decide = decide,
};
