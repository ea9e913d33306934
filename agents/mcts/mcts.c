#include "agents/mcts/mcts.h"

#include "agents/mcts/search.h"

enum { MOST_EFFORT = 1000000 };

typedef struct {
    po_mcts_search *search;
    po_move_list legal;
} searcher;

/* A script's notes cannot be copied into an imagined game. */
static po_status create_base(const po_scenario *scenario, const po_values *values,
                             po_strategy **base, po_error *error) {
    if (po_is_set(values, "base"))
        return po_strategy_create(scenario, po_text(values, "base"), base, error);
    PO_TRY(po_strategy_create(scenario, scenario->library->default_agent, base, error));
    if (!(*base)->setup.notes || !(*base)->code.by_isa[PO_ISA_SCALAR]->open) return PO_OK;
    po_strategy_free(g_steal_pointer(base));
    return po_strategy_create(scenario, "random", base, error);
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    po_mcts_plan *plan = shared;
    const po_scenario *scenario = po_strategy_of(setup)->scenario;
    PO_TRY(po_require_imagining(scenario, "mcts", error));
    PO_TRY(po_goal_of_agent(scenario, setup->values, &plan->goal, error));
    plan->effort = po_int(setup->values, "effort");
    plan->exploration = po_real(setup->values, "exploration");
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = PO_SEED_DRAWS;
    return create_base(scenario, setup->values, &plan->base, error);
}

static void release(void *plan) {
    po_strategy_free(((po_mcts_plan *)plan)->base);
}

static void close_searcher(void *worker) {
    searcher *own = worker;
    po_mcts_search_free(own->search);
    free(own->legal.at);
    g_free(own);
}

static po_status open_searcher(const void *plan, void **worker, po_error *error) {
    searcher *own = *worker = g_new0(searcher, 1);
    return po_mcts_search_create(plan, &own->search, error);
}

static po_status decide(const void *plan, const po_turn *turn) {
    (void)plan;
    searcher *own = turn->worker;
    po_state real = {0};
    if (!po_turn_next_state(turn, &real)) return PO_OK;
    PO_TRY(po_state_legal_moves(&real, 1, &own->legal, turn->error));
    g_autofree po_mcts_move *moves = NULL;
    int count = 0;
    if (own->legal.count > po_state_move_width(&real))
        PO_TRY(po_mcts_search_run(own->search, &real, po_turn_seed(turn), &moves, &count,
                                  turn->error));
    po_turn_answer(turn, &real, count ? moves->move : own->legal.at);
    return PO_OK;
}

po_status po_mcts_rank_moves(const po_strategy *mcts, const po_state *state, uint64_t seed,
                             po_mcts_move **moves, int *count, po_error *error) {
    if (mcts->code.by_isa[PO_ISA_SCALAR]->decide != decide)
        return PO_REFUSE(error, "agent %s is not mcts", mcts->spec);
    po_mcts_search *search;
    po_status status = po_mcts_search_create(mcts->plan, &search, error);
    if (status == PO_OK) status = po_mcts_search_run(search, state, seed, moves, count, error);
    po_mcts_search_free(search);
    return status;
}

po_strategy *po_mcts_base(const po_strategy *mcts) {
    return ((const po_mcts_plan *)mcts->plan)->base;
}

static const po_parameter parameters[] = {
    {"base", PO_TEXT, NULL,
     .help = "the agent that plays every seat beyond the tree; unless set, the default"},
    {"effort", PO_INT, "3000", 1, MOST_EFFORT, .step = 500,
     .help = "imagined games for each decision"},
    {"exploration", PO_REAL, "1.4", 0, 10, .step = 0.2,
     .help = "how much it tries moves that have done worse so far"},
    PO_GOAL_PARAMETERS,
    {0},
};

const po_agent po_mcts_agent = {
    .size = sizeof(po_agent),
    .name = "mcts",
    .help = "grows a tree of every seat's best moves over imagined games, and so plans ahead",
    .parameters = parameters,
    .plan_size = sizeof(po_mcts_plan),
    .configure = configure,
    .decide = decide,
    .release = release,
    .open = open_searcher,
    .close = close_searcher,
    .slowness = 1000,
    .traits = &(const po_agent_traits){.samples_games = true, .inner_agent = "base"},
};
