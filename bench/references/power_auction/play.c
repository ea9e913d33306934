#include "auction.h"

/* The addresses of the engine's draws. */
enum { OFFER_SLOT = 0, TIE_SLOT = 32, MINOR_SLOT = 64 };

/* One player during a round. Its aimed effects are what it receives, not what it sends. */
typedef struct {
    int value[EFFECTS];
    int damage[SEATS];
    unsigned damaged;
    int unspent, incoming, taken, prickles, credit;
} fighter;

typedef struct {
    int from, to, amount;
} hit;

typedef struct {
    order orders[SEATS];
    fighter fighters[SEATS];
    hit hits[SEATS * SEATS];
    int hit_count;
} fray;

static int pct(int x, int p) {
    return (at_least_0(x) * at_least_0(p) + 50) / 100;
}

static void sell(match *m, int row, int bids[SEATS][ROWS]) {
    const setup *s = m->s;
    int32_t *metrics = m->game->metrics;
    int top = 0, second = 0;
    unsigned winners = 0;
    for (int seat = 0; seat < s->players; seat++) {
        const int bid = bids[seat][row], lower = bid < top ? bid : top;
        second = lower > second ? lower : second;
        top = bid > top ? bid : top;
        if (s->pricing == ALL_PAY) metrics[SPENT + seat] += bid;
    }
    if (top == 0) return;
    for (int seat = 0; seat < s->players; seat++)
        winners |= (unsigned)(bids[seat][row] == top) << seat;
    if (!s->ties_copy && winners & (winners - 1)) {
        int lot = ref_below(m->game, 0, TIE_SLOT + row, (uint32_t)__builtin_popcount(winners));
        while (lot-- > 0) winners &= winners - 1;
        winners &= -winners;
    }
    const int price = s->pricing != PAY_SECOND ? top : second > 1 ? second : 1;
    EACH_BIT (seat, winners) {
        if (s->pricing != ALL_PAY) metrics[SPENT + seat] += price;
        if (s->granted_to[row] >> seat & 1) continue;
        gain_major(s, &m->players[seat], row);
        metrics[POWERS + seat]++;
    }
    metrics[PRICE + row] = price;
    metrics[OWNERS + row] |= (int32_t)winners;
}

static void hold_auction(match *m) {
    const setup *s = m->s;
    int32_t *metrics = m->game->metrics;
    unsigned offered = 0;
    for (int row = 0, wanted = s->offered; row < s->size[MAJORS]; row++) {
        bool drawn =
            ref_below(m->game, 0, OFFER_SLOT + row, (uint32_t)(s->size[MAJORS] - row)) < wanted;
        offered |= (unsigned)drawn << row;
        wanted -= drawn;
        metrics[PRICE + row] = REF_MISSING;
        metrics[CASTS + row] = 0;
        metrics[OWNERS + row] = (int32_t)s->granted_to[row];
        EACH_BIT (seat, s->granted_to[row]) metrics[POWERS + seat]++;
    }
    if (!offered || s->max_bids == 0) return;
    int bids[SEATS][ROWS] = {{0}};
    for (int seat = 0; seat < s->players; seat++) auction_get_bids(m, seat, offered, bids[seat]);
    EACH_BIT (row, offered) sell(m, row, bids);
    for (int seat = 0; seat < s->players; seat++) m->players[seat].health -= metrics[SPENT + seat];
}

static void aim(fray *f, int seat, unsigned targets, int effect, int amount) {
    fighter *own = &f->fighters[seat];
    EACH_BIT (target, targets) {
        if (effect == DAMAGE) own->damage[target] += amount;
        if (effect == PIERCE) own->credit += amount;
        f->fighters[target].value[effect] += amount;
    }
    if (effect == DAMAGE) own->damaged |= targets;
}

static void purge(match *m, int seat, const order *o) {
    player *p = &m->players[seat];
    for (int i = 0; i < o->purges; i++) {
        const int row = o->purge[i][0], copies = o->purge[i][1];
        add_passive(p, &m->s->pool[BADS][row], -copies);
        p->bads[row] = (uint16_t)(p->bads[row] - copies);
        if (p->bads[row] == 0) p->bad_kinds &= ~(1U << row);
        p->health -= copies * m->s->purge_cost;
        m->game->metrics[PURGES] += copies;
    }
}

