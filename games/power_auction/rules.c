/* The course of a game: the auction, the rounds, and who wins. */
#include "state.h"

#include <playout/narration.h>

static void seat_players(table t) {
    const po_mask *playing = t.batch->playing;
    const po_wide everyone = po_all((1 << t.rules->players) - 1);
    PO_EACH (v, t.batch) t.s->living[v] = po_only_if(everyone, playing[v]);
    for (int seat = 0; seat < t.rules->players; seat++)
        PO_EACH (v, t.batch) {
            t.s->alive[seat][v] = playing[v];
            t.s->health[seat][v] = po_only_if(po_all(t.rules->first_health[seat]), playing[v]);
        }
    hand_out_granted_majors(t);
    hand_out_granted_minors(t);
}

static void forget_sealed(table t, int seat) {
    const int columns = sealed_columns(t.rules);
    for (int field = 0; field < columns; field++)
        PO_EACH (v, t.batch) t.s->sealed[seat][field][v] = po_all(0);
}

/* Old orders and draws are overwritten before they are read. Only the build for one lane clears
 * them, so that a solver finds equal positions equal. */
static void forget_round(table t) {
    if (PO_LANES > 1) return;
    for (int seat = 0; seat < t.rules->players; seat++) forget_sealed(t, seat);
    for (int i = 0; i < t.rules->players * DRAWS; i++) t.s->drawn[i][0] = po_all(0);
}

/* Moves on to the next seat that is alive in some lane, if there is one. */
static bool next_seat(table t) {
    while (++t.at->seat < t.rules->players) {
        if (po_any_in(t.s->alive[t.at->seat], t.batch->vectors)) return true;
        forget_sealed(t, t.at->seat);
    }
    return false;
}

static po_step stop_for(table t, const char *quantity) {
    return po_stop(t.batch, t.s->too_large, "%s grew too large to count in round %d", quantity,
                   t.at->round);
}

/* Step 1: energy is health plus passive `energy` plus the carry, and at least 0. */
static void gain_energy(table t) {
    state *s = t.s;
    PO_EACH (v, t.batch) {
        po_wide most = {0};
        for (int seat = 0; seat < t.rules->players; seat++) {
            po_wide energy = s->health[seat][v] + s->passive[ENERGY][seat][v] + s->energy[seat][v];
            s->energy[seat][v] = energy = po_only_if(at_least_0(energy), s->alive[seat][v]);
            most = po_max(most, energy);
        }
        s->too_large[v] = most > MOST_AMOUNT;
        po_increment_if(&s->rounds[v], t.batch->playing[v]);
    }
}

static po_step begin_round(table t) {
    const int past = t.at->round;
    *t.at = (cursor){.phase = ORDERING, .round = past + 1, .seat = -1};
    if (past > 0 && past % ROUNDS_PER_TICK == 0) {
        po_wide *tick = po_retick(t.batch);
        PO_EACH (v, t.batch) tick[v] = po_all(past / ROUNDS_PER_TICK);
    }
    const char *effect = oversized_effect(t);
    if (effect) return stop_for(t, effect);
    gain_energy(t);
    if (po_any_in(t.s->too_large, t.batch->vectors)) return stop_for(t, "a player's energy");
    if (minors_are_drawn(t.rules, t.at->round)) draw_minors(t);
    if (PO_NARRATED(t.batch)) tell_round_begins(t);
    return next_seat(t) ? PO_ASK : PO_DONE;
}

/* Of the `contenders`, as a bit for each seat, those with the most. */
static po_wide with_most(table t, po_wide contenders, po_column *amounts, long v) {
    po_wide most = po_all(PO_MISSING), leaders = {0};
    for (int seat = 0; seat < t.rules->players; seat++)
        po_set_if(&most, po_max(most, amounts[seat][v]), po_has_bit(contenders, seat));
    for (int seat = 0; seat < t.rules->players; seat++)
        leaders |= seat_if(seat, amounts[seat][v] == most);
    return leaders & contenders;
}

/* Of those who began the round, the most health wins, then the most damage caused; a tie is shared.
 * The dead have 0 health, so this also covers a last survivor, and players who die together. */
