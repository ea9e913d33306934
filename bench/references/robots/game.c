#include "bench/references/robots/robots.h"

enum { RING_SLOT, BRACKET_SLOT, BUDGET_SLOTS, MOST_POINTS = 300 };

static int roll_budget(const setup *s, int seat, ref_game *game) {
    if (s->budget > 0) return s->budget;
    int sum = 0, slot = BUDGET_SLOTS + seat, dice = s->team[seat].dice;
    for (; dice >= 2; dice -= 2, slot += s->teams) {
        int roll = ref_below(game, 0, slot, s->budget_dice.results);
        sum += s->budget_dice.first[roll] + s->budget_dice.second[roll];
    }
    return dice ? sum + 1 + ref_below(game, 0, slot, (uint32_t)s->budget_die) : sum;
}

static unsigned build_by_weights(const setup *s, const team *t, int points, int *spent) {
    unsigned bought = 0;
    for (int i = 0; i < t->wanted_count; i++) {
        int feature = t->wanted[i];
        if (t->granted >> feature & 1 || s->cost[feature] > points - (s->base_hp == 0)) continue;
        bought |= 1U << feature;
        points -= s->cost[feature];
    }
    int largest = OFFENSE;
    spent[DURABILITY] = points;
    for (int i = OFFENSE; i < ATTRIBUTES; i++) {
        spent[i] = t->weight_sum ? points * t->weight[i] / t->weight_sum : 0;
        spent[DURABILITY] -= spent[i];
        if (spent[i] > spent[largest]) largest = i;
    }
    if (s->base_hp + spent[DURABILITY] == 0) {
        spent[largest]--;
        spent[DURABILITY]++;
    }
    return bought;
}

static unsigned build_as_recorded(const setup *s, int seat, int points, int *spent,
                                  ref_game *game) {
    const int *move = ref_move(game, seat, BUILD_DECISION);
    unsigned bought = 0;
    for (int feature = 0; feature < FEATURES; feature++) {
        if (move[feature] != 0 && move[feature] != 1) game->illegal = "a feature at most once";
        bought |= (unsigned)(move[feature] & 1) << feature;
        points -= move[feature] * s->cost[feature];
    }
    for (int i = 0; i < ATTRIBUTES; i++) {
        points -= spent[i] = move[FEATURES + i];
        if (spent[i] < 0) game->illegal = "no negative attribute";
    }
    if (points < 0) game->illegal = "the budget";
    if (bought & s->team[seat].granted) game->illegal = "a granted feature is not bought";
    if (s->base_hp + spent[DURABILITY] < 1) game->illegal = "at least 1 HP";
    return bought;
}

static design build(const setup *s, int seat, ref_game *game) {
    const team *t = &s->team[seat];
    int points = (game->metrics[SEATS + 2 * seat] = roll_budget(s, seat, game)) - t->price;
    int spent[ATTRIBUTES];
    if (points < 1) points = s->base_hp == 0;
    if (points > MOST_POINTS) points = MOST_POINTS;
    unsigned features =
        t->granted | (t->agent == RECORDED ? build_as_recorded(s, seat, points, spent, game)
                                           : build_by_weights(s, t, points, spent));
    for (unsigned rest = features; rest; rest &= rest - 1)
        game->metrics[OWNERS + __builtin_ctz(rest)] |= 1 << seat;
    game->metrics[SEATS + 2 * seat + 1] = 0;
    return (design){seat,
                    s->base_hp + spent[DURABILITY] + t->bonus[DURABILITY],
                    spent[OFFENSE] + t->bonus[OFFENSE],
                    spent[DEFENSE] + t->bonus[DEFENSE],
                    spent[MANEUVER] + t->bonus[MANEUVER],
                    features};
}

typedef struct {
    const setup *s;
    ref_game *game;
    const design *robots;
    int losers[REF_MOST_SEATS]; /* of the winners' bracket, in the order of their defeats */
} event;

static int meet(event *e, int one, int other) {
    int winner = robots_battle(e->s, &e->robots[one < other ? one : other],
                               &e->robots[one < other ? other : one], e->game);
    e->game->metrics[SEATS + 2 * winner + 1]++;
    return winner;
}

static int play_winners_bracket(event *e) {
    int left[REF_MOST_SEATS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int *loser = e->losers;
    for (int count = e->s->teams / 2; count > 0; count /= 2)
        for (int i = 0; i < count; i++) {
            int one = left[2 * i], other = left[2 * i + 1];
            left[i] = meet(e, one, other);
            *loser++ = one + other - left[i];
        }
    return left[0];
}

static int play_losers_bracket(event *e) {
    int *left = e->losers;
    const int *fallen = e->losers + e->s->teams / 2;
    for (int count = e->s->teams / 4, stage = 0; count > 0; fallen += count, count /= 2, stage++) {
        for (int i = 0; i < count; i++) left[i] = meet(e, left[2 * i], left[2 * i + 1]);
        for (int i = 0; i < count; i++)
            left[i] = meet(e, left[i], fallen[stage % 2 ? i : count - 1 - i]);
    }
    return left[0];
}

static int richest_wins(const setup *s, const int32_t *metrics, int winner) {
    int most = 0, with_most = 0;
    for (int seat = 0; seat < s->teams; seat++) {
        int budget = metrics[SEATS + 2 * seat];
        with_most = budget > most ? 1 : with_most + (budget == most);
        most = budget > most ? budget : most;
    }
    return with_most > 1 ? REF_MISSING : metrics[SEATS + 2 * winner] == most;
}

static void play(const void *memory, ref_game *game) {
    const setup *s = memory;
    int32_t *metrics = game->metrics;
    design robots[REF_MOST_SEATS];
    event e = {.s = s, .game = game, .robots = robots};
    memset(metrics, 0, WINNER_BY_RING * sizeof *metrics);
    metrics[RING] = s->ring < 0 ? ref_below(game, 0, RING_SLOT, RINGS) : s->ring;
    if (!s->duel)
        metrics[BRACKET] = s->bracket < 0 ? ref_below(game, 0, BRACKET_SLOT, 2) : s->bracket;
    for (int seat = 0; seat < s->teams; seat++) robots[seat] = build(s, seat, game);

    int winner = play_winners_bracket(&e);
    if (metrics[BRACKET] == 1) {
        int challenger = play_losers_bracket(&e);
        if (meet(&e, winner, challenger) == challenger) winner = meet(&e, winner, challenger);
    }
    game->winners = 1U << winner;
    game->capped = metrics[CAPPED_BATTLES] > 0;
    metrics[RICHEST_WINS] = richest_wins(s, metrics, winner);
    if (s->ring >= 0) return;
    for (int place = WINNER_BY_RING; place < SEATS; place++) metrics[place] = REF_MISSING;
    metrics[WINNER_BY_RING + metrics[RING]] = winner;
    metrics[ROUNDS_BY_RING + metrics[RING]] = metrics[ROUNDS];
}

const ref_rules ref_robots = {
    .game = "robots",
    .agents = (const char *const[]){"brawler", "flailer", NULL},
    .workloads = (const ref_workload[]){{"tournament", "robots :brawler"},
                                        {"duel", "robots mode=duel 1:brawler 2:flailer"},
                                        {"brawlers", "robots mode=duel :brawler"},
                                        {0}},
    .setup_size = sizeof(setup),
    .configure = robots_configure,
    .metric_place = robots_metric_place,
    .play = play,
};
