/* What a robot may do on its turn, and what comes of it. */
#include "state.h"

enum { FEATURE_ACTIONS = (1 << ACTIONS) - (1 << DO_FLIGHT) };
enum { UNTIL_OWN_TURN = 1 << FLYING | 1 << SHIELDED | 1 << WEIGHTED };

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
        const po_wide around = tiles_around(tile), taken = po_bit(enemy->tile[v]);
        const po_mask adjacent = (around & taken) != 0, loose = ~po_has_bit(traits, HELD);
        const po_mask exposed = can_target(traits, enemy->built.traits[v]);
        s->acting[v] = both_stand(s, v);
        s->adjacent[v] = adjacent;
        s->steps[v] =
            around & ~taken & loose & (other_colour(tile) | po_has_bit(traits, IMPROVED_MOVEMENT));
        s->actions[v] = 1 << DO_PASS | trait(loose, DO_MOVE) |
                        trait(exposed & (adjacent | po_has_bit(traits, RANGED)), DO_ATTACK) |
                        (traits >> 1 & (po_lane)FEATURE_ACTIONS & ~trait(~exposed, DO_MAGNET));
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
        po_wide vacant = free_tiles(own->tile[v], enemy->tile[v]);
        s->tiles[v] = po_select(action[v] == (po_lane)DO_MOVE, s->steps[v],
                                po_select(action[v] == (po_lane)DO_TELEPORT, vacant, po_all(1)));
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
} numbers;

/* One vector of battles while an action resolves. */
typedef struct {
    po_batch *batch;
    const numbers *n;
    long v;
    po_wide action, ring, spot;
    fighter own, enemy;
    const robot *own_robot, *enemy_robot;
} scene;

static inline int seat_of(const scene *c, const fighter *f) {
    return (f == &c->own ? c->own_robot : c->enemy_robot)->seat[0][0] + 1;
}

#define TELL(c, mask, f, format, ...) \
    PO_TELL((c)->batch, mask, "    seat %d " format, seat_of(c, f), __VA_ARGS__)

PO_INLINE po_mask does(const scene *c, int action) {
    return c->action == po_all(action);
}

PO_INLINE void hurt(const scene *c, fighter *f, po_mask who, po_wide damage, const char *cause) {
    f->hp -= damage & who;
    TELL(c, who, f, "takes %d from %s, and has %d HP", damage[0], cause, f->hp[0]);
}

PO_INLINE void heal(const scene *c, fighter *f, po_mask who, po_wide amount, const char *cause) {
    f->hp = po_min(f->hp + (amount & who), f->full_hp);
    TELL(c, who, f, "%s for %d, and has %d HP", cause, amount[0], f->hp[0]);
}

/* Any change of tile, willing or not. */
PO_INLINE void enter(const scene *c, fighter *f, po_mask who, po_wide tile) {
    const po_mask on_spot = who & (tile == c->spot);
    f->tile = po_select(who, tile, f->tile);
    f->traits &= ~trait(who, RESTING);
    hurt(c, f, on_spot & (c->ring == (po_lane)RING_SPIKES), ring_damage(f, c->n->spike_damage),
         "the spikes");
    heal(c, f, on_spot & (c->ring == (po_lane)RING_HEALING), c->n->entry_healing,
         "is healed by the spot");
}

PO_INLINE void shove(scene *c, po_mask who, po_wide tile, const char *how) {
    who &= tile != c->enemy.tile;
    TELL(c, who, &c->enemy, "is %s to tile %d", how, tile[0]);
    enter(c, &c->enemy, who, tile);
}

PO_INLINE void travel(scene *c, po_wide tile) {
    const po_mask walks = does(c, DO_MOVE), teleports = does(c, DO_TELEPORT);
    TELL(c, walks | teleports, &c->own, "%s to tile %d", walks[0] ? "moves" : "teleports", tile[0]);
    c->own.traits &= ~trait(teleports, HELD);
    enter(c, &c->own, walks | teleports, tile);
}

