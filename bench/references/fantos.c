/* Fantos in plain C, with the agent `raider`. */
#include "bench/references/reference.h"

#include <math.h>

enum { SEATS = 6, PLACES = 12, LEGACY_ROWS = 64, LABORER_ROWS = 16, FIRST_CARD_SLOT = 72 };
enum { FIRST_CAMPAIGN_SLOT = 120, ROUNDS_PER_TICK = 8 };
enum { TURN, DEFENCE, HIRE, SPLIT };
enum { PASS, WAR, HARVEST };

/* The hires and then the owners follow, as many as the tables have rows. */
enum {
    WARS,
    DAMAGE,
    PLUNDER,
    UNDEFENDED,
    ATTACKS_WON,
    BANK,
    LOST = BANK + SEATS,
    WON = LOST + SEATS,
    SPOILS = WON + SEATS,
    HARVESTED = SPOILS + SEATS,
    HIRES = HARVESTED + SEATS
};

typedef struct {
    int war, harvest, shards;
} legacy;

typedef struct {
    int boost, cost;
} laborer;

typedef struct {
    bool raider, defend, hire;
    int home;
    uint32_t war; /* of 2^31 */
    int bank;
    int legacies, legacy_rows[PLACES], cards, card_rows[PLACES]; /* named or granted */
} seat_setup;

typedef struct {
    const po_values *values;
    bool campaign;
    int players, rounds, dealt_legacies, dealt_cards;
    int war_dice, harvest_dice, undefended_dice, faces, face[20];
    int legacy_rows, laborer_rows, owners;
    legacy legacies[LEGACY_ROWS];
    laborer laborers[LABORER_ROWS];
    seat_setup seats[SEATS];
} setup;

typedef struct {
    int seat, bank, size, cards;
    unsigned alive, untasked, held;
    legacy legacies[PLACES];
    int card_rows[PLACES];
} citadel;

typedef struct {
    const setup *s;
    ref_game *game;
    int round, seat; /* they only address the dice */
} turn;

static void name_army(seat_setup *seat, const po_values *values, const char *list,
                      const char *const *unless_set) {
    for (int i = 0; i < po_length(values, list); i++)
        seat->legacy_rows[seat->legacies++] = po_item(values, list, i);
    for (; !po_is_set(values, list) && *unless_set; unless_set++)
        seat->legacy_rows[seat->legacies++] = ref_row_named(values, "legacies", *unless_set);
}

/* Granted things take their places in table order. */
static void add_grants(setup *s, const ref_scenario *scenario) {
    for (int row = 0; row < LEGACY_ROWS; row++)
        for (int i = 0; i < scenario->grant_count; i++) {
            const ref_grant *grant = &scenario->grants[i];
            seat_setup *seat = &s->seats[grant->seat];
            if (row == 0) seat->bank -= grant->price;
            if (row == ref_row_named(s->values, "legacies", grant->thing))
                seat->legacy_rows[seat->legacies++] = row;
            if (row == ref_row_named(s->values, "laborers", grant->thing))
                seat->card_rows[seat->cards++] = row;
        }
}

static void read_tables(setup *s, const po_values *values) {
    s->faces = ref_read_sorted(values, "shard_die", s->face);
    s->legacy_rows = po_length(values, "legacies");
    for (int i = 0; i < s->legacy_rows; i++) {
        const po_values *row = po_row(values, "legacies", i);
        s->legacies[i] =
            (legacy){po_int(row, "war"), po_int(row, "harvest"), po_int(row, "shards")};
    }
    s->laborer_rows = po_length(values, "laborers");
    for (int i = 0; i < s->laborer_rows; i++) {
        const po_values *row = po_row(values, "laborers", i);
        s->laborers[i] = (laborer){po_int(row, "boost"), po_int(row, "cost")};
    }
    s->owners = HIRES + s->laborer_rows;
}

