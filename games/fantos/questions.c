/* What a seat is shown when it must decide, and what it may answer. */
#include "state.h"

static void show_citadels(const table *t, const seat_state *own, const seat_state *foe,
                          po_ask *ask) {
    const state *s = t->s;
    const po_wide **seen = ask->seen;
    seen[SEE_LEGACIES] = own->legacy[0];
    seen[SEE_WAR] = own->war[0];
    seen[SEE_HARVEST] = own->harvest[0];
    seen[SEE_SHARDS] = own->shards[0];
    seen[SEE_READY] = own->ready;
    seen[SEE_BANK] = own->bank;
    seen[SEE_FOE_WAR] = foe->war[0];
    seen[SEE_FOE_SHARDS] = foe->shards[0];
    seen[SEE_FOE_READY] = foe->ready;
    seen[SEE_FOE_BANK] = foe->bank;
    if (t->rules->hand > 0) {
        seen[SEE_CARDS] = own->card[0];
        seen[SEE_HELD] = own->held;
        seen[SEE_FOE_HELD] = foe->held;
    }
    if (!t->rules->campaign) return;
    seen[SEE_ALL_WAR] = s->war[0];
    seen[SEE_ALL_HARVEST] = s->harvest[0];
    seen[SEE_ALL_SHARDS] = s->shards[0];
    seen[SEE_ALL_READY] = s->ready[0];
    seen[SEE_BANKS] = s->bank[0];
}

static const po_wide *lead_of(const table *t, int side) {
    if (side == ATTACKER) return t->s->lead;
    PO_EACH (v, t->batch) t->s->own_lead[v] = -t->s->lead[v];
    return t->s->own_lead;
}

/* Numbers a seat's questions of one kind within a tick, so that each has dice of its own. In each
 * round a seat has one turn, and is once on each side of a war. */
static int step_of(const table *t) {
    const int round = t->at->round % ROUNDS_PER_TICK;
    if (!t->rules->campaign) return t->at->exchange;
    if (t->at->phase == CHOOSING_ACTION || t->at->phase == DEFENDING) return round;
    return (t->at->exchange * SIDES + t->at->side) * ROUNDS_PER_TICK + round;
}

void ask(const void *rules, po_batch *batch, po_ask *ask) {
    static const int decision_in[] = {[CHOOSING_ACTION] = DECIDE_TURN,
                                      [DEFENDING] = DECIDE_DEFENCE,
                                      [HIRING] = DECIDE_HIRE,
                                      [TAKING_DAMAGE] = DECIDE_DAMAGE};
    const table t = table_of(rules, batch);
    const int side = t.at->side;
    const seat_state own = state_of_seat(&t, seat_of(&t, side));
    const seat_state foe = state_of_seat(&t, seat_of(&t, !side));
    ask->decision = decision_in[t.at->phase];
    ask->who = t.s->asked;
    ask->seat = own.seat;
    ask->role = side;
    ask->round = t.at->round;
    ask->step = step_of(&t);
    ask->move = t.s->move;

    ask->facts[SEE_SEAT] = own.seat + 1;
    ask->facts[SEE_FOE] = foe.seat + 1;
    ask->facts[SEE_ROUND] = t.at->round + 1;
    show_citadels(&t, &own, &foe, ask);
    if (ask->decision == DECIDE_HIRE || ask->decision == DECIDE_DAMAGE)
        ask->seen[SEE_ARMY] = t.s->army[side];
    if (ask->decision == DECIDE_HIRE || ask->decision == DECIDE_DEFENCE)
        ask->seen[SEE_FOE_ARMY] = t.s->army[!side];
    if (ask->decision == DECIDE_HIRE) ask->seen[SEE_LEAD] = lead_of(&t, side);
    if (ask->decision == DECIDE_DAMAGE) ask->seen[SEE_DUE] = t.s->due;
}

/* A war or a harvest tasks at least one legacy, so the last must go if none has yet. `left` is the
 * set of legacies from this place on, with a further bit above them once one has gone. */
static void allow_turn(const table *t, const seat_state *own, const po_ask *ask, po_form *form) {
    state *s = t->s;
    const po_mask only_war = po_when(!t->rules->campaign);
    const po_wide *action = ask->move[FIELD_ACTION];
    if (t->rules->campaign) po_allow(form, FIELD_ACTION, &(po_domain){0});
    for (int place = 0; place < own->places; place++) {
        const po_wide *before = ask->move[FIELD_FIRST_TASK + place - 1];
        PO_EACH (v, t->batch) {
            const po_wide left = s->left[v] =
                place == 0 ? po_only_if(own->ready[v], (action[v] > ACT_PASS) | only_war)
                           : s->left[v] >> 1 | before[v] << (int)MOST_PLACES;
            s->high[v] = bit_at(left, 0);
            s->low[v] = po_one_if(left == 1);
        }
        po_allow(form, FIELD_FIRST_TASK + place,
                 &(po_domain){s->low, s->high,
                              .rule =
                                  "a war or a harvest tasks one or more of the seat's legacies, "
                                  "and a pass tasks none"});
    }
}

static void allow_defence(const table *t, const seat_state *own, po_form *form) {
    for (int place = 0; place < own->places; place++) {
        PO_EACH (v, t->batch) t->s->high[v] = bit_at(own->ready[v], place);
        po_allow(form, place,
                 &(po_domain){.high = t->s->high, .rule = "only untasked legacies can defend"});
    }
}

/* Option 0 is to pass, and option n to play the card in place n, counted from 1. */
static void allow_hire(const table *t, const seat_state *own, const po_ask *ask, po_form *form) {
    PO_EACH (v, t->batch)
        if (po_any(ask->who[v])) t->s->high[v] = affordable_cards(t->rules, own, v) << 1 | 1;
    po_allow(form, 0,
             &(po_domain){.options = t->s->high,
                          .rule = "a laborer needs an unused card, and its cost in the bank"});
}

/* Each legacy gives at most what it has, and at least what those after it could not cover. */
static void allow_damage(const table *t, const seat_state *own, const po_ask *ask, po_form *form) {
    state *s = t->s;
    const po_wide *army = s->army[t->at->side];
    PO_EACH (v, t->batch) s->spare[v] = shards_in(own, army[v], v);
    for (int place = 0; place < own->places; place++) {
        PO_EACH (v, t->batch) {
            po_wide shards = po_only_if(own->shards[place][v], po_has_bit(army[v], place));
            po_wide left = s->left[v] =
                place == 0 ? s->due[v] : s->left[v] - ask->move[place - 1][v];
            s->spare[v] -= shards;
            s->low[v] = po_max(left - s->spare[v], po_all(0));
            s->high[v] = po_min(left, shards);
        }
        po_allow(form, place,
                 &(po_domain){s->low, s->high,
                              .rule = "the legacies in the war give up exactly what is due, each "
                                      "no more than it has"});
    }
}

void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    const table t = table_of(rules, batch);
    const seat_state own = state_of_seat(&t, ask->seat);
    if (ask->decision == DECIDE_TURN) allow_turn(&t, &own, ask, form);
    if (ask->decision == DECIDE_DEFENCE) allow_defence(&t, &own, form);
    if (ask->decision == DECIDE_HIRE) allow_hire(&t, &own, ask, form);
    if (ask->decision == DECIDE_DAMAGE) allow_damage(&t, &own, ask, form);
}
