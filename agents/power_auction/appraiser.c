/* Leaves little to exploit. It bids close to what each power is worth, so that there are few
 * bargains. It draws its targets by health and powers together, so that there is no place in the
 * standing where a player can hide. */
#include "strategy.h"

#include <math.h>

/* Bids are worked out in sixteenths, so that small ones vary too. */
enum { FINE = 4 };
/* All powers together must fit a lane. */
enum { MOST_MENACE = (PO_LANE_MAX - MOST_AMOUNT - 1) / MOST_IN_POOL };

typedef struct {
    strategy shared;
    int least_bid[MOST_IN_POOL], bid_range[MOST_IN_POOL]; /* in sixteenths, by major power */
    int menace[MOST_IN_POOL];                             /* what it adds to its owner's strength */
    int bid_count, guard, caution, tax_limit, overkill;
} appraiser_plan;

/* It makes about as many bids as its budget covers. Where losers pay too, a bid is a lottery
 * ticket, and all of them together should cost what the power is worth. */
static void size_bids(appraiser_plan *plan, int shade) {
    const auction_rules *rules = plan->shared.rules;
    const bid_plan *wanted = &plan->shared.bids;
    const int payers = rules->pricing == ALL_PAY ? rules->players : 1;
    const int noise = rules->pricing == ALL_PAY ? 100 : wanted->noise;
    int total = 1;
    for (int place = 0; place < wanted->listed; place++) {
        const int major = wanted->order[place];
        const double bid = plan->shared.value[MAJOR][major] * shade / 100.0 / payers;
        const int mean = (int)(fmin(bid, MOST_HEALTH) * (1 << FINE));
        plan->least_bid[major] = mean * (100 - noise) / 100;
        plan->bid_range[major] = mean * 2 * noise / 100;
        total += mean;
    }
    const int budget = (rules->health << FINE) * wanted->budget / 100;
    const int covered = 1 + budget * wanted->listed / total;
    plan->bid_count = covered < rules->max_bids ? covered : rules->max_bids;
}

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    (void)error;
    appraiser_plan *plan = memory;
    const po_values *values = setup->values;
    const auction_rules *rules = setup->rules;
    configure_strategy(&plan->shared, setup);
    for (int major = 0; major < rules->pool_size[MAJOR]; major++) {
        int *value = &plan->shared.value[MAJOR][major];
        if (!po_is_set(values, "values")) *value = market_value(rules, &rules->pool[MAJOR][major]);
        const int menace = *value > 0 ? *value * po_int(values, "respect") / 100 : 0;
        plan->menace[major] = menace < MOST_MENACE ? menace : MOST_MENACE;
    }
    plan_bids(&plan->shared, values);
    size_bids(plan, po_int(values, "shade"));
    plan->guard = po_int(values, "guard");
    plan->caution = po_int(values, "caution");
    plan->tax_limit = po_int(values, "tax_limit");
    plan->overkill = po_int(values, "overkill");
    setup->notes = rules->players;
    setup->draws[DECIDE_BIDS] = 2 * rules->pool_size[MAJOR];
    setup->draws[DECIDE_ORDERS] = plan->shared.order_draws = ORDER_DRAWS;
    return PO_OK;
}

PO_INLINE po_mask is_for_sale(const po_turn *turn, int major, long v) {
    return po_seen(turn, SEE_OFFERED, major)[v] & turn->who[v] &
           ~po_has_bit(po_seen(turn, SEE_OWNERS, major)[v], turn->ask->seat);
}

/* If it may not bid on all that it wants, it draws among them, so that none is always overlooked.
 */
static void bid(const appraiser_plan *plan, const po_turn *turn) {
    const bid_plan *wanted = &plan->shared.bids;
    po_column budget, bids_left, offers_left;
    PO_EACH (v, turn) {
        const po_wide health = po_seen(turn, SEE_HEALTH, turn->ask->seat)[v];
        budget[v] = po_min(percent_of(health, wanted->budget), health - 1);
        bids_left[v] = po_all(plan->bid_count);
        offers_left[v] = po_all(0);
        for (int place = 0; place < wanted->listed; place++)
            po_increment_if(&offers_left[v], is_for_sale(turn, wanted->order[place], v));
    }
    for (int major = 0; major < plan->shared.rules->pool_size[MAJOR]; major++)
        PO_EACH (v, turn) turn->move[major][v] = po_all(0);
    for (int place = 0; place < wanted->listed; place++) {
        const int major = wanted->order[place];
        const po_draw pick = po_draw_at(turn->dice, 2 * major);
        const po_draw size = po_draw_at(turn->dice, 2 * major + 1);
        const po_wide least = po_all(plan->least_bid[major]);
        const po_wide range = po_all(plan->bid_range[major] + (1 << FINE));
        PO_EACH (v, turn) {
            const po_mask offered = is_for_sale(turn, major, v);
            const po_mask picked = is_selected(pick, v, offered, bids_left[v], offers_left[v]);
            const po_wide amount = (least + po_below(size, v, picked, range)) >> (int)FINE;
            budget[v] -= turn->move[major][v] = po_only_if(po_min(amount, budget[v]), picked);
            po_decrement_if(&bids_left[v], picked);
            po_decrement_if(&offers_left[v], offered);
        }
    }
}

