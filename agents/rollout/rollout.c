/* One step of look-ahead over a base agent (Tesauro and Galperin, 1996). Challengers to the base
 * agent's move are thinned out by successive halving (Karnin, Koren and Somekh, 2013), and the last
 * one meets that move on fresh dice, so that a lucky start does not count. */
#include "agents/rollout/rollout.h"

#include "engine/state/state.h"
#include <math.h>

enum { MOST_CANDIDATES = 64, BASE_SAMPLES = 24, CHANGES_TRIED = 160, FEWEST_GAMES = 2 };
enum { MOST_EFFORT = PO_MOST_ROLLOUTS * 2 };

typedef struct {
    po_strategy *base;
    po_goal goal;
    int effort;
    double caution;
} rollout_plan;

typedef struct {
    const rollout_plan *plan;
    po_rollouts *rollouts;
    size_t width;
    po_move_list legal;
    int32_t *candidates; /* the first is the base agent's */
    int count;
    double *scores;
} searcher;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    rollout_plan *plan = shared;
    const po_scenario *scenario = po_strategy_of(setup)->scenario;
    const po_values *values = setup->values;
    PO_TRY(po_require_imagining(scenario, "rollout", error));
    PO_TRY(po_goal_of_agent(scenario, values, &plan->goal, error));
    plan->effort = po_int(values, "effort");
    plan->caution = po_real(values, "caution");
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = PO_SEED_DRAWS;
    const char *base =
        po_is_set(values, "base") ? po_text(values, "base") : scenario->library->default_agent;
    return po_strategy_create(scenario, base, &plan->base, error);
}

static void release(void *plan) {
    po_strategy_free(((rollout_plan *)plan)->base);
}

static void close_searcher(void *worker) {
    searcher *own = worker;
    po_rollouts_free(own->rollouts);
    free(own->legal.at);
    g_free(own->candidates);
    g_free(own->scores);
    g_free(own);
}

static po_status open_searcher(const void *shared, void **worker, po_error *error) {
    const rollout_plan *plan = shared;
    searcher *own = *worker = g_new0(searcher, 1);
    own->plan = plan;
    own->width = po_move_width(&plan->base->scenario->schema);
    own->candidates = g_new0(int32_t, (MOST_CANDIDATES + 1) * own->width);
    own->scores = g_new0(double, (size_t)plan->effort + FEWEST_GAMES * MOST_CANDIDATES);
    return po_rollouts_create(plan->base, plan->goal, po_isa_best(), &own->rollouts, error);
}

static int32_t *candidate(const searcher *own, int number) {
    return own->candidates + (size_t)number * own->width;
}

static void add_candidate(searcher *own, const int32_t *move) {
    const size_t size = own->width * sizeof *move;
    for (int other = 0; other < own->count; other++)
        if (memcmp(candidate(own, other), move, size) == 0) return;
    if (own->count < MOST_CANDIDATES) memmove(candidate(own, own->count++), move, size);
}

static po_status gather_candidates(searcher *own, const po_state *real, uint64_t seed,
                                   po_error *error) {
    const bool listed = own->legal.count <= MOST_CANDIDATES * own->width;
    const int samples = listed ? 1 : BASE_SAMPLES;
    PO_TRY(po_rollouts_base_moves(own->rollouts, samples, own->candidates, error));
    own->count = 0;
    for (int sample = 0; sample < samples; sample++) add_candidate(own, candidate(own, sample));
    for (size_t at = 0; listed && at < own->legal.count; at += own->width)
        add_candidate(own, own->legal.at + at);

    const int sampled = own->count;
    for (int change = 0; !listed && change < CHANGES_TRIED && own->count < MOST_CANDIDATES;
         change++) {
        int32_t *move = candidate(own, own->count);
        memcpy(move, candidate(own, change % sampled), own->width * sizeof *move);
        po_state_vary_move(real, po_mix(seed + (uint64_t)change), move);
        add_candidate(own, move);
    }
    return PO_OK;
}

typedef struct {
    const int32_t *move;
    double total;
} challenger;

