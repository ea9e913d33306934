/* The four simple fighting styles: kiter, trapper, bomber and camper. */
#include "tactics.h"

/* A style declares and uses only its own of these parameters. */
typedef struct {
    strategy shared;
    int fear, zeal, mend_at, patience;
} style_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    style_plan *plan = shared;
    read_strategy(&plan->shared, setup);
    plan->fear = read_factor(setup, "fear");
    plan->zeal = read_factor(setup, "zeal");
    plan->mend_at = po_int(setup->values, "mend_at");
    plan->patience = po_int(setup->values, "patience");
    return PO_OK;
}

/* The kiter shoots from afar, and ends its turn where the enemy must spend actions to reach it. */
PO_INLINE choice kiter_chooses(const situation *s) {
    const style_plan *plan = (const style_plan *)s->plan;
    choice c = engage(s);
    if (s->actions_left > 1) return avoiding_red(s, c);

    const po_wide farthest = tiles_farthest_from(s->enemy.tile);
    const po_wide farther = po_select(s->adjacent, ~tiles_around(s->enemy.tile), farthest);
    const po_mask afraid = scaled(mean_damage(s->plan, &s->enemy, &s->own), plan->fear) >
                           mean_damage(s->plan, &s->own, &s->enemy);
    const po_mask outranges = has(&s->own, RANGED) & ~has(&s->enemy, RANGED);
    take_cover(s, &c, afraid & (s->adjacent | has(&s->enemy, RANGED)));
    go(s, &c, afraid & outranges, preferring(safe_reach(s) & farther, farthest));
    return avoiding_red(s, c);
}

static po_status kiter_decides(const void *plan, const po_turn *turn) {
    return play_by(kiter_chooses, plan, turn);
}

static const po_parameter kiter_parameters[] = {
    BUILD_PARAMETERS("ranged", 1, 7, 0, 2),
    RESERVE_PARAMETER("reserve", 3),
    {"fear", PO_REAL, "1", 0, 4, .step = 0.25,
     .help = "it backs off when the enemy's mean damage, times this, is above its own"},
    {0},
};

const po_agent kiter_agent =
    AGENT("kiter", kiter_parameters, style_plan, configure, kiter_decides,
          "shoots from a distance, and spends its last action on getting away");

/* The trapper lines up across the centre, and pulls the enemy over the spikes. */
PO_INLINE choice trapper_chooses(const situation *s) {
    const style_plan *plan = (const style_plan *)s->plan;
    const po_mask can_pull = may(s, DO_MAGNET) & ~has(&s->enemy, WEIGHTED);
    const po_wide trap = po_only_if(
        scaled(counted_damage(spike_damage(s, &s->enemy), &s->enemy), plan->zeal), can_pull);
    const po_wide attack = po_only_if(mean_damage(s->plan, &s->own, &s->enemy), may(s, DO_ATTACK));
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
    return avoiding_red(s, c);
}

static po_status trapper_decides(const void *plan, const po_turn *turn) {
    return play_by(trapper_chooses, plan, turn);
}

static const po_parameter trapper_parameters[] = {
    BUILD_PARAMETERS("magnet", 1, 5, 0, 4),
    RESERVE_PARAMETER("reserve", 4),
    SPIKES_BUILD_PARAMETERS("magnet", 0, 0, 0, 10),
    RESERVE_PARAMETER("spikes_reserve", 1),
    {"zeal", PO_REAL, "1", 0, 4, .step = 0.25,
     .help =
         "what an HP lost to the spikes counts for, against one that an attack is likely to take"},
    {0},
};

const po_agent trapper_agent =
    AGENT("trapper", trapper_parameters, style_plan, configure, trapper_decides,
          "pulls the enemy into reach with a magnet, and across the spikes where there are any");

/* The bomber relies on damage that nothing stops: it gets close, takes off, and crashes down. */
PO_INLINE choice bomber_chooses(const situation *s) {
    const style_plan *plan = (const style_plan *)s->plan;
    const po_wide damage = po_all(s->plan->rules->crash_damage);
    const po_wide attack = po_only_if(mean_damage(s->plan, &s->own, &s->enemy), may(s, DO_ATTACK));
    /* A crash takes the place of two attacks. */
    const po_mask pays =
        has(&s->own, WEIGHT) &
        ((scaled(counted_damage(damage, &s->enemy), plan->zeal) > attack + attack) |
         (damage >= s->enemy.hp));
    const po_mask flying = has(&s->own, FLYING), armed = pays & has(&s->own, FLIGHT);
    choice c = engage(s);
    take_cover(s, &c, s->adjacent & ~armed);
    if (s->actions_left > 1) use(s, &c, s->adjacent & pays, DO_FLIGHT);
    use(s, &c, s->adjacent & flying, DO_WEIGHT);
    return avoiding_red(s, c);
}

static po_status bomber_decides(const void *plan, const po_turn *turn) {
    return play_by(bomber_chooses, plan, turn);
}

static const po_parameter bomber_parameters[] = {
    BUILD_PARAMETERS("weight/flight", 0, 0, 6, 4),
    RESERVE_PARAMETER("reserve", 1),
    {"zeal", PO_REAL, "1", 0, 4, .step = 0.25,
     .help = "it crashes when that damage, times this, is above that of two mean attacks"},
    {0},
};

const po_agent bomber_agent =
    AGENT("bomber", bomber_parameters, style_plan, configure, bomber_decides,
          "takes off next to the enemy and crashes on it; without weight, dodges by flying");

/* The camper repairs, sits on the healing spot, and seeks a fight only when it is not ahead. */
PO_INLINE choice camper_chooses(const situation *s) {
    const style_plan *plan = (const style_plan *)s->plan;
    const po_wide missing = s->own.full_hp - s->own.hp, spot = po_bit(s->spot);
    const po_mask ahead = is_healthier(&s->own, &s->enemy);
    const po_mask waits = ahead | (s->round <= po_all(plan->patience));
    const po_mask has_camp =
        ring_is(s, RING_HEALING) & (s->spot != (po_lane)NO_TILE) & (s->spot != s->enemy.tile);
    const po_mask mends = missing >= po_all(plan->mend_at), camped = s->own.tile == s->spot;

    choice c = engage(s);
    const po_mask stays = (waits | (has_camp & camped & (missing > 0))) & ~may(s, DO_ATTACK);
    pass(&c, stays);
    const po_wide way = preferring(preferring(s->reach, tiles_beside(s->spot)), spot);
    go(s, &c, has_camp & ~camped & (mends | stays), way);
    use(s, &c, (mends & ~(has_camp & ~camped)) | (stays & (missing > 0)), DO_REPAIR);
    take_cover(s, &c, mends & s->adjacent);
    return avoiding_red(s, c);
}

static po_status camper_decides(const void *plan, const po_turn *turn) {
    return play_by(camper_chooses, plan, turn);
}

static const po_parameter camper_parameters[] = {
    BUILD_PARAMETERS("repair", 2, 2, 0, 6),
    RESERVE_PARAMETER("reserve", 8),
    {"mend_at", PO_INT, "2", 1, 20,
     .help =
         "with this many HP missing, it repairs or makes for the healing spot before it attacks"},
    {"patience", PO_INT, "1", 0, 50,
     .help = "rounds in which it lets the enemy come, even if not ahead"},
    {0},
};

const po_agent camper_agent = AGENT(
    "camper", camper_parameters, style_plan, configure, camper_decides,
    "lets the enemy come, mends, camps on the healing spot, and is content to win at the cap");
