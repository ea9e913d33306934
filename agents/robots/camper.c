/* Plays for time: mends, sits on the healing spot, and seeks a fight only when it is not ahead. */
#include "tactics.h"

typedef struct {
    strategy shared;
    int mend_at, patience;
} camper_plan;

PO_INLINE choice choose(const situation *s) {
    const camper_plan *plan = (const camper_plan *)s->plan;
    const po_wide missing = s->own.full_hp - s->own.hp, spot = po_bit(s->spot);
    const po_mask ahead = is_healthier(&s->own, &s->enemy);
    const po_mask waits = ahead | (s->round <= po_all(plan->patience));
    const po_mask has_camp =
        ring_is(s, RING_HEALING) & (s->spot != (po_lane)NO_TILE) & (s->spot != s->enemy.tile);
    const po_mask mends = missing >= po_all(plan->mend_at), camped = s->own.tile == s->spot;

    choice c = engage(s);
    const po_mask stays = (waits | (has_camp & camped & (missing > 0))) & ~may(s, DO_ATTACK);
    c.action &= ~stays;
    c.tile &= ~stays;
    const po_wide way = preferring(preferring(s->reach, tiles_beside(s->spot)), spot);
    go(s, &c, has_camp & ~camped & (mends | stays), way);
    use(s, &c, (mends & ~(has_camp & ~camped)) | (stays & (missing > 0)), DO_REPAIR);
    take_cover(s, &c, mends & s->adjacent);
    return minding_red(s, c);
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_by(choose, plan, turn);
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    camper_plan *plan = shared;
    read_strategy(&plan->shared, setup);
    plan->mend_at = po_int(setup->values, "mend_at");
    plan->patience = po_int(setup->values, "patience");
    return PO_OK;
}

static const po_parameter parameters[] = {
    BUILD_PARAMETERS("repair", 2, 2, 0, 6),
    RESERVE_PARAMETER("reserve", 8),
    {"mend_at", PO_INT, "2", 1, 20,
     .help =
         "with this many HP missing, it repairs or makes for the healing spot before it attacks"},
    {"patience", PO_INT, "1", 0, 50,
     .help = "rounds in which it lets the enemy come, even if not ahead"},
    {0},
};

const po_agent camper_agent = {
    .size = sizeof(po_agent),
    .name = "camper",
    .help =
        "lets the enemy come, mends, camps on the healing spot, and is content to win at the cap",
    .parameters = parameters,
    .plan_size = sizeof(camper_plan),
    .configure = configure,
    .decide = decide,
};
