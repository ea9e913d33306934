/* Before the battles: the ring, the bracket, the budgets and the secret builds. */
#include "state.h"

#include <stdio.h>

/* Sets `column` to `choice`, or to a uniform one of `count` if that is "random". */
static void choose(const table *t, po_wide *column, int choice, int count, int slot) {
    const po_mask *playing = t->batch->playing;
    if (choice < count) {
        PO_EACH (v, t->batch) column[v] = po_all(choice);
        return;
    }
    const po_draw draw = po_draw_at(t->batch->dice, slot);
    PO_EACH (v, t->batch) column[v] = po_below(draw, v, playing[v], po_all(count));
}

/* A team rolls a die for every member, and one more for every expert. One draw gives two dice. A
 * seat's draws stay the same when any team gains a member. */
static void roll_budget(const table *t, int seat) {
    const robots_rules *rules = t->rules;
    const int dice = rules->start[seat].dice, sides = rules->budget_die;
    const divisor die = divisor_of(sides);
    const po_mask *playing = t->batch->playing;
    po_wide *budget = t->s->budget[seat];
    PO_EACH (v, t->batch) budget[v] = po_all(rules->budget + dice);
    for (int rolled = 0; rolled < dice; rolled += 2) {
        const po_draw draw =
            po_draw_at(t->batch->dice, FIRST_BUDGET_SLOT + rolled / 2 * rules->teams + seat);
        const po_wide outcomes = po_all(rolled + 1 < dice ? sides * sides : sides);
        PO_EACH (v, t->batch) {
            division faces = divide(po_below(draw, v, playing[v], outcomes), die);
            budget[v] += faces.quotient + faces.remainder;
        }
    }
}

/* The ring and the bracket are drawn first. Seats 1 and 2 meet, then 3 and 4, and so on. */
void set_up(const table *t) {
    const robots_rules *rules = t->rules;
    state *s = t->s;
    choose(t, s->ring, rules->ring, RINGS, RING_SLOT);
    PO_TELL(t->batch, t->batch->playing[0], "Ring: %s", ring_names[s->ring[0][0]]);
    if (!rules->duel) {
        choose(t, s->bracket, rules->bracket, BRACKETS, BRACKET_SLOT);
        PO_TELL(t->batch, t->batch->playing[0], "Bracket: %s elimination",
                s->bracket[0][0] == BRACKET_SINGLE ? "single" : "double");
        for (int seat = 0; seat < rules->teams; seat++)
            PO_EACH (v, t->batch) s->next_battle[seat][v] = po_all(1 + seat / 2);
    }
    for (int seat = 0; seat < rules->teams; seat++) roll_budget(t, seat);
    for (int ring = 0; rules->ring == RING_RANDOM && ring < RINGS; ring++)
        PO_EACH (v, t->batch)
            s->winner_by_ring[ring][v] = s->rounds_by_ring[ring][v] = po_all(PO_MISSING);
}

/* While a team builds, it cannot know the others' budgets or builds. */
void redraw(const void *rules, po_batch *batch, int seat) {
    const table t = {rules, batch, batch->state, batch->cursor};
    if (t.at->phase != BUILDING) return;
    t.at->seat = 0;
    for (int other = 0; other < t.rules->teams; other++) {
        build *b = build_of(&t, other);
        PO_EACH (v, batch)
            b->full_hp[v] = b->offense[v] = b->defense[v] = b->maneuver[v] = b->traits[v] =
                po_all(0);
        if (other != seat) roll_budget(&t, other);
    }
}

/* Grants are paid from the budget. A team that cannot pay keeps the point that it needs for 1 HP.
 */
void ask_build(const table *t, po_ask *ask) {
    const int seat = t->at->seat;
    const team_start *start = &t->rules->start[seat];
    const po_wide price = po_all(start->price), least = po_all(least_durability(t->rules));
    PO_EACH (v, t->batch)
        t->s->points[v] = po_clamp(t->s->budget[seat][v] - price, least, po_all(MOST_POINTS));
    ask->decision = DECIDE_BUILD;
    ask->who = t->batch->playing;
    ask->seat = seat;
    ask->seen[SEE_POINTS] = t->s->points;
    ask->facts[SEE_GRANTED] = start->features;
    ask->facts[SEE_ACTIONS_LEFT] = ask->facts[SEE_MOVES_FIRST] = 0;
}

