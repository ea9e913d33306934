/* Three rules of thumb for a campaign. They differ in who stays at home and in what the rest do,
 * and share their choices of when to decline a defence, when to hire and how to take damage. */
#include "forces.h"

typedef struct {
    point_scale scale;
    int zeal, guards, treasure, idle_below, peace; /* -1 where an agent lacks one */
    int decline, hire_from, damage;
} doctrine;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const po_values *values = setup->values;
    doctrine *plan = shared;
    plan->scale = scale_for(setup->rules);
    plan->zeal = weight(po_real(values, "zeal"));
    plan->guards = po_int(values, "guards");
    plan->treasure = po_int(values, "treasure");
    plan->peace = po_int(values, "peace");
    plan->idle_below = po_int(values, "idle_below");
    plan->decline = po_int(values, "decline");
    plan->hire_from = po_int(values, "hire_from");
    plan->damage = po_int(values, "damage");
    return PO_OK;
}

/* The untasked legacies, but for the best defenders if the bank is worth guarding. */
PO_INLINE po_wide all_but_guards(const doctrine *plan, const po_turn *turn, long v) {
    const int places = plan->scale.rules->places;
    const po_wide ready = seen(turn, SEE_READY, 0, v);
    const po_mask rich = seen(turn, SEE_BANK, 0, v) >= po_all(plan->treasure);
    const po_wide guards = po_only_if(po_min(po_all(plan->guards), po_bit_count(ready) - 1), rich);
    po_wide sturdiness[MOST_PLACES], going = {0};
    for (int place = 0; place < places; place++)
        sturdiness[place] = (seen(turn, SEE_SHARDS, place, v) + seen(turn, SEE_WAR, place, v) -
                             seen(turn, SEE_HARVEST, place, v)) *
                                MOST_PLACES +
                            po_all(place);
    for (int place = 0; place < places; place++) {
        po_wide sturdier = {0};
        for (int other = 0; other < places; other++)
            po_increment_if(&sturdier,
                            po_has_bit(ready, other) & (sturdiness[other] > sturdiness[place]));
        going |= po_only_if(po_all(1 << place), sturdier >= guards);
    }
    return going & ready;
}

/* The untasked legacies that harvest well enough, or all of them if none does. */
PO_INLINE po_wide able_harvesters(const doctrine *plan, const po_turn *turn, long v) {
    const po_wide ready = seen(turn, SEE_READY, 0, v);
    po_wide able = {0};
    for (int place = 0; place < plan->scale.rules->places; place++)
        able |= po_only_if(po_all(1 << place),
                           seen(turn, SEE_HARVEST, place, v) >= po_all(plan->idle_below));
    return po_select((able & ready) == 0, ready, able & ready);
}

/* War if the mean margin, as far as the foe can pay it, outweighs the mean harvest. */
PO_INLINE po_mask war_pays(const doctrine *plan, const po_turn *turn, po_wide going, long v) {
    const point_scale *scale = &plan->scale;
    const force army = force_of(scale, turn, own_roster, going, v);
    const force guard = force_of(scale, turn, foe_roster, seen(turn, SEE_FOE_READY, 0, v), v);
    const po_wide takings = po_clamp(army.war_score - defence_of(scale, guard), po_all(0),
                                     guard.shards + points(scale, seen(turn, SEE_FOE_BANK, 0, v)));
    return weigh(takings, po_all(plan->zeal)) > army.crop;
}

static void take_turn(const doctrine *plan, const po_turn *turn) {
    const bool at_risk = home_is_at_risk(plan->scale.rules, turn->ask);
    const bool peaceful = turn->ask->facts[SEE_ROUND] <= plan->peace;
    PO_EACH (v, turn) {
        po_wide going = seen(turn, SEE_READY, 0, v);
        if (at_risk && plan->guards > 0) going = all_but_guards(plan, turn, v);
        if (at_risk && peaceful) going = able_harvesters(plan, turn, v);
        const po_mask war = peaceful ? po_when(false) : war_pays(plan, turn, going, v);
        turn->move[FIELD_ACTION][v] = po_select(war, po_all(ACT_WAR), po_all(ACT_HARVEST));
        task(turn->move + FIELD_FIRST_TASK, plan->scale.rules->places, v, going);
    }
}