static void configure(void *memory, const ref_scenario *scenario) {
    setup *s = memory;
    const po_values *values = s->values = scenario->values;
    s->campaign = strcmp(po_text(values, "mode"), "campaign") == 0;
    s->players = s->campaign ? po_int(values, "players") : 2;
    s->rounds = po_int(values, "rounds");
    s->dealt_legacies = s->campaign ? po_int(values, "legacies_each") : 0;
    s->dealt_cards = po_int(values, "labor_cards");
    s->war_dice = po_int(values, "war_dice");
    s->harvest_dice = po_int(values, "harvest_dice");
    s->undefended_dice = po_int(values, "undefended_dice");
    read_tables(s, values);
    for (int i = 0; i < s->players; i++) {
        const po_values *agent = scenario->agents[i].values;
        if (scenario->agents[i].name)
            s->seats[i] = (seat_setup){true, po_int(agent, "defend"), po_int(agent, "hire"),
                                       po_int(agent, "home"),
                                       .war = (uint32_t)llround(po_real(agent, "war") * 0x1p31)};
        s->seats[i].bank = po_int(values, "bank");
    }
    if (!s->campaign) {
        name_army(&s->seats[0], values, "attackers",
                  (const char *const[]){"Knight", "Executioner", NULL});
        name_army(&s->seats[1], values, "defenders",
                  (const char *const[]){"Arbalester", "Reeve", "Shirazad", NULL});
    }
    add_grants(s, scenario);
}

static int metric_place(const void *memory, const char *name) {
    static const char *const whole[] = {"wars",       "damage",      "plunder",
                                        "undefended", "attacks_won", NULL};
    static const char *const by_seat[] = {"bank",   "legacies_lost", "wars_won",
                                          "spoils", "harvested",     NULL};
    const setup *s = memory;
    if (strncmp(name, "hires.", 6) == 0)
        return HIRES + ref_row_named(s->values, "laborers", name + 6);
    if (strncmp(name, "owners.", 7) == 0)
        return s->owners + ref_row_named(s->values, "legacies", name + 7);
    int family = ref_place_in(by_seat, name);
    return family < 0 ? ref_place_in(whole, name) : BANK + family * SEATS + ref_seat_of(name);
}

static void deal(const setup *s, ref_game *game, int seat, citadel *c) {
    const seat_setup *given = &s->seats[seat];
    c->seat = seat;
    c->bank = given->bank;
    c->size = s->dealt_legacies + given->legacies;
    c->cards = s->dealt_cards + given->cards;
    c->alive = c->untasked = (1U << c->size) - 1;
    c->held = (1U << c->cards) - 1;
    for (int i = 0; i < c->size; i++) {
        int row = i < s->dealt_legacies
                      ? ref_below(game, 0, i * s->players + seat, (uint32_t)s->legacy_rows)
                      : given->legacy_rows[i - s->dealt_legacies];
        c->legacies[i] = s->legacies[row];
        game->metrics[s->owners + row] |= 1 << seat;
    }
    for (int i = 0; i < c->cards; i++)
        c->card_rows[i] = i < s->dealt_cards
                              ? ref_below(game, 0, FIRST_CARD_SLOT + i * s->players + seat,
                                          (uint32_t)s->laborer_rows)
                              : given->card_rows[i - s->dealt_cards];
}

static inline int tick_of(const turn *t) {
    return 1 + t->round / ROUNDS_PER_TICK;
}

static inline int slot_of(const turn *t, int side, int place, int die) {
    const int number = (die * PLACES + place) * 2 + side;
    if (!t->s->campaign) return number;
    return FIRST_CAMPAIGN_SLOT +
           (number * ROUNDS_PER_TICK + t->round % ROUNDS_PER_TICK) * t->s->players + t->seat;
}

static inline int roll(const turn *t, int side, int place, int dice) {
    int sum = 0;
    for (int die = 0; die < dice; die++)
        sum += t->s->face[ref_below(t->game, tick_of(t), slot_of(t, side, place, die),
                                    (uint32_t)t->s->faces)];
    return sum;
}

static unsigned read_tasks(const turn *t, const citadel *c, const int *fields) {
    unsigned tasked = 0;
    for (int i = 0; i < c->size; i++) tasked |= (unsigned)(fields[i] != 0) << i;
    if (tasked & ~c->untasked) t->game->illegal = "only untasked legacies can be tasked";
    return tasked;
}

