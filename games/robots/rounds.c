/* Around the turns: how a battle begins, what the ring does each round, and how a battle ends. */
#include "state.h"

/* A team's robot as it was built. */
typedef struct {
    po_wide seat, full_hp, offense, defense, maneuver, traits;
} entrant;

PO_INLINE entrant entrant_of(const build *b, po_wide seat, long v) {
    return (entrant){seat,          b->full_hp[v],  b->offense[v],
                     b->defense[v], b->maneuver[v], b->traits[v]};
}

PO_INLINE entrant select_entrant(po_mask mask, entrant yes, entrant no) {
    return (entrant){
        po_select(mask, yes.seat, no.seat),         po_select(mask, yes.full_hp, no.full_hp),
        po_select(mask, yes.offense, no.offense),   po_select(mask, yes.defense, no.defense),
        po_select(mask, yes.maneuver, no.maneuver), po_select(mask, yes.traits, no.traits)};
}

/* The two teams whose next battle this is. */
PO_INLINE void find_opponents(const table *t, long v, entrant *lower, entrant *higher) {
    *lower = entrant_of(build_of(t, 0), po_all(0), v);
    *higher = entrant_of(build_of(t, 1), po_all(1), v);
    if (t->rules->teams == 2) return;
    const state *s = t->s;
    po_mask one_found = s->next_battle[0][v] == s->battles[v];
    for (int seat = 1; seat < t->rules->teams; seat++) {
        const po_mask called = s->next_battle[seat][v] == s->battles[v];
        const entrant team = entrant_of(&s->team[seat], po_all(seat), v);
        *lower = select_entrant(one_found, *lower, team);
        *higher = select_entrant(called, team, *higher);
        one_found |= called;
    }
}

/* A robot starts each battle as it was built, at full HP. */
PO_INLINE void place(robot *r, long v, po_mask who, entrant team, po_wide tile) {
    team = select_entrant(who, team, entrant_of(&r->built, r->seat[v], v));
    r->seat[v] = team.seat;
    r->built.full_hp[v] = team.full_hp;
    r->built.offense[v] = team.offense;
    r->built.defense[v] = team.defense;
    r->built.maneuver[v] = team.maneuver;
    r->built.traits[v] = team.traits;
    po_set_if(&r->hp[v], team.full_hp, who);
    po_set_if(&r->tile[v], tile, who);
}

static void begin_battles(const table *t) {
    state *s = t->s;
    const int sides = t->rules->initiative_die;
    const po_draw draw = po_draw_at(t->batch->dice, INITIATIVE_SLOT);
    const divisor die = divisor_of(sides);
    const po_wide low_tile = po_all(t->rules->first_tile), high_tile = TILES - 1 - low_tile;
    PO_EACH (v, t->batch) {
        const po_mask begins = t->batch->playing[v] & (s->round[v] == 1);
        if (!po_any(begins)) continue;
        entrant lower, higher;
        find_opponents(t, v, &lower, &higher);
        /* The higher die plus maneuver takes the first turn in every round. A coin settles a tie:
         * on its 0 the lower seat goes first. */
        const po_wide rolls_and_coin = po_below(draw, v, begins, po_all(2 * sides * sides));
        const po_wide coin = rolls_and_coin & 1;
        const division rolls = divide(rolls_and_coin >> 1, die);
        const po_wide lead = rolls.quotient + lower.maneuver - rolls.remainder - higher.maneuver;
        const po_mask lower_first = lead >= coin;
        /* The lower seat starts on the lower tile. Spikes are in the centre from the start. */
        place(&s->robot[0], v, begins, select_entrant(lower_first, lower, higher),
              po_select(lower_first, low_tile, high_tile));
        place(&s->robot[1], v, begins, select_entrant(lower_first, higher, lower),
              po_select(lower_first, high_tile, low_tile));
        po_wide spot =
            po_select(s->ring[v] == (po_lane)RING_SPIKES, po_all(CENTRE), po_all(NO_TILE));
        po_set_if(&s->spot[v], spot, begins);

        if (PO_NARRATED(t->batch)) tell_battle(t);
        PO_TELL(t->batch, begins, "  Initiative is %d to %d: seat %d goes first%s",
                (rolls.quotient + lower.maneuver)[0] + 1,
                (rolls.remainder + higher.maneuver)[0] + 1, s->robot[0].seat[0][0] + 1,
                lead[0] ? "" : ", by a coin");
    }
}

