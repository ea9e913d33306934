/* One round, once all orders are in. */
#include "state.h"

#include <playout/narration.h>

/* What each fighter at one place gets from one wave. */
typedef struct {
    po_wide damage, garnets, renown, towns;
    po_mask won;
} battle;

/* 32768 / fighters, rounded up: multiplying by it divides any dragon's number exactly. */
PO_INLINE po_wide reciprocal_of(po_wide fighters) {
    static const uint8_t high[16] = {0, 128, 64, 42, 32, 25, 21, 18, 16, 14, 12, 11, 10};
    static const uint8_t low[16] = {0, 0, 0, 171, 0, 154, 86, 74, 0, 57, 205, 163, 171};
    return po_look_up(high, fighters) << 8 | po_look_up(low, fighters);
}

/* A fighter's share is the whole divided by the number of fighters, rounded down. */
PO_INLINE po_wide share(const dragoneering_rules *rules, po_wide whole, po_wide reciprocal) {
    return at_least_a_share(rules, po_high_product(whole + whole, reciprocal), whole);
}

/* The place, from 1, that the seat attacks in this wave. 0 if none, or if it is knocked out. */
PO_INLINE po_wide target_of(const state *s, long v, int seat, int wave) {
    const int field = wave == FREE_WAVE ? ORDER_DRAGON : ORDER_EXTRA_DRAGON;
    return po_only_if(s->order[seat][field][v], s->health[seat][v] > 0);
}

PO_INLINE po_mask fights_for_clout(const state *s, long v, int seat, int wave) {
    return s->order[seat][wave == FREE_WAVE ? ORDER_GOAL : ORDER_EXTRA_GOAL][v] == CLOUT;
}

/* A party is the fighters at one place: their number times FIGHTER, plus their total strength. */
enum { FIGHTER_SHIFT = 12, FIGHTER = 1 << FIGHTER_SHIFT };
_Static_assert(MOST_PLAYERS *(MOST_DRAGON_STAT + 1) < FIGHTER, "strength must not carry over");

/* The fight at one place. */
PO_INLINE battle fight_at(table t, long v, int place, po_wide party) {
    state *s = t.s;
    const po_wide fighters = party >> FIGHTER_SHIFT & 15, total_strength = party & (FIGHTER - 1);
    po_wide *slayers = &s->slayers_at[place][v];
    /* An attack on a dragon that the first wave slew does nothing. */
    const po_mask fought = (fighters > 0) & (*slayers == 0);

    /* The dragon loses the fighters' total strength. If it lives, it keeps its wounds. */
    const po_wide left = s->dragon_health[place][v] - total_strength;
    const po_mask won = fought & (left <= po_all(-t.rules->slay_margin));
    s->dragon_health[place][v] = po_max(left, po_all(0));
    po_add_if(slayers, fighters, won);

    /* The fighters share its attack in any case, and its garnets and renown if it falls. */
    const po_wide part = reciprocal_of(fighters);
    return (battle){.damage = po_only_if(share(t.rules, s->dragon_attack[place][v], part), fought),
                    .garnets = po_only_if(share(t.rules, s->dragon_garnets[place][v], part), won),
                    .renown = po_only_if(share(t.rules, s->dragon_renown[place][v], part), won),
                    .towns = s->dragon_towns[place][v],
                    .won = won};
}

/* The battle at each lane's target; all 0 for no target. */
PO_INLINE battle battle_at(const battle *battles, int places, po_wide target) {
    battle own = {0};
    EACH_PLACE (place, places) {
        const po_mask here = target == po_all(place + 1);
        po_add_if(&own.damage, battles[place].damage, here);
        po_add_if(&own.garnets, battles[place].garnets, here);
        po_add_if(&own.renown, battles[place].renown, here);
        po_add_if(&own.towns, battles[place].towns, here);
        own.won |= battles[place].won & here;
    }
    return own;
}