/* Major powers never change hands, so each seat's are added up once. A note is 1 more than that. */
static void note_powers(const appraiser_plan *plan, const situation *now) {
    po_column *notes = now->turn->notes;
    const po_mask is_new = now->turn->who[now->v] & (notes[0][now->v] == 0);
    if (!po_any(is_new)) return;
    po_wide sums[MOST_PLAYERS] = {{0}};
    for (int major = 0; major < plan->shared.rules->pool_size[MAJOR]; major++) {
        const po_wide owners = seen(now, SEE_OWNERS, major), menace = po_all(plan->menace[major]);
        EACH_SEAT (seat, now->players) po_add_if(&sums[seat], menace, po_has_bit(owners, seat));
    }
    EACH_SEAT (seat, now->players) po_set_if(&notes[seat][now->v], sums[seat] + 1, is_new);
}

/* A seat, counted from 1. */
PO_INLINE po_wide draw_seat(const situation *now, int slot, const po_wide *weights) {
    return 1 + po_weighted(now->draws[slot], now->v, now->turn->who[now->v], weights,
                           at_most_all_seats(now->players));
}

/* It expects the others to aim as it does, and so its own share of their energy. */
static void intend(const strategy *shared, situation *now) {
    const appraiser_plan *plan = (const appraiser_plan *)shared;
    po_wide strength[MOST_PLAYERS] = {{0}}, all = {0}, energy = {0};
    note_powers(plan, now);
    EACH_SEAT (seat, now->players) {
        const po_wide sum = now->healths[seat] + now->turn->notes[seat][now->v];
        strength[seat] = po_only_if(po_min(sum, po_all(MOST_AMOUNT)), seen(now, SEE_ALIVE, seat));
        all += strength[seat];
        po_add_if(&energy, seen(now, SEE_ENERGY, seat), now->opponent[seat]);
    }
    now->shields = po_all(0);
    if (now->turn->ask->facts[SEE_SHIELD_TAX] <= plan->tax_limit) {
        const po_wide threat =
            po_min(times_64ths(energy, in_64ths(strength[now->own], all)), po_all(MOST_AMOUNT));
        const po_wide wanted = percent_of(now->energy, plan->guard) + scaled(threat, plan->caution);
        now->shields = po_min(wanted, now->energy);
    }
    strength[now->own] = po_all(0);
    now->target = draw_seat(now, DRAW_TARGET, strength);
    now->second = draw_seat(now, DRAW_SECOND, strength);

    const po_mask is_duel = (now->opponents == 1) & now->turn->who[now->v];
    if (po_any(is_duel)) po_set_if(&now->shields, shields_in_duel(shared, now, is_duel), is_duel);
}

static void attack(const strategy *shared, situation *now) {
    const appraiser_plan *plan = (const appraiser_plan *)shared;
    po_wide target_health = {0};
    EACH_SEAT (seat, now->players)
        po_add_if(&target_health, now->healths[seat], names_seat(now->target, seat));
    attack_seat(shared, now, now->target, scaled(target_health, plan->overkill));
    attack_seat(shared, now, now->second, now->energy);
}

static po_status decide(const void *plan, const po_turn *turn) {
    if (turn->ask->decision != DECIDE_BIDS)
        return play_strategy(plan, &(style){intend, attack}, turn);
    bid(plan, turn);
    return PO_OK;
}

static const po_parameter parameters[] = {
    VALUES_PARAMETER,
    {"shade", PO_INT, "100", 0, 200, .step = 5, .help = "percent of a power's value to bid"},
    BUDGET_PARAMETER("50"),
    HABIT_PARAMETERS("15", "130", "90"),
    {"respect", PO_INT, "250", 0, 500, .step = 25,
     .help = "percent of its powers' value that adds to a player's health, to draw attacks"},
    {"guard", PO_INT, "18", 0, 100, .step = 5, .help = "percent of its energy that defends"},
    {"caution", PO_INT, "54", 0, 200, .step = 10,
     .help = "percent of its share of the others' energy that it also shields against"},
    {"tax_limit", PO_INT, "75", 0, 500, .step = 25,
     .help = "above this shield tax it defends only in a duel"},
    {"overkill", PO_INT, "100", 20, 400, .step = 10,
     .help = "percent of the target's health to attack with; the rest goes to a second draw"},
    {0},
};

const po_agent appraiser_agent =
    AGENT("appraiser", parameters, appraiser_plan, configure, decide,
          "bids about what powers are worth, and draws its targets by their health and powers");
