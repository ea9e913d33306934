/* What a robot may do on its turn, and what comes of it. */
#include "state.h"

enum { UNTIL_OWN_TURN = 1 << FLYING | 1 << SHIELDED | 1 << WEIGHTED };

/* The actions that a robot's features give it. Each is numbered one below its feature. */
PO_INLINE po_wide feature_actions(po_wide traits) {
    return traits >> 1 & po_all((1 << ACTIONS) - (1 << DO_FLIGHT));
}

static bool may_have_traits(const table *t) {
    return !(t->batch->shortcuts & NO_TRAITS);
}

static void show_robot(const robot *r, const po_wide **seen) {
    seen[SEE_HP] = r->hp;
    seen[SEE_FULL_HP] = r->built.full_hp;
    seen[SEE_OFFENSE] = r->built.offense;
    seen[SEE_DEFENSE] = r->built.defense;
    seen[SEE_MANEUVER] = r->built.maneuver;
    seen[SEE_TRAITS] = r->built.traits;
    seen[SEE_TILE] = r->tile;
}

/* A bit for each kind of action that is legal, and for each tile that a move may go to. */
typedef struct {
    po_wide actions, steps;
} options;

/* Improved movement adds the diagonals, and a ranged attack needs no adjacent target. A robot that
 * a magnet holds cannot move, and without a target there is no attack and no magnet. */
PO_INLINE void apply_traits(options *may, po_wide traits, po_wide enemy_traits, po_wide tile) {
    const po_mask held = po_has_bit(traits, HELD);
    const po_wide aimed = po_all(1 << DO_ATTACK | 1 << DO_MAGNET);
    may->steps |= po_only_if(tiles_around(tile), po_has_bit(traits, IMPROVED_MOVEMENT));
    may->actions |= feature_actions(traits) | member_if(DO_ATTACK, po_has_bit(traits, RANGED));
    po_clear_if(&may->steps, held);
    may->actions &=
        ~(member_if(DO_MOVE, held) | po_only_if(aimed, ~can_target(traits, enemy_traits)));
}

/* Any robot may pass, step to a free tile beside its own, or attack an adjacent enemy. */
static void list_options(const table *t, const robot *own, const robot *enemy) {
    state *s = t->s;
    const bool traits = may_have_traits(t);
    PO_EACH (v, t->batch) {
        const po_wide tile = own->tile[v], taken = po_bit(enemy->tile[v]);
        const po_mask adjacent = are_adjacent(tile, enemy->tile[v]);
        options may = {1 << DO_PASS | 1 << DO_MOVE | member_if(DO_ATTACK, adjacent),
                       tiles_beside(tile)};
        if (traits) apply_traits(&may, own->built.traits[v], enemy->built.traits[v], tile);

        s->acting[v] = both_stand(s, v);
        s->adjacent[v] = adjacent;
        s->steps[v] = may.steps & ~taken;
        s->actions[v] = may.actions;
    }
}

void ask_action(const table *t, po_ask *ask) {
    const state *s = t->s;
    const robot *own = &s->robot[t->at->side], *enemy = &s->robot[!t->at->side];
    list_options(t, own, enemy);
    ask->decision = DECIDE_ACTION;
    ask->who = s->acting;
    ask->seats = own->seat;
    ask->step = t->at->action;
    show_robot(own, ask->seen + OWN);
    show_robot(enemy, ask->seen + ENEMY);
    ask->seen[SEE_ACTIONS] = s->actions;
    ask->seen[SEE_STEPS] = s->steps;
    ask->seen[SEE_ADJACENT] = s->adjacent;
    ask->seen[SEE_ROUND] = s->round;
    ask->seen[SEE_SPOT] = s->spot;
    ask->facts[SEE_ACTIONS_LEFT] = t->rules->actions - t->at->action;
    ask->facts[SEE_MOVES_FIRST] = t->at->side == 0;
    ask->facts[SEE_GRANTED] = 0;
}

