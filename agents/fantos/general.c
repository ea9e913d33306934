/* Weighs every way to split its legacies between an action and the guard at home, by the shards
 * that it expects to gain now and to lose to the next attack. Defence and hiring use the same
 * reckoning. */
#include "forces.h"

#include <math.h>

/* Beyond this many places, legacies are tried in groups. */
enum { MOST_GROUPS = 5, WORST = -PO_LANE_MAX };

typedef struct {
    gauge gauge;
    double caution, wear, grief, spite, envy, patience;
    int doubt, groups, damage;
} general_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const fantos_rules *rules = setup->rules;
    const po_values *values = setup->values;
    general_plan *plan = shared;
    plan->gauge = gauge_for(rules);
    plan->caution = po_real(values, "caution");
    plan->wear = po_real(values, "wear");
    plan->grief = po_real(values, "grief");
    plan->spite = po_real(values, "spite");
    plan->envy = rules->players == 2 ? 1 : po_real(values, "envy");
    plan->patience = po_real(values, "patience");
    plan->doubt = (int)fmin(po_real(values, "doubt") * plan->gauge.spread, MOST_POINTS);
    plan->groups = rules->places < MOST_GROUPS ? rules->places : MOST_GROUPS;
    plan->damage = po_int(values, "damage");
    return PO_OK;
}

/* The weights of one decision. */
typedef struct {
    po_wide doubt, wear, grief;
} outlook;

static outlook outlook_for(const general_plan *plan, const po_turn *turn) {
    const int turns = turns_left(plan->gauge.rules, turn->ask);
    return (outlook){po_all(turn->ask->decision == DECIDE_HIRE ? 0 : plan->doubt),
                     po_all(weight(plan->wear * turns)), po_all(weight(plan->grief * turns))};
}

/* One side of a war. */
typedef struct {
    force army;
    po_wide bank;
    po_wide spite; /* for a rival: what its loss is worth beside one's own gain */
} camp;

PO_INLINE camp rival_camp(const general_plan *plan, const po_turn *turn, int seat, force army,
                          long v) {
    const po_wide bank = seen(turn, SEE_BANKS, seat, v);
    po_mask richest = po_when(true);
    for (int other = 0; other < plan->gauge.rules->players; other++)
        if (other != turn->ask->seat) richest &= bank >= seen(turn, SEE_BANKS, other, v);
    return (camp){army, points(&plan->gauge, bank),
                  po_select(richest, po_all(weight(plan->envy)), po_all(weight(plan->spite)))};
}

PO_INLINE camp foe_camp(const general_plan *plan, const po_turn *turn, int army, long v) {
    return rival_camp(plan, turn, turn->ask->facts[SEE_FOE] - 1,
                      force_of(&plan->gauge, turn, foe_roster, seen(turn, army, 0, v), v), v);
}

/* The mean of max(x, 0) once dice have blurred x, as three straight pieces. */
PO_INLINE po_wide expected_excess(const outlook *o, po_wide x) {
    return po_max(po_max(x, (x + o->doubt) >> 1), po_all(0));
}

typedef struct {
    po_wide paid, harm;
} toll;

PO_INLINE toll toll_on(const outlook *o, const camp *loser, po_wide margin) {
    const po_wide damage = expected_excess(o, margin);
    const po_wide past_slack = expected_excess(o, margin - loser->army.slack);
    const po_wide past_army = expected_excess(o, margin - loser->army.shards);
    const po_wide unpaid = expected_excess(o, margin - loser->army.shards - loser->bank);
    return (toll){damage - unpaid, weigh(damage - past_army, o->wear) +
                                       weigh(past_slack - past_army, o->grief) + past_army -
                                       unpaid};
}

typedef struct {
    po_wide takings, worth;
} prospect;

static prospect war_prospect(const outlook *o, const camp *own, const camp *foe, po_wide lead) {
    lead = po_clamp(lead, po_all(-MOST_POINTS), po_all(MOST_POINTS));
    const toll theirs = toll_on(o, foe, lead), mine = toll_on(o, own, -lead);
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
        for (int place = first; place < plan->gauge.rules->places; place += MOST_GROUPS)
            group = joined(group, force_at(&plan->gauge, turn, own_roster, place, ready, v));
        for (int i = 0; i < count; i++) subsets[count + i] = joined(subsets[i], group);
    }
    return count;
}

typedef struct {
    po_wide worth, choice;
} best_so_far;

PO_INLINE void consider(best_so_far *best, po_mask allowed, po_wide worth, po_wide choice) {
    const po_mask better = allowed & (worth > best->worth);
    best->worth = po_select(better, worth, best->worth);
    best->choice = po_select(better, choice, best->choice);
}

/* What an attack with all that the raider has would cost. It would not start a losing one. */
static po_wide risk_at_home(const general_plan *plan, const outlook *o, const camp *home,
                            const camp *raider) {
    const po_wide lead = defence_of(&plan->gauge, home->army) - raider->army.might;
    return po_max(-war_prospect(o, home, raider, lead).worth, po_all(0)) & (raider->army.set != 0);
}

