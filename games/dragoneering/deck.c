/* The deck of dragons. It is shuffled at the start, so two scenarios on the same dice meet the same
 * dragons in the same order, however fast they slay them. */
#include "state.h"

void stack_deck(table t) {
    const dragon_rules *dragons = &t.rules->dragons;
    for (int position = 0; position < dragons->count; position++)
        PO_EACH (v, t.batch) t.s->deck[position][v] = po_all(dragons->unshuffled[position] + 1);
}

PO_INLINE void swap_if(po_wide *a, po_wide *b, po_mask mask) {
    const po_wide difference = po_only_if(*a ^ *b, mask);
    *a ^= difference;
    *b ^= difference;
}

/* A Fisher-Yates shuffle of what is left of each tier. */
void shuffle_undealt(table t) {
    const dragon_rules *dragons = &t.rules->dragons;
    po_column *deck = t.s->deck;
    for (int position = 0; position < dragons->count; position++) {
        const int left = dragons->tier_end[position] - position;
        if (left == 1) continue;
        const po_draw draw = po_draw_at(t.batch->dice, position);
        PO_EACH (v, t.batch) {
            const po_mask undealt = t.batch->playing[v] & (t.s->dealt[v] <= po_all(position));
            const po_wide offset = po_only_if(po_below(draw, v, undealt, po_all(left)), undealt);
            for (int other = 1; other < left; other++)
                swap_if(&deck[position][v], &deck[position + other][v], offset == po_all(other));
        }
    }
}

void deal(table t, long v, int place, po_mask vacant) {
    const dragon_rules *dragons = &t.rules->dragons;
    state *s = t.s;
    /* No place is dealt to twice in a round, so the next card is among the first `reach`. */
    const int reach = (t.at->round + 1 + (t.at->phase != SETTING_UP)) * t.rules->places;
    const po_wide dragon = po_only_if(
        po_pick(s->deck, reach < dragons->count ? reach : dragons->count, v, s->dealt[v]), vacant);
    const card next = card_of(dragons, dragon);
    const po_wide place_bit = po_all(1 << (place + 1));
    po_increment_if(&s->dealt[v], dragon > 0);
    s->board[v] &= ~po_only_if(place_bit, vacant);
    s->board[v] |= po_only_if(place_bit, dragon > 0);
    po_set_if(&s->dragon[place][v], dragon, vacant);
    po_set_if(&s->dragon_health[place][v], next.health, vacant);
    po_set_if(&s->dragon_attack[place][v], next.attack, vacant);
    po_set_if(&s->dragon_garnets[place][v], next.garnets, vacant);
    po_set_if(&s->dragon_towns[place][v], next.towns, vacant);
    /* A dragon's renown is its printed health plus its attack. */
    po_set_if(&s->dragon_renown[place][v], next.health + next.attack, vacant);
}
