/* A turn, from the choice of an action to the last shard paid. */
#include "state.h"

#include <playout/narration.h>

enum { PASSES_TO_END = 2 };
enum { FEW_FACES = 16 }; /* as many as one look-up holds */

/* A turn begins by untasking the seat's legacies. A seat that has lost them all must pass. */
static void begin_turn(const table *t) {
    const seat_state own = state_of_seat(t, t->at->seat);
    if (own.seat == 0 && t->at->round % ROUNDS_PER_TICK == 0) {
        po_wide *tick = po_retick(t->batch);
        PO_EACH (v, t->batch) tick[v] = po_all(1 + t->at->round / ROUNDS_PER_TICK);
    }
    PO_EACH (v, t->batch) {
        po_wide ready = {0};
        for (int place = own.places - 1; place >= 0; place--)
            ready = with_bit_below(ready, own.shards[place][v] > 0);
        own.ready[v] = po_only_if(ready, t->batch->playing[v]);
        t->s->asked[v] = own.ready[v] > 0;
    }
    PO_TELL(t->batch, po_when(t->rules->campaign && own.seat == 0), "Round %d", t->at->round + 1);
}

/* The set of legacies that a move tasks, from its field of 0 or 1 for each place. */
PO_INLINE po_wide tasked_by(po_column *tasks, int places, long v) {
    po_wide tasked = {0};
    for (int place = places - 1; place >= 0; place--) tasked = 2 * tasked + tasks[place][v];
    return tasked;
}

static po_draw draw_for(const table *t, int side, int place, int die) {
    const int number = number_of_die(side, place, die);
    const int turn = t->at->round % ROUNDS_PER_TICK * t->rules->players + t->at->seat;
    return po_draw_at(t->batch->dice,
                      t->rules->campaign ? campaign_slot(t->rules, number, turn) : number);
}

/* The exact solver tries each number on the die once, weighted by the faces that show it. */
static po_wide roll_scripted(const fantos_rules *rules, po_draw draw, po_mask who) {
    po_wide faces_showing[MOST_FACES] = {{0}};
    int number[MOST_FACES] = {0}, numbers = 0;
    for (int face = 0; face < rules->faces; face++) {
        if (face == 0 || rules->face[face] != rules->face[face - 1]) numbers++;
        number[numbers - 1] = rules->face[face];
        faces_showing[numbers - 1] += 1;
    }
    return po_all(number[po_weighted(draw, 0, who, faces_showing, numbers)[0]]);
}

/* Outside `who` it gives some value. `most_faces` is a constant, so that no loop branches on it. */
PO_INLINE po_wide roll_shard_die(const fantos_rules *rules, int most_faces, po_draw draw, long v,
                                 po_mask who) {
    if (po_draw_is_scripted(draw)) return roll_scripted(rules, draw, who);
    return po_look_up_long(rules->face, most_faces, po_below(draw, v, who, po_all(rules->faces)));
}

/* Adds the stat and the dice of each tasked legacy to `total`. */
PO_INLINE void add_rolls(const table *t, int side, const po_wide *tasked, po_column *stats,
                         int dice, int most_faces, po_wide *total) {
    const fantos_rules *rules = t->rules;
    const seat_state own = state_of_seat(t, seat_of(t, side));
    for (int place = 0; place < own.places; place++) {
        if (dice == 0)
            PO_EACH (v, t->batch)
                po_add_if(&total[v], stats[place][v], po_has_bit(tasked[v], place));
        for (int die = 0; die < dice; die++) {
            const po_draw draw = draw_for(t, side, place, die);
            const po_mask first_die = po_when(die == 0);
            PO_EACH (v, t->batch) {
                po_mask rolls = po_has_bit(tasked[v], place);
                po_wide roll = roll_shard_die(rules, most_faces, draw, v, rolls);
                po_add_if(&total[v], roll + po_only_if(stats[place][v], first_die), rolls);
                PO_TELL(t->batch, rolls, "    seat %d's %s rolls %d", own.seat + 1,
                        rules->legacy_name[own.legacy[place][0][0]], roll[0]);
            }
        }
    }
}

