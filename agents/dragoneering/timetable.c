/* Goes by the calendar: first it builds up, then it fights for knights, and last for renown. */
#include "habits.h"

typedef struct {
    habits own;
    int fight_from, clout_until, double_from;
} timetable_plan;

static po_status decide(const void *shared, const po_turn *turn) {
    const timetable_plan *plan = shared;
    if (turn->ask->decision == DECIDE_KNIGHT) return send_knight(&plan->own, turn);
    const situation now = situation_of(&plan->own, turn);
    const int round = turn->ask->facts[SEE_ROUND];
    const bool fights = round >= plan->fight_from || now.rounds_left == 0;
    PO_EACH (v, turn) {
        po_wide appeal[MOST_PLACES];
        for (int place = 0; place < now.places; place++)
            appeal[place] = -strength_to_slay(&now, v, place) * APPEAL_UNIT;
        add_whims(&now, v, appeal);
        wish wanted = {.hungry = po_when(round + 1 == plan->fight_from)};
        if (fights) wanted.dragon = best_dragon(&now, v, appeal, po_all(0), ANY_APPEAL);
        if (round >= plan->double_from)
            wanted.extra_dragon = best_dragon(&now, v, appeal, wanted.dragon, ANY_APPEAL);
        wanted.clout = wanted.extra_clout = po_when(round <= plan->clout_until);
        /* It expects to share the damage with one other fighter. */
        wanted.damage = seen_of(&now, SEE_DRAGON_ATTACK, v, wanted.dragon) >> 1;
        give_order(&now, v, &wanted);
    }
    return PO_OK;
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    timetable_plan *plan = shared;
    read_habits(&plan->own, setup);
    plan->fight_from = po_int(setup->values, "fight_from");
    plan->clout_until = po_int(setup->values, "clout_until");
    plan->double_from = po_int(setup->values, "double_from");
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"fight_from", PO_INT, "2", 1, MOST_ROUNDS,
     .help = "attacks from this round on, and always in the last; it eats just before"},
    {"clout_until", PO_INT, "1", 0, MOST_ROUNDS, .help = "fights for Clout up to this round"},
    {"double_from", PO_INT, "6", 1, MOST_ROUNDS + 1,
     .help = "buys a second attack from this round on"},
    HABIT_PARAMETERS("39", "2", "0", "7", "0.5", "1", "0"),
    {0},
};

const po_agent timetable_agent =
    AGENT("timetable", parameters, timetable_plan, configure, decide,
          "builds up, then attacks the weakest dragon for Clout, then for Glory, all by round");