/* It declines where it expects to lose a legacy that would have `decline` more turns of use. */
static void defend(const doctrine *plan, const po_turn *turn) {
    const point_scale *scale = &plan->scale;
    const po_mask precious = po_when(turns_left(scale->rules, turn->ask) >= plan->decline);
    PO_EACH (v, turn) {
        const force guard = force_of(scale, turn, own_roster, seen(turn, SEE_READY, 0, v), v);
        const force army = force_of(scale, turn, foe_roster, seen(turn, SEE_FOE_ARMY, 0, v), v);
        const po_mask declines = precious & (army.war_score - guard.war_score > guard.slack);
        task(turn->move, scale->rules->places, v, po_only_if(guard.set, ~declines));
    }
}

/* The laborer whose boost, as far as the foe can pay it, most exceeds its cost. */
static void hire_for_profit(const fantos_rules *rules, const po_turn *turn) {
    PO_EACH (v, turn) {
        po_wide room = po_min(seen(turn, SEE_FOE_BANK, 0, v), po_all(PO_LANE_MAX / 2)) -
                       seen(turn, SEE_LEAD, 0, v);
        for (int place = 0; place < rules->places; place++)
            po_add_if(&room, seen(turn, SEE_FOE_SHARDS, place, v),
                      po_has_bit(seen(turn, SEE_FOE_ARMY, 0, v), place));
        best_so_far best = {0};
        for (int place = 0; place < rules->hand; place++) {
            const labor_card card = card_at(rules, turn, place, v);
            consider(&best, card.playable, po_min(card.boost, room) - card.cost, po_all(place + 1));
        }
        turn->move[0][v] = best.choice;
    }
}

static po_status decide(const void *shared, const po_turn *turn) {
    const doctrine *plan = shared;
    const fantos_rules *rules = plan->scale.rules;
    const int decision = turn->ask->decision;
    if (decision == DECIDE_DAMAGE)
        split_damage(rules, plan->damage, turn);
    else if (!rules->campaign)
        fight_lone_war(rules, turn);
    else if (decision == DECIDE_TURN)
        take_turn(plan, turn);
    else if (decision == DECIDE_DEFENCE)
        defend(plan, turn);
    else if (turn->ask->facts[SEE_ROUND] >= plan->hire_from)
        hire_for_profit(rules, turn);
    else
        hire_no_one(turn);
    return PO_OK;
}

/* The parameters that all three have, given their presets. */
/* clang-format off */
#define DOCTRINE_PARAMETERS(zeal, hire_from) \
    {"zeal", PO_REAL, zeal, 0, 4, .step = 0.1, \
     .help = "what a shard taken in war is worth, beside one harvested"}, \
    {"decline", PO_INT, "4", 0, MOST_ROUNDS + 1, \
     .help = "with this many turns left, decline a defence that would cost a legacy"}, \
    {"hire_from", PO_INT, hire_from, 1, MOST_ROUNDS + 1, \
     .help = "from this round on, hire any laborer that brings more than it costs"}, \
    DAMAGE_PARAMETER("triage")
/* clang-format on */

static const po_parameter opportunist_parameters[] = {DOCTRINE_PARAMETERS("1.5", "8"), {0}};

const po_agent opportunist_agent =
    AGENT("opportunist", opportunist_parameters, doctrine, configure, decide,
          "sends everyone to war or to harvest, whichever pays more this turn");

static const po_parameter garrison_parameters[] = {
    {"guards", PO_INT, "1", 0, MOST_DEALT, .help = "how many stay at home; one always goes"},
    {"treasure", PO_INT, "40", 0, 200, .step = 2, .help = "the least bank that it guards"},
    DOCTRINE_PARAMETERS("1.3", "7"),
    {0},
};

const po_agent garrison_agent =
    AGENT("garrison", garrison_parameters, doctrine, configure, decide,
          "guards a rich bank with its sturdiest legacies; the rest do whichever pays more");

static const po_parameter farmer_parameters[] = {
    {"peace", PO_INT, "2", 0, MOST_ROUNDS, .help = "rounds in which it only harvests"},
    {"idle_below", PO_INT, "1", 0, 10,
     .help = "in those, legacies with a lower Harvest stat stay at home"},
    DOCTRINE_PARAMETERS("1.6", "7"),
    {0},
};

const po_agent farmer_agent =
    AGENT("farmer", farmer_parameters, doctrine, configure, decide,
          "harvests in peace while the next seat's bank grows, and raids it later");
