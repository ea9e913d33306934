/* A round's orders, around the choices that a combat style makes. */
#include "strategy.h"

static int within(int x, int limit) {
    return x < -limit ? -limit : x > limit ? limit : x;
}

static void value_powers(strategy *plan, const po_values *values) {
    const auction_rules *rules = plan->rules;
    for (int pool = 0; pool < POOLS; pool++)
        for (int i = 0; i < rules->pool_size[pool]; i++) {
            const power *valued = &rules->pool[pool][i];
            const int value = po_is_set(values, "values") ? po_item(values, "values", valued->row)
                                                          : estimated_value(rules, valued);
            plan->value[pool][i] = value;
            plan->rank[pool][i] = (uint8_t)(NEUTRAL_RANK + within(value, NEUTRAL_RANK - 1));
        }
}

void configure_strategy(strategy *plan, po_agent_setup *setup) {
    static const char *const guards[PLACES] = {"guard_last", "guard_middle", "guard_first"};
    const auction_rules *rules = plan->rules = setup->rules;
    const int thrift = po_int(setup->values, "thrift");
    value_powers(plan, setup->values);
    plan_bids(plan, setup->values);
    for (int active = 0; active < rules->actives; active++) {
        cast_worth *worth = &plan->casts[active];
        *worth = estimated_cast(rules, usable_power(rules, active), thrift);
        worth->fixed = within(worth->fixed, MOST_AMOUNT);
        worth->of_energy = within(worth->of_energy, 400);
    }
    /* A bad power does its harm evenly over the game, so a late purge saves less. */
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++)
        for (int round = 1; round <= rules->rounds; round++)
            if (-plan->value[BAD][bad] * (rules->rounds - round + 1) / rules->rounds >
                rules->purge_cost * thrift / 100)
                plan->purge_until[bad] = round;
    plan->opening = po_int(setup->values, "opening");
    for (int place = 0; place < PLACES; place++)
        plan->guard[place] = po_int(setup->values, guards[place]);
    setup->draws[DECIDE_BIDS] = rules->pool_size[MAJOR];
    setup->draws[DECIDE_ORDERS] = 1;
}

static void survey(situation *now) {
    po_wide negated[MOST_PLAYERS];
    now->opponents = now->most = po_all(0);
    now->least = po_all(MOST_AMOUNT);
    for (int seat = 0; seat < now->players; seat++) {
        const po_mask opponent = seen(now, SEE_ALIVE, seat) & po_when(seat != now->own);
        const po_wide health = seen(now, SEE_HEALTH, seat);
        now->opponent[seat] = opponent;
        now->healths[seat] = health;
        negated[seat] = -health;
        po_increment_if(&now->opponents, opponent);
        now->most = po_max(now->most, po_only_if(health, opponent));
        po_set_if(&now->least, po_min(now->least, health), opponent);
    }
    now->weakest = best_opponent(now->turn, now->players, negated, now->tie_break, now->v);
    now->strongest = best_opponent(now->turn, now->players, now->healths, now->tie_break, now->v);
    now->health = now->healths[now->own];
    now->energy = seen(now, SEE_ENERGY, now->own);
    now->to_burn = po_all(0);
}

/* It never purges itself below half of the health that it had. */
static void purge(const strategy *plan, situation *now) {
    const auction_rules *rules = plan->rules;
    const po_wide cost = po_all(rules->purge_cost);
    po_wide affordable =
        rules->purge_cost ? po_divide(now->health >> 1, cost) : po_all(MOST_AMOUNT);
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++) {
        po_wide copies = {0};
        if (now->turn->ask->facts[SEE_ROUND] <= plan->purge_until[bad])
            copies = po_min(seen(now, SEE_BAD, bad * now->players + now->own), affordable);
        now->turn->move[rules->field.purge + bad][now->v] = copies;
        affordable -= copies;
        now->health -= copies * cost;
    }
}

PO_INLINE po_wide gain_from(const cast_worth *worth, const situation *now) {
    po_wide gain = worth->of_energy < 0 ? -scaled(now->energy, -worth->of_energy)
                                        : scaled(now->energy, worth->of_energy);
    const po_wide shields = po_all(worth->shields), useful = po_min(shields, now->shields);
    const int rate = now->turn->ask->facts[SEE_SHIELD_TAX] + worth->tax;
    if (rate > 0) gain -= scaled(shields - useful, rate);
    /* Relief from the tax is worth nothing without shields to tax. */
    if (worth->tax < 0) po_set_if(&gain, po_min(gain, po_all(0)), now->shields <= 0);
    return gain + po_all(worth->fixed) + useful;
}

