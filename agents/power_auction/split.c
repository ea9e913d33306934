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
            po_mask picked = is_selected(pick, v, offered, picks[v], offers[v]);
            po_wide bid = po_only_if(po_min(po_roll(amount, v, picked, most), budget[v]), picked);
            turn->move[major][v] = bid;
            budget[v] -= bid;
            po_decrement_if(&picks[v], picked);
            po_decrement_if(&offers[v], offered);
        }
    }
}

/* The target also gets the minor powers, so it is kept in the answer to `give`. */
static void pick_target(const split_plan *plan, const po_turn *turn) {
    const po_wide sign = po_all(plan->target == ANYONE ? 0 : plan->target == WEAKEST ? -1 : 1);
    const po_draw draw = po_draw_at(turn->dice, 0);
    const int players = plan->rules->players;
    po_wide *target = turn->move[plan->rules->field.give];
    PO_EACH (v, turn) {
        po_wide scores[MOST_PLAYERS] = {{0}};
        EACH_SEAT (seat, players) scores[seat] = po_seen(turn, SEE_HEALTH, seat)[v] * sign;
        target[v] = best_opponent(turn, players, scores, draw, v);
    }
}

static void purge(const split_plan *plan, const po_turn *turn, po_wide *health) {
    const auction_rules *rules = plan->rules;
    const int bads = rules->pool_size[BAD], players = rules->players;
    const po_wide cost = po_all(rules->purge_cost), floor = po_all(plan->purge_above);
    po_column *held = (po_column *)po_seen(turn, SEE_BAD, turn->ask->seat);
    po_column *purged = turn->move + rules->field.purge;
    PO_EACH (v, turn) {
        const po_wide spare = at_least_0(health[v] - floor);
        const po_wide most = po_only_if(purges_for(rules, spare + cost - 1), spare > 0);
        po_wide left = most;
#pragma GCC unroll 4
        for (long bad = 0; bad < bads; bad++)
            left -= purged[bad][v] = po_min(held[bad * players][v], left);
        health[v] -= (most - left) * cost;
    }
}

static void cast(const auction_rules *rules, const po_turn *turn, int active, po_wide *health,
                 po_wide *energy) {
    const power *owned = usable_power(rules, active);
    const po_wide energy_cost = po_all(owned->energy_cost),
                  health_cost = po_all(owned->health_cost);
    const po_wide most = po_all(owned->target == AT_ONE ? MOST_PLAYERS : 1);
    const po_wide *uses = po_seen(turn, SEE_USES, active * rules->players + turn->ask->seat);
    const po_wide *target = turn->move[rules->field.give];
    po_wide *move = turn->move[rules->field.cast + active];
    if (!any_can_use(uses, turn->who, turn->vectors)) {
        PO_EACH (v, turn) move[v] = po_all(0);
        return;
    }
    PO_EACH (v, turn) {
        const po_wide energy_left = energy[v] - energy_cost;
        po_mask casts = ((uses[v] - 1) | energy_left) > -1; /* neither is negative */
        if (owned->health_cost) {
            casts &= health[v] > health_cost;
            po_subtract_if(&health[v], health_cost, casts);
        }
        po_subtract_if(&energy[v], energy_cost, casts);
        move[v] = po_only_if(po_min(target[v], most), casts);
    }
}

static void give_orders(const split_plan *plan, const po_turn *turn) {
    const auction_rules *rules = plan->rules;
    const order_fields field = rules->field;
    const int players = rules->players, attack_percent = plan->attack,
              defend_percent = plan->defend;
    po_column *move = turn->move, health, energy;
    PO_EACH (v, turn) {
        health[v] = po_seen(turn, SEE_HEALTH, turn->ask->seat)[v];
        energy[v] = po_seen(turn, SEE_ENERGY, turn->ask->seat)[v];
    }
    pick_target(plan, turn);
    if (turn->ask->facts[SEE_ROUND] >= rules->purges_from && rules->pool_size[BAD] > 0)
        purge(plan, turn, health);
    for (int active = 0; active < rules->actives; active++)
        cast(rules, turn, active, health, energy);
    PO_EACH (v, turn) {
        const po_wide attack = percent_of(energy[v], attack_percent), target = move[field.give][v];
        EACH_SEAT (seat, players)
            move[field.attack + seat][v] = po_only_if(attack, names_seat(target, seat));
        move[field.defend][v] = percent_of(energy[v], defend_percent);
        move[field.burn][v] = move[field.keep_bad][v] = move[field.keep_good][v] = po_all(0);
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

const po_agent split_agent =
    AGENT("split", parameters, split_plan, configure, decide,
          "small random bids; casts what it can, and splits the rest by fixed percentages");
