/* Gives every legal action a value, and takes the best. A value is the share of the enemy's HP that
 * the rest of the turn should take, less the share of its own that the enemy's reply should. */
#include "tactician.h"

enum { KNOCKOUT = 256, MOST_URGENT_ROUND = 24 };

/* What things are worth in this battle, where KNOCKOUT is all the HP that a robot has left. */
typedef struct {
    const situation *s;
    po_wide per_own_hp, per_enemy_hp; /* PO_LANE_MAX / HP, for share_of_hp */
    po_wide attack, enemy_attack;     /* one attack by each */
    po_wide spikes, red, entering_spot, resting, enemy_trap;
    po_wide delay;          /* for each step that keeps it from attacking */
    po_wide near, farthest; /* tiles, as seen from the enemy */
} prices;

/* All that matters about a tile. */
typedef struct {
    po_mask apart, farthest; /* from the enemy */
    po_mask spot;
} place;

/* Sixteenths of an HP, as a share of the HP that a robot has left. */
PO_INLINE po_wide share_of_hp(po_wide sixteenths, po_wide per_hp) {
    return po_high_product(sixteenths << 5, per_hp);
}

/* A fatal blow outweighs all else. */
PO_INLINE po_wide worth_of_damage(po_wide damage, const fighter *victim, po_wide per_hp) {
    return share_of_hp(counted_damage(damage, victim), per_hp) +
           po_only_if(po_all(4 * KNOCKOUT), damage >= victim->hp);
}

PO_INLINE po_wide own_gain(const prices *p, po_wide sixteenths) {
    const fighter *own = &p->s->own;
    const po_wide missing = po_min(own->full_hp - own->hp, po_all(MOST_BLOW)) << (int)HP_SHIFT;
    const po_wide gain =
        po_min(share_of_hp(po_min(sixteenths, missing), p->per_own_hp), po_all(KNOCKOUT));
    return scaled(gain, ((const tactician_plan *)p->s->plan)->healing);
}

PO_INLINE prices price_up(const situation *s) {
    const tactician_plan *plan = (const tactician_plan *)s->plan;
    const robots_rules *rules = s->plan->rules;
    const po_wide enemy = s->enemy.tile;
    prices p = {.s = s,
                .per_own_hp = po_divide(po_all(PO_LANE_MAX), s->own.hp),
                .per_enemy_hp = po_divide(po_all(PO_LANE_MAX), s->enemy.hp),
                .near = tiles_around(enemy),
                .farthest = tiles_farthest_from(enemy)};
    const po_wide damage = mean_damage(s->plan, &s->own, &s->enemy);
    /* An attack that can do any damage is worth at least 1, and so is a step towards it. */
    const po_wide attack = share_of_hp(damage, p.per_enemy_hp) + po_one_if(damage > 0);
    p.attack = po_only_if(attack, can_target(s->own.traits, s->enemy.traits));
    p.enemy_attack =
        scaled(share_of_hp(mean_damage(s->plan, &s->enemy, &s->own), p.per_own_hp), plan->caution);
    p.delay = scaled(attack * po_min(s->round, po_all(MOST_URGENT_ROUND)), plan->impatience) +
              po_one_if(attack > 0);
    p.spikes = worth_of_damage(spike_damage(s, &s->own), &s->own, p.per_own_hp);
    p.red = worth_of_damage(red_damage(s), &s->own, p.per_own_hp);
    p.enemy_trap = po_only_if(scaled(po_min(p.spikes, po_all(KNOCKOUT)), plan->caution),
                              has(&s->enemy, MAGNET));
    const po_mask healing = ring_is(s, RING_HEALING);
    p.entering_spot = po_only_if(own_gain(&p, po_all(rules->entry_healing << HP_SHIFT)), healing);
    p.resting = po_only_if(own_gain(&p, po_all(rules->rest_healing << HP_SHIFT)), healing);
    return p;
}

PO_INLINE place place_of(const prices *p, po_wide tile) {
    return (place){~is_among(tile, p->near), is_among(tile, p->farthest), tile == p->s->spot};
}

/* The actions that a robot needs to get within reach. From the far corner, one that can only walk
 * straight needs two, or three around the spikes. */
PO_INLINE po_wide steps_needed(const prices *p, const fighter *f, place here) {
    const po_mask slow =
        ~overlap(f->traits, po_all(1 << IMPROVED_MOVEMENT | 1 << MAGNET | 1 << TELEPORT));
    const po_wide more = 1 + po_one_if(ring_is(p->s, RING_SPIKES));
    return po_only_if(1 + po_only_if(more, slow & here.farthest), here.apart & ~has(f, RANGED));
}