/* While shields are untaxed everyone raises many, so a power with few uses waits for the tax. */
static bool is_saved(const auction_rules *rules, const power *cast, int round) {
    return cast->uses > 0 && round < rules->rounds && rules->shield_tax[round] == 0 &&
           rules->shield_tax[round + 1] > 0;
}

/* Casts what gains more than it costs, burning health for it as far as the style wants. Returns
 * the health burnt. */
static po_wide cast_powers(const strategy *plan, situation *now) {
    const auction_rules *rules = plan->rules;
    po_wide burnt = {0};
    for (int active = 0; active < rules->actives; active++) {
        const power *cast = usable_power(rules, active);
        const po_wide cost = po_all(cast->energy_cost);
        const po_wide health = now->health - po_all(cast->health_cost);
        const po_wide burn = po_clamp(po_min(now->to_burn - burnt, health - 1), po_all(0), cost);
        const po_mask casts = (seen(now, SEE_USES, active * now->players + now->own) > 0) &
                              (health > 0) & (now->energy + burn >= cost) &
                              (gain_from(&plan->casts[active], now) > 0) &
                              po_when(!is_saved(rules, cast, now->turn->ask->facts[SEE_ROUND]));
        now->turn->move[rules->field.cast + active][now->v] =
            po_only_if(cast->target == AT_ONE ? now->target : po_all(1), casts);
        po_set_if(&now->health, health - burn, casts);
        po_add_if(&now->energy, burn - cost, casts);
        po_subtract_if(&now->shields, po_min(po_all(plan->casts[active].shields), now->shields),
                       casts);
        po_add_if(&burnt, burn, casts);
    }
    return burnt;
}

/* Keeps the better of each pair. The others go to the leader if they do harm, else to the last. */
static void share_minors(const strategy *plan, const situation *now) {
    const auction_rules *rules = plan->rules;
    po_wide gift = {0};
    for (int pool = GOOD; pool <= BAD; pool++) {
        const int draw = now->own * DRAWS + (pool == BAD ? FIRST_BAD : FIRST_GOOD);
        const int size = rules->pool_size[pool];
        po_wide first = po_all(NEUTRAL_RANK), second = first;
        if (size > 0) {
            first = po_look_up_long(plan->rank[pool], size, seen(now, SEE_DRAWN, draw));
            second = po_look_up_long(plan->rank[pool], size, seen(now, SEE_DRAWN, draw + 1));
        }
        now->turn->move[pool == BAD ? rules->field.keep_bad : rules->field.keep_good][now->v] =
            po_one_if(second > first);
        gift += po_min(first, second) - (po_lane)NEUTRAL_RANK;
    }
    now->turn->move[rules->field.give][now->v] = po_select(gift > 0, now->weakest, now->strongest);
}

static void give_orders(const strategy *plan, const style *combat, situation *now) {
    const auction_rules *rules = plan->rules;
    const po_ask *ask = now->turn->ask;
    po_column *move = now->turn->move;
    const long v = now->v;
    survey(now);
    combat->intend(plan, now);
    if (ask->facts[SEE_SHIELD_TAX] == 0)
        now->shields = po_max(
            now->shields, po_only_if(percent_of(now->energy, plan->opening), now->opponents > 1));
    /* Its passive shield makes up a part of those that it wants. */
    const po_wide lacking = at_least_0(now->shields - seen(now, SEE_PASSIVE + SHIELD, now->own));
    now->shields = po_only_if(lacking, now->shields > 0);
    if (rules->burn == BURN_FOR_NOTHING) now->to_burn = po_all(0);

    if (ask->facts[SEE_ROUND] >= rules->purges_from) purge(plan, now);
    po_wide burnt = cast_powers(plan, now);
    if (rules->burn == BURN_FOR_ANYTHING) {
        const po_wide more = po_min(now->to_burn - burnt, now->health - 1);
        now->energy += more;
        burnt += more;
    }
    move[rules->field.burn][v] = burnt;
    now->energy -= move[rules->field.defend][v] = po_min(now->shields, now->energy);
    for (int seat = 0; seat < now->players; seat++) move[rules->field.attack + seat][v] = po_all(0);
    if (combat->attack) combat->attack(plan, now);
    attack_seat(plan, now, now->target, now->energy);
    if (minors_are_drawn(rules, ask->facts[SEE_ROUND])) share_minors(plan, now);
}

po_status play_strategy(const strategy *plan, const style *combat, const po_turn *turn) {
    if (turn->ask->decision == DECIDE_BIDS) {
        place_bids(plan, turn);
        return PO_OK;
    }
    situation now = {.turn = turn,
                     .players = plan->rules->players,
                     .own = turn->ask->seat,
                     .tie_break = po_draw_at(turn->dice, 0)};
    PO_EACH (v, turn) {
        now.v = v;
        if (po_any(turn->who[v])) give_orders(plan, combat, &now);
    }
    return PO_OK;
}