void allow_actions(const table *t, const po_ask *ask, po_form *form) {
    state *s = t->s;
    const robot *own = &s->robot[t->at->side], *enemy = &s->robot[!t->at->side];
    const po_wide *action = ask->move[ACTION_FIELD];
    po_allow(form, ACTION_FIELD,
             &(po_domain){.options = s->actions,
                          .rule = "an action needs its feature (flight and barrier work once a "
                                  "battle), a move a robot that no magnet holds, and an attack or "
                                  "a magnet a target within reach"});
    const bool traits = may_have_traits(t);
    PO_EACH (v, t->batch) {
        /* A teleport goes to any free tile. Actions that go nowhere name tile 0. */
        const po_mask teleports = action[v] == (po_lane)DO_TELEPORT;
        po_wide tiles = po_select(action[v] == (po_lane)DO_MOVE, s->steps[v], po_all(1 << 0));
        if (traits && po_any(teleports))
            po_set_if(&tiles, free_tiles(own->tile[v], enemy->tile[v]), teleports);
        s->tiles[v] = tiles;
    }
    po_allow(form, TILE_FIELD,
             &(po_domain){.options = s->tiles,
                          .rule = "a move goes to a free tile one step away, a teleport to any "
                                  "free tile, and other actions leave the tile 0"});
}

/* One action of a batch's battles, with the rules' numbers spread over the lanes. */
typedef struct {
    po_batch *batch;
    const state *s;
    robot *own, *enemy;
    po_draw draw;
    divisor dodge_die;
    po_wide roll_pairs, repair_die, min_damage, piercing, crash_damage;
    po_wide spike_damage, red_damage, entry_healing;
} action_in_play;

#define TELL(c, mask, r, format, ...) \
    PO_TELL((c)->batch, mask, "    seat %d " format, (r)->seat[0][0] + 1, __VA_ARGS__)

/* Where the battle is over, it is DO_PASS. */
PO_INLINE po_wide chosen_action(const action_in_play *c, long v) {
    return po_only_if(c->s->move[ACTION_FIELD][v], both_stand(c->s, v));
}

PO_INLINE po_mask is_on_spot(const action_in_play *c, const robot *r, long v, int ring) {
    return (r->tile[v] == c->s->spot[v]) & (c->s->ring[v] == po_all(ring));
}

PO_INLINE po_mask has_trait(const robot *r, long v, int trait) {
    return po_has_bit(r->built.traits[v], trait);
}

PO_INLINE void hurt(const action_in_play *c, robot *r, long v, po_mask who, po_wide damage,
                    const char *cause) {
    po_subtract_if(&r->hp[v], damage, who);
    TELL(c, who, r, "takes %d from %s, and has %d HP", damage[0], cause, r->hp[0][0]);
}

/* No healing goes above full HP. */
PO_INLINE void heal(const action_in_play *c, robot *r, long v, po_mask who, po_wide amount,
                    const char *cause) {
    r->hp[v] = po_min(r->hp[v] + po_only_if(amount, who), r->built.full_hp[v]);
    TELL(c, who, r, "%s for %d, and has %d HP", cause, amount[0], r->hp[0][0]);
}

/* Any change of tile, willing or not, enters the new one: spikes hurt, and the healing spot heals.
 */
PO_INLINE void enter(const action_in_play *c, robot *r, long v, po_mask who, po_wide tile) {
    const fighter f = fighter_of(r, v);
    lose_trait(&r->built.traits[v], RESTING, who);
    po_set_if(&r->tile[v], tile, who);
    const po_mask on_spikes = who & is_on_spot(c, r, v, RING_SPIKES),
                  on_healing = who & is_on_spot(c, r, v, RING_HEALING);
    hurt(c, r, v, on_spikes, ring_damage(&f, c->spike_damage), "the spikes");
    heal(c, r, v, on_healing, c->entry_healing, "is healed by the spot");
}

/* Pushes or pulls the enemy to `tile`, unless it is there already. */
PO_INLINE void displace_enemy(const action_in_play *c, long v, po_mask who, po_wide tile,
                              const char *how) {
    who &= tile != c->enemy->tile[v];
    TELL(c, who, c->enemy, "is %s to tile %d", how, tile[0]);
    enter(c, c->enemy, v, who, tile);
}

/* Any action but a move or a pass that begins on the red tile hurts afterwards, unless it ended the
 * battle. */
