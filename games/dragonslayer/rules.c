#include "state.h"

enum { SETTING_UP, BETWEEN_FIGHTS, CHOOSING_DIE, OFFERING_REROLL };

typedef struct {
    const dragonslayer_rules *rules;
    po_batch *batch;
    state *s;
    cursor *at;
} table;

static int seat_of(table t, int piece) {
    return seat_of_piece(t.rules, t.at->dragon_seat, piece);
}

static int role_of(table t, int piece) {
    if (piece == DRAGON) return ROLE_DRAGON;
    return piece < t.rules->players ? ROLE_KNIGHT : ROLE_KNAVE;
}

static const char *piece_name(table t, int piece) {
    static const char *const names[] = {"dragon", "knight", "knave"};
    return names[role_of(t, piece)];
}

PO_INLINE po_wide total_of(const state *s, int piece, long v) {
    return piece == DRAGON ? s->dragon_total[v] : s->dragon_total[v] - s->deficit[piece][v];
}

static void begin_fight(table t) {
    const po_mask *playing = t.batch->playing;
    const po_wide all_dice = po_all((1 << t.rules->dice) - 1);
    const po_wide dragon_start = po_all(t.rules->edge[seat_of(t, DRAGON)]);
    po_wide *tick = po_retick(t.batch);
    PO_EACH (v, t.batch) {
        tick[v] = t.s->fights[v];
        t.s->fights[v] -= playing[v];
        t.s->dragon_total[v] = dragon_start;
    }
    for (int piece = 0; piece < t.rules->pieces; piece++) {
        po_wide deficit =
            dragon_start - po_all(t.rules->head_start + t.rules->edge[seat_of(t, piece)]);
        PO_EACH (v, t.batch) {
            t.s->alive[piece][v] = playing[v];
            t.s->hand[piece][v] = all_dice & playing[v];
            t.s->deficit[piece][v] = deficit & playing[v];
        }
    }
    PO_TELL(t.batch, playing[0], "Fight %d: seat %d is the dragon", t.s->fights[0][0],
            t.at->dragon_seat + 1);
}

static void begin_round(table t) {
    PO_EACH (v, t.batch) t.s->rounds[v] -= t.s->alive[DRAGON][v];
    if (t.batch->watched)
        PO_EACH (v, t.batch) t.s->in_round[v] = t.s->alive[DRAGON][v];
    PO_TELL(t.batch, t.s->alive[DRAGON][0], "  Round %d", t.at->round + 1);
}

static int slot_of_roll(table t) {
    return t.at->round * MOST_PIECES + t.at->piece;
}

PO_INLINE po_wide roll_chosen_die(table t, int piece, po_draw draw, long v, po_wide *sides) {
    state *s = t.s;
    po_mask rolls = s->alive[piece][v];
    po_wide die = s->move[v];
    *sides = po_look_up(t.rules->sides[piece], die) & rolls;
    po_wide roll = po_below(draw, v, rolls, *sides) - rolls;
    s->hand[piece][v] &= ~po_bit(die);
    PO_TELL(t.batch, rolls, "    seat %d's %s rolls %d on the d%d, for a total of %d",
            seat_of(t, piece) + 1, piece_name(t, piece), roll[0], (*sides)[0],
            (total_of(s, piece, 0) + roll)[0]);
    return roll;
}

static bool may_reroll(table t) {
    if (t.rules->reroll == REROLL_OFF || (t.rules->reroll == REROLL_DYING && t.at->piece == DRAGON))
        return false;
    po_wide points = {0};
    PO_EACH (v, t.batch) points |= t.s->points[seat_of(t, t.at->piece)][v];
    return po_any(points != 0);
}

