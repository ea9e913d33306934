/* Points from the towns, the ranking, and the metrics that are known only at the end. */
#include "state.h"

typedef struct {
    po_wide top_renown, paid;
    po_wide sole_first, sole_second; /* that seat's bit, or 0 */
} town_result;

/* Adds what the town pays to each seat's `points`. */
static town_result score_town(table t, long v, int town, po_wide *points, bool told) {
    const town_rules *pays = &t.rules->town[town];
    const int players = t.rules->players;
    po_wide renown[MOST_PLAYERS], top = {0}, next = {0}, firsts = {0}, seconds = {0};
    for (int seat = 0; seat < players; seat++) {
        renown[seat] = t.s->renown[seat][town][v];
        next = po_max(next, po_min(top, renown[seat]));
        top = po_max(top, renown[seat]);
    }
    for (int seat = 0; seat < players; seat++) {
        po_increment_if(&firsts, renown[seat] == top);
        po_increment_if(&seconds, renown[seat] == next);
    }
    /* A place needs some renown, and a tie for first leaves no second. */
    const po_mask has_first = top > 0, has_second = (firsts == 1) & (next > 0);

    /* A sole first scores High, two score Low each, and more score `crowded_first` each. */
    po_wide first = po_all(t.rules->crowded_first);
    po_set_if(&first, po_all(pays->low), firsts == 2);
    po_set_if(&first, po_all(pays->high), firsts == 1);
    po_clear_if(&first, ~has_first);

    /* A sole second scores Low, and several score `tied_second` each. */
    po_wide second = po_select(seconds == 1, po_all(pays->low), po_all(pays->tied_second));
    po_clear_if(&second, ~has_second);

    town_result result = {.top_renown = top, .paid = first * firsts + second * seconds};
    for (int seat = 0; seat < players; seat++) {
        const po_mask is_first = renown[seat] == top, is_second = renown[seat] == next;
        const po_wide gain = po_only_if(first, is_first) + po_only_if(second, is_second);
        points[seat] += gain;
        result.sole_first |= po_only_if(po_all(1 << seat), is_first);
        result.sole_second |= po_only_if(po_all(1 << seat), is_second);
        PO_TELL(t.batch, po_when(told) & ((is_first & has_first) | (is_second & has_second)),
                "  %s: seat %d is %s with %d renown, and scores %d", pays->name, seat + 1,
                is_first[0] ? "first" : "second", renown[seat][0], gain[0]);
    }
    result.sole_first = po_only_if(result.sole_first, firsts == 1);
    result.sole_second = po_only_if(result.sole_second, has_second & (seconds == 1));
    return result;
}

/* A seat's standing is the points that it would score if the game ended now, without thefts. */
void work_out_standing(table t) {
    PO_EACH (v, t.batch) {
        po_wide points[MOST_PLAYERS] = {0};
        for (int town = 0; town < t.rules->towns; town++) score_town(t, v, town, points, false);
        for (int seat = 0; seat < t.rules->players; seat++) t.s->standing[seat][v] = points[seat];
    }
}

/* How many other seats rank above each one, and how many below. */
typedef struct {
    po_wide above[MOST_PLAYERS], below[MOST_PLAYERS];
} ranking;

/* The lead, or the tie break where there is none. */
PO_INLINE po_wide break_tie(po_wide lead, po_wide tie_break) {
    return lead + po_only_if(tie_break, lead == 0);
}

/* Players rank by points, then garnets, then renown stolen, then least damage taken. */
static void rank_seats(table t, long v, ranking *rank) {
    const state *s = t.s;
    for (int a = 0; a < t.rules->players; a++) {
        rank->above[a] = rank->below[a] = po_all(0);
        for (int b = 0; b < a; b++) {
            po_wide lead = s->points[a][v] - s->points[b][v];
            /* A debt could make the difference in garnets too large for a lane. */
            lead = break_tie(lead, po_one_if(s->garnets[a][v] > s->garnets[b][v]) -
                                       po_one_if(s->garnets[a][v] < s->garnets[b][v]));
            lead = break_tie(lead, s->stolen[a][v] - s->stolen[b][v]);
            lead = break_tie(lead, s->damage[b][v] - s->damage[a][v]);
            po_increment_if(&rank->below[a], lead > 0);
            po_increment_if(&rank->above[b], lead > 0);
            po_increment_if(&rank->above[a], lead < 0);
            po_increment_if(&rank->below[b], lead < 0);
        }
    }
}

