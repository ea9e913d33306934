/* Ways to attack, to defend, to hire and to take damage. */
#include "agents.h"

void defend_with_all(const fantos_rules *rules, bool defend, const po_turn *turn) {
    const int places = rules->places;
    const po_wide *ready = po_seen(turn, SEE_READY, 0);
    PO_EACH (v, turn) task(turn->move, places, v, po_only_if(ready[v], po_when(defend)));
}

static void attack_with_all(const fantos_rules *rules, const po_turn *turn) {
    PO_EACH (v, turn) turn->move[FIELD_ACTION][v] = po_all(ACT_WAR);
    task_each(turn, turn->move + FIELD_FIRST_TASK, rules->places, po_seen(turn, SEE_READY, 0));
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
        const po_wide foe_cards = po_bit_count(seen(turn, SEE_FOE_HELD, 0, v));
        const po_wide threat =
            po_only_if(foe_cards * po_all(largest), seen(turn, SEE_FOE_ARMY, 0, v) != 0);
        best_so_far best = {0};
        for (int place = 0; place < rules->hand; place++) {
            const labor_card card = card_at(rules, turn, place, v);
            consider(&best, card.playable, card.boost, po_all(place + 1));
        }
        turn->move[0][v] = po_only_if(best.choice, seen(turn, SEE_LEAD, 0, v) <= threat);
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
    /* Bisects for the highest level such that the shards above it cover what is due. */
    po_wide level = {0};
    for (int step = first_step; step > 0; step >>= 1) {
        po_wide higher = level + po_all(step), above = {0};
        for (int place = 0; place < places; place++)
            above += po_max(shards[place], higher) - higher;
        level = po_select(above < due, level, higher);
    }
    /* All come down to one above that level, and then the first few give one more. */
    for (int place = 0; place < places; place++)
        due -= paid[place][v] = po_max(shards[place] - level - 1, po_all(0));
    for (int place = 0; place < places; place++) {
        po_mask one_more = (shards[place] > level) & (due > 0);
        po_increment_if(&paid[place][v], one_more);
        po_decrement_if(&due, one_more);
    }
}

/* Ranks legacies by their stats, the better one counting double. No two places rank alike. */
PO_INLINE po_wide worth_of(const po_turn *turn, int place, long v) {
    po_wide war = seen(turn, SEE_WAR, place, v), harvest = seen(turn, SEE_HARVEST, place, v);
    return (war + harvest + po_max(war, harvest)) * MOST_PLACES + po_all(place);
}

/* Takes the damage from the weakest legacies. Unless `at_once`, it keeps the even split already in
 * the move where that loses nobody, and otherwise loses as few as it can. */
static void sacrifice_weakest(const po_wide *shards, int places, bool at_once, const po_turn *turn,
                              long v) {
    const po_wide due = seen(turn, SEE_DUE, 0, v);
    po_wide worth[MOST_PLACES], doomed = due; /* how many must go once all are down to 1 shard */
    for (int place = 0; place < places; place++) {
        worth[place] = worth_of(turn, place, v);
        doomed -= po_max(shards[place] - 1, po_all(0));
    }
    for (int place = 0; place < places; place++) {
        po_wide weaker = {0}, their_shards = {0};
        for (int other = 0; other < places; other++) {
            po_mask is_weaker = (worth[other] < worth[place]) & (shards[other] > 0);
            po_increment_if(&weaker, is_weaker);
            po_add_if(&their_shards, shards[other], is_weaker);
        }
        po_wide *paid = &turn->move[place][v];
        const po_wide kept = po_one_if(weaker >= doomed);
        if (at_once)
            *paid = po_clamp(due - their_shards, po_all(0), shards[place]);
        else
            po_set_if(paid, po_max(shards[place] - kept, po_all(0)), doomed > 0);
    }
}

void split_damage(const fantos_rules *rules, int style, const po_turn *turn) {
    const int places = rules->places;
    const int first_step = 1 << (31 - __builtin_clz((unsigned)rules->most_shards));
    PO_EACH (v, turn) {
        po_wide shards[MOST_PLACES];
        for (int place = 0; place < places; place++)
            shards[place] = po_only_if(seen(turn, SEE_SHARDS, place, v),
                                       po_has_bit(seen(turn, SEE_ARMY, 0, v), place));
        if (style != DAMAGE_WEAKEST)
            level_down(shards, places, first_step, seen(turn, SEE_DUE, 0, v), turn->move, v);
        if (style != DAMAGE_SPREAD)
            sacrifice_weakest(shards, places, style == DAMAGE_WEAKEST, turn, v);
    }
}
