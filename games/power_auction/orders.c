/* What a seat is shown, and which bids and orders it may give. */
#include "state.h"

void ask(const void *rules, po_batch *batch, po_ask *ask) {
    const table t = {rules, batch, batch->state, batch->cursor};
    const int round = t.at->round, *sizes = t.rules->pool_size;
    const bool bidding = t.at->phase == BIDDING;
    state *s = t.s;
    ask->decision = bidding ? DECIDE_BIDS : DECIDE_ORDERS;
    ask->seat = t.at->seat;
    ask->who = s->alive[ask->seat];
    ask->round = bidding ? 0 : round - 1;
    ask->step = ask->round % ROUNDS_PER_TICK;
    ask->move = s->sealed[ask->seat];

    ask->facts[SEE_SEAT] = ask->seat + 1;
    ask->facts[SEE_ROUND] = round;
    ask->facts[SEE_SHIELD_TAX] = t.rules->shield_tax[round];
    ask->seen[SEE_ALIVE] = s->alive[0];
    ask->seen[SEE_HEALTH] = s->health[0];
    ask->seen[SEE_CAUSED] = s->caused[0];
    ask->seen[SEE_INCOMING] = s->incoming[0];
    if (bidding)
        ask->seen[SEE_OFFERED] = s->offered[0];
    else
        ask->seen[SEE_ENERGY] = s->energy[0];
    if (sizes[MAJOR] > 0) ask->seen[SEE_OWNERS] = s->owners[0];
    if (t.rules->usables > 0) ask->seen[SEE_USES] = s->uses[0];
    if (sizes[GOOD] > 0) ask->seen[SEE_GOOD] = s->good[0];
    if (sizes[BAD] > 0) ask->seen[SEE_BAD] = s->bad[0];
    if (minors_are_drawn(t.rules, round)) ask->seen[SEE_DRAWN] = s->drawn[0];
    for (int effect = 0; effect < (t.rules->auras ? EFFECTS : FIRST_AIMED); effect++)
        ask->seen[SEE_PASSIVE + effect] = s->passive[effect][0];
}

/* One seat's move while it is filled in. The state's scratch columns hold what is left to spend. */
typedef struct {
    const auction_rules *rules;
    const po_batch *batch;
    state *s;
    int seat;
    po_column *move;
    po_form *form;
} sheet;

static const po_column nothing;

static void allow_up_to(const sheet *on, int field, const po_wide *high, const char *rule) {
    po_allow(on->form, field, &(po_domain){.high = high, .rule = rule});
}

static void allow_bids(const sheet *on) {
    state *s = on->s;
    const po_wide max_bids = po_all(on->rules->max_bids);
    PO_EACH (v, on->batch) {
        s->health_left[v] = s->health[on->seat][v] - 1;
        s->count_left[v] = max_bids;
        s->high[v] = s->health_left[v] & s->offered[0][v];
    }
    for (int major = 0;; major++) {
        allow_up_to(on, major, s->high,
                    "bids go on at most max_bids of the offered powers, and add up to less than "
                    "the bidder's health");
        if (major + 1 == on->rules->pool_size[MAJOR]) return;
        const po_wide *bid = on->move[major], *next_offered = s->offered[major + 1];
        PO_EACH (v, on->batch) {
            po_wide health = s->health_left[v] -= bid[v];
            po_wide bids = s->count_left[v] -= po_min(bid[v], po_all(1));
            s->high[v] = health & next_offered[v] & (bids > 0);
        }
    }
}

static void allow_purges(const sheet *on) {
    const auction_rules *rules = on->rules;
    const int bads = rules->pool_size[BAD];
    const po_wide cost = po_all(rules->purge_cost);
    state *s = on->s;
    PO_EACH (v, on->batch) {
        s->count_left[v] =
            rules->purge_cost ? po_divide(s->health_left[v], cost) : po_all(MOST_AMOUNT);
        s->health_left[v] -= s->count_left[v] * cost; /* what goes unused comes back below */
        s->high[v] = po_min(s->count_left[v], s->bad[on->seat][v]);
    }
    for (int bad = 0;; bad++) {
        allow_up_to(on, rules->field.purge + bad, s->high,
                    "a player purges only what it holds, and must be left with at least 1 health");
        const po_wide *purged = on->move[rules->field.purge + bad];
        if (bad + 1 == bads) {
            PO_EACH (v, on->batch) s->health_left[v] += (s->count_left[v] - purged[v]) * cost;
            return;
        }
        const po_wide *next_held = s->bad[(bad + 1) * rules->players + on->seat];
        PO_EACH (v, on->batch) s->high[v] = po_min(s->count_left[v] -= purged[v], next_held[v]);
    }
}

/* Bits for the seats that can be targeted, counted from 1. */
PO_INLINE po_wide opponent_bits(const state *s, int seat, long v) {
    return (s->living[v] & po_all(~(1 << seat))) << 1;
}

