/* Relies on damage that nothing stops: it gets close, takes off, and crashes on the enemy. */
#include "tactics.h"

typedef struct {
    strategy shared;
    int zeal;
} bomber_plan;

PO_INLINE choice choose(const situation *s) {
    const bomber_plan *plan = (const bomber_plan *)s->plan;
    const po_wide damage = po_all(s->plan->rules->crash_damage);
    const po_wide attack = mean_damage(s->plan, &s->own, &s->enemy) & may(s, DO_ATTACK);
    /* A crash takes the place of two attacks. */
    const po_mask pays =
        has(&s->own, WEIGHT) &
        ((scaled(blow(damage, &s->enemy), plan->zeal) > attack + attack) | (damage >= s->enemy.hp));
    const po_mask flying = has(&s->own, FLYING), armed = pays & has(&s->own, FLIGHT);
    choice c = engage(s);
    take_cover(s, &c, s->adjacent & ~armed);
    if (s->actions_left > 1) use(s, &c, s->adjacent & pays, DO_FLIGHT);
    use(s, &c, s->adjacent & flying, DO_WEIGHT);
    return minding_red(s, c);
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_by(choose, plan, turn);
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    bomber_plan *plan = shared;
    read_strategy(&plan->shared, setup);
    plan->zeal = read_factor(setup, "zeal");
    return PO_OK;
}

static const po_parameter parameters[] = {
    BUILD_PARAMETERS("weight/flight", 0, 0, 6, 4),
    RESERVE_PARAMETER("reserve", 1),
    {"zeal", PO_REAL, "1", 0, 4, .step = 0.25,
     .help = "it crashes when that damage, times this, is above that of two mean attacks"},
    {0},
};

const po_agent bomber_agent = {
    .size = sizeof(po_agent),
    .name = "bomber",
    .help = "takes off next to the enemy and crashes on it; without weight, dodges by flying",
    .parameters = parameters,
    .plan_size = sizeof(bomber_plan),
    .configure = configure,
    .decide = decide,
};
