/* Weighs every way to split its legacies between an action and the guard at home, by the shards
 * that it expects to gain now and to lose to the next attack. Defence and hiring use the same
 * reckoning. */
#include "forces.h"

#include <math.h>

/* Beyond this many places, legacies are tried in groups. */
enum { MOST_GROUPS = 5, WORST = -PO_LANE_MAX };

typedef struct {
    point_scale scale;
    double caution, wear, grief, spite, envy, patience;
    int doubt, groups, damage;
} general_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const fantos_rules *rules = setup->rules;
    const po_values *values = setup->values;
    general_plan *plan = shared;
    plan->scale = scale_for(rules);
    plan->caution = po_real(values, "caution");
    plan->wear = po_real(values, "wear");
    plan->grief = po_real(values, "grief");
    plan->spite = po_real(values, "spite");
    plan->envy = rules->players == 2 ? 1 : po_real(values, "envy");
    plan->patience = po_real(values, "patience");
    plan->doubt = (int)fmin(po_real(values, "doubt") * plan->scale.spread, MOST_POINTS);
    plan->groups = rules->places < MOST_GROUPS ? rules->places : MOST_GROUPS;
    plan->damage = po_int(values, "damage");
    return PO_OK;
}

/* The weights of one decision. */
typedef struct {
    po_wide doubt, wear, grief;
} weights;

static weights weights_for(const general_plan *plan, const po_turn *turn) {
    const int turns = turns_left(plan->scale.rules, turn->ask);
    return (weights){po_all(turn->ask->decision == DECIDE_HIRE ? 0 : plan->doubt),
                     po_all(weight(plan->wear * turns)), po_all(weight(plan->grief * turns))};
}

/* One side of a war. */
typedef struct {
    force army;
    po_wide bank;
    po_wide spite; /* for a rival: what its loss is worth beside one's own gain */
} war_side;

PO_INLINE war_side rival_side(const general_plan *plan, const po_turn *turn, int seat, force army,
                              long v) {
    const po_wide bank = seen(turn, SEE_BANKS, seat, v);
    po_mask richest = po_when(true);
    for (int other = 0; other < plan->scale.rules->players; other++)
        if (other != turn->ask->seat) richest &= bank >= seen(turn, SEE_BANKS, other, v);
    return (war_side){army, points(&plan->scale, bank),
                      po_select(richest, po_all(weight(plan->envy)), po_all(weight(plan->spite)))};
}

PO_INLINE war_side foe_side(const general_plan *plan, const po_turn *turn, int army, long v) {
    return rival_side(plan, turn, turn->ask->facts[SEE_FOE] - 1,
                      force_of(&plan->scale, turn, foe_roster, seen(turn, army, 0, v), v), v);
}

/* The mean of max(x, 0) when dice add noise to x, approximated by three straight lines. */
PO_INLINE po_wide expected_excess(const weights *w, po_wide x) {
    return po_max(po_max(x, (x + w->doubt) >> 1), po_all(0));
}

/* What the loser of a war pays the winner, and what it feels it has lost. */
typedef struct {
    po_wide paid, harm;
} war_loss;

PO_INLINE war_loss loss_of(const weights *w, const war_side *loser, po_wide margin) {
    const po_wide damage = expected_excess(w, margin);
    const po_wide past_slack = expected_excess(w, margin - loser->army.slack);
    const po_wide past_army = expected_excess(w, margin - loser->army.shards);
    const po_wide unpaid = expected_excess(w, margin - loser->army.shards - loser->bank);
    return (war_loss){damage - unpaid, weigh(damage - past_army, w->wear) +
                                           weigh(past_slack - past_army, w->grief) + past_army -
                                           unpaid};
}

/* The shards that a war or a harvest should bring in, and its worth with all harm counted. */
typedef struct {
    po_wide takings, worth;
} prospect;

static prospect war_prospect(const weights *w, const war_side *own, const war_side *foe,
                             po_wide lead) {
    lead = po_clamp(lead, po_all(-MOST_POINTS), po_all(MOST_POINTS));
    const war_loss theirs = loss_of(w, foe, lead), mine = loss_of(w, own, -lead);
    return (prospect){theirs.paid, theirs.paid + weigh(theirs.harm, foe->spite) - mine.harm -
                                       weigh(mine.paid, foe->spite)};
}

