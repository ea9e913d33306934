#include "bench/references/robots/robots.h"

enum { PASS, MOVE, ATTACK, FLY, SHIELD, PULL, JUMP, MEND, BRACE };
enum { INITIATIVE_SLOT, SPOT_SLOT, CAP_SLOT, ACTION_SLOTS };

typedef struct {
    design is;
    int hp, tile;
    bool flown, barrier_spent, flying, barrier, weight, held, stayed;
} robot;

typedef struct {
    const setup *s;
    ref_game *game;
    int ring, tick;
    int spot; /* red or healing; -1 if there is none */
} battle;

typedef struct {
    int kind, tile;
} action;

static inline bool has(const robot *r, int feature) {
    return r->is.features >> feature & 1;
}

static inline int sign(int x) {
    return (x > 0) - (x < 0);
}

static inline int at_least(int least, int x) {
    return x < least ? least : x;
}

static inline void heal(robot *r, int hp) {
    r->hp = r->hp + hp < r->is.full_hp ? r->hp + hp : r->is.full_hp;
}

static inline void enter(const battle *b, robot *r, int tile) {
    r->tile = tile;
    r->stayed = false;
    if (b->ring == SPIKES && tile == 4) r->hp -= at_least(0, b->s->spike_damage - r->is.defense);
    if (b->ring == HEALING && tile == b->spot) heal(r, b->s->entry_healing);
}

static inline bool could_attack_if_adjacent(const robot *r, const robot *foe) {
    return !foe->barrier && (!foe->flying || has(r, RANGED) || r->flying);
}

static inline bool may_attack(const setup *s, const robot *r, const robot *foe) {
    return (has(r, RANGED) || s->distance[r->tile][foe->tile] == 1) &&
           could_attack_if_adjacent(r, foe);
}

static inline unsigned steps_of(const setup *s, const robot *r, const robot *foe) {
    return r->held ? 0 : s->steps[has(r, DIAGONAL)][r->tile] & ~(1U << foe->tile);
}

static inline unsigned legal_kinds(const setup *s, const robot *r, const robot *foe) {
    return (unsigned)(1 << PASS | (steps_of(s, r, foe) != 0) << MOVE |
                      may_attack(s, r, foe) << ATTACK | (has(r, FLIGHT) && !r->flown) << FLY |
                      (has(r, BARRIER) && !r->barrier_spent) << SHIELD |
                      (has(r, MAGNET) && could_attack_if_adjacent(r, foe)) << PULL |
                      has(r, TELEPORT) << JUMP | has(r, REPAIR) << MEND | has(r, WEIGHT) << BRACE);
}

static inline unsigned legal_tiles(const setup *s, const robot *r, const robot *foe, int kind) {
    if (kind == JUMP) return 0x1FF & ~(1U << r->tile | 1U << foe->tile);
    return kind == MOVE ? steps_of(s, r, foe) : 1;
}

static inline action brawl(const setup *s, const robot *r, const robot *foe) {
    if (may_attack(s, r, foe)) return (action){ATTACK, 0};
    action best = {PASS, 0};
    if (s->distance[r->tile][foe->tile] != 2) return best;
    int least = 99;
    for (unsigned steps = steps_of(s, r, foe); steps; steps &= steps - 1) {
        int tile = __builtin_ctz(steps), left = s->row_plus_column[tile][foe->tile];
        if (left >= least) continue;
        least = left;
        best = (action){MOVE, tile};
    }
    return best;
}

static inline int any_of(const battle *b, const robot *r, int slot, unsigned bits) {
    int skip = ref_seat_below(b->game, r->is.seat, ACTION_DECISION, b->tick, slot,
                              (uint32_t)__builtin_popcount(bits));
    for (; skip > 0; skip--) bits &= bits - 1;
    return __builtin_ctz(bits);
}

static inline action choose(const battle *b, const robot *r, const robot *foe, int step) {
    const setup *s = b->s;
    int agent = s->team[r->is.seat].agent;
    if (agent == BRAWLER) return brawl(s, r, foe);
    if (agent == FLAILER) {
        int kind = any_of(b, r, 2 * step, legal_kinds(s, r, foe));
        if (kind != MOVE && kind != JUMP) return (action){kind, 0};
        return (action){kind, any_of(b, r, 2 * step + 1, legal_tiles(s, r, foe, kind))};
    }
    const int *move = ref_move(b->game, r->is.seat, ACTION_DECISION);
    if (!(legal_kinds(s, r, foe) >> move[0] & 1)) b->game->illegal = "the kinds of action";
    if (!(legal_tiles(s, r, foe, move[0]) >> move[1] & 1)) b->game->illegal = "the tiles";
    return (action){move[0], move[1]};
}

/* Moves the foe one tile away from the robot, or with -1 towards it. */
static void shift(const battle *b, const robot *r, robot *foe, int direction) {
    int row = foe->tile / 3 + direction * sign(foe->tile / 3 - r->tile / 3);
    int column = foe->tile % 3 + direction * sign(foe->tile % 3 - r->tile % 3);
    if (row >= 0 && row < 3 && column >= 0 && column < 3) enter(b, foe, 3 * row + column);
}