static int choose_action(const turn *t, const citadel *c, unsigned *tasked) {
    const seat_setup *agent = &t->s->seats[c->seat];
    if (!agent->raider) {
        const int *move = ref_move(t->game, c->seat, TURN);
        const int action = t->s->campaign ? move[0] : WAR;
        *tasked = read_tasks(t, c, move + 1);
        if ((action == PASS) != (*tasked == 0)) t->game->illegal = "only a pass tasks no one";
        return action;
    }
    *tasked = c->alive;
    for (int i = 0; i < agent->home && (*tasked & (*tasked - 1)); i++)
        *tasked ^= 1U << (31 - __builtin_clz(*tasked));
    if (!t->s->campaign) return WAR;
    return (uint32_t)ref_seat_below(t->game, c->seat, TURN, tick_of(t), t->round % ROUNDS_PER_TICK,
                                    1U << 31) < agent->war
               ? WAR
               : HARVEST;
}

static unsigned choose_defenders(const turn *t, const citadel *c) {
    const seat_setup *agent = &t->s->seats[c->seat];
    if (agent->raider) return agent->defend ? c->untasked : 0;
    return c->untasked ? read_tasks(t, c, ref_move(t->game, c->seat, DEFENCE)) : 0;
}

/* The card to play, or -1. A seat that can only pass is not asked. */
static int choose_card(const turn *t, const citadel *c, int lead) {
    const seat_setup *agent = &t->s->seats[c->seat];
    if (agent->raider && (!agent->hire || lead > 0)) return -1;
    unsigned affordable = 0;
    int best = -1;
    for (unsigned rest = c->held; rest; rest &= rest - 1) {
        const int card = __builtin_ctz(rest), row = c->card_rows[card];
        if (t->s->laborers[row].cost > c->bank) continue;
        affordable |= 1U << card;
        if (lead + t->s->laborers[row].boost > 0 && (best < 0 || row < c->card_rows[best]))
            best = card;
    }
    if (agent->raider || !affordable) return best;
    const int card = *ref_move(t->game, c->seat, HIRE) - 1;
    if (card >= 0 && !(affordable >> card & 1)) t->game->illegal = "a card is held and paid for";
    return card;
}

static void hire_laborers(const turn *t, citadel *const sides[2], const unsigned armies[2],
                          int scores[2]) {
    for (int side = 0, passes = 0; passes < 2; side = !side) {
        citadel *c = sides[side];
        const int card = armies[side] ? choose_card(t, c, scores[side] - scores[!side]) : -1;
        passes = card < 0 ? passes + 1 : 0;
        if (card < 0) continue;
        const int row = c->card_rows[card];
        c->held &= ~(1U << card);
        c->bank -= t->s->laborers[row].cost;
        scores[side] += t->s->laborers[row].boost;
        t->game->metrics[HIRES + row]++;
    }
}

static void split_as_told(const turn *t, citadel *c, unsigned army, int due) {
    const int *paid = ref_move(t->game, c->seat, SPLIT);
    for (int i = 0; i < c->size; i++) {
        if (paid[i] < 0 || paid[i] > (army >> i & 1 ? c->legacies[i].shards : 0))
            t->game->illegal = "only legacies in the war pay, and only what they have";
        c->legacies[i].shards -= paid[i];
        due -= paid[i];
    }
    if (due != 0) t->game->illegal = "the legacies pay all that they can";
}

static void split_from_the_top(citadel *c, unsigned army, int due) {
    for (; due > 0; due--) {
        int most = __builtin_ctz(army);
        for (unsigned rest = army & (army - 1); rest; rest &= rest - 1)
            if (c->legacies[__builtin_ctz(rest)].shards > c->legacies[most].shards)
                most = __builtin_ctz(rest);
        c->legacies[most].shards--;
    }
}

/* Returns what the legacies paid. */
static int wound(const turn *t, citadel *c, unsigned army, int damage) {
    int cover = 0;
    for (unsigned rest = army; rest; rest &= rest - 1)
        cover += c->legacies[__builtin_ctz(rest)].shards;
    const int due = damage < cover ? damage : cover;
    if (t->s->seats[c->seat].raider)
        split_from_the_top(c, army, due);
    else
        split_as_told(t, c, army, due);
    for (unsigned rest = army; rest; rest &= rest - 1) {
        const unsigned gone = c->legacies[__builtin_ctz(rest)].shards == 0;
        c->alive &= ~(gone << __builtin_ctz(rest));
        t->game->metrics[LOST + c->seat] += (int)gone;
    }
    return due;
}