static void use_powers(match *m, fray *f, int seat) {
    const order *o = &f->orders[seat];
    const unsigned opponents = m->alive & ~(1U << seat);
    player *p = &m->players[seat];
    fighter *own = &f->fighters[seat];
    for (int effect = DAMAGE; m->s->auras && effect <= SAP; effect++)
        aim(f, seat, opponents, effect, p->passive[effect]);
    for (int i = 0; i < o->casts; i++) {
        const int row = o->cast[i][0];
        const power *cast = &m->s->pool[MAJORS][row];
        own->unspent -= cast->energy_cost;
        p->health -= cast->health_cost;
        m->game->metrics[CASTS + row]++;
        if (++p->casts_made[row] == cast->uses) p->castable &= ~(1U << row);
        for (int k = 0; k < 2; k++)
            if (cast->effect[k] >= DAMAGE && cast->effect[k] <= SAP)
                aim(f, seat, cast->target == ONE ? 1U << o->cast[i][1] : opponents, cast->effect[k],
                    cast->amount[k]);
            else
                own->value[cast->effect[k]] += cast->amount[k];
    }
}

static void attack(fray *f, int seat) {
    const order *o = &f->orders[seat];
    fighter *own = &f->fighters[seat];
    int largest = 0, main_target = -1;
    EACH_BIT (target, o->attacked) {
        own->unspent -= o->attack[target];
        if (o->attack[target] <= largest) continue;
        largest = o->attack[target];
        main_target = target;
    }
    EACH_BIT (target, o->attacked | own->damaged) {
        int basic = o->attacked >> target & 1 ? o->attack[target] : 0;
        if (target == main_target) basic += own->value[ATTACK_FLAT];
        basic = pct(basic, 100 + own->value[ATTACK_PCT] - own->value[WEAKEN]);
        int amount = pct(basic + own->damage[target], 100 + f->fighters[target].value[TAKEN_PCT]);
        f->fighters[target].incoming += amount;
        f->hits[f->hit_count] = (hit){seat, target, amount};
        f->hit_count += amount > 0;
    }
}

static void defend(match *m, fray *f, int seat) {
    const setup *s = m->s;
    fighter *own = &f->fighters[seat];
    const int *value = own->value;
    const int shields = at_least_0(
        pct(f->orders[seat].defend + value[SHIELD], 100 + value[SHIELD_PCT]) - value[BREAK]);
    const int blocked = own->incoming < shields ? own->incoming : shields;
    const int rate = s->shield_tax[m->round < s->taxes ? m->round : s->taxes - 1] + value[TAX_PCT];
    const int tax = ((shields - blocked) * at_least_0(rate) + 99) / 100;
    own->taken = at_least_0(own->incoming - blocked - value[ARMOR]);
    own->prickles = pct(blocked, value[THORNS_PCT]);
    m->players[seat].health += value[HEAL] - own->taken - value[PIERCE] - tax;
    m->game->metrics[TAX + seat] += tax;
}

/* Returns the survivors. */
static unsigned count_the_cost(match *m, const fray *f) {
    unsigned survivors = 0;
    EACH_BIT (seat, m->alive) {
        const fighter *own = &f->fighters[seat];
        player *p = &m->players[seat];
        p->health += pct(own->credit, own->value[LEECH_PCT]);
        m->game->metrics[CAUSED + seat] += own->credit;
        if (p->health <= 0 && p->revives) {
            p->health = m->s->pool[MAJORS][__builtin_ctz(p->revives)].revive;
            p->revives &= p->revives - 1;
        }
        p->health = at_least_0(p->health);
        survivors |= (unsigned)(p->health > 0) << seat;
        p->carry = pct(own->unspent, own->value[BANK_PCT]) - own->value[SAP];
    }
    const int deaths = __builtin_popcount(m->alive & ~survivors);
    EACH_BIT (seat, survivors) {
        int health = m->players[seat].health + deaths * f->fighters[seat].value[BOUNTY];
        m->players[seat].health = health > 1 ? health : 1;
    }
    return survivors;
}