PO_INLINE void take_outcome(table t, long v, int seat, int wave, battle own) {
    state *s = t.s;
    const po_wide health = s->health[seat][v];
    const po_mask clout = fights_for_clout(s, v, seat, wave);
    s->battle_damage[seat][wave][v] = own.damage;
    s->battle_won[seat][wave][v] = own.won;

    /* A fighter at 0 health is knocked out, but still gains what follows. */
    s->health[seat][v] = po_max(health - own.damage, po_all(0));
    po_increment_if(&s->knockouts[seat][v], (health > 0) & ~(health > own.damage));
    s->damage[seat][v] += own.damage;
    s->garnets[seat][v] += own.garnets;

    /* A kill for Clout brings a knight. One for Glory brings renown in the dragon's towns. */
    po_increment_if(&s->knights[seat][v], own.won & clout);
    const po_wide renown = po_only_if(own.renown, ~clout);
    EACH_TOWN (town, t.rules) s->renown[seat][town][v] += only_if_in(renown, own.towns, town);
}

static void tell_fighter(table t, int seat, int wave, battle own) {
    const int health = t.s->health[seat][0][0];
    const bool clout = fights_for_clout(t.s, 0, seat, wave)[0];
    po_set_audience(t.batch, 1U << seat);
    if (health)
        po_tell(t.batch, "    seat %d takes %d damage, and has %d health", seat + 1, own.damage[0],
                health);
    else
        po_tell(t.batch, "    seat %d takes %d damage, and is knocked out", seat + 1,
                own.damage[0]);
    PO_TELL(t.batch, own.garnets > 0, "      gains %d garnet%s", own.garnets[0],
            own.garnets[0] == 1 ? "" : "s");
    PO_TELL(t.batch, own.won & po_when(clout), "      gains a knight");
    if (own.won[0] && !clout) tell_renown(t, own.renown[0], (uint16_t)own.towns[0]);
}

static void tell_battle(table t, int wave, int place, const po_wide *target, battle fought,
                        bool slain) {
    const char *name = t.rules->dragons.name[t.s->dragon[place][0][0] - 1];
    const char *when = wave == FREE_WAVE ? "First" : "Second";
    /* Its fighters learn whether it fell, but not the wounds that tell each other's strength. */
    unsigned fighters = 0;
    for (int seat = 0; seat < t.rules->players; seat++)
        fighters |= (unsigned)(target[seat][0] == place + 1) << seat;
    po_set_audience(t.batch, slain ? fighters : 0);
    if (slain && !fought.won[0]) {
        po_tell(t.batch, "  %s wave: %s is already slain", when, name);
        return;
    }
    if (slain)
        po_tell(t.batch, "  %s wave: %s is slain", when, name);
    else
        po_tell(t.batch, "  %s wave: %s lives, at %d health", when, name,
                t.s->dragon_health[place][0][0]);
    for (int seat = 0; seat < t.rules->players; seat++)
        if (fighters >> seat & 1) tell_fighter(t, seat, wave, fought);
}

/* All attacks of a wave happen at once. */
PO_INLINE void fight_wave(table t, long v, int wave) {
    const int players = t.rules->players, places = t.rules->places;
    state *s = t.s;
    po_wide target[MOST_PLAYERS], attacked = {0};
    for (int seat = 0; seat < players; seat++)
        attacked |= target[seat] = target_of(s, v, seat, wave);
    if (!po_any(attacked)) {
        for (int seat = 0; seat < players; seat++)
            s->battle_damage[seat][wave][v] = s->battle_won[seat][wave][v] = po_all(0);
        return;
    }
    po_wide parties[MOST_PLACES] = {{0}};
    for (int seat = 0; seat < players; seat++) {
        /* Strength is attack times meal. It is capped at what slays any dragon. */
        const po_wide strength =
            po_min(s->attack[seat][v] * s->meal[seat][v], po_all(MOST_DRAGON_STAT + 1));
        EACH_PLACE (place, places)
            po_add_if(&parties[place], FIGHTER + strength, target[seat] == po_all(place + 1));
    }
    battle battles[MOST_PLACES];
    for (int place = 0; place < places; place++)
        battles[place] = fight_at(t, v, place, parties[place]);
    for (int seat = 0; seat < players; seat++)
        take_outcome(t, v, seat, wave, battle_at(battles, places, target[seat]));

    for (int place = 0; PO_NARRATED(t.batch) && place < places; place++)
        if (parties[place][0])
            tell_battle(t, wave, place, target, battles[place], s->slayers_at[place][0][0]);
}