static po_wide best_turn(const general_plan *plan, const outlook *o, const po_turn *turn, long v) {
    const gauge *g = &plan->gauge;
    const int before = (turn->ask->seat + g->rules->players - 1) % g->rules->players;
    const roster theirs = {SEE_ALL_WAR, SEE_ALL_HARVEST, SEE_ALL_SHARDS, before * g->rules->places};
    const camp raider = rival_camp(plan, turn, before, force_of(g, turn, theirs, po_all(-1), v), v);
    const camp target = foe_camp(plan, turn, SEE_FOE_READY, v);
    const po_wide bank = points(g, seen(turn, SEE_BANK, 0, v));
    const po_wide caution = po_all(weight(plan->caution * home_is_at_risk(g->rules, turn->ask)));
    force subsets[1 << MOST_GROUPS];
    const int count = list_forces(plan, turn, v, subsets);
    best_so_far best = {po_all(WORST), po_all(0)};
    for (int i = count - 1; i > 0; i--) {
        const camp away = {subsets[i], .bank = bank};
        const prospect by_action[] = {
            [ACT_WAR] =
                war_prospect(o, &away, &target, away.army.might - defence_of(g, target.army)),
            [ACT_HARVEST] = {away.army.crop, away.army.crop}};
        for (int action = ACT_HARVEST; action >= ACT_WAR; action--) {
            const camp home = {subsets[count - 1 - i], .bank = bank + by_action[action].takings};
            consider(&best, away.army.set != 0,
                     by_action[action].worth -
                         weigh(risk_at_home(plan, o, &home, &raider), caution),
                     away.army.set | po_all(action << MOST_PLACES));
        }
    }
    const camp all_home = {subsets[count - 1], .bank = bank};
    consider(&best, po_when(true), -weigh(risk_at_home(plan, o, &all_home, &raider), caution),
             po_all(ACT_PASS << MOST_PLACES));
    return best.choice;
}

static po_wide best_defence(const general_plan *plan, const outlook *o, const po_turn *turn,
                            long v) {
    const camp foe = foe_camp(plan, turn, SEE_FOE_ARMY, v);
    const po_wide bank = points(&plan->gauge, seen(turn, SEE_BANK, 0, v));
    force subsets[1 << MOST_GROUPS];
    best_so_far best = {po_all(WORST), po_all(0)};
    for (int i = list_forces(plan, turn, v, subsets) - 1; i >= 0; i--) {
        const camp own = {subsets[i], .bank = bank};
        const po_wide lead = defence_of(&plan->gauge, own.army) - foe.army.might;
        consider(&best, po_when(true), war_prospect(o, &own, &foe, lead).worth, own.army.set);
    }
    return best.choice;
}

PO_INLINE po_wide signed_points(const gauge *g, po_wide shards) {
    return points(g, po_max(shards, po_all(0))) - points(g, po_max(-shards, po_all(0)));
}

/* A card is kept unless it gains more now than a multiple of its boost, which shrinks to nothing as
 * the game runs out. */
static po_wide best_hire(const general_plan *plan, const outlook *o, const po_turn *turn, long v) {
    const gauge *g = &plan->gauge;
    const fantos_rules *rules = g->rules;
    const po_wide bank = seen(turn, SEE_BANK, 0, v), lead = seen(turn, SEE_LEAD, 0, v);
    const po_wide patience =
        po_all(weight(plan->patience * turns_left(rules, turn->ask) / rules->rounds));
    const camp foe = foe_camp(plan, turn, SEE_FOE_ARMY, v);
    camp own = {force_of(g, turn, own_roster, seen(turn, SEE_ARMY, 0, v), v),
                .bank = points(g, bank)};
    best_so_far best = {war_prospect(o, &own, &foe, signed_points(g, lead)).worth, po_all(0)};
    for (int card = 0; card < rules->hand; card++) {
        const po_wide row = seen(turn, SEE_CARDS, card, v);
        const po_wide boost = po_look_up(rules->boost, row), cost = po_look_up(rules->cost, row);
        own.bank = points(g, bank - cost);
        const po_wide worth = war_prospect(o, &own, &foe, signed_points(g, lead + boost)).worth;
        consider(&best, holds(seen(turn, SEE_HELD, 0, v), card) & (cost <= bank),
                 worth - points(g, cost) - weigh(points(g, boost), patience), po_all(card + 1));
    }
    return best.choice;
}

static void decide_in_campaign(const general_plan *plan, const po_turn *turn) {
    const outlook o = outlook_for(plan, turn);
    const int places = plan->gauge.rules->places, decision = turn->ask->decision;
    PO_EACH (v, turn) {
        if (!po_any(turn->who[v])) continue;
        if (decision == DECIDE_TURN) {
            const po_wide choice = best_turn(plan, &o, turn, v);
            turn->move[FIELD_ACTION][v] = choice >> MOST_PLACES;
            task(turn->move + FIELD_FIRST_TASK, places, v, choice);
        } else if (decision == DECIDE_DEFENCE) {
            task(turn->move, places, v, best_defence(plan, &o, turn, v));
        } else {
            turn->move[0][v] = best_hire(plan, &o, turn, v);
        }
    }
}

static po_status decide(const void *shared, const po_turn *turn) {
    const general_plan *plan = shared;
    const fantos_rules *rules = plan->gauge.rules;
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

const po_agent general_agent = {
    .size = sizeof(po_agent),
    .name = "general",
    .help = "weighs every army, guard, defence and hire by the shards that it expects of them",
    .parameters = parameters,
    .plan_size = sizeof(general_plan),
    .configure = configure,
    .decide = decide,
};