static int compare_challengers(const void *first, const void *second) {
    const challenger *a = first, *b = second;
    if (a->total != b->total) return a->total > b->total ? -1 : 1;
    return (a->move > b->move) - (a->move < b->move);
}

static int at_least_a_few(int games) {
    return games < FEWEST_GAMES ? FEWEST_GAMES : games;
}

static po_status find_challenger(searcher *own, int effort, const int32_t **best, po_error *error) {
    challenger field[MOST_CANDIDATES] = {{0}};
    int left = own->count - 1, rounds = 0;
    for (int i = 0; i < left; i++) field[i].move = candidate(own, i + 1);
    while (1 << rounds < left) rounds++;
    for (; rounds > 0; rounds--, left = (left + 1) / 2) {
        const int32_t *moves[MOST_CANDIDATES];
        const int games = at_least_a_few(effort / rounds / left);
        effort -= games * left;
        for (int i = 0; i < left; i++) moves[i] = field[i].move;
        PO_TRY(po_rollouts_play(own->rollouts, moves, left, games, own->scores, error));
        for (int i = 0; i < left; i++)
            for (int game = 0; game < games; game++)
                field[i].total += own->scores[i * games + game];
        qsort(field, (size_t)left, sizeof *field, compare_challengers);
    }
    *best = field[0].move;
    return PO_OK;
}

/* Whether the second move's paired lead is more than `caution` standard errors. */
static bool clearly_better(const double *scores, int games, double caution) {
    double sum = 0, squares = 0;
    for (int game = 0; game < games; game++) {
        double lead = scores[games + game] - scores[game];
        sum += lead;
        squares += lead * lead;
    }
    return sum > caution * sqrt(fmax(0, squares - sum * sum / games));
}

static po_status choose(searcher *own, const int32_t **move, po_error *error) {
    const int effort = own->plan->effort, halving = own->count > 2 ? effort * 2 / 3 : 0;
    const int games = at_least_a_few((effort - halving) / 2);
    const int32_t *finalists[2] = {candidate(own, 0), NULL};
    *move = finalists[0];
    if (own->count == 1) return PO_OK;
    PO_TRY(find_challenger(own, halving, &finalists[1], error));
    PO_TRY(po_rollouts_play(own->rollouts, finalists, 2, games, own->scores, error));
    *move = finalists[clearly_better(own->scores, games, own->plan->caution)];
    return PO_OK;
}

static po_status decide(const void *plan, const po_turn *turn) {
    (void)plan;
    searcher *own = turn->worker;
    po_state real = {0};
    if (!po_turn_next_state(turn, &real)) return PO_OK;
    PO_TRY(po_state_legal_moves(&real, MOST_CANDIDATES, &own->legal, turn->error));
    const int32_t *move = own->legal.at;
    if (own->legal.count > own->width) {
        const uint64_t seed = po_turn_seed(turn);
        PO_TRY(po_rollouts_begin(own->rollouts, &real, seed, turn->error));
        PO_TRY(gather_candidates(own, &real, seed, turn->error));
        PO_TRY(choose(own, &move, turn->error));
    }
    po_turn_answer(turn, &real, move);
    return PO_OK;
}

static const po_parameter parameters[] = {
    {"base", PO_TEXT, NULL,
     .help = "the agent that plays every seat of the imagined games; unless set, the default"},
    {"effort", PO_INT, "1000", 4, MOST_EFFORT, .step = 500,
     .help = "imagined games for each decision, shared among the candidate moves"},
    {"caution", PO_REAL, "0.5", 0, 5, .step = 0.25,
     .help = "standard errors by which a move must beat the base agent's own"},
    PO_GOAL_PARAMETERS,
    {0},
};

const po_agent po_rollout_agent = {
    .size = sizeof(po_agent),
    .name = "rollout",
    .help = "tries its moves in imagined games that a base agent plays out, and takes the best",
    .parameters = parameters,
    .plan_size = sizeof(rollout_plan),
    .configure = configure,
    .decide = decide,
    .release = release,
    .open = open_searcher,
    .close = close_searcher,
    .slowness = 1000,
    .traits = &(const po_agent_traits){.samples_games = true, .inner_agent = "base"},
};
