/* The baseline agent, and the checking of other agents' moves. */
#include "auction.h"

static void demand(const match *m, bool holds, const char *rule) {
    if (!holds) m->game->illegal = rule;
}

static void read_bids(const match *m, int seat, unsigned offered, int *bids) {
    const int *move = ref_move(m->game, seat, BIDS);
    int count = 0, total = 0;
    for (int row = 0; row < m->s->size[MAJORS]; row++) {
        bids[row] = move[row];
        demand(m, move[row] == 0 || (move[row] > 0 && offered >> row & 1),
               "bid on what is offered");
        count += move[row] > 0;
        total += move[row];
    }
    demand(m, count <= m->s->max_bids, "at most max_bids");
    demand(m, total < m->players[seat].health, "bids are less than health");
}

void auction_get_bids(const match *m, int seat, unsigned offered, int *bids) {
    const split *agent = &m->s->agents[seat];
    if (agent->recorded) read_bids(m, seat, offered, bids);
    if (agent->recorded || agent->bid == 0) return;
    int picks = m->s->max_bids, left = m->s->offered, budget = m->players[seat].health - 1;
    unsigned picked = 0;
    EACH_BIT (row, offered) {
        bool pick = ref_seat_below(m->game, seat, BIDS, 0, 2 * row, (uint32_t)left--) < picks;
        picked |= (unsigned)pick << row;
        picks -= pick;
    }
    EACH_BIT (row, picked) {
        int bid = 1 + ref_seat_below(m->game, seat, BIDS, 0, 2 * row + 1, (uint32_t)agent->bid);
        budget -= bids[row] = bid < budget ? bid : budget;
    }
}

static bool is_opponent(const match *m, int seat, int other) {
    return other >= 0 && other < SEATS && other != seat && m->alive >> other & 1;
}

typedef struct {
    int health, energy;
} costs;

/* These two return the fields that follow their own. */
static const int *read_purges(const match *m, int seat, const int *move, order *o, costs *paid) {
    for (int row = 0; row < m->s->size[BADS]; row++, move++) {
        if (*move == 0) continue;
        demand(m, *move > 0 && *move <= m->players[seat].bads[row], "purge what is held");
        o->purge[o->purges][0] = row;
        o->purge[o->purges++][1] = *move;
        paid->health += *move * m->s->purge_cost;
    }
    return move;
}

static const int *read_casts(const match *m, int seat, const int *move, order *o, costs *paid) {
    for (int row = 0; row < m->s->size[MAJORS]; row++) {
        const power *cast = &m->s->pool[MAJORS][row];
        const int choice = cast->active ? *move++ : 0;
        if (choice == 0) continue;
        demand(m, m->players[seat].castable >> row & 1, "cast what is owned and has uses");
        demand(m, cast->target == ONE ? is_opponent(m, seat, choice - 1) : choice == 1,
               "cast at an opponent");
        o->cast[o->casts][0] = row;
        o->cast[o->casts++][1] = choice - 1;
        paid->health += cast->health_cost;
        paid->energy += cast->energy_cost;
    }
    return move;
}

static void read_order(const match *m, int seat, order *o) {
    const player *p = &m->players[seat];
    costs paid = {0};
    const int *move = ref_move(m->game, seat, ORDERS);
    move = read_casts(m, seat, read_purges(m, seat, move, o, &paid), o, &paid);
    o->burn = *move++;
    o->defend = *move++;
    demand(m, o->burn >= 0 && o->defend >= 0, "no negative amounts");
    demand(m, m->s->burn == FOR_ANYTHING || o->burn <= (m->s->burn == FOR_POWERS ? paid.energy : 0),
           "burn only for what the switch allows");
    for (int other = 0; other < m->s->players; other++, move++) {
        if (*move == 0) continue;
        demand(m, *move > 0 && is_opponent(m, seat, other), "attack opponents");
        o->attacked |= 1U << other;
        paid.energy += o->attack[other] = *move;
    }
    demand(m, paid.energy + o->defend <= p->energy + o->burn, "spend at most the energy");
    demand(m, paid.health + o->burn < p->health, "keep at least 1 health");
    if (!minors_are_on(m)) return;
    o->keep_bad = move[0];
    o->keep_good = move[1];
    o->give = move[2] - 1;
    demand(m, ((o->keep_bad | o->keep_good) & ~1) == 0, "keep one of the two drawn");
    demand(m, is_opponent(m, seat, o->give), "give to an opponent");
}

static int pick_target(const match *m, int seat) {
    const int kind = m->s->agents[seat].target, sign = kind == ANY ? 0 : kind == WEAKEST ? -1 : 1;
    int best = INT32_MIN, tied[SEATS] = {0}, count = 0;
    EACH_BIT (other, m->alive & ~(1U << seat)) {
        const int score = sign * m->players[other].health;
        count = score > best ? 0 : count;
        best = score > best ? score : best;
        tied[count] = other;
        count += score == best;
    }
    if (count < 2) return tied[0];
    return tied[ref_seat_below(m->game, seat, ORDERS, m->round / 8, m->round % 8, (uint32_t)count)];
}

/* Returns the health that is left. */
static int choose_purges(const match *m, int seat, order *o) {
    const player *p = &m->players[seat];
    const int cost = m->s->purge_cost, above = m->s->agents[seat].purge_above;
    int health = p->health;
    EACH_BIT (row, p->bad_kinds) {
        int copies = 0;
        for (; copies < p->bads[row] && health > above && health > cost; copies++) health -= cost;
        if (copies == 0) break;
        o->purge[o->purges][0] = row;
        o->purge[o->purges++][1] = copies;
    }
    return health;
}

void auction_get_order(const match *m, int seat, order *o) {
    const split *agent = &m->s->agents[seat];
    o->purges = o->casts = o->burn = o->keep_bad = o->keep_good = 0;
    o->attacked = 0;
    if (agent->recorded) {
        read_order(m, seat, o);
        return;
    }
    const int target = o->give = pick_target(m, seat);
    int health = choose_purges(m, seat, o), energy = m->players[seat].energy;
    EACH_BIT (row, m->players[seat].castable) {
        const power *cast = &m->s->pool[MAJORS][row];
        if (cast->energy_cost > energy || cast->health_cost >= health) continue;
        energy -= cast->energy_cost;
        health -= cast->health_cost;
        o->cast[o->casts][0] = row;
        o->cast[o->casts++][1] = target;
    }
    o->attack[target] = energy * agent->attack / 100;
    o->attacked = (unsigned)(o->attack[target] > 0) << target;
    o->defend = energy * agent->defend / 100;
}
