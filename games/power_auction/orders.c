/* What a seat is shown, and which bids and orders it may give. */
#include "state.h"

#include <playout/spending.h>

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
    for (int effect = 0; effect < (t.rules->passive_sent_to_all ? EFFECTS : FIRST_AIMED); effect++)
        ask->seen[SEE_PASSIVE + effect] = s->passive[effect][0];
}

/* One seat's move while it is filled in. The state's scratch columns hold what is left to spend. */
typedef struct {
    const auction_rules *rules;
    const po_batch *batch;
    state *s;
    const po_ask *ask;
    int seat;
    po_column *move;
    po_form *form;
} move_draft;

enum { HOLD }; /* the answer that does not cast a power */

static const po_column nothing;

static void allow_up_to(const move_draft *draft, int field, const po_wide *high, const char *rule) {
    po_allow(draft->form, field, &(po_domain){.high = high, .rule = rule});
}

/* A player bids on at most max_bids of the offered powers, and keeps at least 1 health. */
static void allow_bids(const move_draft *draft) {
    state *s = draft->s;
    const po_wide max_bids = po_all(draft->rules->max_bids);
    PO_EACH (v, draft->batch) {
        s->health_left[v] = s->health[draft->seat][v] - 1;
        s->count_left[v] = max_bids;
        s->high[v] = po_only_if(s->health_left[v], s->offered[0][v]);
    }
    for (int major = 0;; major++) {
        allow_up_to(draft, major, s->high,
                    "bids go on at most max_bids of the offered powers, and add up to less than "
                    "the bidder's health");
        if (major + 1 == draft->rules->pool_size[MAJOR]) return;
        const po_wide *bid = draft->move[major], *next_offered = s->offered[major + 1];
        PO_EACH (v, draft->batch) {
            const po_wide amount = bid[v], health = s->health_left[v] -= amount;
            po_decrement_if(&s->count_left[v], amount > 0);
            s->high[v] = po_only_if(health, next_offered[v] & (s->count_left[v] > 0));
        }
    }
}

/* A player purges only bad powers that they hold, as many as their health can pay for. */
static void allow_purges(const move_draft *draft) {
    const auction_rules *rules = draft->rules;
    const int bads = rules->pool_size[BAD];
    const po_wide cost = po_all(rules->purge_cost);
    state *s = draft->s;
    po_expense purges[MOST_IN_POOL];
    for (int bad = 0; bad < bads; bad++)
        purges[bad] = (po_expense){
            rules->field.purge + bad, s->bad[bad * rules->players + draft->seat],
            "a player purges only what it holds, and must be left with at least 1 health"};
    po_wide *affordable = s->high;
    PO_EACH (v, draft->batch) affordable[v] = purges_for(rules, s->health_left[v]);
    po_allow_spending(draft->form, draft->batch, draft->ask,
                      &(po_spending){affordable, s->count_left, purges, bads});
    PO_EACH (v, draft->batch) s->health_left[v] -= (affordable[v] - s->count_left[v]) * cost;
}

/* A cast needs a use left, and its costs paid. Energy may run into debt here, as far as burning
 * health can make it good. Holding the power back is always legal. */
static void allow_cast(const move_draft *draft, int active) {
    static const char rule[] =
        "a power must be owned, have a use left, be paid for, and be aimed at a living opponent";
    const power *cast = usable_power(draft->rules, active);
    const int field = draft->rules->field.cast + active, seat = draft->seat;
    const po_wide energy_cost = po_all(cast->energy_cost), health_cost = po_all(cast->health_cost);
    const po_mask may_burn = po_when(draft->rules->burn != BURN_FOR_NOTHING);
    const bool at_one = cast->target == AT_ONE;
    state *s = draft->s;
    const po_wide *uses = s->uses[active * draft->rules->players + seat],
                  *move = draft->move[field];
    if (!any_can_use(uses, s->alive[seat], draft->batch->vectors)) {
        allow_up_to(draft, field, nothing, rule);
        return;
    }
    PO_EACH (v, draft->batch) {
        po_wide health = s->health_left[v] - health_cost;
        po_wide energy = s->energy_left[v] - energy_cost + po_only_if(health, may_burn);
        po_mask can_cast = ((uses[v] - 1) | health | energy) > -1; /* none is negative */
        s->high[v] =
            at_one ? po_only_if(s->opponents[v], can_cast) | 1 << HOLD : po_one_if(can_cast);
    }
    if (at_one)
        po_allow(draft->form, field, &(po_domain){.options = s->high, .rule = rule});
    else
        allow_up_to(draft, field, s->high, rule);
    if (cast->energy_cost)
        PO_EACH (v, draft->batch) po_subtract_if(&s->energy_left[v], energy_cost, move[v] > 0);
    if (cast->health_cost)
        PO_EACH (v, draft->batch) po_subtract_if(&s->health_left[v], health_cost, move[v] > 0);
}