static void add_stats_and_dice(const table *t, int side, const po_wide *tasked, po_column *stats,
                               int dice, po_wide *total) {
    if (t->rules->faces <= FEW_FACES)
        add_rolls(t, side, tasked, stats, dice, FEW_FACES, total);
    else
        add_rolls(t, side, tasked, stats, dice, MOST_FACES, total);
}

/* The bank gains the Harvest stats of the tasked legacies, plus their dice. */
static void harvest(const table *t) {
    const seat_state own = state_of_seat(t, t->at->seat);
    po_wide *crop = t->s->score[ATTACKER], *harvested = t->s->harvested[own.seat];
    PO_EACH (v, t->batch) crop[v] = po_all(0);
    add_stats_and_dice(t, ATTACKER, t->s->harvesters, own.harvest, t->rules->harvest_dice, crop);
    PO_EACH (v, t->batch) {
        own.bank[v] += crop[v];
        harvested[v] += crop[v];
    }
    PO_TELL(t->batch, t->s->harvesters[0] != 0, "    the harvest brings %d, for a bank of %d",
            crop[0][0], own.bank[0][0]);
}

/* The seat tasks legacies for a war or a harvest. A defender is asked only if it has a legacy
 * at home. Returns whether any lane goes to war. */
static bool take_action(const table *t) {
    state *s = t->s;
    const seat_state own = state_of_seat(t, t->at->seat);
    const po_wide *foe_ready = s->ready[seat_of(t, DEFENDER)];
    const po_mask only_war = po_when(!t->rules->campaign);
    po_wide any_army = {0}, any_harvesters = {0};
    PO_EACH (v, t->batch) {
        po_wide tasked =
            po_only_if(tasked_by(s->move + FIELD_FIRST_TASK, own.places, v), s->asked[v]);
        po_mask at_war = ((s->move[FIELD_ACTION][v] == ACT_WAR) | only_war) & s->asked[v];
        own.ready[v] &= ~tasked;
        any_army |= s->army[ATTACKER][v] = po_only_if(tasked, at_war);
        any_harvesters |= s->harvesters[v] = po_only_if(tasked, ~at_war);
        po_increment_if(&s->wars[v], at_war);
        s->asked[v] = at_war & (foe_ready[v] != 0);
    }
    if (PO_NARRATED(t->batch)) tell_action(t);
    if (po_any(any_harvesters)) harvest(t);
    return po_any(any_army);
}

/* The defender tasks any number of its untasked legacies. */
static void task_defenders(const table *t) {
    state *s = t->s;
    const seat_state own = state_of_seat(t, seat_of(t, DEFENDER));
    PO_EACH (v, t->batch) {
        s->army[DEFENDER][v] = po_only_if(tasked_by(s->move, own.places, v), s->asked[v]);
        own.ready[v] &= ~s->army[DEFENDER][v];
    }
}

PO_INLINE po_mask is_undefended(const state *s, long v) {
    return (s->army[ATTACKER][v] > 0) & (s->army[DEFENDER][v] == 0);
}

/* A defender with no legacy in the war still rolls for its citadel. */
PO_INLINE void roll_for_undefended(const table *t, int most_faces) {
    state *s = t->s;
    for (int die = 0; die < t->rules->undefended_dice; die++) {
        const po_draw draw = draw_for(t, DEFENDER, 0, die);
        PO_EACH (v, t->batch) {
            po_mask rolls = is_undefended(s, v);
            po_wide roll = roll_shard_die(t->rules, most_faces, draw, v, rolls);
            po_add_if(&s->score[DEFENDER][v], roll, rolls);
            PO_TELL(t->batch, rolls, "    seat %d's citadel rolls %d", seat_of(t, DEFENDER) + 1,
                    roll[0]);
        }
    }
}

