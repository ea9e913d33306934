/* The deck of dragons. It is shuffled at the start, so two scenarios on the same dice meet the same
 * dragons in the same order, however fast they slay them. */
#include "state.h"

void stack_deck(table t) {
    const dragon_rules *dragons = &t.rules->dragons;
    for (int position = 0; position < dragons->count; position++)
        PO_EACH (v, t.batch) t.s->deck[position][v] = po_all(dragons->unshuffled[position] + 1);
}

/* Fisher and Yates, within each tier. */
void shuffle_undealt(table t) {
    const dragon_rules *dragons = &t.rules->dragons;
    po_column *deck = t.s->deck;
    for (int position = 0; position < dragons->count; position++) {
        const int left = dragons->tier_end[position] - position;
        if (left == 1) continue;
        const po_draw draw = po_draw_at(t.batch->dice, position);
        PO_EACH (v, t.batch) {
            const po_mask undealt = t.batch->playing[v] & (t.s->dealt[v] <= po_all(position));
            const po_wide offset = po_below(draw, v, undealt, po_all(left)) & undealt;
            const po_wide top = deck[position][v];
            for (int other = 1; other < left; other++) {
                po_wide swap = (top ^ deck[position + other][v]) & (offset == po_all(other));
                deck[position + other][v] ^= swap;
                deck[position][v] ^= swap;
            }
        }
    }
}

void deal(table t, long v, int place, po_mask vacant) {
    const dragon_rules *dragons = &t.rules->dragons;
    state *s = t.s;
    /* No place is dealt to twice in a round, so the search can stop early. */
    const int reach = (t.at->round + 1 + (t.at->phase != SETTING_UP)) * t.rules->places;
    const po_wide dragon =
        po_pick(s->deck, reach < dragons->count ? reach : dragons->count, v, s->dealt[v]) & vacant;
    const card next = card_of(dragons, dragon);
    s->dealt[v] -= dragon > 0;
    s->board[v] =
        (s->board[v] & ~(vacant & po_all(2 << place))) | ((dragon > 0) & po_all(2 << place));
    s->dragon[place][v] = po_select(vacant, dragon, s->dragon[place][v]);
    s->dragon_health[place][v] = po_select(vacant, next.health, s->dragon_health[place][v]);
    s->dragon_attack[place][v] = po_select(vacant, next.attack, s->dragon_attack[place][v]);
    s->dragon_garnets[place][v] = po_select(vacant, next.garnets, s->dragon_garnets[place][v]);
    s->dragon_renown[place][v] =
        po_select(vacant, next.health + next.attack, s->dragon_renown[place][v]);
    s->dragon_towns[place][v] = po_select(vacant, next.towns, s->dragon_towns[place][v]);
}
