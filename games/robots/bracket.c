/* Who meets whom, and who wins the game.
 *
 * With n teams, battles 1 to n - 1 are the winners' bracket, and all there is to single
 * elimination. Double elimination goes on with the losers' bracket, the final and its replay. */
#include "state.h"

enum { NOBODY = -1 };

static int winners_final(const robots_rules *rules) {
    return rules->teams - 1;
}

static int grand_final(const robots_rules *rules) {
    return 2 * rules->teams - 2;
}

/* The losers' bracket alternates: its robots pair off, then each meets one that has just lost in
 * the winners' bracket. Every other time those drop down in reverse order, which puts off
 * rematches. */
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

/* Sends both robots on to their next battles, and returns the lanes where the tournament ends. */
PO_INLINE po_mask send_on(const table *t, long v) {
    const robots_rules *rules = t->rules;
    state *s = t->s;
    const po_mask over = s->over[v], single = s->bracket[v] == (po_lane)BRACKET_SINGLE;
    const po_wide battle = s->battles[v], final = po_all(grand_final(rules));
    const po_wide winner = po_select(over, s->winner[v], po_all(NOBODY));
    const po_wide loser = po_select(over, s->loser[v], po_all(NOBODY));

    /* Single elimination ends with the winners' bracket. Double elimination ends when the unbeaten
     * robot wins the final, or else when the final has been played again. */
    const po_mask bracket_won = over & (battle == po_all(winners_final(rules)));
    const po_mask unbeaten_wins_final = (battle == final) & (winner == s->unbeaten[v]);
    const po_mask ends = (bracket_won & single) | unbeaten_wins_final | (over & (battle > final));
    po_set_if(&s->unbeaten[v], winner, bracket_won);

    /* A loser plays on only in double elimination. */
    const po_wide winner_goes = po_look_up_long(rules->winner_goes, 2 * rules->teams, battle);
    po_wide loser_goes = po_look_up_long(rules->loser_goes, 2 * rules->teams, battle);
    po_clear_if(&loser_goes, single | ends);
    for (int seat = 0; seat < rules->teams; seat++) {
        const po_mask won = winner == po_all(seat), lost = loser == po_all(seat);
        po_set_if(&s->next_battle[seat][v], loser_goes, lost);
        po_set_if(&s->next_battle[seat][v], winner_goes, won);
        po_increment_if(&s->battles_won[seat][v], won);
    }
    return ends;
}

PO_INLINE po_mask end_duel(state *s, long v) {
    for (int seat = 0; seat < 2; seat++)
        po_increment_if(&s->battles_won[seat][v], s->over[v] & (s->winner[v] == po_all(seat)));
    return s->over[v];
}

/* The last battle's winner wins the game, which counts as capped if any battle was. */
PO_INLINE void end_games(const table *t, long v, po_mask ends) {
    state *s = t->s;
    const po_wide winner = s->winner[v], richest = s->richest_wins[v];
    po_clear_if(&t->batch->playing[v], ends);
    t->batch->winners[v] |= po_only_if(po_bit(winner), ends);
    t->batch->capped[v] |= ends & (s->capped_battles[v] > 0);
    po_set_if(&s->richest_wins[v], po_one_if(richest == winner),
              ends & (richest != po_all(PO_MISSING)));
    PO_TELL(t->batch, ends, "Seat %d wins the %s", winner[0] + 1,
            t->rules->duel ? "duel" : "tournament");
    if (t->rules->ring != RING_RANDOM) return;
    for (int ring = 0; ring < RINGS; ring++) {
        const po_mask here = ends & (s->ring[v] == po_all(ring));
        po_set_if(&s->winner_by_ring[ring][v], winner, here);
        po_set_if(&s->rounds_by_ring[ring][v], s->rounds[v], here);
    }
}

/* Of the teams that are still in, the one with the most battles won leads. */
static void report_wins(const table *t) {
    state *s = t->s;
    for (int seat = 0; seat < t->rules->teams; seat++)
        PO_EACH (v, t->batch) {
            po_mask won_game = po_has_bit(t->batch->winners[v], seat);
            po_mask is_out = (s->next_battle[seat][v] == 0) & ~won_game;
            s->standing[seat][v] = po_select(is_out, po_all(-1), s->battles_won[seat][v]);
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