/* Each side scores the War stats of its tasked legacies, plus their dice. Then hiring opens. */
static void roll_scores(const table *t) {
    state *s = t->s;
    po_wide any_defenders = {0}, any_undefended = {0};
    if (PO_NARRATED(t->batch)) tell_defence(t);
    PO_EACH (v, t->batch) {
        s->score[ATTACKER][v] = s->score[DEFENDER][v] = po_all(0);
        po_increment_if(&s->undefended[v], is_undefended(s, v));
        any_undefended |= is_undefended(s, v);
        any_defenders |= s->army[DEFENDER][v];
    }
    for (int side = ATTACKER; side < (po_any(any_defenders) ? SIDES : DEFENDER); side++)
        add_stats_and_dice(t, side, s->army[side], state_of_seat(t, seat_of(t, side)).war,
                           t->rules->war_dice, s->score[side]);
    if (po_any(any_undefended)) {
        if (t->rules->faces <= FEW_FACES)
            roll_for_undefended(t, FEW_FACES);
        else
            roll_for_undefended(t, MOST_FACES);
    }
    PO_EACH (v, t->batch) {
        s->lead[v] = s->score[ATTACKER][v] - s->score[DEFENDER][v];
        s->passes[v] = po_only_if(po_all(PASSES_TO_END), s->army[ATTACKER][v] != 0);
    }
    PO_TELL(t->batch, s->army[ATTACKER][0] != 0, "    the score is %d to %d",
            s->score[ATTACKER][0][0], s->score[DEFENDER][0][0]);
}

static void turn_to_other_side(const table *t) {
    if (t->at->side == DEFENDER) t->at->exchange++;
    t->at->side = !t->at->side;
}

/* The sides take turns to hire or to pass. One with no legacy in the war, or no card that it can
 * pay for, passes unasked. Returns false once the hiring is over everywhere. */
static bool offer_laborers(const table *t) {
    state *s = t->s;
    for (;; turn_to_other_side(t)) {
        const seat_state own = state_of_seat(t, seat_of(t, t->at->side));
        const po_wide *army = s->army[t->at->side];
        po_wide any_asked = {0}, any_open = {0};
        PO_EACH (v, t->batch) {
            const po_mask open = s->passes[v] > 0;
            po_mask able = army[v] > 0;
            if (po_any(army[v])) able &= affordable_cards(t->rules, &own, v) > 0;
            any_asked |= s->asked[v] = open & able;
            po_decrement_if(&s->passes[v], open & ~able);
            any_open |= s->passes[v];
        }
        if (po_any(any_asked)) return true;
        if (!po_any(any_open)) return false;
    }
}

/* A hire uses up its card, takes its cost out of the bank, and adds its boost to the score.
 */
static void pay_laborers(const table *t) {
    state *s = t->s;
    const fantos_rules *rules = t->rules;
    const seat_state own = state_of_seat(t, seat_of(t, t->at->side));
    const po_wide direction = po_all(t->at->side == ATTACKER ? 1 : -1);
    const int rows = rules->laborer_rows;
    PO_EACH (v, t->batch) {
        po_mask hires = s->move[0][v] > 0;
        if (!po_any(hires)) continue; /* hires are rare */
        po_wide row = {0};
        for (int place = 0; place < own.cards; place++) {
            po_mask played = s->move[0][v] == po_all(place + 1);
            row |= po_only_if(own.card[place][v], played);
            po_clear_if(&own.card[place][v], played);
        }
        own.held[v] &= ~(po_bit(s->move[0][v]) >> 1); /* a move counts places from 1 */
        po_subtract_if(&own.bank[v], po_look_up(rules->cost, row), hires);
        po_add_if(&s->lead[v], po_look_up(rules->boost, row) * direction, hires);
        for (int laborer = 0; laborer < rows; laborer++)
            po_increment_if(&s->hires[laborer][v], hires & (row == po_all(laborer)));
        PO_TELL(t->batch, hires, "    seat %d hires the %s for %d, which adds %d to its score",
                own.seat + 1, rules->laborer_name[row[0]], rules->cost[row[0]],
                rules->boost[row[0]]);
    }
}

/* Two passes in a row end the hiring, so a hire starts the count again. Returns whether the
 * hiring may go on anywhere. */
