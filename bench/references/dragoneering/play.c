#include "setup.h"

enum { GIVE_ORDER, SEND_KNIGHT };
enum { FOR_GLORY = 1, FOR_CLOUT };

/* The slots that the engine's agents and rules draw from. */
enum { SLOT_BUYS = 4, SLOT_EXTRA, SLOT_HIRES, SLOT_LOTS = 64 };
static const int slot_of_action[] = {0, 1, 9}, slot_of_dragon[] = {2, 7}, slot_of_goal[] = {3, 8};

typedef struct {
    unsigned actions; /* none for a player who began the round at 0 */
    int extra;
    bool hires;
    int place[2]; /* by wave */
    bool clout[2];
} order;

typedef struct {
    const setup *s;
    ref_game *game;
    int round, dealt, deck[DRAGONS];
    int row[PLACES], health[PLACES];
    unsigned standing; /* a bit for each place with a living dragon */
    player players[SEATS];
    order orders[SEATS];
} match;

static int share(const setup *s, int whole, int n) {
    int part = whole / n, least = whole < s->least_share ? whole : s->least_share;
    return part > least ? part : least;
}

static int roll(const match *m, int seat, int slot, int n) {
    return ref_seat_below(m->game, seat, GIVE_ORDER, m->round, slot, (uint32_t)n);
}

static bool happens(const match *m, int seat, int slot, uint32_t odds) {
    return odds &&
           (uint32_t)ref_seat_below(m->game, seat, GIVE_ORDER, m->round, slot, 1U << 31) < odds;
}

static int draw_action(const match *m, int seat, int slot, unsigned allowed) {
    const int *running = m->s->agents[seat].running[allowed];
    int drawn = roll(m, seat, slot, running[REST]);
    return (drawn >= running[ATTACK]) + (drawn >= running[TRAIN]) + (drawn >= running[EAT]);
}

static void draw_attack(const match *m, int seat, int wave, unsigned places, order *o) {
    for (int skipped = roll(m, seat, slot_of_dragon[wave], __builtin_popcount(places)); skipped > 0;
         skipped--)
        places &= places - 1;
    o->place[wave] = __builtin_ctz(places);
    o->clout[wave] = m->round < m->s->rounds - 1 &&
                     happens(m, seat, slot_of_goal[wave], m->s->agents[seat].clout);
}

static bool may_hire(const match *m, const player *p, const order *o) {
    const setup *s = m->s;
    return m->round < s->rounds - 1 && p->hired < s->hires &&
           p->garnets - (o->extra == NOTHING ? 0 : s->action_cost) >= s->knight_cost;
}

static void mix_order(const match *m, int seat, order *o) {
    const agent *mix = &m->s->agents[seat];
    const player *p = &m->players[seat];
    const unsigned chores = 1 << TRAIN | 1 << EAT | 1 << REST;
    unsigned places = m->standing;
    for (int i = 0; i < m->s->free_actions && i < KINDS - 1; i++)
        o->actions |=
            1U << draw_action(m, seat, slot_of_action[i], (chores | (places != 0)) & ~o->actions);
    if (o->actions & 1 << ATTACK) {
        draw_attack(m, seat, 0, places, o);
        places &= ~(1U << o->place[0]);
    }
    if (mix->extra && p->garnets >= m->s->action_cost && happens(m, seat, SLOT_BUYS, mix->extra)) {
        o->extra = draw_action(m, seat, SLOT_EXTRA, chores | (places != 0));
        if (o->extra == ATTACK) draw_attack(m, seat, 1, places, o);
    }
    o->hires = mix->hire && may_hire(m, p, o) && happens(m, seat, SLOT_HIRES, mix->hire);
}

static void insist(const match *m, bool holds, const char *rule) {
    if (!holds) m->game->illegal = rule;
}

static void read_attack(const match *m, bool attacks, const int *fields, int wave, order *o) {
    int place = fields[0] - 1, goal = fields[1];
    if (!attacks) {
        insist(m, place == NOTHING && goal == 0, "only an attack has a dragon and a goal");
        return;
    }
    bool stands = place >= 0 && m->standing >> place & 1 && place != o->place[0];
    insist(m, stands, "each attack names a standing dragon of its own");
    insist(m, goal == FOR_GLORY || (goal == FOR_CLOUT && m->round < m->s->rounds - 1),
           "an attack is for Glory, or before the last round for Clout");
    if (stands) o->place[wave] = place;
    o->clout[wave] = goal == FOR_CLOUT;
}