/* A team may buy each feature once, and must keep enough for 1 HP. Points may be left unspent. */
void allow_builds(const table *t, const po_ask *ask, po_form *form) {
    const int granted = t->rules->start[t->at->seat].features;
    const po_wide least = po_all(least_durability(t->rules));
    po_wide *limit = t->s->limit;
    /* Each field's loop first pays for the field before it. */
    const po_wide *before = t->s->points, *bought = before;
    po_wide price = {0};
    po_column left;

    for (int feature = 0; feature < FEATURES; feature++) {
        const bool owned = granted >> feature & 1;
        const po_wide cost = po_all(t->rules->cost[feature]), most = po_all(owned ? 0 : 1);
#pragma GCC unroll 4
        PO_EACH (v, t->batch) {
            left[v] = before[v] - price * bought[v];
            limit[v] = po_only_if(most, left[v] >= cost + least);
        }
        po_allow(form, feature,
                 &(po_domain){.high = limit,
                              .rule = owned ? "the robot was granted this feature already"
                                            : "the points left must pay for it, and for 1 HP"});
        before = left, bought = ask->move[feature], price = cost;
    }

    for (int field = FIRST_ATTRIBUTE_FIELD; field < BUILD_FIELDS; field++) {
#pragma GCC unroll 4
        PO_EACH (v, t->batch) left[v] -= price * bought[v];
        po_allow(form, field,
                 &(po_domain){.high = left, .rule = "a build cannot cost more than the budget"});
        bought = ask->move[field], price = po_all(1);
    }
}

/* A robot has what it bought and what it was granted. Its HP is base_hp plus durability. */
void take_build(const table *t) {
    const team_start start = t->rules->start[t->at->seat];
    const po_wide base_hp = po_all(t->rules->base_hp + start.bonus[DURABILITY]);
    po_column *bought = t->s->move, *spent = bought + FIRST_ATTRIBUTE_FIELD;
    build *b = build_of(t, t->at->seat);
    PO_EACH (v, t->batch) {
        po_wide traits = po_all(start.features);
#pragma GCC unroll 10
        for (int feature = 0; feature < FEATURES; feature++)
            traits |= bought[feature][v] << feature;
        b->traits[v] = traits;
        b->full_hp[v] = spent[DURABILITY][v] + base_hp;
        b->offense[v] = spent[OFFENSE][v] + po_all(start.bonus[OFFENSE]);
        b->defense[v] = spent[DEFENSE][v] + po_all(start.bonus[DEFENSE]);
        b->maneuver[v] = spent[MANEUVER][v] + po_all(start.bonus[MANEUVER]);
    }
}

static void tell_build(const table *t, int seat) {
    const build *b = build_of(t, seat);
    char features[160] = "";
    for (int feature = 0, length = 0; feature < FEATURES; feature++)
        if (b->traits[0][0] >> feature & 1)
            length += snprintf(features + length, sizeof features - (size_t)length, "%s%s",
                               length ? ", " : "; ", feature_names[feature]);
    po_tell(t->batch, "Seat %d, with a budget of %d: %d HP, offense %d, defense %d, maneuver %d%s",
            seat + 1, t->s->budget[seat][0][0], b->full_hp[0][0], b->offense[0][0],
            b->defense[0][0], b->maneuver[0][0], features);
}

static void find_richest(const table *t) {
    const int teams = t->rules->teams;
    PO_EACH (v, t->batch) {
        po_wide most = {0}, richest = {0};
        for (int seat = 0; seat < teams; seat++) {
            po_wide budget = t->s->budget[seat][v];
            po_set_if(&richest, po_all(PO_MISSING), budget == most);
            po_set_if(&richest, po_all(seat), budget > most);
            most = po_max(most, budget);
        }
        t->s->richest_wins[v] = richest;
    }
}

/* Once all are built, nothing is hidden. */
void reveal_builds(const table *t) {
    state *s = t->s;
    for (int seat = 0; seat < t->rules->teams; seat++) {
        const po_wide *traits = build_of(t, seat)->traits, seat_bit = po_all(1 << seat);
        PO_EACH (v, t->batch) {
            if (!po_any(traits[v])) continue;
            for (int feature = 0; feature < FEATURES; feature++)
                s->owners[feature][v] |= po_only_if(seat_bit, po_has_bit(traits[v], feature));
        }
        if (PO_NARRATED(t->batch)) tell_build(t, seat);
    }
    find_richest(t);
}