PO_INLINE void attack(scene *c) {
    const po_mask attacks = does(c, DO_ATTACK);
    const division rolls =
        divide(po_below(c->n->draw, c->v, attacks, c->n->roll_pairs), c->n->dodge_die);
    const po_wide margin = rolls.quotient + c->own.offense - rolls.remainder - c->enemy.maneuver;
    const po_mask hits = attacks & (margin > 0);
    TELL(c, attacks, &c->own, "attacks with %d+%d against %d+%d, and %s", rolls.quotient[0] + 1,
         c->own.offense[0], rolls.remainder[0] + 1, c->enemy.maneuver[0],
         hits[0] ? "hits" : "misses");
    const po_wide defense = defense_against(&c->own, &c->enemy, c->n->piercing);
    hurt(c, &c->enemy, hits, po_max(margin - defense, c->n->min_damage), "the hit");

    po_mask pushes = hits & po_has_bit(c->own.traits, KNOCKBACK);
    if (!po_any(pushes)) return;
    pushes &= (c->enemy.hp > 0) & ~po_has_bit(c->enemy.traits, WEIGHTED);
    shove(c, pushes, pushed_tile(c->own.tile, c->enemy.tile), "pushed");
}

/* Flight and barrier: the feature is used up for this battle. */
PO_INLINE void take_cover(scene *c) {
    const po_mask flies = does(c, DO_FLIGHT), shields = does(c, DO_BARRIER);
    c->own.traits &= ~(trait(flies, FLIGHT) | trait(shields, BARRIER));
    c->own.traits |= trait(flies, FLYING) | trait(shields, SHIELDED);
    TELL(c, flies | shields, &c->own, "%s", flies[0] ? "takes off" : "raises its barrier");
}

PO_INLINE void use_magnet(scene *c) {
    const po_mask uses = does(c, DO_MAGNET);
    if (!po_any(uses)) return;
    const po_mask holds = uses & ~po_has_bit(c->enemy.traits, WEIGHTED);
    TELL(c, uses, &c->own, "uses its magnet, %s", holds[0] ? "which holds" : "in vain");
    c->enemy.traits |= trait(holds, HELD);
    shove(c, holds, pulled_tile(c->own.tile, c->enemy.tile), "pulled");
}

PO_INLINE void repair(scene *c) {
    const po_mask repairs = does(c, DO_REPAIR);
    heal(c, &c->own, repairs, po_roll(c->n->draw, c->v, repairs, c->n->repair_die),
         "repairs itself");
}

PO_INLINE void use_weight(scene *c) {
    const po_mask uses = does(c, DO_WEIGHT), lands = uses & po_has_bit(c->own.traits, FLYING);
    c->own.traits = (c->own.traits | trait(uses, WEIGHTED)) & ~trait(uses, FLYING);
    TELL(c, uses, &c->own, "%s", lands[0] ? "crashes down" : "braces with its weight");
    hurt(c, &c->enemy, lands & are_adjacent(c->own.tile, c->enemy.tile), c->n->crash_damage,
         "the crash");
}

PO_INLINE void resolve(scene *c, po_wide tile) {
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

static numbers numbers_for(const table *t) {
    const robots_rules *rules = t->rules;
    const int slot = FIRST_ACTION_SLOT + t->at->side * rules->actions + t->at->action;
    return (numbers){.draw = po_draw_at(t->batch->dice, slot),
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

PO_INLINE void store(robot *r, long v, const fighter *f, po_wide ending) {
    r->hp[v] = f->hp;
    r->tile[v] = f->tile;
    r->built.traits[v] = f->traits & ~ending;
}

void take_action(const table *t) {
    state *s = t->s;
    robot *own = &s->robot[t->at->side], *enemy = &s->robot[!t->at->side];
    const numbers n = numbers_for(t);
    const po_mask turn_ends = po_when(t->at->action == t->rules->actions - 1);
    PO_EACH (v, t->batch) {
        const po_mask acts = both_stand(s, v);
        scene c = {.batch = t->batch,
                   .n = &n,
                   .v = v,
                   .action = s->move[ACTION_FIELD][v] & acts,
                   .ring = s->ring[v],
                   .spot = s->spot[v],
                   .own = fighter_of(own, v),
                   .enemy = fighter_of(enemy, v),
                   .own_robot = own,
                   .enemy_robot = enemy};
        TELL(&c, acts & does(&c, DO_PASS), &c.own, "%s", "passes");
        resolve(&c, s->move[TILE_FIELD][v]);
        store(own, v, &c.own, trait(turn_ends, HELD));
        store(enemy, v, &c.enemy, turn_ends & (po_lane)UNTIL_OWN_TURN);
    }
}