static void recorded_order(const match *m, int seat, order *o) {
    const int *move = ref_move(m->game, seat, GIVE_ORDER);
    const player *p = &m->players[seat];
    insist(m, (move[0] == m->s->choice_count) == (p->health == 0), "only the fallen recover");
    o->actions = m->s->choices[move[0]];
    o->extra = move[1] - 1;
    o->hires = move[2];
    insist(m, o->extra == NOTHING || (p->health > 0 && p->garnets >= m->s->action_cost),
           "an action must be paid for");
    insist(m, !o->hires || (p->health > 0 && may_hire(m, p, o)), "no knight is for sale");
    read_attack(m, o->actions & 1 << ATTACK, move + 3, 0, o);
    read_attack(m, o->extra == ATTACK, move + 5, 1, o);
}

static void take_order(match *m, int seat) {
    static const unsigned idling[] = {0, 1 << TRAIN, 1 << TRAIN | 1 << REST,
                                      1 << TRAIN | 1 << EAT | 1 << REST};
    const setup *s = m->s;
    player *p = &m->players[seat];
    order *o = &m->orders[seat];
    *o = (order){.extra = NOTHING, .place = {NOTHING, NOTHING}};
    if (s->agents[seat].kind == RECORDED)
        recorded_order(m, seat, o);
    else if (p->health > 0 && s->agents[seat].kind == MIX)
        mix_order(m, seat, o);
    else if (p->health > 0)
        o->actions = idling[s->free_actions];
    p->garnets -= (o->extra != NOTHING) * s->action_cost + o->hires * s->knight_cost;
    p->knights += o->hires;
    p->hired += o->hires;
}

static void reward(match *m, int wave, int place, unsigned fighters, int n) {
    const int row = m->row[place];
    const dragon *d = &m->s->dragons[row];
    const int garnets = share(m->s, d->garnets, n), renown = share(m->s, d->health + d->attack, n);
    m->standing &= ~(1U << place);
    m->game->metrics[DRAGONS_SLAIN]++;
    m->game->metrics[SLAIN + row] = 1;
    m->game->metrics[SLAIN_ROUND + row] = m->round + 1;
    m->game->metrics[SLAYERS + row] = n;
    for (; fighters; fighters &= fighters - 1) {
        int seat = __builtin_ctz(fighters);
        player *p = &m->players[seat];
        p->garnets += garnets;
        if (m->orders[seat].clout[wave])
            p->knights++;
        else
            for (unsigned towns = d->towns; towns; towns &= towns - 1)
                p->renown[__builtin_ctz(towns)] += renown;
    }
}

static void fight_wave(match *m, int wave) {
    unsigned parties[1 + PLACES] = {0}; /* the first holds those who stay at home */
    for (int seat = 0; seat < m->s->players; seat++)
        parties[1 + m->orders[seat].place[wave]] |= (unsigned)(m->players[seat].health > 0) << seat;
    for (int place = 0; place < m->s->places; place++) {
        unsigned fighters = parties[1 + place];
        if (!fighters || !(m->standing >> place & 1)) continue;
        int n = __builtin_popcount(fighters), strength = 0;
        int damage = share(m->s, m->s->dragons[m->row[place]].attack, n);
        for (unsigned left = fighters; left; left &= left - 1) {
            player *p = &m->players[__builtin_ctz(left)];
            strength += p->attack * p->multiplier;
            p->damage += damage;
            p->health = p->health > damage ? p->health - damage : 0;
            p->knockouts += p->health == 0;
        }
        if (strength >= m->health[place] + m->s->must_exceed)
            reward(m, wave, place, fighters, n);
        else
            m->health[place] -= strength;
    }
}

static void do_chores(match *m, int seat) {
    const setup *s = m->s;
    const order *o = &m->orders[seat];
    player *p = &m->players[seat];
    p->multiplier = 1;
    if (p->health > 0) {
        p->attack += s->training * ((int)(o->actions >> TRAIN & 1) + (o->extra == TRAIN));
        p->multiplier = s->multiplier[(int)(o->actions >> EAT & 1) + (o->extra == EAT)];
        p->health =
            ((o->actions >> REST & 1) | (o->extra == REST)) ? s->start[seat].health : p->health;
    } else if (!o->actions) {
        p->health = s->start[seat].health;
    }
}

