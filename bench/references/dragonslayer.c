#include "bench/references/reference.h"

enum { RECORDED, RANDOM, ASCENDING, DESCENDING, COVER };
enum { CHOOSE_DIE, CHOOSE_REROLL };
enum { ANY_PIECE, ONLY_DYING, NOBODY };
enum { FIGHTS, ROUNDS, INSTANT_WINS, REROLLS, POINTS = REROLLS + 3, METRICS = POINTS + 3 };

static const char *const agent_names[] = {"random", "ascending", "descending", "cover", NULL};

typedef struct {
    int kind;
    bool rerolls;
    double factor;
} agent;

typedef struct {
    bool match, both_score;
    int players, pieces, dice, sides[2][8];
    int head_start, points_to_win, instant_win, reroll, max_fights;
    int edge[3], points[3];
    agent agents[3];
} setup;

typedef struct {
    int number, round;
    int seat[3], total[3];
    unsigned hand[3];
    bool alive[3];
} fight;

static void configure(void *memory, const ref_scenario *scenario) {
    setup *s = memory;
    const po_values *values = scenario->values;
    s->match = strcmp(po_text(values, "mode"), "match") == 0;
    s->both_score = strcmp(po_text(values, "both_survive"), "both") == 0;
    s->players = po_int(values, "players");
    s->pieces = s->players == 3 || po_int(values, "knave") ? 3 : 2;
    s->dice = ref_read_sorted(values, "dice", s->sides[0]);
    ref_read_sorted(values, po_is_set(values, "knight_dice") ? "knight_dice" : "dice", s->sides[1]);
    s->head_start = po_int(values, "head_start");
    s->points_to_win = po_int(values, "points_to_win");
    s->instant_win = s->match ? po_int(values, "instant_win") : 0;
    s->reroll = s->match ? po_int(values, "reroll") : NOBODY;
    s->max_fights = po_int(values, "max_fights");
    for (const ref_grant *grant = scenario->grants;
         grant < scenario->grants + scenario->grant_count; grant++)
        (strcmp(grant->thing, "edge") == 0 ? s->edge : s->points)[grant->seat]++;
    for (int seat = 0; seat < s->players; seat++) {
        const po_values *own = scenario->agents[seat].values;
        if (scenario->agents[seat].name)
            s->agents[seat] =
                (agent){RANDOM + ref_place_in(agent_names, scenario->agents[seat].name),
                        po_int(own, "reroll") == 1, po_real(own, "factor")};
    }
}

static int metric_place(const void *memory, const char *name) {
    static const char *const whole[] = {"fights", "rounds", "instant_wins", NULL};
    static const char *const by_seat[] = {"rerolls", "points", NULL};
    (void)memory;
    int family = ref_place_in(by_seat, name);
    return family < 0 ? ref_place_in(whole, name) : REROLLS + family * 3 + ref_seat_of(name);
}

REF_INLINE int step_of(const setup *s, const fight *f, int piece) {
    return f->round + (piece == s->players ? 8 : 0);
}

REF_INLINE int covering_die(const setup *s, const fight *f, int piece, double factor) {
    int rival = f->total[0];
    if (piece == 0)
        rival =
            f->alive[1] && (!f->alive[2] || f->total[1] > f->total[2]) ? f->total[1] : f->total[2];
    const double needed = factor * (rival - f->total[piece]) - 1e-9;
    int too_small = 0;
    for (int die = 0; die < s->dice; die++) too_small += s->sides[piece > 0][die] < needed;
    const unsigned hand = f->hand[piece], enough = hand >> too_small << too_small;
    return __builtin_ctz(enough | 1U << (31 - __builtin_clz(hand)));
}

REF_INLINE int choose_die(const setup *s, const fight *f, int piece, ref_game *game) {
    const agent *player = &s->agents[f->seat[piece]];
    unsigned hand = f->hand[piece];
    if (player->kind == ASCENDING) return __builtin_ctz(hand);
    if (player->kind == DESCENDING) return 31 - __builtin_clz(hand);
    if (player->kind == COVER) return covering_die(s, f, piece, player->factor);
    if (player->kind == RANDOM) {
        int skipped = ref_seat_below(game, f->seat[piece], CHOOSE_DIE, f->number,
                                     step_of(s, f, piece), (uint32_t)(s->dice - f->round));
        while (skipped--) hand &= hand - 1;
        return __builtin_ctz(hand);
    }
    int die = ref_move(game, f->seat[piece], CHOOSE_DIE)[0];
    if (!(hand >> die & 1)) game->illegal = "a die is used once in a fight";
    return die;
}

