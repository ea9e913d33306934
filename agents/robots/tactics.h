/* What the strategies share: a reading of the battle, and the moves that any of them would make. */
#ifndef AGENTS_ROBOTS_TACTICS_H
#define AGENTS_ROBOTS_TACTICS_H

#include "agents.h"

/* Mean damage is counted in sixteenths of an HP, and a single blow as at most MOST_BLOW HP. */
enum { HP_SHIFT = 4, MOST_BLOW = 100 };
enum { MOST_LEADS = (2 * MOST_SIDES + 15) / 16 * 16 };

typedef struct {
    const robots_rules *rules;
    blueprint build, spikes_build;
    bool has_spikes_build;
    /* The attack die beats the dodge die by lowest_lead + i, with an i below `leads`. By k, this is
     * the mean of i - k where that is above 0, in 256ths: its low byte and its high byte. */
    int lowest_lead, leads;
    uint8_t excess[2][MOST_LEADS];
    int certainty; /* the sum of the rounded chances, about 256 */
} strategy;

void read_strategy(strategy *plan, const po_agent_setup *setup);
void build_by_strategy(const strategy *plan, const po_turn *turn);

/* A real parameter of at most 4, as the fixed-point factor that `scaled` takes. */
enum { FACTOR_OF_1 = 0x10000 >> 3 };
int read_factor(const po_agent_setup *setup, const char *name);

/* x * factor / FACTOR_OF_1, for x from 0 to 8191. */
PO_INLINE po_wide scaled(po_wide x, int factor) {
    return po_high_product(x << 3, po_all(factor));
}

/* One vector of battles, as the robot that is to act sees them. */
typedef struct {
    const strategy *plan;
    fighter own, enemy;
    po_wide actions, steps, ring, spot, round;
    po_wide reach; /* the tiles that one action can take it to */
    po_mask adjacent;
    int actions_left;
} situation;

typedef struct {
    po_wide action, tile;
} choice;

PO_INLINE fighter fighter_seen(const po_turn *turn, int who, long v) {
    const po_wide *const *seen = turn->ask->seen + who;
    return (fighter){seen[SEE_HP][v],      seen[SEE_FULL_HP][v],  seen[SEE_OFFENSE][v],
                     seen[SEE_DEFENSE][v], seen[SEE_MANEUVER][v], seen[SEE_TRAITS][v],
                     seen[SEE_TILE][v]};
}

PO_INLINE situation situation_seen(const strategy *plan, const po_turn *turn, long v) {
    situation s = {.plan = plan,
                   .own = fighter_seen(turn, OWN, v),
                   .enemy = fighter_seen(turn, ENEMY, v),
                   .actions = po_seen(turn, SEE_ACTIONS, 0)[v],
                   .steps = po_seen(turn, SEE_STEPS, 0)[v],
                   .ring = po_seen(turn, SEE_RING, 0)[v],
                   .spot = po_seen(turn, SEE_SPOT, 0)[v],
                   .round = po_seen(turn, SEE_ROUND, 0)[v],
                   .adjacent = po_seen(turn, SEE_ADJACENT, 0)[v],
                   .actions_left = turn->ask->facts[SEE_ACTIONS_LEFT]};
    s.reach = s.steps | po_only_if(free_tiles(s.own.tile, s.enemy.tile), has(&s.own, TELEPORT));
    return s;
}

/* The whole of an agent's `decide`, for a plan that starts with a strategy. */
PO_INLINE po_status play_by(choice (*choose)(const situation *), const void *plan,
                            const po_turn *turn) {
    if (turn->ask->decision == DECIDE_BUILD) {
        build_by_strategy(plan, turn);
        return PO_OK;
    }
    PO_EACH (v, turn) {
        const situation s = situation_seen(plan, turn, v);
        const choice chosen = choose(&s);
        turn->move[ACTION_FIELD][v] = chosen.action;
        turn->move[TILE_FIELD][v] = chosen.tile;
    }
    return PO_OK;
}

PO_INLINE po_mask may(const situation *s, int action) {
    return po_has_bit(s->actions, action);
}

PO_INLINE po_mask ring_is(const situation *s, int ring) {
    return s->ring == po_all(ring);
}

/* A blow as it counts against the target: in sixteenths, and without overkill. */
PO_INLINE po_wide counted_damage(po_wide damage, const fighter *target) {
    return po_min(damage, po_min(target->hp, po_all(MOST_BLOW))) << (int)HP_SHIFT;
}

/* The mean of what the attack die's lead has above `bar`, in 256ths. */
PO_INLINE po_wide mean_excess(const strategy *plan, po_wide bar) {
    const po_wide k = bar - po_all(plan->lowest_lead), sure = po_min(k, po_all(0));
    const po_wide entry = po_min(k - sure, po_all(plan->leads - 1));
    const po_wide unsure =
        plan->leads <= 16
            ? po_look_up(plan->excess[0], entry) | po_look_up(plan->excess[1], entry) << 8
            : po_look_up_long(plan->excess[0], plan->leads, entry) |
                  po_look_up_long(plan->excess[1], plan->leads, entry) << 8;
    return unsure - sure * po_all(plan->certainty);
}