static void crown_winners(table t, long v, po_mask over, po_wide survivors) {
    state *s = t.s;
    const po_wide healthiest = with_most(t, po_only_if(s->living[v], over), s->health, v);
    const po_wide winners = with_most(t, healthiest, s->caused, v);
    t.batch->winners[v] |= winners;
    po_clear_if(&t.batch->playing[v], over);
    po_add_if(&s->survivors[v], survivors, over);
    po_increment_if(&s->all_dead[v], over & (survivors == 0));
    for (int seat = 0; seat < t.rules->players; seat++)
        PO_TELL(t.batch, po_has_bit(winners, seat), "Seat %d %s, %s: %d health, %d damage caused",
                seat + 1, po_bit_count(winners)[0] > 1 ? "shares the win" : "wins",
                survivors[0] == 0   ? "though nobody is left alive"
                : survivors[0] == 1 ? "as the last one alive"
                                    : "after the last round",
                s->health[seat][0][0], s->caused[seat][0][0]);
}

/* A game ends after the last round, or once fewer than two are alive. Returns how many go on. */
static int end_finished_games(table t) {
    const po_mask last_round = po_when(t.at->round == t.rules->rounds);
    state *s = t.s;
    po_wide going_on = {0};
    PO_EACH (v, t.batch) {
        po_wide survivors = {0}, living = {0};
        for (int seat = 0; seat < t.rules->players; seat++)
            po_increment_if(&survivors, s->health[seat][v] > 0);
        s->in_round[v] = t.batch->playing[v];
        po_mask over = t.batch->playing[v] & (last_round | (survivors < 2));
        if (po_any(over)) crown_winners(t, v, over, survivors);
        for (int seat = 0; seat < t.rules->players; seat++) {
            s->alive[seat][v] = (s->health[seat][v] > 0) & t.batch->playing[v];
            living |= seat_if(seat, s->alive[seat][v]);
        }
        s->living[v] = living;
        po_increment_if(&going_on, t.batch->playing[v]);
    }
    return po_sum_bytes(going_on);
}

/* Moving the unfinished games together takes about two thirds as long as a round. It must be repaid
 * within two rounds, as other games will end meanwhile. */
static bool worth_packing(table t, int going_on) {
    const int lanes = t.batch->vectors * PO_LANES, saved = lanes - PO_LANES - going_on;
    const int rounds = t.at->round + 1 < t.rules->rounds ? 2 : 1;
    return 3 * saved * rounds > 2 * lanes;
}

static po_step end_round(table t) {
    for (int seat = 0; PO_NARRATED(t.batch) && seat < t.rules->players; seat++)
        tell_orders(t, seat);
    if (t.at->round >= t.rules->purges_from) purge_minors(t);
    const char *too_large = carry_out_orders(t);
    if (too_large) return stop_for(t, too_large);
    const int going_on = end_finished_games(t);
    if (t.batch->watched) po_round_ends(t.batch, t.s->in_round);
    if (going_on == 0) return PO_DONE;
    if (minors_are_drawn(t.rules, t.at->round)) deliver_minors(t);
    forget_round(t);
    t.at->phase = BETWEEN_ROUNDS;
    return worth_packing(t, going_on) ? PO_LAP : begin_round(t);
}

po_step advance(const void *rules, po_batch *batch) {
    /* Bids and orders are told only once all are given. */
    if (PO_NARRATED(batch)) po_set_audience(batch, PO_EVERY_SEAT);
    const table t = {rules, batch, batch->state, batch->cursor};
    switch (t.at->phase) {
    case SETTING_UP:
        seat_players(t);
        offer_powers(t);
        t.at->phase = BIDDING;
        if (t.rules->offered > 0 && t.rules->max_bids > 0) return PO_ASK;
        sell_powers(t);
        return begin_round(t);
    case BIDDING:
        if (next_seat(t)) return PO_ASK;
        sell_powers(t);
        forget_round(t);
        return begin_round(t);
    case BETWEEN_ROUNDS:
        return begin_round(t);
    default:
        return next_seat(t) ? PO_ASK : end_round(t);
    }
}

/* Only the other seats' bids or orders are hidden, and those seats simply decide again. */
void redraw(const void *rules, po_batch *batch, int seat) {
    (void)seat;
    const table t = {rules, batch, batch->state, batch->cursor};
    for (int other = 0; other < t.rules->players; other++) forget_sealed(t, other);
    t.at->seat = -1;
    next_seat(t);
}
