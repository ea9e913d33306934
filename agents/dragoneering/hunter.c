/* Counts on nobody: it builds up until it can slay a dragon alone, and keep all of the renown. */
#include "habits.h"

typedef struct {
    habits own;
    int reach, daring, least_renown;
} hunter_plan;

/* It attacks the richest dragon that it can slay and survive, and eats if a meal would bring one
 * within reach. In the last round there is nothing left to wait for. */
PO_INLINE wish choose_prey(const hunter_plan *plan, const situation *now, long v) {
    const po_wide strength = own_strength(now, v) + po_all(plan->reach);
    const po_wide endurance = seen(now, SEE_HEALTH, v) + po_all(plan->daring);
    const po_wide fed =
        seen(now, SEE_ATTACK, v) * po_all(now->own->rules->meal) + po_all(plan->reach);
    const po_mask last = po_when(now->rounds_left == 0);
    po_wide appeal[MOST_PLACES];
    wish wanted = {0};
    for (int place = 0; place < now->places; place++) {
        const po_wide needed = strength_to_slay(now, v, place);
        const po_wide renown = seen_at(now, SEE_DRAGON_RENOWN, v, place);
        const po_mask safe = seen_at(now, SEE_DRAGON_ATTACK, v, place) < endurance;
        const po_mask worthy = renown >= po_all(plan->least_renown);
        const po_mask prey = (strength >= needed) & ((safe & worthy) | last);
        appeal[place] = po_select(prey, renown * APPEAL_UNIT, -MOST_APPEAL - needed * APPEAL_UNIT);
        wanted.hungry |= worthy & (strength < needed) & (fed >= needed);
    }
    add_whims(now, v, appeal);
    const int floor = now->rounds_left ? -1 : ANY_APPEAL;
    wanted.dragon = best_dragon(now, v, appeal, po_all(0), floor);
    wanted.extra_dragon = po_only_if(best_dragon(now, v, appeal, wanted.dragon, floor), last);
    wanted.damage = seen_of(now, SEE_DRAGON_ATTACK, v, wanted.dragon);
    return wanted;
}

static po_status decide(const void *shared, const po_turn *turn) {
    const hunter_plan *plan = shared;
    if (turn->ask->decision == DECIDE_KNIGHT) return send_knight(&plan->own, turn);
    const situation now = situation_of(&plan->own, turn);
    PO_EACH (v, turn) {
        const wish wanted = choose_prey(plan, &now, v);
        give_order(&now, v, &wanted);
    }
    return PO_OK;
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    hunter_plan *plan = shared;
    read_habits(&plan->own, setup);
    plan->reach = po_int(setup->values, "reach");
    plan->daring = po_int(setup->values, "daring");
    plan->least_renown = po_int(setup->values, "least_renown");
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"reach", PO_INT, "0", 0, 30, .help = "also attacks a dragon that is this much too healthy"},
    {"daring", PO_INT, "11", 0, 30,
     .help = "also attacks one that hits this much too hard to survive"},
    {"least_renown", PO_INT, "0", 0, 100, .help = "leaves dragons that are worth less alone"},
    HABIT_PARAMETERS("0", "2", "1", "24", "0.9", "1", "0"),
    {0},
};

const po_agent hunter_agent =
    AGENT("hunter", parameters, hunter_plan, configure, decide,
          "trains and eats until it can slay a dragon alone, and always fights for Glory");
