/* The baseline: small random bids, then a fixed split of its energy against one target. */
#include "agents.h"

enum { WEAKEST, STRONGEST, ANYONE };

typedef struct {
    const auction_rules *rules;
    int bid, attack, defend, target, purge_above;
} split_plan;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    split_plan *plan = shared;
    *plan = (split_plan){.rules = setup->rules,
                         .bid = po_int(setup->values, "bid"),
                         .attack = po_int(setup->values, "attack"),
                         .defend = po_int(setup->values, "defend"),
                         .target = po_int(setup->values, "target"),
                         .purge_above = po_int(setup->values, "purge_above")};
    if (plan->attack + plan->defend > 100)
        return PO_REFUSE(error, "agent split: attack and defend add up to %d percent, above 100",
                         plan->attack + plan->defend);
    if (plan->purge_above < plan->rules->purge_cost) plan->purge_above = plan->rules->purge_cost;
    setup->draws[DECIDE_BIDS] = 2 * plan->rules->pool_size[MAJOR];
    setup->draws[DECIDE_ORDERS] = 1;
    return PO_OK;
}

/* Each offered power in turn is picked with the chance picks left / offers left. */
static void bid(const split_plan *plan, const po_turn *turn) {
    const po_wide *health = po_seen(turn, SEE_HEALTH, turn->ask->seat);
    po_column picks, offers, budget;
    PO_EACH (v, turn) {
        picks[v] = po_all(plan->bid > 0 ? plan->rules->max_bids : 0);
        offers[v] = po_all(plan->rules->offered);
        budget[v] = health[v] - 1;
    }
    const po_wide most = po_all(plan->bid > 0 ? plan->bid : 1);
    for (int major = 0; major < plan->rules->pool_size[MAJOR]; major++) {
        const po_draw pick = po_draw_at(turn->dice, 2 * major);
        const po_draw amount = po_draw_at(turn->dice, 2 * major + 1);
        const po_mask *on_offer = po_seen(turn, SEE_OFFERED, major);
        PO_EACH (v, turn) {
            po_mask offered = on_offer[v] & turn->who[v] & (picks[v] > 0);
            po_mask in_doubt = offered & (picks[v] < offers[v]);
            po_mask picked = offered & (po_below(pick, v, in_doubt, offers[v]) < picks[v]);
            po_wide bid = po_min(po_roll(amount, v, picked, most), budget[v]) & picked;
            turn->move[major][v] = bid;
            budget[v] -= bid;
            picks[v] += picked;
            offers[v] += offered;
        }
    }
}

PO_INLINE po_wide pick_target(const split_plan *plan, const po_turn *turn, po_draw draw, long v) {
    const po_wide sign = po_all(plan->target == ANYONE ? 0 : plan->target == WEAKEST ? -1 : 1);
    po_wide scores[MOST_PLAYERS];
    for (int seat = 0; seat < plan->rules->players; seat++)
        scores[seat] = po_seen(turn, SEE_HEALTH, seat)[v] * sign;
    return best_opponent(turn, plan->rules->players, scores, draw, v);
}

/* Returns the health that is left. */
PO_INLINE po_wide purge(const split_plan *plan, const po_turn *turn, long v, po_wide health) {
    const auction_rules *rules = plan->rules;
    const po_wide cost = po_all(rules->purge_cost);
    const po_wide spare = po_max(health - po_all(plan->purge_above), po_all(0));
    const po_wide most =
        rules->purge_cost ? po_divide(spare + cost - 1, cost) : (spare > 0) & MOST_AMOUNT;
    po_wide left = most;
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++) {
        po_wide held = po_seen(turn, SEE_BAD, bad * rules->players + turn->ask->seat)[v];
        left -= turn->move[rules->field.purge + bad][v] = po_min(held, left);
    }
    return health - (most - left) * cost;
}

static void give_orders(const split_plan *plan, const po_turn *turn) {
    const auction_rules *rules = plan->rules;
    const order_fields field = rules->field;
    const int own = turn->ask->seat;
    const po_draw draw = po_draw_at(turn->dice, 0);
    po_column *move = turn->move;
    PO_EACH (v, turn) {
        const po_wide target = pick_target(plan, turn, draw, v);
        po_wide health = po_seen(turn, SEE_HEALTH, own)[v];
        po_wide energy = po_seen(turn, SEE_ENERGY, own)[v];
        if (turn->ask->facts[SEE_ROUND] >= rules->purges_from)
            health = purge(plan, turn, v, health);
        for (int active = 0; active < rules->actives; active++) {
            const power *cast = usable_power(rules, active);
            po_wide energy_after = energy - po_all(cast->energy_cost);
            po_wide health_after = health - po_all(cast->health_cost);
            po_wide uses = po_seen(turn, SEE_USES, active * rules->players + own)[v];
            po_mask casts = (energy_after | (po_min(health_after, uses) - 1)) > -1;
            energy = po_select(casts, energy_after, energy);
            health = po_select(casts, health_after, health);
            move[field.cast + active][v] = casts & (cast->target == AT_ONE ? target : po_all(1));
        }
        const po_wide attack = percent_of(energy, plan->attack);
        for (int seat = 0; seat < rules->players; seat++)
            move[field.attack + seat][v] = attack & (target == po_all(seat + 1));
        move[field.defend][v] = percent_of(energy, plan->defend);
        move[field.burn][v] = move[field.keep_bad][v] = move[field.keep_good][v] = po_all(0);
        move[field.give][v] = target;
    }
}

static po_status decide(const void *plan, const po_turn *turn) {
    if (turn->ask->decision == DECIDE_BIDS)
        bid(plan, turn);
    else
        give_orders(plan, turn);
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"bid", PO_INT, "8", 0, MOST_HEALTH, .help = "each bid is uniform from 1 to this; 0: no bids"},
    {"attack", PO_INT, "50", 0, 100, .step = 5,
     .help = "percent of the energy left after casting that attacks the target"},
    {"defend", PO_INT, "40", 0, 100, .step = 5,
     .help = "percent of that energy that defends; with attack, at most 100"},
    {"target", PO_CHOICE, "weakest", .choices = "weakest/strongest/random",
     .help = "whom it attacks, by health"},
    {"purge_above", PO_INT, "60", 0, MOST_HEALTH, .step = 10,
     .help = "it purges bad powers while its health is above this"},
    {0},
};

const po_agent split_agent = {
    .size = sizeof(po_agent),
    .name = "split",
    .help = "small random bids; casts what it can, and splits the rest by fixed percentages",
    .parameters = parameters,
    .plan_size = sizeof(split_plan),
    .configure = configure,
    .decide = decide,
};