static void roll_and_offer_reroll(table t) {
    const int piece = t.at->piece, seat = seat_of(t, piece);
    const po_draw draw = po_draw_at(t.batch->dice, slot_of_roll(t));
    const po_mask always = po_when(t.rules->reroll == REROLL_ANY);
    state *s = t.s;
    PO_EACH (v, t.batch) {
        po_wide sides, roll = roll_chosen_die(t, piece, draw, v, &sides);
        po_mask offered = s->alive[piece][v] & (s->points[seat][v] > 0) &
                          (always | (s->deficit[piece][v] > roll));
        s->sides[v] = sides & offered;
        s->roll[v] = roll;
        s->offered[v] = offered;
    }
}

static void reroll(table t) {
    const int piece = t.at->piece, seat = seat_of(t, piece);
    state *s = t.s;
    po_mask any = {0};
    PO_EACH (v, t.batch) any |= s->move[v];
    any = any != 0;
    if (!po_any(any)) return;
    const po_draw draw = po_draw_at(t.batch->dice, FIRST_REROLL_SLOT + slot_of_roll(t));
    PO_EACH (v, t.batch) {
        po_mask again = s->move[v] != 0;
        s->roll[v] = po_select(again, po_roll(draw, v, again, s->sides[v]), s->roll[v]);
        s->points[seat][v] += again;
        s->rerolls[seat][v] -= again;
    }
    PO_TELL(t.batch, any, "      it gives up a point and rolls %d instead, for a total of %d",
            s->roll[0][0], (total_of(s, piece, 0) + s->roll[0])[0]);
}

static void win_at_once(table t, long v, po_mask wins) {
    const int seat = seat_of(t, t.at->piece);
    t.batch->winners[v] |= wins & po_all(1 << seat);
    t.batch->playing[v] &= ~wins;
    t.s->instant_wins[v] -= wins;
    for (int piece = 0; piece < MOST_PIECES; piece++) t.s->alive[piece][v] &= ~wins;
    PO_TELL(t.batch, wins, "Seat %d reaches %d and wins the match at once", seat + 1,
            t.rules->instant_win);
}

PO_INLINE void dragon_advances(table t, long v, po_wide roll) {
    if (t.rules->instant_win || PO_NARRATED(t.batch)) t.s->dragon_total[v] += roll;
    for (int piece = FIRST_FIGHTER; piece < MOST_PIECES; piece++)
        t.s->deficit[piece][v] += roll & t.s->alive[piece][v];
}

/* A fighter falls when its own roll leaves it behind the dragon; a tie holds. */
PO_INLINE void fighter_strikes_back(table t, int piece, long v, po_wide roll) {
    state *s = t.s;
    po_wide deficit = s->deficit[piece][v] - roll;
    po_mask holds = (deficit - 1) >> 15;
    PO_TELL(t.batch, ~holds & s->alive[piece][v], "      it is %d short, and falls", deficit[0]);
    s->alive[piece][v] &= holds;
    s->hand[piece][v] &= holds;
    s->deficit[piece][v] = deficit & holds;
}

PO_INLINE void count_roll(table t, int piece, long v, po_wide roll) {
    if (t.rules->instant_win) {
        po_mask wins =
            t.s->alive[piece][v] & (total_of(t.s, piece, v) + roll >= po_all(t.rules->instant_win));
        if (__builtin_expect(po_any(wins), 0)) win_at_once(t, v, wins);
    }
    if (piece == DRAGON)
        dragon_advances(t, v, roll);
    else
        fighter_strikes_back(t, piece, v, roll);
}

static void roll_and_count(table t) {
    const int piece = t.at->piece;
    const po_draw draw = po_draw_at(t.batch->dice, slot_of_roll(t));
    po_wide sides;
    if (piece == DRAGON)
        PO_EACH (v, t.batch) count_roll(t, DRAGON, v, roll_chosen_die(t, DRAGON, draw, v, &sides));
    else
        PO_EACH (v, t.batch) count_roll(t, piece, v, roll_chosen_die(t, piece, draw, v, &sides));
}

