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
    plan_duels(plan);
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
    setup->draws[DECIDE_ORDERS] = plan->order_draws = 1;
}

static void survey(situation *now) {
    const int players = now->players, own = now->own;
    const po_draw tie_break = now->draws[DRAW_TIE_BREAK];
    po_wide contenders[MOST_PLAYERS] = {{0}}, opponents = {0}, most = {0};
    /* Seats that are no opponents count as 0. One less, as an unsigned number, is the highest. */
    po_wide below_least = po_all(MOST_AMOUNT - 1);
    EACH_SEAT (seat, players) {
        const po_mask opponent = seat == own ? po_when(false) : seen(now, SEE_ALIVE, seat);
        now->opponent[seat] = opponent;
        now->healths[seat] = seen(now, SEE_HEALTH, seat);
        contenders[seat] = po_only_if(now->healths[seat], opponent);
        po_increment_if(&opponents, opponent);
        most = po_max(most, contenders[seat]);
        below_least = po_min(below_least, (contenders[seat] - 1) & PO_LANE_MAX);
    }
    now->opponents = opponents;
    now->most = most;
    now->least = below_least + 1;
    now->weakest = seat_with(now->turn, players, contenders, now->least, tie_break, now->v);
    now->strongest = seat_with(now->turn, players, contenders, most, tie_break, now->v);
    now->health = now->healths[now->own];
    now->energy = seen(now, SEE_ENERGY, now->own);
    now->to_burn = po_all(0);
}

/* It never purges itself below half of the health that it had. */
static void purge(const strategy *plan, situation *now) {
    const auction_rules *rules = plan->rules;
    const po_wide cost = po_all(rules->purge_cost);
    const int round = now->turn->ask->facts[SEE_ROUND];
    po_column *purges = now->turn->move + rules->field.purge;
    const po_wide most = purges_for(rules, now->health >> 1);
    po_wide affordable = most;
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++) {
        po_wide copies = {0};
        if (round <= plan->purge_until[bad])
            copies = po_min(seen(now, SEE_BAD, bad * now->players + now->own), affordable);
        affordable -= purges[bad][now->v] = copies;
    }
    now->health -= (most - affordable) * cost;
}

PO_INLINE po_wide gain_from(const cast_worth *worth, const situation *now) {
    po_wide gain = {0};
    if (worth->of_energy > 0) gain = scaled(now->energy, worth->of_energy);
    if (worth->of_energy < 0) gain = -scaled(now->energy, -worth->of_energy);
    if (!worth->shields && !worth->tax) return gain + po_all(worth->fixed);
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

/* The active powers that it may cast in this round. The answers for the others are filled in. */
typedef struct {
    int count, actives[MOST_IN_POOL];
} repertoire;

static repertoire list_casts(const strategy *plan, const po_turn *turn) {
    const auction_rules *rules = plan->rules;
    repertoire list = {0};
    for (int active = 0; active < rules->actives; active++) {
        const po_wide *uses = po_seen(turn, SEE_USES, active * rules->players + turn->ask->seat);
        if (!is_saved(rules, usable_power(rules, active), turn->ask->facts[SEE_ROUND]) &&
            any_can_use(uses, turn->who, turn->vectors))
            list.actives[list.count++] = active;
        else
            PO_EACH (v, turn) turn->move[rules->field.cast + active][v] = po_all(0);
    }
    return list;
}

/* Casts what gains more than it costs, burning health for it as far as the style wants. Returns
 * the health burnt. */
static po_wide cast_powers(const strategy *plan, const repertoire *list, situation *now) {
    const auction_rules *rules = plan->rules;
    po_wide burnt = {0};
    for (int i = 0; i < list->count; i++) {
        const int active = list->actives[i];
        const power *cast = usable_power(rules, active);
        const cast_worth *worth = &plan->casts[active];
        po_wide *answer = &now->turn->move[rules->field.cast + active][now->v];
        po_mask casts = (seen(now, SEE_USES, active * now->players + now->own) > 0) &
                        (gain_from(worth, now) > 0);
        const po_wide cost = po_all(cast->energy_cost);
        const po_wide health = now->health - po_all(cast->health_cost);
        const po_wide burn = po_clamp(po_min(now->to_burn - burnt, health - 1), po_all(0), cost);
        po_clear_if(&casts, (health < 1) | (now->energy + burn < cost));
        *answer = po_only_if(cast->target == AT_ONE ? now->target : po_all(1), casts);
        po_set_if(&now->health, health - burn, casts);
        po_add_if(&now->energy, burn - cost, casts);
        po_subtract_if(&now->shields, po_min(po_all(worth->shields), now->shields), casts);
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

static void give_orders(const strategy *plan, const style *combat, const repertoire *casts,
                        situation *now) {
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
    po_wide burnt = cast_powers(plan, casts, now);
    if (rules->burn == BURN_FOR_ANYTHING) {
        const po_wide more = po_min(now->to_burn - burnt, now->health - 1);
        now->energy += more;
        burnt += more;
    }
    move[rules->field.burn][v] = burnt;
    now->energy -= move[rules->field.defend][v] = po_min(now->shields, now->energy);
    EACH_SEAT (seat, now->players) move[rules->field.attack + seat][v] = po_all(0);
    if (combat->attack) combat->attack(plan, now);
    attack_seat(plan, now, now->target, now->energy);
    if (minors_are_drawn(rules, ask->facts[SEE_ROUND])) share_minors(plan, now);
}

po_status play_strategy(const strategy *plan, const style *combat, const po_turn *turn) {
    if (turn->ask->decision == DECIDE_BIDS) {
        place_bids(plan, turn);
        return PO_OK;
    }
    situation now = {.turn = turn, .players = plan->rules->players, .own = turn->ask->seat};
    for (int slot = 0; slot < plan->order_draws; slot++)
        now.draws[slot] = po_draw_at(turn->dice, slot);
    const repertoire casts = list_casts(plan, turn);
    PO_EACH (v, turn) {
        now.v = v;
        if (po_any(turn->who[v])) give_orders(plan, combat, &casts, &now);
    }
    return PO_OK;
}
