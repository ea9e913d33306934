/* The course of a fight and of a match, and the questions that they put to the seats. */
#include "state.h"

enum { SETTING_UP, BETWEEN_FIGHTS, CHOOSING_DIE, OFFERING_REROLL };

/* The games in play: what every step of the rules needs. */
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

/* A new game is all zeros, so its first fight seldom has a total to set. */
static void start_column(table t, po_wide *column, int value) {
    if (value == 0 && t.at->phase == SETTING_UP) return;
    PO_UNROLLED
    PO_EACH (v, t.batch) column[v] = po_only_if(po_all(value), t.batch->playing[v]);
}

/* Every piece starts alive, with all its dice. Its total is 0, plus any head start or edge. The
 * tick counts the earlier fights. */
static void begin_fight(table t) {
    const po_mask *playing = t.batch->playing;
    const int dragon_start = t.rules->edge[seat_of(t, DRAGON)];
    if (t.at->phase != SETTING_UP) {
        po_wide *tick = po_retick(t.batch);
        PO_EACH (v, t.batch) tick[v] = t.s->fights[v];
    }
    PO_EACH (v, t.batch) {
        po_increment_if(&t.s->fights[v], playing[v]);
        po_increment_if(&t.s->rounds[v], playing[v]);
    }
    const po_wide all_dice = po_all((1 << t.rules->dice) - 1);
    for (int piece = 0; piece < t.rules->pieces; piece++) {
        PO_UNROLLED
        PO_EACH (v, t.batch) {
            const po_mask fights = t.s->alive[piece][v] = playing[v];
            t.s->hand[piece][v] = po_only_if(all_dice, fights);
        }
    }
    start_column(t, t.s->dragon_total, dragon_start);
    for (int piece = FIRST_FIGHTER; piece < t.rules->pieces; piece++)
        start_column(t, t.s->deficit[piece],
                     dragon_start - t.rules->head_start - t.rules->edge[seat_of(t, piece)]);
    PO_TELL(t.batch, playing[0], "Fight %d: seat %d is the dragon", t.s->fights[0][0],
            t.at->dragon_seat + 1);
}

/* Whatever leads to the round has counted it, which saves a pass over the lanes. */
static void begin_round(table t) {
    if (t.batch->watched && !t.rules->match)
        PO_EACH (v, t.batch) t.s->in_round[v] = t.s->alive[DRAGON][v];
    PO_TELL(t.batch, t.s->alive[DRAGON][0], "  Round %d", t.at->round + 1);
}

static int slot_of_roll(table t) {
    return t.at->round * MOST_PIECES + t.at->piece;
}

/* po_roll, but 0 outside `who`, where `sides` must be 0 too. It saves an instruction or two in the
 * game's hottest loop. */
PO_INLINE po_wide roll_or_zero(po_draw draw, long v, po_mask who, po_wide sides) {
    return po_below(draw, v, who, sides) + po_one_if(who);
}

/* A living piece rolls the die that it chose, and cannot use it again in this fight. */
PO_INLINE po_wide roll_chosen_die(table t, int piece, po_draw draw, long v, po_wide *sides) {
    state *s = t.s;
    po_mask rolls = s->alive[piece][v];
    po_wide die = s->move[v];
    *sides = po_only_if(po_look_up(t.rules->sides[piece], die), rolls);
    po_wide roll = roll_or_zero(draw, v, rolls, *sides);
    s->hand[piece][v] &= ~po_small_bit(die);
    PO_TELL(t.batch, rolls, "    seat %d's %s rolls %d on the d%d, for a total of %d",
            seat_of(t, piece) + 1, piece_name(t, piece), roll[0], (*sides)[0],
            (total_of(s, piece, 0) + roll)[0]);
    return roll;
}

/* Whether the piece on turn could be offered a reroll in any lane. */
static bool may_reroll(table t) {
    if (t.rules->reroll == REROLL_OFF || (t.rules->reroll == REROLL_DYING && t.at->piece == DRAGON))
        return false;
    po_wide points = {0};
    PO_EACH (v, t.batch) points |= t.s->points[seat_of(t, t.at->piece)][v];
    return po_any(points != 0);
}

