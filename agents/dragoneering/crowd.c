/* Nobody sees who fights where, so a crowd can only gather at the dragon that stands out. */
#include "habits.h"

typedef struct {
    habits own;
    int greed, fear, sloth; /* appeal for each point of renown, attack and health */
    int party, clout_below;
} crowd_plan;

static po_status decide(const void *shared, const po_turn *turn) {
    const crowd_plan *plan = shared;
    if (turn->ask->decision == DECIDE_KNIGHT) return send_knight(&plan->own, turn);
    const situation now = situation_of(&plan->own, turn);
    PO_EACH (v, turn) {
        po_wide appeal[MOST_PLACES];
        for (int place = 0; place < now.places; place++)
            appeal[place] = seen_at(&now, SEE_DRAGON_RENOWN, v, place) * po_all(plan->greed) -
                            seen_at(&now, SEE_DRAGON_ATTACK, v, place) * po_all(plan->fear) -
                            seen_at(&now, SEE_DRAGON_HEALTH, v, place) * po_all(plan->sloth);
        add_whims(&now, v, appeal);
        wish wanted = {.dragon = best_dragon(&now, v, appeal, po_all(0), ANY_APPEAL)};
        if (now.rounds_left == 0)
            wanted.extra_dragon = best_dragon(&now, v, appeal, wanted.dragon, ANY_APPEAL);
        const po_wide renown = seen_of(&now, SEE_DRAGON_RENOWN, v, wanted.dragon);
        wanted.clout = part_of(renown, plan->party) < po_all(plan->clout_below);
        wanted.damage = part_of(seen_of(&now, SEE_DRAGON_ATTACK, v, wanted.dragon), plan->party);
        give_order(&now, v, &wanted);
    }
    return PO_OK;
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    crowd_plan *plan = shared;
    read_habits(&plan->own, setup);
    plan->greed = appeal_of(setup->values, "greed");
    plan->fear = appeal_of(setup->values, "fear");
    plan->sloth = appeal_of(setup->values, "sloth");
    plan->party = fraction_of(1 / po_real(setup->values, "party"));
    plan->clout_below = po_int(setup->values, "clout_below");
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"greed", PO_REAL, "0", -2, 2, 0.25,
     .help = "a dragon's appeal for each point of its renown; below 0 it shuns the obvious prize"},
    {"fear", PO_REAL, "0.5", -2, 2, 0.25, .help = "appeal lost for each point of its attack"},
    {"sloth", PO_REAL, "2", -2, 2, 0.25, .help = "appeal lost for each point of its health left"},
    {"party", PO_REAL, "2", 1, MOST_PLAYERS, 0.5,
     .help = "the fighters that it expects, itself included"},
    {"clout_below", PO_INT, "6", 0, 100,
     .help = "fights for Clout if it expects less renown than this"},
    HABIT_PARAMETERS("39", "2", "0", "3", "0.5", "1", "0"),
    {0},
};

const po_agent crowd_agent =
    AGENT("crowd", parameters, crowd_plan, configure, decide,
          "attacks the most inviting dragon in every round, and counts on company");