/* A uniform outer tile other than `old`, which may be NO_TILE. It draws a place among the tiles
 * that are allowed, and then steps over the old tile and the centre. */
PO_INLINE po_wide draw_outer_tile(po_draw draw, long v, po_mask who, po_wide old) {
    po_wide allowed = po_all(TILES - 1), old_place = old;
    po_decrement_if(&allowed, old != (po_lane)NO_TILE);
    po_decrement_if(&old_place, old > (po_lane)CENTRE);
    po_wide tile = po_below(draw, v, who, allowed);
    po_increment_if(&tile, tile >= old_place);
    po_increment_if(&tile, tile >= (po_lane)CENTRE);
    return tile;
}

/* Once in ring_period rounds an outer tile turns red, for that round only, or the healing spot
 * moves to another outer tile. */
static void move_spots(const table *t) {
    state *s = t->s;
    po_mask any_red = {0}, any_healing = {0};
    const po_draw draw = po_draw_at(t->batch->dice, SPOT_SLOT);
    const divisor period = divisor_of(t->rules->ring_period);
    PO_EACH (v, t->batch) {
        const po_mask red = s->ring[v] == (po_lane)RING_RED_TILE,
                      healing = s->ring[v] == (po_lane)RING_HEALING;
        const po_mask due =
            t->batch->playing[v] & (red | healing) & (divide(s->round[v], period).remainder == 0);
        if (!po_any(due | ((red | healing) & (s->spot[v] < (po_lane)NO_TILE)))) continue;
        po_wide spot = po_select(red, po_all(NO_TILE), s->spot[v]);
        if (po_any(due)) po_set_if(&spot, draw_outer_tile(draw, v, due, spot), due);
        s->spot[v] = spot;
        any_red |= red & due;
        any_healing |= healing;
        /* A robot that begins the round on the healing spot rests there until it leaves. */
        for (robot *r = s->robot; r < s->robot + 2; r++)
            gain_trait(&r->built.traits[v], RESTING, healing & (r->tile[v] == spot));
        PO_TELL(t->batch, due, "    tile %d %s", spot[0], red[0] ? "turns red" : "starts to heal");
    }
    if (po_any(any_red)) t->batch->shortcuts &= ~(unsigned)NO_RED_TILE;
    if (po_any(any_healing)) t->batch->shortcuts &= ~(unsigned)NO_HEALING_SPOT;
}

/* Only features give traits, so robots that begin a round without any stay so. */
static bool any_has_traits(const table *t) {
    const robot *r = t->s->robot;
    po_wide traits = {0};
    PO_UNROLLED
    PO_EACH (v, t->batch) traits |= r[0].built.traits[v] | r[1].built.traits[v];
    return po_any(traits & ~(1 << RESTING));
}

void begin_round(const table *t) {
    state *s = t->s;
    const po_mask *playing = t->batch->playing;
    po_wide *tick = po_retick(t->batch);
    po_mask any_begins = {0};
    PO_EACH (v, t->batch) {
        const po_mask begins = playing[v] & (s->round[v] == 0);
        any_begins |= begins;
        po_increment_if(&s->battles[v], begins);
        po_increment_if(&s->rounds[v], playing[v]);
        po_increment_if(&s->round[v], playing[v]);
        tick[v] = s->battles[v] * (po_lane)TICKS_PER_BATTLE + s->round[v];
    }
    if (po_any(any_begins)) begin_battles(t);
    PO_TELL(t->batch, playing[0], "  Round %d", s->round[0][0]);
    t->batch->shortcuts = NO_RED_TILE | NO_HEALING_SPOT | (any_has_traits(t) ? 0 : NO_TRAITS);
    if (t->rules->ring > RING_SPIKES) move_spots(t);
}