/* A piece whose seat has a point is offered a reroll: always, or only if its roll would fell it. */
static void roll_and_offer_reroll(table t) {
    const int piece = t.at->piece, seat = seat_of(t, piece);
    const po_draw draw = po_draw_at(t.batch->dice, slot_of_roll(t));
    const po_mask always = po_when(t.rules->reroll == REROLL_ANY);
    state *s = t.s;
    PO_EACH (v, t.batch) {
        po_wide sides, roll = roll_chosen_die(t, piece, draw, v, &sides);
        po_mask offered = s->alive[piece][v] & (s->points[seat][v] > 0) &
                          (always | (s->deficit[piece][v] > roll));
        s->sides[v] = po_only_if(sides, offered);
        s->roll[v] = roll;
        s->offered[v] = offered;
    }
}

/* A piece that accepts gives up a point and rolls the same die again. The new roll stands. */
static void reroll(table t) {
    const int piece = t.at->piece, seat = seat_of(t, piece);
    state *s = t.s;
    if (!po_any_in(s->move, t.batch->vectors)) return;
    const po_draw draw = po_draw_at(t.batch->dice, FIRST_REROLL_SLOT + slot_of_roll(t));
    PO_EACH (v, t.batch) {
        po_mask again = s->move[v] != 0;
        po_set_if(&s->roll[v], po_roll(draw, v, again, s->sides[v]), again);
        po_decrement_if(&s->points[seat][v], again);
        po_increment_if(&s->rerolls[seat][v], again);
        PO_TELL(t.batch, again, "      it gives up a point and rolls %d instead, for a total of %d",
                s->roll[0][0], (total_of(s, piece, 0) + s->roll[0])[0]);
    }
}

/* The match ends on the spot, and the fight gives no point. */
PO_INLINE void win_at_once(table t, long v, po_mask wins) {
    const int seat = seat_of(t, t.at->piece);
    t.batch->winners[v] |= po_only_if(po_all(1 << seat), wins);
    po_clear_if(&t.batch->playing[v], wins);
    po_increment_if(&t.s->instant_wins[v], wins);
    for (int piece = 0; piece < MOST_PIECES; piece++) po_clear_if(&t.s->alive[piece][v], wins);
    PO_TELL(t.batch, wins, "Seat %d reaches %d and wins the match at once", seat + 1,
            t.rules->instant_win);
}

/* The dragon's roll puts every living fighter that much further behind. */
PO_INLINE void dragon_advances(table t, bool totals_win, long v, po_wide roll) {
    if (totals_win || PO_NARRATED(t.batch)) t.s->dragon_total[v] += roll;
    for (int piece = FIRST_FIGHTER; piece < MOST_PIECES; piece++)
        po_add_if(&t.s->deficit[piece][v], roll, t.s->alive[piece][v]);
}

/* A fighter falls when its own roll leaves it behind the dragon; a tie holds. */
PO_INLINE void fighter_strikes_back(table t, int piece, long v, po_wide roll) {
    state *s = t.s;
    po_wide deficit = s->deficit[piece][v] - roll;
    po_mask falls = deficit > 0;
    PO_TELL(t.batch, falls & s->alive[piece][v], "      it is %d short, and falls", deficit[0]);
    po_clear_if(&s->alive[piece][v], falls);
    po_clear_if(&s->hand[piece][v], falls);
    s->deficit[piece][v] = po_min(deficit, po_all(0));
}

/* A roll is added to the piece's total. A total of `instant_win` or more wins the match. */
PO_INLINE void count_roll(table t, bool totals_win, int piece, long v, po_wide roll) {
    if (totals_win) {
        po_mask wins =
            t.s->alive[piece][v] & (total_of(t.s, piece, v) + roll >= po_all(t.rules->instant_win));
        if (__builtin_expect(po_any(wins), 0)) win_at_once(t, v, wins);
    }
    if (piece == DRAGON)
        dragon_advances(t, totals_win, v, roll);
    else
        fighter_strikes_back(t, piece, v, roll);
}

/* A turn with no reroll on offer. Each case has a loop of its own, so that none branches. */
PO_INLINE void roll_and_count(table t, bool totals_win) {
    const int piece = t.at->piece;
    const po_draw draw = po_draw_at(t.batch->dice, slot_of_roll(t));
    const dragonslayer_rules rules = *t.rules; /* no lane can overwrite a copy's tables */
    t.rules = &rules;
    po_wide sides;
    if (piece == DRAGON) {
        PO_UNROLLED
        PO_EACH (v, t.batch)
            count_roll(t, totals_win, DRAGON, v, roll_chosen_die(t, DRAGON, draw, v, &sides));
    } else {
        PO_UNROLLED
        PO_EACH (v, t.batch)
            count_roll(t, totals_win, piece, v, roll_chosen_die(t, piece, draw, v, &sides));
    }
}