/* Of one attack, in sixteenths of an HP and without overkill. Every hit deals the least damage, and
 * then what the lead has above that, less what it has above the most. */
PO_INLINE po_wide mean_damage(const strategy *plan, const fighter *attacker,
                              const fighter *target) {
    const po_wide miss = target->maneuver - attacker->offense; /* the highest lead that misses */
    const po_wide harmless =
        miss + defense_against(attacker, target, po_all(plan->rules->piercing));
    const po_wide most = po_min(target->hp, po_all(MOST_BLOW));
    const po_wide least = po_min(po_all(plan->rules->min_damage), most);
    po_wide sum = mean_excess(plan, harmless + least) - mean_excess(plan, harmless + most);
    if (plan->rules->min_damage > 0)
        sum += least * (mean_excess(plan, miss) - mean_excess(plan, miss + 1));
    return (sum + 15) >> (8 - HP_SHIFT);
}

PO_INLINE po_wide spike_damage(const situation *s, const fighter *victim) {
    return po_only_if(ring_damage(victim, po_all(s->plan->rules->spike_damage)),
                      ring_is(s, RING_SPIKES));
}

/* What an action other than a move or a pass costs here and now. */
PO_INLINE po_wide red_damage(const situation *s) {
    const po_mask on_red = ring_is(s, RING_RED_TILE) & (s->own.tile == s->spot);
    return po_only_if(ring_damage(&s->own, po_all(s->plan->rules->red_damage)), on_red);
}

/* The corner opposite, if there is one: it takes two straight steps to get near. */
PO_INLINE po_wide tiles_farthest_from(po_wide tile) {
    static const tile_table opposite = TILE_TABLE(1 << 8, 0, 1 << 6, 0, 0, 0, 1 << 2, 0, 1 << 0);
    return tiles_for(&opposite, tile);
}

/* The tiles from which a magnet pulls a robot on `tile` to the centre. */
PO_INLINE po_wide tiles_across_from(po_wide tile) {
    const po_wide opposite = TILES - 1 - tile;
    const po_wide across = po_bit(opposite) | po_only_if(tiles_beside(opposite), ~is_edge(tile));
    return po_only_if(across, tile != (po_lane)CENTRE);
}

/* The tiles that one action can take it to, but for spikes that would hurt it. */
PO_INLINE po_wide safe_reach(const situation *s) {
    return s->reach & ~member_if(CENTRE, spike_damage(s, &s->own) > 0);
}

/* Those of `tiles` that are `wanted`; all of them if none is. */
PO_INLINE po_wide preferring(po_wide tiles, po_wide wanted) {
    return po_select(overlap(tiles, wanted), tiles & wanted, tiles);
}

/* pass, use and go overrule the choice so far, in the lanes of `when` where they are legal. */
PO_INLINE void pass(choice *c, po_mask when) {
    po_clear_if(&c->action, when); /* DO_PASS is 0 */
    po_clear_if(&c->tile, when);
}

PO_INLINE void use(const situation *s, choice *c, po_mask when, int action) {
    when &= may(s, action);
    po_set_if(&c->action, po_all(action), when);
    po_clear_if(&c->tile, when);
}

/* Goes to the lowest of `tiles` within reach, and teleports only if it can walk to none. */
PO_INLINE void go(const situation *s, choice *c, po_mask when, po_wide tiles) {
    tiles = preferring(tiles & s->reach, s->steps);
    when &= tiles != 0;
    const po_wide action =
        po_select(overlap(tiles, s->steps), po_all(DO_MOVE), po_all(DO_TELEPORT));
    po_set_if(&c->action, action, when);
    po_set_if(&c->tile, po_lowest_bit(tiles), when);
}

/* Attacks if it may; else pulls the enemy in with a magnet, or approaches around the spikes. */
PO_INLINE choice engage(const situation *s) {
    const po_wide near = preferring(safe_reach(s), ~tiles_farthest_from(s->enemy.tile));
    choice c = {po_all(DO_PASS), po_all(0)};
    go(s, &c, ~s->adjacent, preferring(near, tiles_around(s->enemy.tile)));
    use(s, &c, ~s->adjacent & ~has(&s->enemy, WEIGHTED), DO_MAGNET);
    use(s, &c, po_when(true), DO_ATTACK);
    return c;
}

/* Spends the turn's last action on flight or a barrier, if that shuts the enemy out. */
PO_INLINE void take_cover(const situation *s, choice *c, po_mask when) {
    if (s->actions_left > 1) return;
    when &= ~has(&s->own, FLYING) & ~has(&s->own, SHIELDED);
    use(s, c, when, DO_BARRIER);
    use(s, c, when & ~has(&s->enemy, RANGED), DO_FLIGHT);
}

/* Steps off a red tile rather than pay for the choice so far. */
PO_INLINE choice avoiding_red(const situation *s, choice c) {
    const po_mask pays = (red_damage(s) > 0) & (c.action > (po_lane)DO_MOVE);
    pass(&c, pays);
    go(s, &c, pays, preferring(s->steps, tiles_around(s->enemy.tile)));
    return c;
}

#endif