static void count_kept_rolls(table t) {
    const int piece = t.at->piece;
    PO_EACH (v, t.batch) {
        count_roll(t, piece, v, t.s->roll[v]);
        t.s->sides[v] = t.s->roll[v] = t.s->offered[v] = po_all(0);
    }
}

/* In a lone fight the standing is how far a seat's best living piece is ahead of the dragon. */
static void report_fight_standing(table t) {
    PO_EACH (v, t.batch) {
        for (int seat = 0; seat < t.rules->players; seat++)
            t.s->standing[seat][v] = po_all(seat ? -1 : 0);
        for (int piece = FIRST_FIGHTER; piece < t.rules->pieces; piece++) {
            po_wide *best = &t.s->standing[seat_of(t, piece)][v];
            *best = po_select(t.s->alive[piece][v], po_max(*best, -t.s->deficit[piece][v]), *best);
        }
    }
    po_round_ends(t.batch, t.s->in_round);
}

/* Returns whether any fight goes on. */
static bool end_round(table t) {
    state *s = t.s;
    po_mask any = {0};
    PO_EACH (v, t.batch) any |= s->alive[DRAGON][v] = s->alive[1][v] | s->alive[2][v];
    if (t.batch->watched && !t.rules->match) report_fight_standing(t);
    return ++t.at->round < t.rules->dice && po_any(any);
}

/* A bit for each seat that scores in this fight. */
PO_INLINE po_wide scorers(const state *s, long v, const po_wide seat_bit[MOST_PIECES],
                          po_mask both_score) {
    po_mask first = s->alive[1][v], second = s->alive[2][v],
            only_higher = first & second & ~both_score;
    po_mask first_scores = first & ~(only_higher & (s->deficit[1][v] > s->deficit[2][v]));
    po_mask second_scores = second & ~(only_higher & (s->deficit[2][v] > s->deficit[1][v]));
    return (~(first | second) & seat_bit[DRAGON]) | (first_scores & seat_bit[1]) |
           (second_scores & seat_bit[2]);
}

static void tell_seats(table t, po_wide seats, const char *what) {
    for (int seat = 0; seat < t.rules->players; seat++)
        PO_TELL(t.batch, po_has_bit(seats, seat), "Seat %d %s", seat + 1, what);
}

static void award_points(table t, long v, po_wide scored) {
    po_wide winners = {0};
    for (int seat = 0; seat < t.rules->players; seat++) {
        po_mask scores = po_has_bit(scored, seat);
        po_wide points = t.s->points[seat][v] -= scores;
        winners |= scores & (points >= po_all(t.rules->points_to_win)) & po_all(1 << seat);
        PO_TELL(t.batch, scores, "  Seat %d scores, and has %d", seat + 1, points[0]);
    }
    po_mask undecided = t.batch->playing[v] & (winners == 0);
    po_mask capped = undecided & (t.s->fights[v] >= po_all(t.rules->max_fights));
    t.s->in_round[v] = t.batch->playing[v];
    t.batch->winners[v] |= winners;
    t.batch->capped[v] |= capped;
    t.batch->playing[v] = undecided & ~capped;
    tell_seats(t, winners, "wins the match");
    PO_TELL(t.batch, capped, "The match is capped after %d fights, with no winner",
            t.rules->max_fights);
}

static po_step end_fight(table t) {
    po_wide seat_bit[MOST_PIECES];
    for (int piece = 0; piece < MOST_PIECES; piece++)
        seat_bit[piece] = po_all(1 << seat_of(t, piece));
    const po_mask both_score = po_when(t.rules->both_score);
    if (!t.rules->match) {
        PO_EACH (v, t.batch) t.batch->winners[v] = scorers(t.s, v, seat_bit, both_score);
        tell_seats(t, t.batch->winners[0], "wins the fight");
        return PO_DONE;
    }
    PO_EACH (v, t.batch)
        award_points(t, v, scorers(t.s, v, seat_bit, both_score) & t.batch->playing[v]);
    po_round_ends(t.batch, t.s->in_round);
    *t.at = (cursor){.phase = BETWEEN_FIGHTS, .dragon_seat = seat_of(t, FIRST_FIGHTER)};
    return PO_LAP;
}