/* Returns a bit for the winner's seat, or 0 for a tie. */
static unsigned wage_war(const turn *t, citadel *attacker, unsigned army, citadel *defender) {
    int32_t *metrics = t->game->metrics;
    citadel *const sides[2] = {attacker, defender};
    const unsigned armies[2] = {army, choose_defenders(t, defender)};
    int scores[2] = {0, armies[1] ? 0 : roll(t, 1, 0, t->s->undefended_dice)};
    defender->untasked &= ~armies[1];
    metrics[WARS]++;
    metrics[UNDEFENDED] += !armies[1];
    for (int side = 0; side < 2; side++)
        for (unsigned rest = armies[side]; rest; rest &= rest - 1)
            scores[side] += sides[side]->legacies[__builtin_ctz(rest)].war +
                            roll(t, side, __builtin_ctz(rest), t->s->war_dice);
    hire_laborers(t, sides, armies, scores);
    if (scores[0] == scores[1]) return 0;

    const int losing = scores[0] > scores[1], damage = abs(scores[0] - scores[1]);
    citadel *loser = sides[losing], *winner = sides[!losing];
    const int paid = armies[losing] ? wound(t, loser, armies[losing], damage) : 0;
    const int plunder = damage - paid < loser->bank ? damage - paid : loser->bank;
    loser->bank -= plunder;
    winner->bank += paid + plunder;
    metrics[DAMAGE] += damage;
    metrics[PLUNDER] += plunder;
    metrics[ATTACKS_WON] += losing;
    metrics[WON + winner->seat]++;
    metrics[SPOILS + winner->seat] += paid + plunder;
    return 1U << winner->seat;
}

static unsigned take_turn(const turn *t, citadel *own, citadel *next) {
    own->untasked = own->alive;
    if (!own->alive) return 0;
    unsigned tasked = 0;
    const int action = choose_action(t, own, &tasked);
    own->untasked &= ~tasked;
    if (action == WAR) return wage_war(t, own, tasked, next);
    int crop = 0;
    for (; tasked; tasked &= tasked - 1)
        crop += own->legacies[__builtin_ctz(tasked)].harvest +
                roll(t, 0, __builtin_ctz(tasked), t->s->harvest_dice);
    own->bank += crop;
    t->game->metrics[HARVESTED + own->seat] += crop;
    return 0;
}

static unsigned play_campaign(turn *t, citadel *citadels) {
    const int players = t->s->players;
    for (int round = 0; round < t->s->rounds; round++)
        for (int seat = 0; seat < players; seat++) {
            t->round = round;
            t->seat = seat;
            take_turn(t, &citadels[seat], &citadels[seat + 1 < players ? seat + 1 : 0]);
        }
    unsigned richest = 0;
    for (int seat = 0, most = -1; seat < players; seat++) {
        if (citadels[seat].bank > most) most = citadels[seat].bank, richest = 0;
        if (citadels[seat].bank == most) richest |= 1U << seat;
    }
    return richest;
}

static void play(const void *memory, ref_game *game) {
    const setup *s = memory;
    citadel citadels[SEATS];
    memset(game->metrics, 0, (size_t)(s->owners + s->legacy_rows) * sizeof game->metrics[0]);
    deal(s, game, 0, &citadels[0]);
    deal(s, game, 1, &citadels[1]);
    for (int seat = 2; seat < s->players; seat++) deal(s, game, seat, &citadels[seat]);
    turn t = {s, game, 0, 0};
    game->capped = false;
    game->winners =
        s->campaign ? play_campaign(&t, citadels) : take_turn(&t, &citadels[0], &citadels[1]);
    for (int seat = 0; seat < s->players; seat++) game->metrics[BANK + seat] = citadels[seat].bank;
}

const ref_rules ref_fantos = {
    .game = "fantos",
    .agents = (const char *const[]){"raider", NULL},
    .workloads = (const ref_workload[]){{"war", "fantos :raider"},
                                        {"campaign", "fantos mode=campaign :raider"},
                                        {0}},
    .setup_size = sizeof(setup),
    .configure = configure,
    .metric_place = metric_place,
    .play = play,
};
