/* The baseline: it tosses a coin for war or harvest, and looks at no one else's legacies. */
#include "agents.h"

typedef struct {
    const fantos_rules *rules;
    double war;
    int home;
    bool defend, hire;
} raider_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const po_values *values = setup->values;
    *(raider_plan *)shared =
        (raider_plan){setup->rules, po_real(values, "war"), po_int(values, "home"),
                      po_int(values, "defend"), po_int(values, "hire")};
    setup->draws[DECIDE_TURN] = 1;
    return PO_OK;
}

static void choose_action(const raider_plan *plan, const po_turn *turn) {
    po_wide *action = turn->move[FIELD_ACTION];
    const double war = plan->rules->campaign ? plan->war : 1;
    if (war == 0 || war == 1) {
        PO_EACH (v, turn) action[v] = po_all(war == 1 ? ACT_WAR : ACT_HARVEST);
        return;
    }
    const po_draw draw = po_draw_at(turn->dice, 0);
    PO_EACH (v, turn)
        action[v] =
            po_select(po_chance(draw, v, turn->who[v], war), po_all(ACT_WAR), po_all(ACT_HARVEST));
}

static void task_all_but_last(const raider_plan *plan, const po_turn *turn) {
    const int places = plan->rules->places, home = plan->home;
    const po_wide *ready = po_seen(turn, SEE_READY, 0);
    po_column *tasks = turn->move + FIELD_FIRST_TASK;
    if (home == 0) {
        task_each(turn, tasks, places, ready);
        return;
    }
    PO_EACH (v, turn) {
        po_wide wanted = po_max(po_bit_count(ready[v]) - po_all(home), po_all(1));
        for (int place = 0; place < places; place++) {
            tasks[place][v] = po_only_if(bit_at(ready[v], place), wanted > 0);
            wanted -= tasks[place][v];
        }
    }
}

/* Unless it is ahead, it hires the first laborer in the table that alone takes the lead. */
static void hire_first_that_leads(const fantos_rules *rules, const po_turn *turn) {
    const int hand = rules->hand;
    PO_EACH (v, turn) {
        const po_wide behind = -seen(turn, SEE_LEAD, 0, v);
        const po_mask not_ahead = turn->who[v] & (behind >= 0);
        turn->move[0][v] = po_all(0);
        if (!po_any(not_ahead)) continue;
        best_so_far first = {.worth = po_all(-MOST_LABORER_ROWS)};
        for (int place = 0; place < hand; place++) {
            const labor_card card = card_at(rules, turn, place, v);
            consider(&first, card.playable & (card.boost > behind), -card.row, po_all(place + 1));
        }
        turn->move[0][v] = po_only_if(first.choice, not_ahead);
    }
}

static po_status decide(const void *shared, const po_turn *turn) {
    const raider_plan *plan = shared;
    switch (turn->ask->decision) {
    case DECIDE_TURN:
        choose_action(plan, turn);
        task_all_but_last(plan, turn);
        break;
    case DECIDE_DEFENCE:
        defend_with_all(plan->rules, plan->defend, turn);
        break;
    case DECIDE_HIRE:
        if (plan->hire)
            hire_first_that_leads(plan->rules, turn);
        else
            hire_no_one(turn);
        break;
    default:
        split_damage(plan->rules, DAMAGE_SPREAD, turn);
    }
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"war", PO_REAL, "0.5", 0, 1, .step = 0.1,
     .help = "campaign: the chance of a war, rather than a harvest"},
    {"home", PO_INT, "0", 0, MOST_DEALT,
     .help = "how many of its last legacies stay at home; one always goes"},
    {"defend", PO_BOOL, "true", .help = "defend with all untasked legacies, or with none"},
    {"hire", PO_BOOL, "true",
     .help = "unless ahead, hire the first laborer in the table that alone takes the lead"},
    {0},
};

const po_agent raider_agent =
    AGENT("raider", parameters, raider_plan, configure, decide,
          "wars or harvests at random, and takes damage from the legacy with the most shards");