/* Energy may run into debt here, as far as burning health can make it good. */
static void allow_cast(const sheet *on, int active) {
    static const char rule[] =
        "a power must be owned, have a use left, be paid for, and be aimed at a living opponent";
    const power *cast = usable_power(on->rules, active);
    const int field = on->rules->field.cast + active, seat = on->seat;
    const po_wide energy_cost = po_all(cast->energy_cost), health_cost = po_all(cast->health_cost);
    const po_mask may_burn = po_when(on->rules->burn != BURN_FOR_NOTHING);
    const bool at_one = cast->target == AT_ONE;
    state *s = on->s;
    const po_wide *uses = s->uses[active * on->rules->players + seat], *move = on->move[field];
    if (!any_can_use(uses, s->alive[seat], on->batch->vectors)) {
        allow_up_to(on, field, nothing, rule);
        return;
    }
    PO_EACH (v, on->batch) {
        po_wide health = s->health_left[v] - health_cost;
        po_wide energy = s->energy_left[v] - energy_cost + (health & may_burn);
        po_mask barred = (health | energy | (uses[v] - 1)) >> 15;
        s->high[v] = at_one ? (opponent_bits(s, seat, v) & ~barred) | 1 : barred + 1;
    }
    if (at_one)
        po_allow(on->form, field, &(po_domain){.options = s->high, .rule = rule});
    else
        allow_up_to(on, field, s->high, rule);
    if (cast->energy_cost)
        PO_EACH (v, on->batch) s->energy_left[v] -= po_min(move[v], po_all(1)) * energy_cost;
    if (cast->health_cost)
        PO_EACH (v, on->batch) s->health_left[v] -= po_min(move[v], po_all(1)) * health_cost;
}

static void allow_burning(const sheet *on) {
    static const char *const rules[] = {
        [BURN_FOR_POWERS] = "burnt health covers what energy cannot, only for powers, and leaves 1",
        [BURN_FOR_ANYTHING] = "burnt health covers what energy cannot, and leaves at least 1",
        [BURN_FOR_NOTHING] = "health cannot be burnt in this game"};
    const int burn = on->rules->burn;
    state *s = on->s;
    PO_EACH (v, on->batch) {
        po_wide cast_costs = s->energy[on->seat][v] - s->energy_left[v];
        s->low[v] = -s->energy_left[v];
        s->high[v] = burn == BURN_FOR_POWERS
                         ? po_min(s->health_left[v], cast_costs)
                         : s->health_left[v] & po_when(burn != BURN_FOR_NOTHING);
    }
    po_allow(on->form, on->rules->field.burn,
             &(po_domain){.low = s->low, .high = s->high, .rule = rules[burn]});
    const po_wide *burnt = on->move[on->rules->field.burn];
    PO_EACH (v, on->batch) s->energy_left[v] += burnt[v];
}

/* Attacks are filled in from the next seat on, so that random play favours no seat. */
static void allow_defence_and_attacks(const sheet *on) {
    static const char rule[] =
        "attacks go to living opponents, and spending may not exceed the energy";
    const int players = on->rules->players;
    state *s = on->s;
    int field = on->rules->field.defend;
    allow_up_to(on, field, s->energy_left, "spending may not exceed the energy");
    for (int further = 1; further < players; further++) {
        const int target = (on->seat + further) % players;
        const po_wide *spent = on->move[field], *alive = s->alive[target];
        PO_EACH (v, on->batch) s->high[v] = (s->energy_left[v] -= spent[v]) & alive[v];
        field = on->rules->field.attack + target;
        allow_up_to(on, field, s->high, rule);
    }
    allow_up_to(on, on->rules->field.attack + on->seat, nothing, rule);
}

static void allow_sharing_minors(const sheet *on) {
    const order_fields *field = &on->rules->field;
    po_allow(on->form, field->keep_bad, &(po_domain){0});
    po_allow(on->form, field->keep_good, &(po_domain){0});
    PO_EACH (v, on->batch) on->s->high[v] = opponent_bits(on->s, on->seat, v);
    po_allow(on->form, field->give,
             &(po_domain){.options = on->s->high, .rule = "minor powers go to a living opponent"});
}

void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    const sheet on = {rules, batch, batch->state, ask->seat, ask->move, form};
    const int round = ask->facts[SEE_ROUND];
    if (ask->decision == DECIDE_BIDS) {
        allow_bids(&on);
        return;
    }
    PO_EACH (v, batch) {
        on.s->health_left[v] = on.s->health[on.seat][v] - 1;
        on.s->energy_left[v] = on.s->energy[on.seat][v];
    }
    if (round >= on.rules->purges_from && on.rules->pool_size[BAD] > 0) allow_purges(&on);
    for (int active = 0; active < on.rules->actives; active++) allow_cast(&on, active);
    allow_burning(&on);
    allow_defence_and_attacks(&on);
    if (minors_are_drawn(on.rules, round)) allow_sharing_minors(&on);
}