PO_INLINE void pay_for_red(const action_in_play *c, long v, po_mask began_on_red) {
    const fighter own = fighter_of(c->own, v);
    hurt(c, c->own, v, began_on_red & (c->enemy->hp[v] > 0), ring_damage(&own, c->red_damage),
         "the red tile");
}

PO_INLINE void travel(const action_in_play *c, long v, po_mask who, const char *how) {
    const po_wide tile = c->s->move[TILE_FIELD][v];
    TELL(c, who, c->own, "%s to tile %d", how, tile[0]);
    enter(c, c->own, v, who, tile);
}

PO_INLINE void attack(const action_in_play *c, long v, po_mask attacks, bool traits) {
    /* The attack die plus offense must beat the dodge die plus maneuver. */
    const division rolls = divide(po_below(c->draw, v, attacks, c->roll_pairs), c->dodge_die);
    const fighter own = fighter_of(c->own, v), enemy = fighter_of(c->enemy, v);
    const po_wide attack_roll = rolls.quotient + 1, dodge_roll = rolls.remainder + 1;
    const po_wide margin = (attack_roll + own.offense) - (dodge_roll + enemy.maneuver);
    const po_mask hits = attacks & (margin > 0);
    TELL(c, attacks, c->own, "attacks with %d+%d against %d+%d, and %s", attack_roll[0],
         own.offense[0], dodge_roll[0], enemy.maneuver[0], hits[0] ? "hits" : "misses");

    /* A hit deals the difference less defense, and at least min_damage. */
    const bool has_weapons = traits && po_any(own.traits & (1 << ARMOR_PIERCING | 1 << KNOCKBACK));
    const po_wide defense =
        has_weapons ? defense_against(&own, &enemy, c->piercing) : enemy.defense;
    hurt(c, c->enemy, v, hits, po_max(margin - defense, c->min_damage), "the hit");

    /* With knockback it also pushes a target that survives, unless weight guards that. */
    if (!has_weapons || !po_any(hits & has(&own, KNOCKBACK))) return;
    const po_mask pushes =
        hits & has(&own, KNOCKBACK) & (c->enemy->hp[v] > 0) & ~has(&enemy, WEIGHTED);
    displace_enemy(c, v, pushes, pushed_tile(own.tile, enemy.tile), "pushed");
}

/* Flight and barrier each work once a battle, so using the feature takes it away. */
PO_INLINE void take_cover(const action_in_play *c, long v, po_mask flies, po_mask shields) {
    po_wide *traits = &c->own->built.traits[v];
    lose_trait(traits, FLIGHT, flies);
    gain_trait(traits, FLYING, flies);
    lose_trait(traits, BARRIER, shields);
    gain_trait(traits, SHIELDED, shields);
    TELL(c, flies | shields, c->own, "%s", flies[0] ? "takes off" : "raises its barrier");
}

/* A magnet holds the enemy and pulls it closer, unless weight guards it. */
PO_INLINE void use_magnet(const action_in_play *c, long v, po_mask uses) {
    if (!po_any(uses)) return;
    const po_mask holds = uses & ~has_trait(c->enemy, v, WEIGHTED);
    TELL(c, uses, c->own, "uses its magnet, %s", holds[0] ? "which holds" : "in vain");
    gain_trait(&c->enemy->built.traits[v], HELD, holds);
    displace_enemy(c, v, holds, pulled_tile(c->own->tile[v], c->enemy->tile[v]), "pulled");
}

/* A teleport breaks a magnet's hold. */
PO_INLINE void teleport(const action_in_play *c, long v, po_mask teleports) {
    if (!po_any(teleports)) return;
    lose_trait(&c->own->built.traits[v], HELD, teleports);
    travel(c, v, teleports, "teleports");
}

/* A repair restores a die of HP. */
PO_INLINE void repair(const action_in_play *c, long v, po_mask repairs) {
    if (!po_any(repairs)) return;
    heal(c, c->own, v, repairs, po_roll(c->draw, v, repairs, c->repair_die), "repairs itself");
}

/* Weight guards against knockback and magnets. A flying robot lands, and an adjacent enemy takes
 * crash_damage, whatever protects it. */