static po_step next_turn(table t) {
    t.at->phase = CHOOSING_DIE;
    if (++t.at->piece < t.rules->pieces) return PO_ASK;
    t.at->piece = DRAGON;
    if (!end_round(t)) return end_fight(t);
    begin_round(t);
    return PO_ASK;
}

static void hand_out_first_points(table t) {
    for (int seat = 0; t.rules->match && seat < t.rules->players; seat++)
        PO_EACH (v, t.batch) t.s->points[seat][v] = po_all(t.rules->first_points[seat]);
}

po_step advance(const void *rules, po_batch *batch) {
    const table t = {rules, batch, batch->state, batch->cursor};
    if (t.at->phase == SETTING_UP) hand_out_first_points(t);
    if (t.at->phase == SETTING_UP || t.at->phase == BETWEEN_FIGHTS) {
        begin_fight(t);
        begin_round(t);
        t.at->phase = CHOOSING_DIE;
        return PO_ASK;
    }
    if (t.at->phase == OFFERING_REROLL) {
        if (po_any_in(t.s->offered, batch->vectors)) reroll(t);
        count_kept_rolls(t);
    } else if (may_reroll(t)) {
        roll_and_offer_reroll(t);
        t.at->phase = OFFERING_REROLL;
        return PO_ASK;
    } else {
        roll_and_count(t);
    }
    return next_turn(t);
}

/* The dragon's deficit is the lead of the best living fighter. A fallen one's 0 is never below a
 * survivor's. */
static void work_out_dragon_deficit(table t) {
    const po_wide *first = t.s->deficit[FIRST_FIGHTER], *last = t.s->deficit[t.rules->pieces - 1];
    PO_EACH (v, t.batch) t.s->deficit[DRAGON][v] = -po_min(first[v], last[v]);
}

void ask(const void *rules, po_batch *batch, po_ask *ask) {
    const table t = {rules, batch, batch->state, batch->cursor};
    const int piece = t.at->piece;
    const bool rerolling = t.at->phase == OFFERING_REROLL;
    if (piece == DRAGON) work_out_dragon_deficit(t);
    ask->decision = rerolling ? DECIDE_REROLL : DECIDE_DIE;
    ask->who = rerolling ? t.s->offered : t.s->alive[piece];
    ask->seat = seat_of(t, piece);
    ask->role = role_of(t, piece);
    ask->round = t.at->round;
    ask->step = t.at->round + (ask->role == ROLE_KNAVE ? MOST_DICE : 0);
    ask->move = &t.s->move;

    ask->facts[SEE_PIECE] = piece;
    ask->facts[SEE_ROUND] = t.at->round + 1;
    ask->seen[SEE_HAND] = t.s->hand[piece];
    ask->seen[SEE_DEFICIT] = t.s->deficit[piece];
    ask->seen[SEE_HANDS] = t.s->hand[DRAGON];
    ask->seen[SEE_DEFICITS] = t.s->deficit[FIRST_FIGHTER];
    ask->seen[SEE_ALIVE] = t.s->alive[DRAGON];
    ask->seen[SEE_POINTS] = t.s->points[0];
    if (t.rules->instant_win) ask->seen[SEE_DRAGON_TOTAL] = t.s->dragon_total;
    if (!rerolling) return;
    ask->seen[SEE_SIDES] = t.s->sides;
    ask->seen[SEE_ROLL] = t.s->roll;
}

void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    (void)rules, (void)batch;
    if (ask->decision == DECIDE_DIE)
        po_allow(form, 0,
                 &(po_domain){.options = ask->seen[SEE_HAND],
                              .rule = "each die is rolled once in a fight"});
    else
        po_allow(form, 0, &(po_domain){0});
}