static void count_kept_rolls(table t) {
    const int piece = t.at->piece;
    PO_EACH (v, t.batch) {
        count_roll(t, t.rules->instant_win, piece, v, t.s->roll[v]);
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
            po_set_if(best, po_max(*best, -t.s->deficit[piece][v]), t.s->alive[piece][v]);
        }
    }
    po_round_ends(t.batch, t.s->in_round);
}

/* A fight goes on while a fighter lives and dice are left. Returns whether any does. */
static bool end_round(table t) {
    state *s = t.s;
    const bool dice_left = ++t.at->round < t.rules->dice;
    po_mask any = {0};
    PO_UNROLLED
    PO_EACH (v, t.batch) {
        const po_mask alive = s->alive[FIRST_FIGHTER][v] | s->alive[SECOND_FIGHTER][v];
        any |= s->alive[DRAGON][v] = alive;
        if (dice_left) po_increment_if(&s->rounds[v], alive);
    }
    if (t.batch->watched && !t.rules->match) report_fight_standing(t);
    return dice_left && po_any(any);
}

/* A bit for each seat that scores. The dragon does if no fighter lasted, and otherwise those who
 * did. If both lasted, the lower total does not score, unless `both_score`. */
PO_INLINE po_wide scorers(const state *s, long v, const po_wide seat_bit[MOST_PIECES],
                          po_mask both_score) {
    po_mask first = s->alive[FIRST_FIGHTER][v], second = s->alive[SECOND_FIGHTER][v];
    po_wide first_deficit = s->deficit[FIRST_FIGHTER][v],
            second_deficit = s->deficit[SECOND_FIGHTER][v];
    po_mask only_higher = first & second & ~both_score;
    po_mask first_scores = first & ~(only_higher & (first_deficit > second_deficit));
    po_mask second_scores = second & ~(only_higher & (second_deficit > first_deficit));
    return po_only_if(seat_bit[DRAGON], ~(first | second)) |
           po_only_if(seat_bit[FIRST_FIGHTER], first_scores) |
           po_only_if(seat_bit[SECOND_FIGHTER], second_scores);
}

static void tell_seats(table t, po_wide seats, const char *what) {
    for (int seat = 0; seat < t.rules->players; seat++)
        PO_TELL(t.batch, po_has_bit(seats, seat), "Seat %d %s", seat + 1, what);
}

/* Each seat that scored gains a point, and all who reach `points_to_win` win the match. */
static void award_points(table t, long v, po_wide scored) {
    po_wide winners = {0};
    for (int seat = 0; seat < t.rules->players; seat++) {
        po_mask scores = po_has_bit(scored, seat);
        po_increment_if(&t.s->points[seat][v], scores);
        po_wide points = t.s->points[seat][v];
        winners |=
            po_only_if(po_all(1 << seat), scores & (points >= po_all(t.rules->points_to_win)));
        PO_TELL(t.batch, scores, "  Seat %d scores, and has %d", seat + 1, points[0]);
    }
    /* A match that is still open after `max_fights` ends with no winner. */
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

/* Those who score in a lone fight win it. In a match the dragon passes to the next seat. */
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
        award_points(t, v, po_only_if(scorers(t.s, v, seat_bit, both_score), t.batch->playing[v]));
    po_round_ends(t.batch, t.s->in_round);
    *t.at = (cursor){.phase = BETWEEN_FIGHTS, .dragon_seat = seat_of(t, FIRST_FIGHTER)};
    return PO_LAP;
}

/* The dragon rolls first in a round, and then each fighter in seat order. */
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
    } else if (t.rules->instant_win) {
        roll_and_count(t, true);
    } else {
        roll_and_count(t, false);
    }
    return next_turn(t);
}

/* The dragon's deficit is the lead of the best living fighter. A living fighter's deficit is now
 * at most 0 and a fallen one's is 0, so the fallen need no special case. */
static void work_out_dragon_deficit(table t) {
    const po_wide *first = t.s->deficit[FIRST_FIGHTER], *last = t.s->deficit[t.rules->pieces - 1];
    PO_UNROLLED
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