/* Each card is shuffled into its position only when it is dealt. */
static void fill_board(match *m) {
    const setup *s = m->s;
    for (int place = 0; place < s->places && m->dealt < s->dragon_count; place++) {
        if (m->standing >> place & 1) continue;
        int top = m->dealt++;
        int drawn = top + ref_below(m->game, 0, top, (uint32_t)s->same_tier_from_here[top]);
        m->row[place] = m->deck[drawn];
        m->deck[drawn] = m->deck[top];
        m->health[place] = s->dragons[m->row[place]].health;
        m->standing |= 1U << place;
    }
}

typedef struct {
    int sender, victim, town, lap, step, loot;
} knight;

static knight send_knight(const match *m, int seat, int number) {
    const setup *s = m->s;
    if (s->agents[seat].kind == RECORDED) {
        const int *move = ref_move(m->game, seat, SEND_KNIGHT);
        insist(m, move[0] - 1 != seat, "a knight is sent at another player");
        return (knight){seat, move[0] - 1, move[1]};
    }
    int other = ref_seat_below(m->game, seat, SEND_KNIGHT, s->rounds - 1, 2 * number,
                               (uint32_t)s->players - 1);
    int where = ref_seat_below(m->game, seat, SEND_KNIGHT, s->rounds - 1, 2 * number + 1,
                               (uint32_t)s->town_count);
    return (knight){seat, other + (other >= seat), where};
}

static int seats_after_victim(const setup *s, const knight *k) {
    return (k->sender - k->victim + s->players) % s->players;
}

/* Puts the newest knight into its queue, and returns the queue's length. */
static int join_queue(const setup *s, knight *knights, knight *newest) {
    int length = 1;
    for (const knight *k = knights; k < newest; k++)
        newest->lap +=
            k->sender == newest->sender && k->victim == newest->victim && k->town == newest->town;
    for (knight *k = knights; k < newest; k++) {
        if (k->victim != newest->victim || k->town != newest->town) continue;
        bool ahead = k->lap != newest->lap
                         ? k->lap < newest->lap
                         : seats_after_victim(s, k) < seats_after_victim(s, newest);
        (ahead ? newest : k)->step++;
        length++;
    }
    return length;
}

static void steal(match *m) {
    const setup *s = m->s;
    knight knights[SEATS * KNIGHTS_EACH], *end = knights;
    int steps = 0;
    for (int seat = 0; seat < s->players; seat++)
        for (int i = 0; m->players[seat].health > 0 && i < m->players[seat].knights; i++) {
            *end = send_knight(m, seat, i);
            int length = join_queue(s, knights, end++);
            if (length > steps) steps = length;
        }
    for (int step = 0; step < steps; step++) {
        for (knight *k = knights; k < end; k++)
            k->loot = k->step == step
                          ? share(s, m->players[k->victim].renown[k->town], s->steal_divisor)
                          : 0;
        for (const knight *k = knights; k < end; k++) {
            m->players[k->victim].renown[k->town] -= k->loot;
            m->players[k->sender].renown[k->town] += k->loot;
            m->players[k->sender].stolen += k->loot;
        }
    }
}

static int pay(match *m, unsigned seats, int points) {
    for (unsigned left = seats; left; left &= left - 1)
        m->players[__builtin_ctz(left)].points += points;
    return points * __builtin_popcount(seats);
}

static void score_town(match *m, int t, unsigned *firsts, unsigned *seconds) {
    const town *place = &m->s->towns[t];
    int top = 0, next = 0;
    for (int seat = 0; seat < m->s->players; seat++) {
        int renown = m->players[seat].renown[t], lower = renown < top ? renown : top;
        next = lower > next ? lower : next;
        top = renown > top ? renown : top;
    }
    unsigned at_top = 0, at_next = 0;
    for (int seat = 0; seat < m->s->players; seat++) {
        at_top |= (unsigned)(m->players[seat].renown[t] == top) << seat;
        at_next |= (unsigned)(m->players[seat].renown[t] == next) << seat;
    }
    *firsts = top > 0 ? at_top : 0;
    *seconds = next > 0 && next < top ? at_next : 0;
    int tied = __builtin_popcount(*firsts);
    m->game->metrics[TOP_RENOWN + t] = top;
    m->game->metrics[PAID + t] =
        pay(m, *firsts,
            tied == 1   ? place->high
            : tied == 2 ? place->low
                        : m->s->crowded_first) +
        pay(m, *seconds, __builtin_popcount(*seconds) == 1 ? place->low : place->tied_second);
}