PO_INLINE void use_weight(const action_in_play *c, long v, po_mask uses) {
    const po_mask lands = uses & has_trait(c->own, v, FLYING);
    gain_trait(&c->own->built.traits[v], WEIGHTED, uses);
    lose_trait(&c->own->built.traits[v], FLYING, uses);
    TELL(c, uses, c->own, "%s", lands[0] ? "crashes down" : "braces with its weight");
    hurt(c, c->enemy, v, lands & are_adjacent(c->own->tile[v], c->enemy->tile[v]), c->crash_damage,
         "the crash");
}

typedef struct {
    bool moves, features;
} still_to_resolve;

PO_INLINE still_to_resolve resolve_attacks(const action_in_play *c, bool traits) {
    const bool red = !(c->batch->shortcuts & NO_RED_TILE);
    po_mask moves = {0};
    po_wide highest = {0};
    PO_EACH (v, c->batch) {
        const po_wide action = chosen_action(c, v);
        const po_mask attacks = action == (po_lane)DO_ATTACK;
        moves |= action == (po_lane)DO_MOVE;
        highest = po_max(highest, action);
        TELL(c, both_stand(c->s, v) & (action == (po_lane)DO_PASS), c->own, "%s", "passes");
        attack(c, v, attacks, traits);
        if (red) pay_for_red(c, v, attacks & is_on_spot(c, c->own, v, RING_RED_TILE));
    }
    return (still_to_resolve){po_any(moves), traits && po_any(highest > (po_lane)DO_ATTACK)};
}

PO_INLINE void resolve_moves(const action_in_play *c) {
    PO_EACH (v, c->batch) travel(c, v, chosen_action(c, v) == (po_lane)DO_MOVE, "moves");
}

PO_INLINE void resolve_features(const action_in_play *c) {
    PO_EACH (v, c->batch) {
        const po_wide action = chosen_action(c, v);
        const po_mask uses = action > (po_lane)DO_ATTACK;
        if (!po_any(uses)) continue;
        const po_mask on_red = uses & is_on_spot(c, c->own, v, RING_RED_TILE);
        take_cover(c, v, action == (po_lane)DO_FLIGHT, action == (po_lane)DO_BARRIER);
        use_magnet(c, v, action == (po_lane)DO_MAGNET);
        teleport(c, v, action == (po_lane)DO_TELEPORT);
        repair(c, v, action == (po_lane)DO_REPAIR);
        use_weight(c, v, action == (po_lane)DO_WEIGHT);
        pay_for_red(c, v, on_red);
    }
}

/* A hold lasts to the end of the held robot's turn. Flight, barrier and weight last until their
 * owner's next turn begins. */
PO_INLINE void end_turn(const action_in_play *c) {
    PO_EACH (v, c->batch) {
        c->own->built.traits[v] &= ~(1 << HELD);
        c->enemy->built.traits[v] &= (po_lane)~UNTIL_OWN_TURN;
    }
}

/* Each lane takes one kind of action, so the kinds resolve one after another, and those that no
 * lane has chosen cost nothing. */
void take_action(const table *t) {
    const robots_rules *rules = t->rules;
    const int side = t->at->side, slot = FIRST_ACTION_SLOT + side * rules->actions + t->at->action;
    const action_in_play c = {.batch = t->batch,
                              .s = t->s,
                              .own = &t->s->robot[side],
                              .enemy = &t->s->robot[!side],
                              .draw = po_draw_at(t->batch->dice, slot),
                              .dodge_die = divisor_of(rules->dodge_die),
                              .roll_pairs = po_all(rules->attack_die * rules->dodge_die),
                              .repair_die = po_all(rules->repair_die),
                              .min_damage = po_all(rules->min_damage),
                              .piercing = po_all(rules->piercing),
                              .crash_damage = po_all(rules->crash_damage),
                              .spike_damage = po_all(rules->spike_damage),
                              .red_damage = po_all(rules->red_damage),
                              .entry_healing = po_all(rules->entry_healing)};
    /* With a constant, the compiler makes a shorter loop for robots without traits. */
    const bool traits = may_have_traits(t);
    const still_to_resolve rest = traits ? resolve_attacks(&c, true) : resolve_attacks(&c, false);
    if (rest.moves) resolve_moves(&c);
    if (rest.features) resolve_features(&c);
    if (traits && t->at->action == rules->actions - 1) end_turn(&c);
}