/* The baseline never looks at its draws, so they can be made when the powers arrive. */
static void share_minors(match *m, int seat, const order *o) {
    const setup *s = m->s;
    const int slot = MINOR_SLOT + (m->round % 8 * s->players + seat) * 4;
    for (int pool = GOODS; pool <= BADS; pool++) {
        if (s->size[pool] == 0) continue;
        const int first = pool == BADS ? slot : slot + 2;
        const int keep = pool == BADS ? o->keep_bad : o->keep_good;
        const uint32_t size = (uint32_t)s->size[pool];
        gain_minor(s, &m->players[seat], pool,
                   ref_below(m->game, m->round / 8, first + keep, size));
        gain_minor(s, &m->players[o->give], pool,
                   ref_below(m->game, m->round / 8, first + 1 - keep, size));
    }
}

static unsigned play_round(match *m) {
    fray f;
    f.hit_count = 0;
    EACH_BIT (seat, m->alive) {
        player *p = &m->players[seat];
        p->energy = at_least_0(p->health + p->passive[ENERGY] + p->carry);
        auction_get_order(m, seat, &f.orders[seat]);
    }
    EACH_BIT (seat, m->alive) {
        const order *o = &f.orders[seat];
        player *p = &m->players[seat];
        fighter *own = &f.fighters[seat];
        purge(m, seat, o);
        p->health -= o->burn;
        memcpy(own->value, p->passive, DAMAGE * sizeof(int));
        memset(own->value + DAMAGE, 0, (EFFECTS - DAMAGE) * sizeof(int));
        memset(own->damage, 0, sizeof own->damage);
        own->damaged = 0;
        own->incoming = own->credit = 0;
        own->unspent = p->energy + o->burn - o->defend;
    }
    EACH_BIT (seat, m->alive) use_powers(m, &f, seat);
    EACH_BIT (seat, m->alive) attack(&f, seat);
    EACH_BIT (seat, m->alive) defend(m, &f, seat);
    for (const hit *h = f.hits; h < f.hits + f.hit_count; h++) {
        const fighter *target = &f.fighters[h->to];
        f.fighters[h->from].credit += target->taken * h->amount / target->incoming;
        if (target->prickles)
            m->players[h->from].health -= target->prickles * h->amount / target->incoming;
    }
    const unsigned survivors = count_the_cost(m, &f);
    if (minors_are_on(m))
        EACH_BIT (seat, m->alive) share_minors(m, seat, &f.orders[seat]);
    return survivors;
}

static unsigned best_of(unsigned seats, const int32_t *scores) {
    int best = INT32_MIN;
    unsigned leaders = 0;
    EACH_BIT (seat, seats) {
        if (scores[seat] < best) continue;
        leaders = (scores[seat] == best ? leaders : 0) | 1U << seat;
        best = scores[seat];
    }
    return leaders;
}

void auction_play(const void *memory, ref_game *game) {
    const setup *s = memory;
    int32_t *metrics = game->metrics;
    match m;
    m.s = s;
    m.game = game;
    m.round = 0;
    m.alive = (1U << s->players) - 1;
    memcpy(m.players, s->at_start, sizeof m.players);
    memset(metrics, 0, OWNERS * sizeof *metrics);
    hold_auction(&m);

    unsigned survivors = play_round(&m);
    while (++m.round < s->rounds && survivors & (survivors - 1)) {
        m.alive = survivors;
        survivors = play_round(&m);
    }
    for (int seat = 0; seat < s->players; seat++) metrics[HEALTH + seat] = m.players[seat].health;
    metrics[ROUNDS] = m.round;
    metrics[SURVIVORS] = __builtin_popcount(survivors);
    metrics[ALL_DEAD] = survivors == 0;
    game->winners =
        best_of(survivors ? best_of(survivors, metrics + HEALTH) : m.alive, metrics + CAUSED);
    game->capped = false;
}
