/* Ways to attack, to defend, to hire and to take damage. */
#include "agents.h"

void defend_with_all(const fantos_rules *rules, bool defend, const po_turn *turn) {
    const int places = rules->places;
    const po_wide *ready = po_seen(turn, SEE_READY, 0);
    PO_EACH (v, turn) task(turn->move, places, v, ready[v] & po_when(defend));
}

static void attack_with_all(const fantos_rules *rules, const po_turn *turn) {
    const int places = rules->places;
    const po_wide *ready = po_seen(turn, SEE_READY, 0);
    PO_EACH (v, turn) {
        turn->move[FIELD_ACTION][v] = po_all(ACT_WAR);
        task(turn->move + FIELD_FIRST_TASK, places, v, ready[v]);
    }
}

void hire_no_one(const po_turn *turn) {
    PO_EACH (v, turn) turn->move[0][v] = po_all(0);
}

/* The largest boost, until the foe's cards could not catch up. */
static void hire_until_safe(const fantos_rules *rules, const po_turn *turn) {
    int largest = 0;
    for (int row = 0; row < rules->laborer_rows; row++)
        if (rules->boost[row] > largest) largest = rules->boost[row];
    PO_EACH (v, turn) {
        po_wide threat = po_bit_count(seen(turn, SEE_FOE_HELD, 0, v)) * po_all(largest) &
                         (seen(turn, SEE_FOE_ARMY, 0, v) != 0);
        po_wide held = seen(turn, SEE_HELD, 0, v) & (seen(turn, SEE_LEAD, 0, v) <= threat);
        po_wide best = {0}, choice = {0};
        for (int card = 0; card < rules->hand; card++) {
            po_wide row = seen(turn, SEE_CARDS, card, v), boost = po_look_up(rules->boost, row);
            po_mask better = holds(held, card) & (boost > best) &
                             (po_look_up(rules->cost, row) <= seen(turn, SEE_BANK, 0, v));
            best = po_select(better, boost, best);
            choice = po_select(better, po_all(card + 1), choice);
        }
        turn->move[0][v] = choice;
    }
}

/* Shards count for nothing in a lone war, so nothing is held back. */
void fight_lone_war(const fantos_rules *rules, const po_turn *turn) {
    if (turn->ask->decision == DECIDE_TURN) attack_with_all(rules, turn);
    if (turn->ask->decision == DECIDE_DEFENCE) defend_with_all(rules, true, turn);
    if (turn->ask->decision == DECIDE_HIRE) hire_until_safe(rules, turn);
}

/* Takes `due` one shard at a time from the place with the most, the first on ties. */
PO_INLINE void level_down(const po_wide *shards, int places, int first_step, po_wide due,
                          po_column *paid, long v) {
    /* The highest level that cutting everything down to would still pay what is due. */
    po_wide level = {0};
    for (int step = first_step; step > 0; step >>= 1) {
        po_wide higher = level + po_all(step), above = {0};
        for (int place = 0; place < places; place++)
            above += po_max(shards[place], higher) - higher;
        level = po_select(above < due, level, higher);
    }
    for (int place = 0; place < places; place++)
        due -= paid[place][v] = po_max(shards[place] - level - 1, po_all(0));
    for (int place = 0; place < places; place++) {
        po_mask one_more = (shards[place] > level) & (due > 0);
        paid[place][v] -= one_more;
        due += one_more;
    }
}

/* Ranks legacies by their stats, the better one counting double. No two places rank alike. */
PO_INLINE po_wide worth_of(const po_turn *turn, int place, long v) {
    po_wide war = seen(turn, SEE_WAR, place, v), harvest = seen(turn, SEE_HARVEST, place, v);
    return (war + harvest + po_max(war, harvest)) * MOST_PLACES + po_all(place);
}

/* Changes a spread into a loss of the weakest legacies: as few as possible, or else at once. */
static void sacrifice_weakest(const po_wide *shards, int places, bool at_once, const po_turn *turn,
                              long v) {
    const po_wide due = seen(turn, SEE_DUE, 0, v);
    po_wide worth[MOST_PLACES], doomed = due;
    for (int place = 0; place < places; place++) {
        worth[place] = worth_of(turn, place, v);
        doomed -= po_max(shards[place] - 1, po_all(0));
    }
    for (int place = 0; place < places; place++) {
        po_wide weaker = {0}, their_shards = {0};
        for (int other = 0; other < places; other++) {
            po_mask is_weaker = (worth[other] < worth[place]) & (shards[other] > 0);
            weaker -= is_weaker;
            their_shards += shards[other] & is_weaker;
        }
        po_wide *paid = &turn->move[place][v];
        if (at_once)
            *paid = po_clamp(due - their_shards, po_all(0), shards[place]);
        else
            *paid =
                po_select(doomed > 0, po_max(shards[place] + (weaker >= doomed), po_all(0)), *paid);
    }
}

void split_damage(const fantos_rules *rules, int style, const po_turn *turn) {
    const int places = rules->places;
    const int first_step = 1 << (31 - __builtin_clz((unsigned)rules->most_shards));
    PO_EACH (v, turn) {
        po_wide shards[MOST_PLACES];
        for (int place = 0; place < places; place++)
            shards[place] =
                seen(turn, SEE_SHARDS, place, v) & holds(seen(turn, SEE_ARMY, 0, v), place);
        if (style != DAMAGE_WEAKEST)
            level_down(shards, places, first_step, seen(turn, SEE_DUE, 0, v), turn->move, v);
        if (style != DAMAGE_SPREAD)
            sacrifice_weakest(shards, places, style == DAMAGE_WEAKEST, turn, v);
    }
}
