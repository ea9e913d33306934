/* What a robot may do on its turn, and what comes of it. */
#include "state.h"

enum { UNTIL_OWN_TURN = 1 << FLYING | 1 << SHIELDED | 1 << WEIGHTED };

/* The actions that a robot's features give it. Each is numbered one below its feature. */
PO_INLINE po_wide feature_actions(po_wide traits) {
    return traits >> 1 & po_all((1 << ACTIONS) - (1 << DO_FLIGHT));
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

static void list_options(const table *t, const robot *own, const robot *enemy) {
    state *s = t->s;
    PO_EACH (v, t->batch) {
        const po_wide traits = own->built.traits[v], tile = own->tile[v];
        const po_mask adjacent = are_adjacent(tile, enemy->tile[v]);
        /* A move is one step to a free tile: diagonal only with improved movement, and not while
         * a magnet holds the robot. */
        const po_mask may_move = ~po_has_bit(traits, HELD);
        const po_wide one_step = po_select(po_has_bit(traits, IMPROVED_MOVEMENT),
                                           tiles_around(tile), tiles_beside(tile));
        const po_wide steps = po_only_if(one_step & ~po_bit(enemy->tile[v]), may_move);
        /* An attack needs an adjacent target, unless it is ranged. A magnet needs any target. */
        const po_mask has_target = can_target(traits, enemy->built.traits[v]);
        const po_mask may_attack = has_target & (adjacent | po_has_bit(traits, RANGED));
        const po_wide by_features = feature_actions(traits) & ~member_if(DO_MAGNET, ~has_target);

        s->acting[v] = both_stand(s, v);
        s->adjacent[v] = adjacent;
        s->steps[v] = steps;
        s->actions[v] = 1 << DO_PASS | member_if(DO_MOVE, may_move) |
                        member_if(DO_ATTACK, may_attack) | by_features;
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
    PO_EACH (v, t->batch) {
        /* A teleport goes to any free tile. Actions that go nowhere name tile 0. */
        po_wide vacant = free_tiles(own->tile[v], enemy->tile[v]);
        s->tiles[v] =
            po_select(action[v] == (po_lane)DO_MOVE, s->steps[v],
                      po_select(action[v] == (po_lane)DO_TELEPORT, vacant, po_all(1 << 0)));
    }
    po_allow(form, TILE_FIELD,
             &(po_domain){.options = s->tiles,
                          .rule = "a move goes to a free tile one step away, a teleport to any "
                                  "free tile, and other actions leave the tile 0"});
}

/* The rules' numbers, spread over the lanes once for the whole batch. */
typedef struct {
    po_draw draw;
    divisor dodge_die;
    po_wide roll_pairs, repair_die, min_damage, piercing, crash_damage;
    po_wide spike_damage, red_damage, entry_healing;
} action_numbers;

/* One vector of battles while an action resolves. */
typedef struct {
    po_batch *batch;
    const action_numbers *n;
    long v;
    po_wide action, ring, spot;
    fighter own, enemy;
    const robot *own_robot, *enemy_robot;
} action_in_play;

static inline int seat_of(const action_in_play *c, const fighter *f) {
    return (f == &c->own ? c->own_robot : c->enemy_robot)->seat[0][0] + 1;
}

#define TELL(c, mask, f, format, ...) \
    PO_TELL((c)->batch, mask, "    seat %d " format, seat_of(c, f), __VA_ARGS__)

PO_INLINE po_mask does(const action_in_play *c, int action) {
    return c->action == po_all(action);
}

PO_INLINE void hurt(const action_in_play *c, fighter *f, po_mask who, po_wide damage,
                    const char *cause) {
    po_subtract_if(&f->hp, damage, who);
    TELL(c, who, f, "takes %d from %s, and has %d HP", damage[0], cause, f->hp[0]);
}

/* No healing goes above full HP. */
PO_INLINE void heal(const action_in_play *c, fighter *f, po_mask who, po_wide amount,
                    const char *cause) {
    f->hp = po_min(f->hp + po_only_if(amount, who), f->full_hp);
    TELL(c, who, f, "%s for %d, and has %d HP", cause, amount[0], f->hp[0]);
}

/* Any change of tile, willing or not, enters the new one: spikes hurt, and the healing spot heals.
 */
PO_INLINE void enter(const action_in_play *c, fighter *f, po_mask who, po_wide tile) {
    const po_mask on_spot = who & (tile == c->spot);
    po_set_if(&f->tile, tile, who);
    lose_trait(&f->traits, RESTING, who);
    hurt(c, f, on_spot & (c->ring == (po_lane)RING_SPIKES), ring_damage(f, c->n->spike_damage),
         "the spikes");
    heal(c, f, on_spot & (c->ring == (po_lane)RING_HEALING), c->n->entry_healing,
         "is healed by the spot");
}

/* Pushes or pulls the enemy to `tile`, unless it is there already. */
PO_INLINE void displace_enemy(action_in_play *c, po_mask who, po_wide tile, const char *how) {
    who &= tile != c->enemy.tile;
    TELL(c, who, &c->enemy, "is %s to tile %d", how, tile[0]);
    enter(c, &c->enemy, who, tile);
}

/* A move or a teleport. A teleport breaks a magnet's hold. */
PO_INLINE void travel(action_in_play *c, po_wide tile) {
    const po_mask walks = does(c, DO_MOVE), teleports = does(c, DO_TELEPORT);
    TELL(c, walks | teleports, &c->own, "%s to tile %d", walks[0] ? "moves" : "teleports", tile[0]);
    lose_trait(&c->own.traits, HELD, teleports);
    enter(c, &c->own, walks | teleports, tile);
}

PO_INLINE void attack(action_in_play *c) {
    /* The attack die plus offense must beat the dodge die plus maneuver. */
    const po_mask attacks = does(c, DO_ATTACK);
    const division rolls =
        divide(po_below(c->n->draw, c->v, attacks, c->n->roll_pairs), c->n->dodge_die);
    const po_wide attack_roll = rolls.quotient + 1, dodge_roll = rolls.remainder + 1;
    const po_wide margin = (attack_roll + c->own.offense) - (dodge_roll + c->enemy.maneuver);
    const po_mask hits = attacks & (margin > 0);
    TELL(c, attacks, &c->own, "attacks with %d+%d against %d+%d, and %s", attack_roll[0],
         c->own.offense[0], dodge_roll[0], c->enemy.maneuver[0], hits[0] ? "hits" : "misses");

    /* A hit deals the difference less defense, and at least min_damage. */
    const po_wide defense = defense_against(&c->own, &c->enemy, c->n->piercing);
    hurt(c, &c->enemy, hits, po_max(margin - defense, c->n->min_damage), "the hit");

    /* With knockback it also pushes a target that survives, unless weight guards that. */
    po_mask pushes = hits & has(&c->own, KNOCKBACK);
    if (!po_any(pushes)) return;
    pushes &= (c->enemy.hp > 0) & ~has(&c->enemy, WEIGHTED);
    displace_enemy(c, pushes, pushed_tile(c->own.tile, c->enemy.tile), "pushed");
}

/* Flight and barrier each work once a battle, so using the feature takes it away. */
PO_INLINE void take_cover(action_in_play *c) {
    const po_mask flies = does(c, DO_FLIGHT), shields = does(c, DO_BARRIER);
    lose_trait(&c->own.traits, FLIGHT, flies);
    gain_trait(&c->own.traits, FLYING, flies);
    lose_trait(&c->own.traits, BARRIER, shields);
    gain_trait(&c->own.traits, SHIELDED, shields);
    TELL(c, flies | shields, &c->own, "%s", flies[0] ? "takes off" : "raises its barrier");
}

/* A magnet holds the enemy and pulls it closer, unless weight guards it. */
PO_INLINE void use_magnet(action_in_play *c) {
    const po_mask uses = does(c, DO_MAGNET);
    if (!po_any(uses)) return;
    const po_mask holds = uses & ~has(&c->enemy, WEIGHTED);
    TELL(c, uses, &c->own, "uses its magnet, %s", holds[0] ? "which holds" : "in vain");
    gain_trait(&c->enemy.traits, HELD, holds);
    displace_enemy(c, holds, pulled_tile(c->own.tile, c->enemy.tile), "pulled");
}

/* A repair restores a die of HP. */
PO_INLINE void repair(action_in_play *c) {
    const po_mask repairs = does(c, DO_REPAIR);
    heal(c, &c->own, repairs, po_roll(c->n->draw, c->v, repairs, c->n->repair_die),
         "repairs itself");
}

/* Weight guards against knockback and magnets. A flying robot lands, and an adjacent enemy takes
 * crash_damage, whatever protects it. */
PO_INLINE void use_weight(action_in_play *c) {
    const po_mask uses = does(c, DO_WEIGHT), lands = uses & has(&c->own, FLYING);
    gain_trait(&c->own.traits, WEIGHTED, uses);
    lose_trait(&c->own.traits, FLYING, uses);
    TELL(c, uses, &c->own, "%s", lands[0] ? "crashes down" : "braces with its weight");
    hurt(c, &c->enemy, lands & are_adjacent(c->own.tile, c->enemy.tile), c->n->crash_damage,
         "the crash");
}

PO_INLINE void resolve(action_in_play *c, po_wide tile) {
    /* Any action but a move or a pass that begins on the red tile hurts afterwards, unless it
     * ended the battle. */
    const po_mask on_red = (c->action > (po_lane)DO_MOVE) & (c->own.tile == c->spot) &
                           (c->ring == (po_lane)RING_RED_TILE);
    travel(c, tile);
    attack(c);
    if (po_any(c->action > (po_lane)DO_ATTACK)) {
        take_cover(c);
        use_magnet(c);
        repair(c);
        use_weight(c);
    }
    hurt(c, &c->own, on_red & (c->enemy.hp > 0), ring_damage(&c->own, c->n->red_damage),
         "the red tile");
}

static action_numbers numbers_for(const table *t) {
    const robots_rules *rules = t->rules;
    const int slot = FIRST_ACTION_SLOT + t->at->side * rules->actions + t->at->action;
    return (action_numbers){.draw = po_draw_at(t->batch->dice, slot),
                            .dodge_die = divisor_of(rules->dodge_die),
                            .roll_pairs = po_all(rules->attack_die * rules->dodge_die),
                            .repair_die = po_all(rules->repair_die),
                            .min_damage = po_all(rules->min_damage),
                            .piercing = po_all(rules->piercing),
                            .crash_damage = po_all(rules->crash_damage),
                            .spike_damage = po_all(rules->spike_damage),
                            .red_damage = po_all(rules->red_damage),
                            .entry_healing = po_all(rules->entry_healing)};
}

PO_INLINE void store(robot *r, long v, const fighter *f, po_wide ending_traits) {
    r->hp[v] = f->hp;
    r->tile[v] = f->tile;
    r->built.traits[v] = f->traits & ~ending_traits;
}

void take_action(const table *t) {
    state *s = t->s;
    robot *own = &s->robot[t->at->side], *enemy = &s->robot[!t->at->side];
    const action_numbers n = numbers_for(t);
    const po_mask turn_ends = po_when(t->at->action == t->rules->actions - 1);
    PO_EACH (v, t->batch) {
        const po_mask acts = both_stand(s, v);
        action_in_play c = {.batch = t->batch,
                            .n = &n,
                            .v = v,
                            .action =
                                po_only_if(s->move[ACTION_FIELD][v], acts), /* or else DO_PASS */
                            .ring = s->ring[v],
                            .spot = s->spot[v],
                            .own = fighter_of(own, v),
                            .enemy = fighter_of(enemy, v),
                            .own_robot = own,
                            .enemy_robot = enemy};
        TELL(&c, acts & does(&c, DO_PASS), &c.own, "%s", "passes");
        resolve(&c, s->move[TILE_FIELD][v]);
        /* A hold lasts to the end of the held robot's turn. Flight, barrier and weight last until
         * their owner's next turn begins. */
        store(own, v, &c.own, member_if(HELD, turn_ends));
        store(enemy, v, &c.enemy, po_only_if(po_all(UNTIL_OWN_TURN), turn_ends));
    }
}
