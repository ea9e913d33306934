/* Shoots from afar, and ends its turn where the enemy must spend actions to reach it. */
#include "tactics.h"

typedef struct {
    strategy shared;
    int fear;
} kiter_plan;

PO_INLINE choice choose(const situation *s) {
    const kiter_plan *plan = (const kiter_plan *)s->plan;
    choice c = engage(s);
    if (s->actions_left > 1) return minding_red(s, c);

    const po_wide farthest = tiles_farthest_from(s->enemy.tile);
    const po_wide farther = po_select(s->adjacent, ~tiles_around(s->enemy.tile), farthest);
    const po_mask afraid = scaled(mean_damage(s->plan, &s->enemy, &s->own), plan->fear) >
                           mean_damage(s->plan, &s->own, &s->enemy);
    const po_mask outranges = has(&s->own, RANGED) & ~has(&s->enemy, RANGED);
    take_cover(s, &c, afraid & (s->adjacent | has(&s->enemy, RANGED)));
    go(s, &c, afraid & outranges, preferring(safe_reach(s) & farther, farthest));
    return minding_red(s, c);
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_by(choose, plan, turn);
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    kiter_plan *plan = shared;
    read_strategy(&plan->shared, setup);
    plan->fear = read_factor(setup, "fear");
    return PO_OK;
}

static const po_parameter parameters[] = {
    BUILD_PARAMETERS("ranged", 1, 7, 0, 2),
    RESERVE_PARAMETER("reserve", 3),
    {"fear", PO_REAL, "1", 0, 4, .step = 0.25,
     .help = "it backs off when the enemy's mean damage, times this, is above its own"},
    {0},
};

const po_agent kiter_agent = {
    .size = sizeof(po_agent),
    .name = "kiter",
    .help = "shoots from a distance, and spends its last action on getting away",
    .parameters = parameters,
    .plan_size = sizeof(kiter_plan),
    .configure = configure,
    .decide = decide,
};
