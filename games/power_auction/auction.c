/* How players come by their major powers. */
#include "state.h"

/* -1 for a power that cannot be used up. */
static int place_among_usables(const auction_rules *rules, int major) {
    int usable = rules->usables - 1;
    while (usable >= 0 && rules->usable[usable] != major) usable--;
    return usable;
}

/* A passive power works from now on. One that can be used up comes with its uses, or with one for
 * every round if it has no limit. `copies` is 0 or 1. */
static void gain_major(table t, int major, int seat, const po_wide *copies) {
    const power *gained = &t.rules->pool[MAJOR][major];
    const int usable = place_among_usables(t.rules, major);
    for (int i = 0; !gained->active && i < gained->effects; i++) {
        po_wide *value = t.s->passive[gained->effect[i]][seat];
        const po_wide amount = po_all(gained->amount[i]);
        PO_EACH (v, t.batch) value[v] += copies[v] * amount;
    }
    if (usable < 0) return;
    const po_wide given = po_all(gained->uses ? gained->uses : t.rules->rounds);
    po_wide *uses = t.s->uses[usable * t.rules->players + seat];
    PO_EACH (v, t.batch) uses[v] += copies[v] * given;
}

void hand_out_granted_majors(table t) {
    po_wide *copies = t.s->count_left;
    for (int major = 0; major < t.rules->pool_size[MAJOR]; major++)
        for (int seat = 0; seat < t.rules->players; seat++) {
            if (!t.rules->pool[MAJOR][major].granted[seat]) continue;
            PO_EACH (v, t.batch) {
                t.s->owners[major][v] |= seat_if(seat, t.batch->playing[v]);
                t.s->powers[seat][v] += copies[v] = po_one_if(t.batch->playing[v]);
            }
            gain_major(t, major, seat, copies);
            PO_TELL(t.batch, t.batch->playing[0], "Seat %d is granted %s", seat + 1,
                    t.rules->pool[MAJOR][major].name);
        }
}

/* The powers for sale are drawn without replacement. */
void offer_powers(table t) {
    const int majors = t.rules->pool_size[MAJOR];
    po_wide *wanted = t.s->count_left;
    PO_EACH (v, t.batch) wanted[v] = po_only_if(po_all(t.rules->offered), t.batch->playing[v]);
    for (int major = 0; major < majors; major++) {
        const po_draw draw = po_draw_at(t.batch->dice, FIRST_OFFER_SLOT + major);
        const po_wide left = po_all(majors - major);
        PO_EACH (v, t.batch) {
            po_mask offered = is_selected(draw, v, t.batch->playing[v], wanted[v], left);
            t.s->offered[major][v] = offered;
            t.s->price[major][v] = po_all(PO_MISSING);
            po_decrement_if(&wanted[v], offered);
        }
    }
    PO_TELL(t.batch, po_when(t.rules->offered > 0), "The auction: %d powers are on offer",
            t.rules->offered);
}

typedef struct {
    po_wide price, winners; /* a bit for each top bidder */
} sale;

/* The top bid wins. It pays itself, or with `pricing=second` the next bid, but at least 1. */
PO_INLINE sale open_bids(table t, int major, long v) {
    po_wide top = {0}, second = {0}, winners = {0};
    EACH_SEAT (seat, t.rules->players) {
        po_wide bid = t.s->sealed[seat][major][v];
        second = po_max(second, po_min(top, bid));
        top = po_max(top, bid);
    }
    EACH_SEAT (seat, t.rules->players) winners |= seat_if(seat, t.s->sealed[seat][major][v] == top);
    return (sale){t.rules->pricing == SECOND_PRICE ? po_max(second, po_all(1)) : top,
                  po_only_if(winners, top > 0)};
}

PO_INLINE po_mask are_several(po_wide seats) {
    const po_wide all_but_lowest = seats & (seats - 1);
    return all_but_lowest != 0;
}

static void sell_power(table t, int major) {
    const int players = t.rules->players;
    const po_draw lot =
        t.rules->ties_copy ? (po_draw){0} : po_draw_at(t.batch->dice, FIRST_TIE_SLOT + major);
    state *s = t.s;
    po_wide *winners = s->high, *new_owners = s->low, *copies = s->count_left;
    if (PO_NARRATED(t.batch)) tell_bids(t, major);
    PO_EACH (v, t.batch) {
        sale sold = open_bids(t, major, v);
        /* Tied bidders each win a copy, or one of them wins by lot. */
        if (!t.rules->ties_copy) {
            po_mask tied = are_several(sold.winners);
            po_wide lucky = po_bit(po_one_of(lot, v, tied, sold.winners, players));
            po_set_if(&sold.winners, lucky, tied);
        }
        /* Buying a power that was granted already adds nothing. */
        winners[v] = sold.winners;
        new_owners[v] = sold.winners & ~s->owners[major][v];
        s->owners[major][v] |= sold.winners;
        s->price[major][v] = po_select(sold.winners != 0, sold.price, po_all(PO_MISSING));
        s->offered[major][v] = po_all(0);
    }
    for (int seat = 0; seat < players; seat++) {
        PO_EACH (v, t.batch) {
            const po_mask wins = po_has_bit(winners[v], seat);
            /* The winners pay the price; with `pricing=all-pay` everyone pays their own bid. */
            s->spent[seat][v] += t.rules->pricing == ALL_PAY ? s->sealed[seat][major][v]
                                                             : po_only_if(s->price[major][v], wins);
            s->powers[seat][v] += copies[v] = new_owners[v] >> seat & 1;
            PO_TELL(t.batch, wins, "    seat %d buys it for %d", seat + 1, s->price[major][v][0]);
        }
        gain_major(t, major, seat, copies);
    }
}

void sell_powers(table t) {
    for (int major = 0; major < t.rules->pool_size[MAJOR]; major++) sell_power(t, major);
    /* Prices are paid in health. */
    for (int seat = 0; seat < t.rules->players; seat++)
        PO_EACH (v, t.batch) t.s->health[seat][v] -= t.s->spent[seat][v];
}