/* Every subset of the groups of untasked legacies; subset i's complement is count - 1 - i. */
static int list_forces(const general_plan *plan, const po_turn *turn, long v, force *subsets) {
    const po_wide ready = seen(turn, SEE_READY, 0, v);
    int count = 1;
    subsets[0] = (force){0};
    for (int first = 0; first < plan->groups; first++, count *= 2) {
        force group = {0};
        for (int place = first; place < plan->scale.rules->places; place += MOST_GROUPS)
            group = joined(group, force_at(&plan->scale, turn, own_roster, place, ready, v));
        for (int i = 0; i < count; i++) subsets[count + i] = joined(subsets[i], group);
    }
    return count;
}

/* What it would cost if the seat before attacked with all its legacies. That seat is not expected
 * to start a war that it would lose. */
static po_wide risk_at_home(const general_plan *plan, const weights *w, const war_side *home,
                            const war_side *raider) {
    const po_wide lead = defence_of(&plan->scale, home->army) - raider->army.war_score;
    return po_only_if(po_max(-war_prospect(w, home, raider, lead).worth, po_all(0)),
                      raider->army.set != 0);
}

/* The best set of legacies to task, with the action in the bits above it. */
static po_wide best_turn(const general_plan *plan, const weights *w, const po_turn *turn, long v) {
    const point_scale *scale = &plan->scale;
    const int before = (turn->ask->seat + scale->rules->players - 1) % scale->rules->players;
    const roster theirs = {SEE_ALL_WAR, SEE_ALL_HARVEST, SEE_ALL_SHARDS,
                           before * scale->rules->places};
    const war_side raider =
        rival_side(plan, turn, before, force_of(scale, turn, theirs, po_all(-1), v), v);
    const war_side target = foe_side(plan, turn, SEE_FOE_READY, v);
    const po_wide bank = points(scale, seen(turn, SEE_BANK, 0, v));
    const po_wide caution =
        po_all(weight(plan->caution * home_is_at_risk(scale->rules, turn->ask)));
    force subsets[1 << MOST_GROUPS];
    const int count = list_forces(plan, turn, v, subsets);
    best_so_far best = {po_all(WORST), po_all(0)};
    for (int i = count - 1; i > 0; i--) {
        const war_side away = {subsets[i], .bank = bank};
        const prospect by_action[] = {
            [ACT_WAR] = war_prospect(w, &away, &target,
                                     away.army.war_score - defence_of(scale, target.army)),
            [ACT_HARVEST] = {away.army.crop, away.army.crop}};
        for (int action = ACT_HARVEST; action >= ACT_WAR; action--) {
            const war_side home = {subsets[count - 1 - i],
                                   .bank = bank + by_action[action].takings};
            consider(&best, away.army.set != 0,
                     by_action[action].worth -
                         weigh(risk_at_home(plan, w, &home, &raider), caution),
                     away.army.set | po_all(action << MOST_PLACES));
        }
    }
    const war_side all_home = {subsets[count - 1], .bank = bank};
    consider(&best, po_when(true), -weigh(risk_at_home(plan, w, &all_home, &raider), caution),
             po_all(ACT_PASS << MOST_PLACES));
    return best.choice;
}

static po_wide best_defence(const general_plan *plan, const weights *w, const po_turn *turn,
                            long v) {
    const war_side foe = foe_side(plan, turn, SEE_FOE_ARMY, v);
    const po_wide bank = points(&plan->scale, seen(turn, SEE_BANK, 0, v));
    force subsets[1 << MOST_GROUPS];
    best_so_far best = {po_all(WORST), po_all(0)};
    for (int i = list_forces(plan, turn, v, subsets) - 1; i >= 0; i--) {
        const war_side own = {subsets[i], .bank = bank};
        const po_wide lead = defence_of(&plan->scale, own.army) - foe.army.war_score;
        consider(&best, po_when(true), war_prospect(w, &own, &foe, lead).worth, own.army.set);
    }
    return best.choice;
}

