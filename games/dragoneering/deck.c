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

/* No place is dealt to twice in a round. */
static int most_dealt(table t, int deals) {
    const int most = deals * t.rules->places;
    return most < t.rules->dragons.count ? most : t.rules->dragons.count;
}

int deck_in_play(table t) {
    return t.rules->dragons.tier_end[most_dealt(t, t.at->round + 1) - 1];
}

/* The highest row, from 1, that the shuffle can have put among the deck's first positions. */
static int last_row_among(const dragon_rules *dragons, int positions) {
    int last = 0;
    for (int position = 0; position < dragons->tier_end[positions - 1]; position++)
        if (dragons->unshuffled[position] > last) last = dragons->unshuffled[position];
    return last + 1;
}

/* The dragon on top of the deck, which is among its first `reach`; 0 if none is left. */
PO_INLINE po_wide top_of_deck(const state *s, long v, int reach) {
    const po_wide dealt = s->dealt[v];
    const po_mask odd = po_has_bit(dealt, 0), later_pair = po_has_bit(dealt, 1);
    po_wide top = {0}, first = {0};
    /* Choosing among four at once takes half the instructions. */
    for (long i = 0; i < reach; i += 4, first += 4) {
        const po_column *four = &s->deck[i];
        const po_wide one = po_select(later_pair, po_select(odd, four[3][v], four[2][v]),
                                      po_select(odd, four[1][v], four[0][v]));
        po_set_if(&top, one, first == (dealt & ~3));
    }
    return po_only_if(top, dealt < po_all(reach));
}

void deal(table t, int place, const po_wide *vacant) {
    const dragon_rules *dragons = &t.rules->dragons;
    const int reach = most_dealt(t, t.at->round + 1 + (t.at->phase != SETTING_UP));
    const int rows = last_row_among(dragons, reach);
    const po_wide place_bit = po_all(1 << (place + 1));
    state *s = t.s;
    PO_EACH (v, t.batch) {
        if (!po_any(vacant[v])) continue;
        const po_mask stays = vacant[v] == 0;
        const po_wide dragon = po_only_if(top_of_deck(s, v, reach), ~stays);
        const card next = card_of(dragons, rows, dragon);
        po_increment_if(&s->dealt[v], dragon > 0);
        s->board[v] &= ~po_only_if(place_bit, ~stays);
        s->board[v] |= po_only_if(place_bit, dragon > 0);
        /* The card is all 0 where the old dragon stays. */
        s->dragon[place][v] = po_only_if(s->dragon[place][v], stays) + dragon;
        s->dragon_health[place][v] = po_only_if(s->dragon_health[place][v], stays) + next.health;
        s->dragon_attack[place][v] = po_only_if(s->dragon_attack[place][v], stays) + next.attack;
        s->dragon_garnets[place][v] = po_only_if(s->dragon_garnets[place][v], stays) + next.garnets;
        s->dragon_towns[place][v] = po_only_if(s->dragon_towns[place][v], stays) + next.towns;
        /* A dragon's renown is its printed health plus its attack. */
        s->dragon_renown[place][v] =
            po_only_if(s->dragon_renown[place][v], stays) + next.health + next.attack;
    }
}
