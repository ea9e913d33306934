/* Points from the towns, the ranking, and the metrics that are known only at the end. */
#include "state.h"

typedef struct {
    po_wide top_renown, paid;
    po_wide sole_first, sole_second; /* that seat's bit, or 0 */
} verdict;

/* Adds what the town pays to each seat's `points`. */
static verdict judge_town(table t, long v, int town, po_wide *points, bool told) {
    const town_rules *pays = &t.rules->town[town];
    const int players = t.rules->players;
    po_wide renown[MOST_PLAYERS], top = {0}, next = {0}, firsts = {0}, seconds = {0};
    for (int seat = 0; seat < players; seat++) {
        renown[seat] = t.s->renown[seat][town][v];
        next = po_max(next, po_min(top, renown[seat]));
        top = po_max(top, renown[seat]);
    }
    for (int seat = 0; seat < players; seat++) {
        firsts -= renown[seat] == top;
        seconds -= renown[seat] == next;
    }
    const po_mask has_first = top > 0, has_second = (firsts == 1) & (next > 0);
    const po_wide tied_first =
        po_select(firsts == 2, po_all(pays->low), po_all(t.rules->crowded_first));
    const po_wide first = po_select(firsts == 1, po_all(pays->high), tied_first) & has_first;
    const po_wide second =
        po_select(seconds == 1, po_all(pays->low), po_all(pays->tied_second)) & has_second;

    verdict result = {.top_renown = top, .paid = first * firsts + second * seconds};
    for (int seat = 0; seat < players; seat++) {
        const po_mask is_first = renown[seat] == top, is_second = renown[seat] == next;
        const po_wide gain = (first & is_first) | (second & is_second);
        points[seat] += gain;
        result.sole_first |= is_first & po_all(1 << seat);
        result.sole_second |= is_second & po_all(1 << seat);
        PO_TELL(t.batch, po_when(told) & ((is_first & has_first) | (is_second & has_second)),
                "  %s: seat %d is %s with %d renown, and scores %d", pays->name, seat + 1,
                is_first[0] ? "first" : "second", renown[seat][0], gain[0]);
    }
    result.sole_first &= firsts == 1;
    result.sole_second &= has_second & (seconds == 1);
    return result;
}

/* A seat's standing is the points that it would score if the game ended now, without thefts. */
void work_out_standing(table t) {
    PO_EACH (v, t.batch) {
        po_wide points[MOST_PLAYERS] = {0};
        for (int town = 0; town < t.rules->towns; town++) judge_town(t, v, town, points, false);
        for (int seat = 0; seat < t.rules->players; seat++) t.s->standing[seat][v] = points[seat];
    }
}

/* How many other seats rank above each one, and how many below. */
typedef struct {
    po_wide above[MOST_PLAYERS], below[MOST_PLAYERS];
} ranking;

PO_INLINE po_wide unless_level(po_wide lead, po_wide tie_break) {
    return lead | (tie_break & (lead == 0));
}

static void rank_seats(table t, long v, ranking *rank) {
    const state *s = t.s;
    for (int a = 0; a < t.rules->players; a++) {
        rank->above[a] = rank->below[a] = po_all(0);
        for (int b = 0; b < a; b++) {
            po_wide lead = s->points[a][v] - s->points[b][v];
            lead = unless_level(lead, (s->garnets[a][v] < s->garnets[b][v]) -
                                          (s->garnets[a][v] > s->garnets[b][v]));
            lead = unless_level(lead, s->stolen[a][v] - s->stolen[b][v]);
            lead = unless_level(lead, s->damage[b][v] - s->damage[a][v]);
            rank->below[a] -= lead > 0;
            rank->above[b] -= lead > 0;
            rank->above[a] -= lead < 0;
            rank->below[b] -= lead < 0;
        }
    }
}

/* A seat wins only if all who are level with it fit above the line too. */
static void hand_out_tokens(table t, long v, const ranking *rank) {
    po_wide winners = {0};
    for (int seat = 0; seat < t.rules->players; seat++) {
        const po_mask wins = rank->below[seat] >= po_all(t.rules->players - t.rules->winners);
        t.s->token[seat][v] = wins & 1;
        winners |= wins & po_all(1 << seat);
    }
    t.s->tokens[v] = po_bit_count(winners);
    t.batch->winners[v] = winners & t.batch->playing[v];
}

/* Seats in a tie across the line draw lots in turn, each for the places that are still open. */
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
            taken -= loses;
            drawn -= draws;
        }
        t.s->candidate[seat][v] = named & 1;
    }
}

PO_INLINE po_wide if_any(po_mask known, po_wide value) {
    return po_select(known, value, po_all(PO_MISSING));
}

static void record_seats_and_dragons(table t, long v) {
    state *s = t.s;
    for (int seat = 0; seat < t.rules->players; seat++) {
        po_wide total = {0}, signs = {0};
        for (int town = 0; town < t.rules->towns; town++)
            signs |= total += s->renown[seat][town][v];
        s->total_renown[seat][v] = total;
        s->overflow[v] |= signs < 0;
        s->knight_owners[v] |= (s->knights[seat][v] > 0) & po_all(1 << seat);
    }
    for (int row = 0; row < t.rules->dragons.count; row++) {
        const po_wide fate = s->fate[row][v];
        s->slain[row][v] = (fate > 0) & 1;
        s->slain_round[row][v] = if_any(fate > 0, fate >> FATE_SHIFT);
        s->slayers[row][v] = if_any(fate > 0, fate & (FATE_ROUND - 1));
    }
}

void score(table t, long v) {
    state *s = t.s;
    po_wide points[MOST_PLAYERS] = {0};
    verdict verdicts[MOST_TOWNS];
    const int towns = t.rules->towns;
    for (int town = 0; town < towns; town++) verdicts[town] = judge_town(t, v, town, points, true);
    for (int seat = 0; seat < t.rules->players; seat++) s->points[seat][v] = points[seat];

    ranking rank;
    rank_seats(t, v, &rank);
    hand_out_tokens(t, v, &rank);
    name_candidates(t, v, &rank);

    const po_wide winners = t.batch->winners[v];
    for (int town = 0; town < towns; town++) {
        const po_wide first = verdicts[town].sole_first, second = verdicts[town].sole_second;
        s->paid[town][v] = verdicts[town].paid;
        s->top_renown[town][v] = verdicts[town].top_renown;
        s->first_wins[town][v] = if_any(first != 0, ((first & winners) != 0) & 1);
        s->second_wins[town][v] = if_any(second != 0, ((second & winners) != 0) & 1);
    }
    record_seats_and_dragons(t, v);
}