static bool hire(const table *t) {
    state *s = t->s;
    po_wide any_hires = {0}, any_open = {0};
    PO_EACH (v, t->batch) {
        po_mask hires = s->move[0][v] > 0;
        any_hires |= s->move[0][v];
        po_decrement_if(&s->passes[v], s->asked[v]);
        po_set_if(&s->passes[v], po_all(PASSES_TO_END), hires);
        any_open |= s->passes[v];
        PO_TELL(t->batch, s->asked[v] & ~hires, "    seat %d hires no one",
                seat_of(t, t->at->side) + 1);
    }
    if (po_any(any_hires)) pay_laborers(t);
    turn_to_other_side(t);
    return po_any(any_open);
}

/* The loser owes the difference in scores: from its legacies in the war, and then from its bank
 * until that is empty. The winner banks it at once; the loser splits its legacies' part later. */
PO_INLINE void pay_spoils(const table *t, const seat_state *loser, int winner, long v, po_wide army,
                          po_wide damage) {
    state *s = t->s;
    const po_wide due = po_any(army) ? po_min(damage, shards_in(loser, army, v)) : po_all(0);
    const po_wide plunder = po_min(damage - due, loser->bank[v]);
    s->due[v] += due;
    s->plunder[v] += plunder;
    loser->bank[v] -= plunder;
    s->bank[winner][v] += due + plunder;
    s->spoils[winner][v] += due + plunder;
    po_increment_if(&s->wars_won[winner][v], damage > 0);
    PO_TELL(t->batch, damage > 0,
            "    seat %d wins by %d, and takes %d from legacies and %d from the bank", winner + 1,
            damage[0], due[0], plunder[0]);
}

/* The higher score wins, and a tie changes nothing. Only the loser's army stays, to take damage. */
static void settle_war(const table *t) {
    state *s = t->s;
    const seat_state attacker = state_of_seat(t, seat_of(t, ATTACKER)),
                     defender = state_of_seat(t, seat_of(t, DEFENDER));
    PO_TELL(t->batch, (s->army[ATTACKER][0] != 0) & (s->lead[0] == 0),
            "    a tie: nothing changes hands");
    PO_EACH (v, t->batch) {
        const po_wide lead = s->lead[v], none = {0};
        const po_wide beaten_attackers = s->army[ATTACKER][v] &= lead < 0;
        const po_wide beaten_defenders = s->army[DEFENDER][v] &= lead > 0;
        pay_spoils(t, &attacker, defender.seat, v, beaten_attackers, po_max(-lead, none));
        pay_spoils(t, &defender, attacker.seat, v, beaten_defenders, po_max(lead, none));
        s->damage[v] += po_abs(lead);
        po_increment_if(&s->attacks_won[v], lead > 0);
        s->lead[v] = none;
    }
}

/* Returns whether the side lost anywhere with legacies in the war. */
static bool demand_damage(const table *t, int side) {
    po_wide any = {0};
    PO_UNROLLED
    PO_EACH (v, t->batch) {
        any |= t->s->army[side][v];
        t->s->asked[v] = t->s->army[side][v] > 0;
    }
    *t->at = (cursor){TAKING_DAMAGE, t->at->round, t->at->seat, .side = side};
    return po_any(any);
}

/* Each legacy gives up the shards that the loser chose. One that reaches 0 is discarded. */
static void take_damage(const table *t) {
    state *s = t->s;
    const seat_state own = state_of_seat(t, seat_of(t, t->at->side));
    po_wide *army = s->army[t->at->side], *lost = s->legacies_lost[own.seat];
    PO_EACH (v, t->batch) {
        po_wide fallen = {0};
        for (int place = 0; place < own.places; place++) {
            po_wide paid = s->move[place][v], left = own.shards[place][v] -= paid;
            po_mask falls = (paid > 0) & (left == 0);
            po_increment_if(&fallen, falls);
            PO_TELL(t->batch, paid > 0, "    seat %d's %s gives up %d%s", own.seat + 1,
                    t->rules->legacy_name[own.legacy[place][0][0]], paid[0],
                    falls[0] ? " and is discarded" : "");
        }
        lost[v] += fallen;
        po_clear_if(&s->due[v], s->asked[v]);
        army[v] = po_all(0);
    }
}