/* An extra action and a knight are paid for whatever comes of the fights. */
PO_INLINE void pay_for_order(table t, long v, int seat) {
    state *s = t.s;
    const po_wide hire = s->order[seat][ORDER_HIRE][v], extra = s->order[seat][ORDER_EXTRA][v];
    if (!po_any(hire | extra)) return;
    s->garnets[seat][v] =
        garnets_after(t.rules, s->garnets[seat][v], extra) - hire * po_all(t.rules->knight_cost);
    s->knights[seat][v] += hire;
    s->hired[seat][v] += hire;
}

/* 0, 1 or 2: an action may be both among the free ones and the extra one. */
PO_INLINE po_wide times_taken(po_wide actions, po_wide extra, int action) {
    po_wide times = only_if_in(po_all(1), actions, action);
    po_increment_if(&times, extra == po_all(EXTRA_ATTACK + action));
    return times;
}

/* The other actions follow the fights, for a player who still stands or is recovering. */
PO_INLINE void train_eat_and_rest(table t, long v, int seat) {
    const dragoneering_rules *rules = t.rules;
    state *s = t.s;
    const po_wide choice = s->order[seat][ORDER_ACTIONS][v];
    const po_mask able = (s->health[seat][v] > 0) | (choice == po_all(rules->recover));
    const po_wide actions = po_only_if(po_look_up(rules->choice_actions, choice), able);
    const po_wide extra = po_only_if(s->order[seat][ORDER_EXTRA][v], able);

    /* Each training adds to the attack for good. */
    const po_wide trainings = times_taken(actions, extra, TRAIN);
    s->attack[seat][v] += trainings * po_all(rules->training);

    /* The last meal wears off, and a new one multiplies the next round's strength. */
    const po_wide meals = times_taken(actions, extra, EAT);
    s->meal[seat][v] = 1 + po_only_if(po_all(rules->meal - 1), meals == 1) +
                       po_only_if(po_all(rules->double_meal - 1), meals == 2);

    /* A rest restores full health. */
    const po_mask rests = times_taken(actions, extra, REST) > 0;
    po_set_if(&s->health[seat][v], po_all(rules->start[seat].health), rests);

    for (int field = 0; field < ORDER_FIELDS; field++) s->order[seat][field][v] = po_all(0);
}

static void record_fates(table t) {
    const po_wide round = po_all((t.at->round + 1) * FATE_ROUND);
    const int places = t.rules->places, positions = deck_in_play(t);
    state *s = t.s;
    PO_EACH (v, t.batch) {
        po_wide slain[MOST_PLACES] = {{0}}, fate[MOST_PLACES] = {{0}};
        EACH_PLACE (place, places) {
            const po_wide slayers = s->slayers_at[place][v];
            slain[place] = po_only_if(s->dragon[place][v], slayers > 0);
            fate[place] = round + slayers;
            po_increment_if(&s->dragons_slain[v], slayers > 0);
        }
        for (int position = 0; position < positions; position++) {
            const int row = t.rules->dragons.unshuffled[position];
            po_wide met = s->fate[row][v];
            EACH_PLACE (place, places)
                po_add_if(&met, fate[place], slain[place] == po_all(row + 1));
            s->fate[row][v] = met;
        }
    }
}

void play_round(table t) {
    const int players = t.rules->players, places = t.rules->places;
    for (int seat = 0; PO_NARRATED(t.batch) && seat < players; seat++) tell_order(t, seat);
    PO_EACH (v, t.batch) {
        for (int place = 0; place < places; place++) t.s->slayers_at[place][v] = po_all(0);
        for (int wave = 0; wave < WAVES; wave++) fight_wave(t, v, wave);
    }
    for (int seat = 0; seat < players; seat++)
        PO_EACH (v, t.batch) {
            pay_for_order(t, v, seat);
            train_eat_and_rest(t, v, seat);
        }
    /* New dragons replace the slain in board order, for as long as the deck lasts. */
    record_fates(t);
    for (int place = 0; place < places; place++) deal(t, place, t.s->slayers_at[place]);
}