REF_INLINE bool takes_reroll(const setup *s, const fight *f, int piece, int roll, ref_game *game) {
    int seat = f->seat[piece];
    if (s->reroll == NOBODY || game->metrics[POINTS + seat] == 0) return false;
    bool dying = piece > 0 && f->total[piece] + roll < f->total[0];
    if (s->reroll == ONLY_DYING && !dying) return false;
    if (s->agents[seat].kind == RECORDED) return ref_move(game, seat, CHOOSE_REROLL)[0];
    if (s->agents[seat].kind == RANDOM)
        return ref_seat_below(game, seat, CHOOSE_REROLL, f->number, step_of(s, f, piece), 2);
    return s->agents[seat].rerolls && dying;
}

REF_INLINE void take_turn(const setup *s, fight *f, int piece, ref_game *game) {
    int die = choose_die(s, f, piece, game), slot = f->round * 3 + piece;
    uint32_t sides = (uint32_t)s->sides[piece > 0][die];
    int roll = 1 + ref_below(game, f->number, slot, sides);
    if (takes_reroll(s, f, piece, roll, game)) {
        roll = 1 + ref_below(game, f->number, 24 + slot, sides);
        game->metrics[POINTS + f->seat[piece]]--;
        game->metrics[REROLLS + f->seat[piece]]++;
    }
    f->hand[piece] &= ~(1U << die);
    f->total[piece] += roll;
    f->alive[piece] = f->total[piece] >= f->total[0];
}

REF_INLINE unsigned scoring_survivors(const setup *s, const fight *f) {
    unsigned scorers = 0;
    for (int piece = 1; piece < 3; piece++)
        if (f->alive[piece] &&
            (s->both_score || !f->alive[3 - piece] || f->total[piece] >= f->total[3 - piece]))
            scorers |= 1U << f->seat[piece];
    return scorers;
}

/* Returns the seats that score; none after an instant win. */
static unsigned play_fight(const setup *s, int number, int dragon, ref_game *game) {
    fight f = {.number = number};
#pragma GCC unroll 3
    for (int piece = 0, seat = dragon; piece < 3; piece++) {
        if (piece > 0 && piece < s->players) seat = seat + 1 == s->players ? 0 : seat + 1;
        f.seat[piece] = seat;
        f.total[piece] = s->edge[seat] + (piece ? s->head_start : 0);
        f.hand[piece] = (1U << s->dice) - 1;
        f.alive[piece] = piece < s->pieces;
    }
    for (; f.round < s->dice; f.round++) {
        game->metrics[ROUNDS]++;
#pragma GCC unroll 3
        for (int piece = 0; piece < 3; piece++) {
            if (!f.alive[piece]) continue;
            take_turn(s, &f, piece, game);
            if (!s->instant_win || f.total[piece] < s->instant_win) continue;
            game->metrics[INSTANT_WINS] = 1;
            game->winners = 1U << f.seat[piece];
            return 0;
        }
        if (!f.alive[1] && !f.alive[2]) return 1U << dragon;
    }
    return scoring_survivors(s, &f);
}

static void play(const void *memory, ref_game *game) {
    const setup *s = memory;
    memset(game->metrics, 0, METRICS * sizeof game->metrics[0]);
    memcpy(game->metrics + POINTS, s->points, sizeof s->points);
    game->winners = 0;
    game->capped = false;
    for (int dragon = 0; !game->winners && !game->capped;
         dragon = dragon + 1 == s->players ? 0 : dragon + 1) {
        unsigned scorers = play_fight(s, game->metrics[FIGHTS]++, dragon, game);
        if (!s->match) game->winners = scorers;
        for (int seat = 0; s->match && seat < s->players; seat++)
            if (scorers >> seat & 1 && ++game->metrics[POINTS + seat] >= s->points_to_win)
                game->winners |= 1U << seat;
        game->capped = !game->winners && game->metrics[FIGHTS] == s->max_fights;
    }
}

const ref_rules ref_dragonslayer = {
    .game = "dragonslayer",
    .agents = agent_names,
    .workloads = (const ref_workload[]){{"A", "dragonslayer mode=fight :ascending"},
                                        {"B", "dragonslayer mode=fight 1:random :cover"},
                                        {"match", "dragonslayer :cover"},
                                        {0}},
    .setup_size = sizeof(setup),
    .configure = configure,
    .metric_place = metric_place,
    .play = play,
};