PO_INLINE po_wide threat_of_attacks(const prices *p, po_wide steps) {
    return p->enemy_attack * po_max(po_all(p->s->plan->rules->actions) - steps, po_all(0));
}

/* The enemy's magnet pulls it onto the spikes from the opposite corner, or from the opposite side.
 */
PO_INLINE po_wide threat_of_trap(const prices *p, place here) {
    const po_mask across = here.farthest | (here.apart & is_edge(p->s->enemy.tile));
    return po_only_if(p->enemy_trap, across & ~has(&p->s->own, WEIGHTED));
}

/* What it is worth to end the turn in a place, with `actions` attacks or steps still to take. */
PO_INLINE po_wide worth_of_place(const prices *p, place here, int actions) {
    const situation *s = p->s;
    const po_wide own_steps = steps_needed(p, &s->own, here);
    const po_wide threat = threat_of_attacks(p, steps_needed(p, &s->enemy, here));
    const po_wide staying =
        po_only_if(p->resting, here.spot) - threat - threat_of_trap(p, here) - p->delay * own_steps;
    if (actions == 0) return staying;
    const po_wide attacks = p->attack * po_max(po_all(actions) - own_steps, po_all(0));
    const po_wide closing_in = attacks - threat_of_attacks(p, po_all(0));
    return po_select(own_steps == 0, staying + attacks,
                     po_select(own_steps <= po_all(actions), po_max(staying, closing_in), staying));
}

typedef struct {
    choice chosen;
    po_wide worth;
} best_so_far;

PO_INLINE void consider(best_so_far *best, po_mask legal, po_wide worth, choice c) {
    const po_mask better = legal & (worth > best->worth);
    po_set_if(&best->worth, worth, better);
    po_set_if(&best->chosen.action, c.action, better);
    po_set_if(&best->chosen.tile, c.tile, better);
}

PO_INLINE void consider_action(const prices *p, best_so_far *best, int action, po_mask useful,
                               po_wide worth) {
    consider(best, useful & may(p->s, action), worth - p->red, (choice){po_all(action), po_all(0)});
}

/* Tiles that are all worth the same to go to. */
typedef struct {
    po_wide tiles, worth;
} destination;

/* Of tiles that are one and the same place. On a red tile, walking beats a teleport. */
PO_INLINE destination destination_at(const prices *p, po_wide tiles, place there,
                                     int actions_after) {
    const po_wide entering = po_only_if(p->entering_spot - p->spikes, there.spot);
    const po_wide walked = tiles & p->s->steps;
    const po_mask teleports = walked == 0;
    const po_wide worth =
        entering + worth_of_place(p, there, actions_after) - po_only_if(p->red, teleports);
    return (destination){po_select(teleports | (p->red == 0), tiles, walked),
                         po_select(tiles == 0, po_all(INT16_MIN), worth)};
}

/* There are only four kinds of tile to weigh. Of those that are worth most, it takes the lowest. */
PO_INLINE void consider_travel(const prices *p, best_so_far *best, int actions_after) {
    const situation *s = p->s;
    const po_mask yes = po_when(true), no = po_when(false);
    const po_wide spot = po_bit(s->spot), plain = s->reach & ~spot;
    const destination kinds[] = {
        destination_at(p, plain & p->near, (place){no, no, no}, actions_after),
        destination_at(p, plain & ~(p->near | p->farthest), (place){yes, no, no}, actions_after),
        destination_at(p, plain & p->farthest, (place){yes, yes, no}, actions_after),
        destination_at(p, s->reach & spot, place_of(p, s->spot), actions_after)};
    po_wide worth = kinds[0].worth, tiles = {0};
    for (int i = 1; i < PO_COUNT(kinds); i++) worth = po_max(worth, kinds[i].worth);
    for (int i = 0; i < PO_COUNT(kinds); i++)
        tiles |= po_only_if(kinds[i].tiles, kinds[i].worth == worth);
    const po_wide tile = po_lowest_bit(tiles);
    const po_mask walks = is_among(tile, s->steps);
    consider(best, yes, worth,
             (choice){po_select(walks, po_all(DO_MOVE), po_all(DO_TELEPORT)), tile});
}

