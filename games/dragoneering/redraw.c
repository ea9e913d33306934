/* Makes up what a seat cannot see, for agents that play ahead: the rest of the deck, and its
 * rivals. It uses only the rules and what is public. The rivals are plausible, but take no account
 * of what the seat could deduce from its own battles. */
#include "state.h"

enum { DRAW_TRAINING, DRAW_HEALTH, DRAW_MEAL, DRAW_SPENT };

/* Of every so many kills that a rival joins, one is for Clout. */
enum { KILLS_PER_CLOUT = 4 };

static po_wide guess_below(table t, long v, int seat, int draw, int n) {
    const int slot = FIRST_REDRAW_SLOT + seat * (REDRAWN_STATS + t.rules->dragons.count) + draw;
    return po_below(po_draw_at(t.batch->dice, slot), v, t.batch->playing[v], po_all(n));
}

static void forget_history(table t, int seat) {
    state *s = t.s;
    give_starting_stats(t, seat);
    PO_EACH (v, t.batch) {
        s->hired[seat][v] = s->damage[seat][v] = s->knockouts[seat][v] = po_all(0);
        for (int wave = 0; wave < WAVES; wave++)
            s->battle_damage[seat][wave][v] = s->battle_won[seat][wave][v] = po_all(0);
        for (int knight = 0; knight < t.rules->most_knights; knight++)
            s->errand[seat][knight][v] = po_all(0);
    }
}

/* Whether the dragon at that position of the deck was dealt, and is no longer on the board. */
static po_mask was_slain(table t, long v, int position) {
    po_mask gone = t.s->dealt[v] > po_all(position);
    for (int place = 0; place < t.rules->places; place++)
        gone &= t.s->dragon[place][v] != t.s->deck[position][v];
    return gone;
}

/* The rival joined each kill as if all players had spread evenly over the board. */
static void imagine_kills(table t, long v, int seat, int rounds_played) {
    const dragoneering_rules *rules = t.rules;
    const dragon_rules *dragons = &rules->dragons;
    const po_wide party = po_all((rules->players + rules->places - 1) / rules->places);
    const int clout_rounds = rounds_played - (rounds_played == rules->rounds);
    const po_wide most_knights = po_all(rules->start[seat].knights + clout_rounds);
    state *s = t.s;
    for (int position = 0; position < dragons->count; position++) {
        const po_mask slain = was_slain(t, v, position);
        if (!po_any(slain)) continue;
        const po_wide lot =
            guess_below(t, v, seat, REDRAWN_STATS + position, KILLS_PER_CLOUT * rules->places);
        const po_wide dragon = po_only_if(s->deck[position][v], slain & (lot < KILLS_PER_CLOUT));
        const po_mask clout = (dragon > 0) & (lot == 0) & (s->knights[seat][v] < most_knights);
        const card kill = card_of(dragons, dragons->count, dragon);
        const po_wide worth = kill.health + kill.attack;
        const po_wide renown =
            po_only_if(at_least_a_share(rules, po_divide(worth, party), worth), ~clout);
        s->damage[seat][v] += po_divide(kill.attack, party);
        s->garnets[seat][v] += po_divide(kill.garnets, party);
        po_increment_if(&s->knights[seat][v], clout);
        for (int town = 0; town < rules->towns; town++)
            s->renown[seat][town][v] += only_if_in(renown, kill.towns, town);
    }
}

/* The rival trained in some rounds, still has some of its wounds, and may have eaten or spent. */
static void imagine_stats(table t, long v, int seat, int rounds_played) {
    const dragoneering_rules *rules = t.rules;
    const po_wide full = po_all(rules->start[seat].health), cost = po_all(rules->action_cost);
    state *s = t.s;
    s->attack[seat][v] +=
        guess_below(t, v, seat, DRAW_TRAINING, rounds_played + 1) * po_all(rules->training);
    const po_wide wounds = guess_below(t, v, seat, DRAW_HEALTH, rules->start[seat].health + 1);
    s->health[seat][v] = full - po_min(wounds, s->damage[seat][v]);
    const po_mask ate =
        (guess_below(t, v, seat, DRAW_MEAL, ACTIONS) == EAT) & (s->health[seat][v] > 0);
    s->meal[seat][v] = po_select(ate, po_all(rules->meal), po_all(1));
    const po_mask spent = guess_below(t, v, seat, DRAW_SPENT, 2) == 0;
    po_subtract_if(&s->garnets[seat][v], cost, spent & (s->garnets[seat][v] >= cost));
}

void redraw(const void *rules, po_batch *batch, int seat) {
    const table t = table_of(rules, batch);
    const int rounds_played = t.at->round + (t.at->phase == SENDING_KNIGHTS);
    shuffle_undealt(t);
    for (int other = 0; other < t.rules->players; other++) {
        for (int field = 0; field < ORDER_FIELDS; field++)
            PO_EACH (v, batch) t.s->order[other][field][v] = po_all(0);
        if (other == seat) continue;
        forget_history(t, other);
        if (rounds_played == 0) continue;
        PO_EACH (v, batch) {
            imagine_kills(t, v, other, rounds_played);
            imagine_stats(t, v, other, rounds_played);
        }
    }
    t.at->seat = t.at->knight = 0;
    if (t.at->phase == SENDING_KNIGHTS) find_knight(t);
}
