/* Ways to defend, to hire and to take damage. */
#include "agents.h"

void defend_with_all(const fantos_rules *rules, bool defend, const po_turn *turn) {
    const int places = rules->places;
    const po_wide *ready = po_seen(turn, SEE_READY, 0);
    PO_EACH (v, turn) task(turn->move, places, v, ready[v] & po_when(defend));
}

void hire_no_one(const po_turn *turn) {
    PO_EACH (v, turn) turn->move[0][v] = po_all(0);
}

void spread_damage(const fantos_rules *rules, const po_turn *turn) {
    const int places = rules->places, most = rules->most_shards;
    PO_EACH (v, turn) {
        po_wide shards[MOST_PLACES];
        for (int place = 0; place < places; place++)
            shards[place] =
                seen(turn, SEE_SHARDS, place, v) & holds(seen(turn, SEE_ARMY, 0, v), place);
        level_down(shards, places, most, seen(turn, SEE_DUE, 0, v), turn->move, v);
    }
}