static void rank(match *m) {
    const setup *s = m->s;
    ref_game *game = m->game;
    int64_t merit[SEATS];
    for (int seat = 0; seat < s->players; seat++) {
        const player *p = &m->players[seat];
        merit[seat] =
            (((int64_t)p->points * 0x10000 + p->garnets) * 0x10000 + p->stolen) * 0x10000 -
            p->damage;
    }
    int lots_drawn = 0, lots_lost = 0;
    for (int seat = 0; seat < s->players; seat++) {
        int better = 0, worse = 0;
        for (int other = 0; other < s->players; other++) {
            better += merit[other] > merit[seat];
            worse += merit[other] < merit[seat];
        }
        int level = s->players - better - worse;
        bool wins = better + level <= s->winners, candidate = worse + level <= s->candidates;
        if (!candidate && worse < s->candidates) {
            candidate =
                ref_below(game, s->rounds - 1, SLOT_LOTS + seat, (uint32_t)(level - lots_drawn++)) <
                s->candidates - worse - lots_lost;
            lots_lost += candidate;
        }
        game->winners |= (unsigned)wins << seat;
        game->metrics[TOKEN + seat] = wins;
        game->metrics[CANDIDATE + seat] = candidate;
    }
}

static int32_t sole_holder_won(const ref_game *game, unsigned seats) {
    return __builtin_popcount(seats) == 1 ? (game->winners & seats) != 0 : REF_MISSING;
}

static void finish(match *m) {
    const setup *s = m->s;
    int32_t *metrics = m->game->metrics;
    unsigned firsts[TOWNS], seconds[TOWNS];
    const int towns = s->town_count;
    for (int t = 0; t < towns; t++) score_town(m, t, &firsts[t], &seconds[t]);
    rank(m);
    metrics[TOKENS] = __builtin_popcount(m->game->winners);
    for (int t = 0; t < towns; t++) {
        metrics[FIRST_WINS + t] = sole_holder_won(m->game, firsts[t]);
        metrics[SECOND_WINS + t] = sole_holder_won(m->game, seconds[t]);
    }
    for (int seat = 0; seat < s->players; seat++) {
        const player *p = &m->players[seat];
        int renown = 0;
        for (int t = 0; t < towns; t++) renown += p->renown[t];
        metrics[POINTS + seat] = p->points;
        metrics[RENOWN + seat] = renown;
        metrics[STOLEN + seat] = p->stolen;
        metrics[KNIGHTS + seat] = p->knights;
        metrics[KNOCKOUTS + seat] = p->knockouts;
        metrics[DAMAGE + seat] = p->damage;
        metrics[GARNETS + seat] = p->garnets;
        metrics[FINAL_ATTACK + seat] = p->attack;
        metrics[KNIGHT_OWNERS] |= (p->knights > 0) << seat;
    }
}

void dragoneering_play(const void *memory, ref_game *game) {
    const setup *s = memory;
    match m;
    m.s = s;
    m.game = game;
    m.dealt = 0;
    m.standing = 0;
    memcpy(m.deck, s->deck, (size_t)s->dragon_count * sizeof *m.deck);
    memcpy(m.players, s->start, (size_t)s->players * sizeof *m.players);
    game->winners = 0;
    game->capped = false;
    game->metrics[DRAGONS_SLAIN] = game->metrics[KNIGHT_OWNERS] = 0;
    for (int row = 0; row < s->dragon_count; row++) {
        game->metrics[SLAIN + row] = 0;
        game->metrics[SLAIN_ROUND + row] = game->metrics[SLAYERS + row] = REF_MISSING;
    }
    for (m.round = 0; m.round < s->rounds; m.round++) {
        fill_board(&m);
        for (int seat = 0; seat < s->players; seat++) take_order(&m, seat);
        fight_wave(&m, 0);
        fight_wave(&m, 1);
        for (int seat = 0; seat < s->players; seat++) do_chores(&m, seat);
    }
    steal(&m);
    finish(&m);
}
