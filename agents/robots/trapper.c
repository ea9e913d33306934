/* Fights with the ring: lines up across the centre, and drags the enemy over the spikes. */
#include "tactics.h"

typedef struct {
    strategy shared;
    int zeal;
} trapper_plan;

PO_INLINE choice choose(const situation *s) {
    const trapper_plan *plan = (const trapper_plan *)s->plan;
    const po_wide trap = scaled(blow(spike_damage(s, &s->enemy), &s->enemy), plan->zeal) &
                         may(s, DO_MAGNET) & ~has(&s->enemy, WEIGHTED);
    const po_wide attack = mean_damage(s->plan, &s->own, &s->enemy) & may(s, DO_ATTACK);
    const po_wide lined_up = tiles_across_from(s->enemy.tile);
    const po_mask in_danger =
        has(&s->enemy, MAGNET) & (spike_damage(s, &s->own) > 0) & (s->own.tile != (po_lane)CENTRE);
    choice c = engage(s);
    take_cover(s, &c, in_danger);
    if (s->actions_left > 1)
        go(s, &c, trap > attack + attack, safe_reach(s) & lined_up);
    else
        use(s, &c, in_danger, DO_WEIGHT);
    use(s, &c, (trap > attack) & is_among(s->own.tile, lined_up), DO_MAGNET);
    return minding_red(s, c);
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_by(choose, plan, turn);
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    trapper_plan *plan = shared;
    read_strategy(&plan->shared, setup);
    plan->zeal = read_factor(setup, "zeal");
    return PO_OK;
}

static const po_parameter parameters[] = {
    BUILD_PARAMETERS("magnet", 1, 5, 0, 4),
    RESERVE_PARAMETER("reserve", 4),
    SPIKES_BUILD_PARAMETERS("magnet", 0, 0, 0, 10),
    RESERVE_PARAMETER("spikes_reserve", 1),
    {"zeal", PO_REAL, "1", 0, 4, .step = 0.25,
     .help =
         "what an HP lost to the spikes counts for, against one that an attack is likely to take"},
    {0},
};

const po_agent trapper_agent = {
    .size = sizeof(po_agent),
    .name = "trapper",
    .help = "pulls the enemy into reach with a magnet, and across the spikes where there are any",
    .parameters = parameters,
    .plan_size = sizeof(trapper_plan),
    .configure = configure,
    .decide = decide,
};