PO_INLINE po_wide signed_points(const point_scale *scale, po_wide shards) {
    return points(scale, po_max(shards, po_all(0))) - points(scale, po_max(-shards, po_all(0)));
}

/* A card is kept unless it gains more now than a multiple of its boost, which shrinks to nothing as
 * the game runs out. */
static po_wide best_hire(const general_plan *plan, const weights *w, const po_turn *turn, long v) {
    const point_scale *scale = &plan->scale;
    const fantos_rules *rules = scale->rules;
    const po_wide bank = seen(turn, SEE_BANK, 0, v), lead = seen(turn, SEE_LEAD, 0, v);
    const po_wide patience =
        po_all(weight(plan->patience * turns_left(rules, turn->ask) / rules->rounds));
    const war_side foe = foe_side(plan, turn, SEE_FOE_ARMY, v);
    war_side own = {force_of(scale, turn, own_roster, seen(turn, SEE_ARMY, 0, v), v),
                    .bank = points(scale, bank)};
    best_so_far best = {war_prospect(w, &own, &foe, signed_points(scale, lead)).worth, po_all(0)};
    for (int place = 0; place < rules->hand; place++) {
        const labor_card card = card_at(rules, turn, place, v);
        own.bank = points(scale, bank - card.cost);
        const po_wide worth =
            war_prospect(w, &own, &foe, signed_points(scale, lead + card.boost)).worth;
        consider(&best, card.playable,
                 worth - points(scale, card.cost) - weigh(points(scale, card.boost), patience),
                 po_all(place + 1));
    }
    return best.choice;
}

static void decide_in_campaign(const general_plan *plan, const po_turn *turn) {
    const weights w = weights_for(plan, turn);
    const int places = plan->scale.rules->places, decision = turn->ask->decision;
    PO_EACH (v, turn) {
        if (!po_any(turn->who[v])) continue;
        if (decision == DECIDE_TURN) {
            const po_wide choice = best_turn(plan, &w, turn, v);
            turn->move[FIELD_ACTION][v] = choice >> MOST_PLACES;
            task(turn->move + FIELD_FIRST_TASK, places, v, choice);
        } else if (decision == DECIDE_DEFENCE) {
            task(turn->move, places, v, best_defence(plan, &w, turn, v));
        } else {
            turn->move[0][v] = best_hire(plan, &w, turn, v);
        }
    }
}

static po_status decide(const void *shared, const po_turn *turn) {
    const general_plan *plan = shared;
    const fantos_rules *rules = plan->scale.rules;
    if (turn->ask->decision == DECIDE_DAMAGE)
        split_damage(rules, plan->damage, turn);
    else if (rules->campaign)
        decide_in_campaign(plan, turn);
    else
        fight_lone_war(rules, turn);
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"caution", PO_REAL, "0.6", 0, 2, .step = 0.1,
     .help = "the weight of the next attack on its home, beside this turn's gain"},
    {"wear", PO_REAL, "0.025", 0, 1, .step = 0.025,
     .help = "the cost of a shard lost by a legacy, for each turn left"},
    {"grief", PO_REAL, "2", 0, 4, .step = 0.25,
     .help = "the further cost of a discarded legacy, for each turn left"},
    {"spite", PO_REAL, "0.1", 0, 1, .step = 0.1,
     .help = "what a rival's loss is worth, beside its own gain"},
    {"envy", PO_REAL, "0.6", 0, 1.5, .step = 0.1,
     .help = "the same for the richest rival; always 1 with two players"},
    {"doubt", PO_REAL, "0.25", 0, 4, .step = 0.25,
     .help = "how far it expects dice and cards to move a margin, in deviations of the dice"},
    {"patience", PO_REAL, "2", 0, 4, .step = 0.25,
     .help = "what a card must gain at the start, in multiples of its boost; none at the end"},
    DAMAGE_PARAMETER("triage"),
    {0},
};

const po_agent general_agent =
    AGENT("general", parameters, general_plan, configure, decide,
          "weighs every army, guard, defence and hire by the shards that it expects of them");