/* A player must burn what their casts still owe, and may burn more as far as `burn` allows. */
static void allow_burning(const move_draft *draft) {
    static const char *const rules[] = {
        [BURN_FOR_POWERS] = "burnt health covers what energy cannot, only for powers, and leaves 1",
        [BURN_FOR_ANYTHING] = "burnt health covers what energy cannot, and leaves at least 1",
        [BURN_FOR_NOTHING] = "health cannot be burnt in this game"};
    const int burn = draft->rules->burn;
    state *s = draft->s;
    PO_EACH (v, draft->batch) {
        po_wide cast_costs = s->energy[draft->seat][v] - s->energy_left[v];
        s->low[v] = -s->energy_left[v];
        s->high[v] = burn == BURN_FOR_POWERS
                         ? po_min(s->health_left[v], cast_costs)
                         : po_only_if(s->health_left[v], po_when(burn != BURN_FOR_NOTHING));
    }
    po_allow(draft->form, draft->rules->field.burn,
             &(po_domain){.low = s->low, .high = s->high, .rule = rules[burn]});
    const po_wide *burnt = draft->move[draft->rules->field.burn];
    PO_EACH (v, draft->batch) s->energy_left[v] += burnt[v];
}

/* The energy that is left may go to the defence, and to attacks on living opponents. Those are
 * filled in from the next seat on, so that random play favours no seat. */
static void allow_defence_and_attacks(const move_draft *draft) {
    const order_fields *field = &draft->rules->field;
    const int players = draft->rules->players;
    state *s = draft->s;
    po_expense uses[1 + MOST_PLAYERS];
    uses[0] =
        (po_expense){field->defend, s->alive[draft->seat], "spending may not exceed the energy"};
    for (int further = 1, target = draft->seat; further <= players; further++) {
        if (++target == players) target = 0;
        uses[further] =
            (po_expense){field->attack + target, target == draft->seat ? nothing : s->alive[target],
                         "attacks go to living opponents, and spending may not exceed the energy"};
    }
    po_allow_spending(draft->form, draft->batch, draft->ask,
                      &(po_spending){s->energy_left, s->count_left, uses, 1 + players});
}

/* A player keeps one bad and one good draw, and gives the other two to one living opponent. */
static void allow_sharing_minors(const move_draft *draft) {
    const order_fields *field = &draft->rules->field;
    po_allow(draft->form, field->keep_bad, &(po_domain){0});
    po_allow(draft->form, field->keep_good, &(po_domain){0});
    po_allow(draft->form, field->give,
             &(po_domain){.options = draft->s->opponents,
                          .rule = "minor powers go to a living opponent"});
}

void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    const move_draft draft = {rules, batch, batch->state, ask, ask->seat, ask->move, form};
    const int round = ask->facts[SEE_ROUND];
    if (ask->decision == DECIDE_BIDS) {
        allow_bids(&draft);
        return;
    }
    const po_wide others = po_all(~(1 << draft.seat));
    PO_EACH (v, batch) {
        draft.s->opponents[v] = (draft.s->living[v] & others) << 1; /* answers count from 1 */
        /* All health costs together must leave at least 1. */
        draft.s->health_left[v] = draft.s->health[draft.seat][v] - 1;
        draft.s->energy_left[v] = draft.s->energy[draft.seat][v];
    }
    if (round >= draft.rules->purges_from && draft.rules->pool_size[BAD] > 0) allow_purges(&draft);
    for (int active = 0; active < draft.rules->actives; active++) allow_cast(&draft, active);
    allow_burning(&draft);
    allow_defence_and_attacks(&draft);
    if (minors_are_drawn(draft.rules, round)) allow_sharing_minors(&draft);
}
