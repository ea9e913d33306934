/* Who meets whom, and who wins the game.
 *
 * With n teams, battles 1 to n - 1 are the winners' bracket, and all there is to single
 * elimination. Double elimination goes on with the losers' bracket, the final and its replay. */
#include "state.h"

static int winners_final(const robots_rules *rules) {
    return rules->teams - 1;
}

static int grand_final(const robots_rules *rules) {
    return 2 * rules->teams - 2;
}

/* The losers' bracket alternates: its robots pair off, then each meets one that has just lost in
 * the winners' bracket. Those drop in reversed every other time, which puts off rematches. */
void draw_up_bracket(robots_rules *rules) {
    const int teams = rules->teams, final = grand_final(rules);
    uint8_t *waiting[MOST_TEAMS / 2]; /* where to note each survivor's next battle */
    int battle = teams, dropping = teams / 2 + 1;
    for (int b = 1; b < teams; b++) rules->winner_goes[b] = (uint8_t)(teams / 2 + (b + 1) / 2);
    for (int i = 0; i < MOST_TEAMS / 2; i++) waiting[i] = &rules->loser_goes[1 + i];

    bool reversed = true;
    for (int count = teams / 4; count > 0; count /= 2, reversed = !reversed) {
        for (int i = 0; i < count; i++) {
            const int pairing = battle + i, meeting = pairing + count;
            *waiting[2 * i] = *waiting[2 * i + 1] = (uint8_t)pairing;
            rules->winner_goes[pairing] = (uint8_t)meeting;
            rules->loser_goes[dropping + (reversed ? count - 1 - i : i)] = (uint8_t)meeting;
            waiting[i] = &rules->winner_goes[meeting];
        }
        battle += 2 * count;
        dropping += count;
    }
    *waiting[0] = rules->winner_goes[winners_final(rules)] = (uint8_t) final;
    rules->winner_goes[final] = rules->loser_goes[final] = (uint8_t)(final + 1);
}

static const char *battle_name(const table *t, int battle) {
    if (t->rules->duel) return "";
    if (t->s->bracket[0][0] == BRACKET_SINGLE)
        return battle == winners_final(t->rules) ? ", the final" : "";
    if (battle <= winners_final(t->rules)) return ", in the winners' bracket";
    if (battle < grand_final(t->rules)) return ", in the losers' bracket";
    return battle == grand_final(t->rules) ? ", the final" : ", the final again";
}

void tell_battle(const table *t) {
    const robot *r = t->s->robot;
    const int battle = t->s->battles[0][0], lower = r[1].seat[0][0] < r[0].seat[0][0];
    po_tell(t->batch, "Battle %d%s: seat %d on tile %d against seat %d on tile %d", battle,
            battle_name(t, battle), r[lower].seat[0][0] + 1, r[lower].tile[0][0],
            r[!lower].seat[0][0] + 1, r[!lower].tile[0][0]);
}

/* Sends both robots on to their next battles, and returns the lanes where none is left. */
PO_INLINE po_mask send_on(const table *t, long v) {
    const robots_rules *rules = t->rules;
    state *s = t->s;
    const po_mask over = s->over[v], single = s->bracket[v] == (po_lane)BRACKET_SINGLE;
    const po_wide battle = s->battles[v], winner = s->winner[v] | ~over,
                  loser = s->loser[v] | ~over;
    const po_mask crowns = over & (battle == po_all(winners_final(rules)));
    const po_wide final = po_all(grand_final(rules));
    const po_mask ends = (crowns & single) | (over & (battle > final)) |
                         ((battle == final) & (winner == s->unbeaten[v]));
    s->unbeaten[v] = po_select(crowns, winner, s->unbeaten[v]);

    const po_wide up = po_look_up_long(rules->winner_goes, 2 * rules->teams, battle);
    const po_wide down =
        po_look_up_long(rules->loser_goes, 2 * rules->teams, battle) & ~(single | ends);
    for (int seat = 0; seat < rules->teams; seat++) {
        const po_mask won = winner == po_all(seat), lost = loser == po_all(seat);
        s->next_battle[seat][v] =
            po_select(won, up, po_select(lost, down, s->next_battle[seat][v]));
        s->battles_won[seat][v] -= won;
    }
    return ends;
}

PO_INLINE po_mask end_duel(state *s, long v) {
    s->battles_won[0][v] |= s->over[v] & (s->winner[v] ^ 1);
    s->battles_won[1][v] |= s->over[v] & s->winner[v];
    return s->over[v];
}

PO_INLINE void end_games(const table *t, long v, po_mask ends) {
    state *s = t->s;
    const po_wide winner = s->winner[v], richest = s->richest_wins[v];
    t->batch->playing[v] &= ~ends;
    t->batch->winners[v] |= ends & po_bit(winner);
    t->batch->capped[v] |= ends & (s->capped_battles[v] > 0);
    s->richest_wins[v] = po_select(ends & (richest > -1), (richest == winner) & 1, richest);
    PO_TELL(t->batch, ends, "Seat %d wins the %s", winner[0] + 1,
            t->rules->duel ? "duel" : "tournament");
    if (t->rules->ring != RING_RANDOM) return;
    for (int ring = 0; ring < RINGS; ring++) {
        const po_mask here = ends & (s->ring[v] == po_all(ring));
        s->winner_by_ring[ring][v] = po_select(here, winner, s->winner_by_ring[ring][v]);
        s->rounds_by_ring[ring][v] = po_select(here, s->rounds[v], s->rounds_by_ring[ring][v]);
    }
}

/* Of the teams that are still in, the one with the most battles won leads. */
static void report_wins(const table *t) {
    state *s = t->s;
    for (int seat = 0; seat < t->rules->teams; seat++)
        PO_EACH (v, t->batch) {
            po_mask won_game = po_has_bit(t->batch->winners[v], seat);
            s->standing[seat][v] =
                s->battles_won[seat][v] | ((s->next_battle[seat][v] == 0) & ~won_game);
        }
    po_round_ends(t->batch, s->over);
}

void record_battles(const table *t) {
    PO_EACH (v, t->batch) {
        if (!po_any(t->s->over[v])) continue;
        const po_mask ends = t->rules->duel ? end_duel(t->s, v) : send_on(t, v);
        end_games(t, v, ends);
    }
    if (t->batch->watched && !t->rules->duel) report_wins(t);
}