/* The largest bank wins a campaign, and equal banks share the win. A lone war goes to its
 * winner, and to nobody on a tie. */
static po_step end_game(const table *t) {
    state *s = t->s;
    const int players = t->rules->players;
    po_column *standing = t->rules->campaign ? s->bank : s->wars_won;
    const po_wide least_to_win = po_all(t->rules->campaign ? 0 : 1);
    PO_EACH (v, t->batch) {
        po_wide best = least_to_win, winners = {0};
        for (int seat = 0; seat < players; seat++) best = po_max(best, standing[seat][v]);
        for (int seat = 0; seat < players; seat++)
            winners |= po_only_if(po_all(1 << seat), standing[seat][v] == best);
        t->batch->winners[v] = po_only_if(winners, t->batch->playing[v]);
        t->batch->playing[v] = po_all(0);
    }
    if (PO_NARRATED(t->batch)) tell_result(t);
    return PO_DONE;
}

/* Negative where a count has outgrown its lane. No turn adds enough to make it positive again, and
 * no other count is larger than these four. */
PO_INLINE po_wide overflow_signs(const table *t, long v) {
    const state *s = t->s;
    const int seat = t->at->seat, foe = seat_of(t, DEFENDER);
    return s->bank[seat][v] | s->bank[foe][v] | s->harvested[seat][v] | s->damage[v];
}

/* If so, it marks the lanes in `low`. */
static bool overflows(const table *t) {
    po_wide signs = {0};
    PO_UNROLLED
    PO_EACH (v, t->batch) signs |= overflow_signs(t, v);
    if (!po_any(signs < 0)) return false;
    PO_EACH (v, t->batch) t->s->low[v] = overflow_signs(t, v) < 0;
    return true;
}

static po_step open_turn(const table *t) {
    begin_turn(t);
    t->at->phase = CHOOSING_ACTION;
    return PO_ASK;
}

/* A lone war is the whole game. In a campaign the next seat goes on, until the last round ends. */
static po_step end_turn(const table *t) {
    if (!t->rules->campaign) {
        po_round_ends(t->batch, t->batch->playing);
        return end_game(t);
    }
    if (overflows(t))
        return po_stop(t->batch, t->s->low, "a bank, a seat's harvests or the damage passed %d",
                       PO_LANE_MAX);
    const int seat = next_seat(t->rules, t->at->seat);
    *t->at = (cursor){.round = t->at->round + (seat == 0), .seat = seat};
    if (seat == 0) po_round_ends(t->batch, t->batch->playing);
    return t->at->round < t->rules->rounds ? open_turn(t) : end_game(t);
}

static po_step close_war(const table *t) {
    settle_war(t);
    return demand_damage(t, ATTACKER) || demand_damage(t, DEFENDER) ? PO_ASK : end_turn(t);
}

static po_step fight(const table *t) {
    roll_scores(t);
    t->at->phase = HIRING;
    t->at->side = ATTACKER;
    return offer_laborers(t) ? PO_ASK : close_war(t);
}

po_step advance(const void *rules, po_batch *batch) {
    /* All but the labor cards in hand is told openly. */
    if (PO_NARRATED(batch)) po_set_audience(batch, PO_EVERY_SEAT);
    const table whole = table_of(rules, batch), *t = &whole;
    switch (t->at->phase) {
    case SETTING_UP:
        set_up(t);
        return open_turn(t);
    case CHOOSING_ACTION:
        if (!take_action(t)) return end_turn(t);
        t->at->phase = DEFENDING;
        t->at->side = DEFENDER;
        return po_any_in(t->s->asked, batch->vectors) ? PO_ASK : fight(t);
    case DEFENDING:
        task_defenders(t);
        return fight(t);
    case HIRING:
        return hire(t) && offer_laborers(t) ? PO_ASK : close_war(t);
    default:
        take_damage(t);
        return t->at->side == ATTACKER && demand_damage(t, DEFENDER) ? PO_ASK : end_turn(t);
    }
}