/* The magnet ends with the robots adjacent, whatever else it does. */
PO_INLINE void consider_magnet(const prices *p, best_so_far *best, int actions_after) {
    const situation *s = p->s;
    const po_wide trap =
        po_only_if(worth_of_damage(spike_damage(s, &s->enemy), &s->enemy, p->per_enemy_hp),
                   is_among(s->own.tile, tiles_across_from(s->enemy.tile)));
    consider_action(p, best, DO_MAGNET, ~s->adjacent & ~has(&s->enemy, WEIGHTED),
                    trap + p->attack * po_all(actions_after) - threat_of_attacks(p, po_all(0)));
}

PO_INLINE po_wide worth_of_repair(const prices *p) {
    return own_gain(p, po_all((p->s->plan->rules->repair_die + 1) << (HP_SHIFT - 1)));
}

PO_INLINE po_wide worth_of_crash(const prices *p) {
    const po_wide damage = po_all(p->s->plan->rules->crash_damage);
    return po_only_if(worth_of_damage(damage, &p->s->enemy, p->per_enemy_hp), p->s->adjacent);
}

PO_INLINE bool any_may_use_a_feature(const situation *s) {
    return po_any(s->actions >= 1 << DO_FLIGHT);
}

PO_INLINE best_so_far best_last_action(const prices *p) {
    const situation *s = p->s;
    const po_mask always = po_when(true);
    const place here = place_of(p, s->own.tile);
    const po_wide staying = worth_of_place(p, here, 0), trap = threat_of_trap(p, here);
    const po_wide hidden = staying + trap + threat_of_attacks(p, steps_needed(p, &s->enemy, here));
    best_so_far best = {{po_all(DO_PASS), po_all(0)}, staying};
    consider_action(p, &best, DO_ATTACK, always, staying + p->attack);
    consider_travel(p, &best, 0);
    if (!any_may_use_a_feature(s)) return best;
    consider_magnet(p, &best, 0);
    consider_action(p, &best, DO_REPAIR, always, staying + worth_of_repair(p));
    consider_action(p, &best, DO_WEIGHT, always,
                    staying + trap + po_only_if(worth_of_crash(p), has(&s->own, FLYING)));
    consider_action(p, &best, DO_FLIGHT, ~has(&s->enemy, RANGED), hidden);
    consider_action(p, &best, DO_BARRIER, always, hidden);
    return best;
}

/* An earlier action that moves nobody is valued together with the best last one. Flight and barrier
 * are taken as cover only with the last action. */
PO_INLINE choice choose(const situation *s) {
    const prices p = price_up(s);
    if (s->actions_left == 1) return best_last_action(&p).chosen;

    const int actions_after = s->actions_left - 1;
    const po_mask always = po_when(true);
    const po_wide later_attacks =
        po_only_if(p.attack, may(s, DO_ATTACK)) * po_all(actions_after - 1);
    const po_wide rest = best_last_action(&p).worth + later_attacks;
    best_so_far best = {{po_all(DO_PASS), po_all(0)}, rest};
    consider_action(&p, &best, DO_ATTACK, always, rest + p.attack);
    consider_travel(&p, &best, actions_after);
    if (!any_may_use_a_feature(s)) return best.chosen;
    consider_magnet(&p, &best, actions_after);
    consider_action(&p, &best, DO_REPAIR, always, rest + worth_of_repair(&p));
    consider_action(&p, &best, DO_FLIGHT, has(&s->own, WEIGHT) & s->adjacent,
                    worth_of_place(&p, place_of(&p, s->own.tile), 0) + worth_of_crash(&p) +
                        later_attacks - p.red);
    return best.chosen;
}

po_status tactician_decides(const void *plan, const po_turn *turn) {
    return play_by(choose, plan, turn);
}

po_status configure_tactician(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    tactician_plan *plan = shared;
    read_strategy(&plan->shared, setup);
    plan->caution = read_factor(setup, "caution");
    plan->impatience = read_factor(setup, "impatience");
    plan->healing = read_factor(setup, "healing");
    return PO_OK;
}

static const po_parameter parameters[] = {
    BUILD_PARAMETERS("none", 0, 4, 6, 0),
    RESERVE_PARAMETER("reserve", 1),
    SPIKES_BUILD_PARAMETERS("magnet", 0, 0, 0, 10),
    RESERVE_PARAMETER("spikes_reserve", 1),
    TACTICIAN_PARAMETERS("1"),
    {0},
};

const po_agent tactician_agent =
    AGENT("tactician", parameters, tactician_plan, configure_tactician, tactician_decides,
          "weighs every action by the damage it deals and the reply it allows; uses all features "
          "and rings");