/* A whole round on the healing spot restores rest_healing HP, if the battle goes on. */
static void heal_resting(const table *t) {
    state *s = t->s;
    const po_wide healing = po_all(t->rules->rest_healing);
    PO_EACH (v, t->batch) {
        const po_mask goes_on = both_stand(s, v);
        for (robot *r = s->robot; r < s->robot + 2; r++) {
            const po_mask rested = po_has_bit(r->built.traits[v], RESTING) & goes_on;
            r->hp[v] = po_min(r->hp[v] + po_only_if(healing, rested), r->built.full_hp[v]);
            lose_trait(&r->built.traits[v], RESTING, po_when(true));
            PO_TELL(t->batch, rested, "    seat %d has rested on the spot, and has %d HP",
                    r->seat[0][0] + 1, r->hp[0][0]);
        }
    }
}

/* In a duel, the robot that would win at the cap leads. */
static void report_health(const table *t) {
    state *s = t->s;
    PO_EACH (v, t->batch) {
        const fighter first = fighter_of(&s->robot[0], v), second = fighter_of(&s->robot[1], v);
        const po_wide lead =
            po_one_if(is_healthier(&first, &second)) - po_one_if(is_healthier(&second, &first));
        s->standing[0][v] = po_select(s->robot[0].seat[v] == 0, lead, -lead);
        s->standing[1][v] = -s->standing[0][v];
    }
    po_round_ends(t->batch, t->batch->playing);
}

/* The larger fraction of full HP wins a capped battle, or else a coin, whose 0 is the lower seat.
 * Returns whether that is the robot that moves first. */
static po_mask first_wins_at_cap(const table *t, long v, po_mask capped) {
    const robot *r = t->s->robot;
    const fighter first = fighter_of(&r[0], v), second = fighter_of(&r[1], v);
    const po_mask ahead = is_healthier(&first, &second);
    const po_mask level = capped & ~ahead & ~is_healthier(&second, &first);
    const po_wide coin = po_below(po_draw_at(t->batch->dice, CAP_SLOT), v, level, po_all(2));
    PO_TELL(t->batch, capped, "  The battle is capped after %d rounds: %s", t->rules->max_rounds,
            level[0] ? "a coin decides" : "the larger fraction of full HP wins");
    const po_mask is_lower = r[0].seat[v] < r[1].seat[v];
    return ahead | (level & po_select(coin == 0, is_lower, ~is_lower));
}

/* A battle is over when a robot has no HP left, and is capped after max_rounds. */
static void judge_battles(const table *t) {
    state *s = t->s;
    robot *r = s->robot;
    const po_wide last_round = po_all(t->rules->max_rounds);
    PO_EACH (v, t->batch) {
        const po_mask stand = both_stand(s, v), capped = stand & (s->round[v] == last_round);
        const po_mask over = t->batch->playing[v] & (capped | ~stand);
        po_mask first_wins = r[0].hp[v] > 0;
        if (po_any(capped)) {
            po_set_if(&first_wins, first_wins_at_cap(t, v, capped), capped);
            po_increment_if(&s->capped_battles[v], capped);
        }
        s->over[v] = over;
        s->winner[v] = po_select(first_wins, r[0].seat[v], r[1].seat[v]);
        s->loser[v] = po_select(first_wins, r[1].seat[v], r[0].seat[v]);
        po_clear_if(&r[0].hp[v], over);
        po_clear_if(&r[1].hp[v], over);
        po_clear_if(&s->round[v], over);
        PO_TELL(t->batch, over, "  Seat %d beats seat %d", s->winner[0][0] + 1, s->loser[0][0] + 1);
    }
}

void end_round(const table *t) {
    if (!(t->batch->shortcuts & NO_HEALING_SPOT)) heal_resting(t);
    if (t->batch->watched && t->rules->duel) report_health(t);
    judge_battles(t);
    record_battles(t);
}
