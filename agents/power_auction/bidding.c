/* The ways to bid. Each is a list of amounts, followed as far as the offer and the budget allow. */
#include "strategy.h"

enum { BY_VALUE, ON_A_FEW, THINLY, FOR_BARGAINS, NOT_AT_ALL };

/* Returns how many major powers are worth anything, with those in `order`, the best first. */
static int rank_majors(const strategy *plan, int *order) {
    const int *value = plan->value[MAJOR];
    int count = 0;
    for (int major = 0; major < plan->rules->pool_size[MAJOR]; major++) {
        if (value[major] <= 0) continue;
        int place = count++;
        for (; place > 0 && value[order[place - 1]] < value[major]; place--)
            order[place] = order[place - 1];
        order[place] = major;
    }
    return count;
}

void plan_bids(strategy *plan, const po_values *values) {
    const int way = po_int(values, "bidding"), max_bids = plan->rules->max_bids;
    const int picks = po_int(values, "picks");
    int best_first[MOST_IN_POOL];
    bid_plan *bids = &plan->bids;
    bids->listed = way == NOT_AT_ALL ? 0 : rank_majors(plan, best_first);
    bids->budget = po_int(values, "budget");
    bids->noise = po_int(values, "noise");
    bids->count = way == ON_A_FEW && picks < max_bids ? picks : max_bids;
    bids->evenly = way == ON_A_FEW || way == THINLY;
    for (int place = 0; place < bids->listed; place++) {
        /* The others go for the best, so a bargain hunter starts from the other end. */
        const int major = best_first[way == FOR_BARGAINS ? bids->listed - 1 - place : place];
        const int amount = (plan->value[MAJOR][major] * po_int(values, "shade") + 50) / 100;
        bids->order[place] = major;
        bids->amount[place] = way == FOR_BARGAINS ? 1 : amount < MOST_AMOUNT ? amount : MOST_AMOUNT;
    }
}

/* From 100 - noise to 100 + noise percent of a bid, rounded. */
PO_INLINE po_wide varied(po_wide amount, int noise, po_draw draw, long v, po_mask who) {
    const po_wide swing = percent_of(amount + amount + 1, noise) >> 1;
    return amount - swing + po_below(draw, v, who & (swing > 0), swing + swing + 1);
}

void place_bids(const strategy *plan, const po_turn *turn) {
    const bid_plan *bids = &plan->bids;
    const int own = turn->ask->seat;
    po_column budget, share, left;
    PO_EACH (v, turn) {
        const po_wide health = po_seen(turn, SEE_HEALTH, own)[v];
        budget[v] = po_min(percent_of(health, bids->budget), health - 1);
        share[v] = po_max(po_divide(budget[v], po_all(bids->count)), po_all(1));
        left[v] = po_all(bids->count);
    }
    for (int major = 0; major < plan->rules->pool_size[MAJOR]; major++)
        PO_EACH (v, turn) turn->move[major][v] = po_all(0);
    for (int place = 0; place < bids->listed; place++) {
        const int major = bids->order[place];
        const po_draw draw = po_draw_at(turn->dice, major);
        PO_EACH (v, turn) {
            po_mask wanted = po_seen(turn, SEE_OFFERED, major)[v] & turn->who[v] & (left[v] > 0) &
                             ~po_has_bit(po_seen(turn, SEE_OWNERS, major)[v], own);
            po_wide amount = bids->evenly ? share[v] : po_all(bids->amount[place]);
            amount =
                po_only_if(po_min(varied(amount, bids->noise, draw, v, wanted), budget[v]), wanted);
            turn->move[major][v] = amount;
            budget[v] -= amount;
            po_decrement_if(&left[v], amount > 0);
        }
    }
}
