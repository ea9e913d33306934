/* Handing out legacies and labor cards. */
#include "state.h"

/* Fills one place: with a random row of the table if it is dealt, or else with the named row. */
static void hand_out(const table *t, const holding *start, int place, int slot, int rows,
                     po_wide *column) {
    if (place >= start->dealt) {
        const po_wide row = po_all(start->row[place]);
        PO_EACH (v, t->batch) column[v] = row;
        return;
    }
    const po_draw draw = po_draw_at(t->batch->dice, slot);
    PO_EACH (v, t->batch) column[v] = po_below(draw, v, t->batch->playing[v], po_all(rows));
}

/* A dealt legacy differs from lane to lane. */
static void look_up_stats(const table *t, const seat_state *own, int place) {
    const fantos_rules *rules = t->rules;
    const po_wide *legacy = own->legacy[place];
    const int rows = rules->legacy_rows;
    PO_EACH (v, t->batch) {
        own->war[place][v] = po_look_up_long(rules->war, rows, legacy[v]);
        own->harvest[place][v] = po_look_up_long(rules->harvest, rows, legacy[v]);
        own->shards[place][v] = po_look_up_long(rules->shards, rows, legacy[v]);
    }
    const po_wide owner = po_all(1 << own->seat);
    for (int row = 0; row < rows; row++) {
        po_wide *owners = t->s->owners[row];
        PO_UNROLLED
        PO_EACH (v, t->batch) owners[v] |= po_only_if(owner, legacy[v] == po_all(row));
    }
}

/* A named legacy is the same in all lanes, which saves the look-ups. */
static void copy_stats(const table *t, const seat_state *own, int place, int row) {
    const po_wide war = po_all(t->rules->war[row]), harvest = po_all(t->rules->harvest[row]),
                  shards = po_all(t->rules->shards[row]), owner = po_all(1 << own->seat);
    PO_EACH (v, t->batch) {
        own->war[place][v] = war;
        own->harvest[place][v] = harvest;
        own->shards[place][v] = shards;
        t->s->owners[row][v] |= owner;
    }
}

static int slot_of_deal(const table *t, int first_slot, int seat, int place) {
    return first_slot + place * t->rules->players + seat;
}

/* A citadel starts with its bank, its legacies untasked and its cards unused. */
static void set_up_citadel(const table *t, int seat) {
    const fantos_rules *rules = t->rules;
    const citadel *start = &rules->citadels[seat];
    const seat_state own = state_of_seat(t, seat);
    for (int place = 0; place < own.places; place++) {
        hand_out(t, &start->legacies, place, slot_of_deal(t, FIRST_LEGACY_SLOT, seat, place),
                 rules->legacy_rows, own.legacy[place]);
        if (place < start->legacies.dealt)
            look_up_stats(t, &own, place);
        else
            copy_stats(t, &own, place, start->legacies.row[place]);
    }
    for (int place = 0; place < own.cards; place++)
        hand_out(t, &start->cards, place, slot_of_deal(t, FIRST_CARD_SLOT, seat, place),
                 rules->laborer_rows, own.card[place]);
    const po_wide bank = po_all(start->bank);
    PO_EACH (v, t->batch) {
        own.bank[v] = bank;
        own.ready[v] = po_only_if(po_all((1 << own.places) - 1), t->batch->playing[v]);
        own.held[v] = po_all((1 << own.cards) - 1);
    }
}

void set_up(const table *t) {
    for (int seat = 0; seat < t->rules->players; seat++) set_up_citadel(t, seat);
    if (PO_NARRATED(t->batch)) tell_citadels(t);
}

/* Cards are dealt with replacement, so those that were played say nothing of those still held. */
void redraw(const void *rules, po_batch *batch, int seat) {
    const table t = table_of(rules, batch);
    const po_wide rows = po_all(t.rules->laborer_rows);
    for (int other = 0; other < t.rules->players; other++) {
        if (other == seat) continue;
        const seat_state rival = state_of_seat(&t, other);
        for (int place = 0; place < t.rules->citadels[other].cards.dealt; place++) {
            const po_draw draw =
                po_draw_at(batch->dice, slot_of_deal(&t, FIRST_CARD_SLOT, other, place));
            PO_EACH (v, batch) {
                po_mask secret = po_has_bit(rival.held[v], place) & batch->playing[v];
                rival.card[place][v] = po_only_if(po_below(draw, v, secret, rows), secret);
            }
        }
    }
}