static inline void attack(const battle *b, const robot *r, robot *foe, int slot) {
    const dice_pair *dice = &b->s->attack_dice;
    int roll = ref_below(b->game, b->tick, slot, dice->results);
    int margin = dice->first[roll] + r->is.offense - (dice->second[roll] + foe->is.maneuver);
    int defense = at_least(0, foe->is.defense - (has(r, PIERCING) ? b->s->piercing : 0));
    foe->hp -= margin > 0 ? at_least(b->s->min_damage, margin - defense) : 0;
    if (has(r, KNOCKBACK) && margin > 0 && foe->hp > 0 && !foe->weight) shift(b, r, foe, 1);
}

static void use_feature(const battle *b, robot *r, robot *foe, action a, int slot) {
    const int distance = b->s->distance[r->tile][foe->tile];
    if (a.kind == FLY) r->flying = r->flown = true;
    if (a.kind == SHIELD) r->barrier = r->barrier_spent = true;
    if (a.kind == MEND) heal(r, 1 + ref_below(b->game, b->tick, slot, (uint32_t)b->s->repair_die));
    if (a.kind == PULL && !foe->weight) {
        foe->held = true;
        if (distance == 2) shift(b, r, foe, -1);
    }
    if (a.kind == JUMP) {
        r->held = false;
        enter(b, r, a.tile);
    }
    if (a.kind == BRACE) {
        if (r->flying && distance == 1) foe->hp -= b->s->crash_damage;
        r->flying = false;
        r->weight = true;
    }
}

/* Returns whether both robots still stand. */
static inline bool take_turn(const battle *b, robot *r, robot *foe, int first_slot) {
    r->flying = r->barrier = r->weight = false;
    for (int step = 0; step < b->s->actions; step++) {
        action a = choose(b, r, foe, step);
        bool on_red = b->ring == RED_TILE && r->tile == b->spot && a.kind > MOVE;
        if (a.kind == ATTACK)
            attack(b, r, foe, first_slot + step);
        else if (a.kind == MOVE)
            enter(b, r, a.tile);
        else if (a.kind != PASS)
            use_feature(b, r, foe, a, first_slot + step);
        if (foe->hp <= 0) return false;
        if (on_red) r->hp -= at_least(0, b->s->red_damage - r->is.defense);
        if (r->hp <= 0) return false;
    }
    r->held = false;
    return true;
}

static inline void change_ring(battle *b, int round) {
    if (b->ring == RED_TILE) b->spot = -1;
    if (round % b->s->ring_period != 0) return;
    unsigned tiles = 0x1FF & ~(1U << 4) & ~(b->spot < 0 ? 0 : 1U << b->spot);
    for (int skip = ref_below(b->game, b->tick, SPOT_SLOT, b->spot < 0 ? 8 : 7); skip > 0; skip--)
        tiles &= tiles - 1;
    b->spot = __builtin_ctz(tiles);
}

static inline bool play_round(battle *b, robot *first, robot *second, int round) {
    b->game->metrics[ROUNDS]++;
    if (b->ring >= RED_TILE) change_ring(b, round);
    first->stayed = first->tile == b->spot;
    second->stayed = second->tile == b->spot;
    if (!take_turn(b, first, second, ACTION_SLOTS) ||
        !take_turn(b, second, first, ACTION_SLOTS + b->s->actions))
        return false;
    if (b->ring == HEALING && first->stayed) heal(first, b->s->rest_healing);
    if (b->ring == HEALING && second->stayed) heal(second, b->s->rest_healing);
    return true;
}

int robots_battle(const setup *s, const design *lower, const design *higher, ref_game *game) {
    const int tick_before = 1024 * ++game->metrics[BATTLES];
    battle b = {s, game, game->metrics[RING], tick_before + 1, -1};
    robot r[2] = {{.is = *lower, .hp = lower->full_hp, .tile = s->low_tile},
                  {.is = *higher, .hp = higher->full_hp, .tile = 8 - s->low_tile}};
    const dice_pair *dice = &s->initiative_dice;
    int roll = ref_below(game, b.tick, INITIATIVE_SLOT, 2 * dice->results);
    int lead = dice->first[roll / 2] + lower->maneuver - dice->second[roll / 2] - higher->maneuver;
    int first = lead == 0 ? roll % 2 : lead < 0;

    for (int round = 1; round <= s->max_rounds; round++) {
        b.tick = tick_before + round;
        if (!play_round(&b, &r[first], &r[!first], round)) return r[r[0].hp <= 0].is.seat;
    }
    game->metrics[CAPPED_BATTLES]++;
    lead = r[0].hp * higher->full_hp - r[1].hp * lower->full_hp;
    return r[lead == 0 ? ref_below(game, b.tick, CAP_SLOT, 2) : lead < 0].is.seat;
}