/* The top `winners` places win. Seats in a full tie across that line all miss out. */
static void hand_out_tokens(table t, long v, const ranking *rank) {
    po_wide winners = {0};
    for (int seat = 0; seat < t.rules->players; seat++) {
        const po_mask wins = rank->below[seat] >= po_all(t.rules->players - t.rules->winners);
        t.s->token[seat][v] = po_one_if(wins);
        winners |= po_only_if(po_all(1 << seat), wins);
    }
    t.s->tokens[v] = po_bit_count(winners);
    t.batch->winners[v] = po_only_if(winners, t.batch->playing[v]);
}

/* The bottom `candidates` places are up for elimination. Seats in a full tie across that line
 * draw lots in turn, each for the places that are still open. */
static void name_candidates(table t, long v, const ranking *rank) {
    const po_wide players = po_all(t.rules->players), line = po_all(t.rules->candidates);
    po_wide drawn = {0}, taken = {0};
    for (int seat = 0; seat < t.rules->players; seat++) {
        const po_wide level = players - rank->above[seat] - rank->below[seat];
        const po_wide open = line - rank->below[seat];
        const po_mask draws = (open > 0) & (open < level) & t.batch->playing[v];
        po_mask named = open >= level;
        if (po_any(draws)) {
            const po_draw lot = po_draw_at(t.batch->dice, FIRST_LOT_SLOT + seat);
            const po_mask loses = draws & (po_below(lot, v, draws, level - drawn) < open - taken);
            named |= loses;
            po_increment_if(&taken, loses);
            po_increment_if(&drawn, draws);
        }
        t.s->candidate[seat][v] = po_one_if(named);
    }
}

PO_INLINE po_wide missing_unless(po_mask known, po_wide value) {
    return po_select(known, value, po_all(PO_MISSING));
}

static void record_seats_and_dragons(table t, long v) {
    state *s = t.s;
    for (int seat = 0; seat < t.rules->players; seat++) {
        po_wide total = {0}, lowest = {0}; /* a sum that outgrows its lane turns negative */
        for (int town = 0; town < t.rules->towns; town++) {
            total += s->renown[seat][town][v];
            lowest = po_min(lowest, total);
        }
        s->total_renown[seat][v] = total;
        s->overflow[v] |= lowest < 0;
        s->knight_owners[v] |= po_only_if(po_all(1 << seat), s->knights[seat][v] > 0);
    }
    for (int row = 0; row < t.rules->dragons.count; row++) {
        const po_wide fate = s->fate[row][v];
        s->slain[row][v] = po_one_if(fate > 0);
        s->slain_round[row][v] = missing_unless(fate > 0, fate >> FATE_SHIFT);
        s->slayers[row][v] = missing_unless(fate > 0, fate & (FATE_ROUND - 1));
    }
}

void score(table t, long v) {
    state *s = t.s;
    po_wide points[MOST_PLAYERS] = {0};
    town_result results[MOST_TOWNS];
    const int towns = t.rules->towns;
    for (int town = 0; town < towns; town++) results[town] = score_town(t, v, town, points, true);
    for (int seat = 0; seat < t.rules->players; seat++) s->points[seat][v] = points[seat];

    ranking rank;
    rank_seats(t, v, &rank);
    hand_out_tokens(t, v, &rank);
    name_candidates(t, v, &rank);

    const po_wide winners = t.batch->winners[v];
    for (int town = 0; town < towns; town++) {
        const po_wide first = results[town].sole_first, second = results[town].sole_second;
        s->paid[town][v] = results[town].paid;
        s->top_renown[town][v] = results[town].top_renown;
        s->first_wins[town][v] = missing_unless(first != 0, po_one_if((first & winners) != 0));
        s->second_wins[town][v] = missing_unless(second != 0, po_one_if((second & winners) != 0));
    }
    record_seats_and_dragons(t, v);
}
