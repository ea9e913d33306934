#include "agents/policy/learned.h"

#include "agents/network/encoder.h"
#include "agents/policy/kind.h"

typedef struct {
    po_network network;
    const po_schema *schema;
} network_plan;

typedef struct {
    po_chooser chooser;
    const po_net_kernels *kernels;
    const po_net_row *weights;
    po_encoder *encoder;
    const po_turn *turn;
    po_state state;
    po_net_row sum;
    float chances[PO_MOST_OFFERED], logs[PO_MOST_OFFERED];
    double odds[PO_MOST_OFFERED];
} network_player;

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    network_plan *plan = shared;
    const po_policy_agent *policy = po_policy_of(setup);
    PO_TRY(po_policy_check_game(setup, error));
    plan->schema = setup->schema;
    po_network_declare_draws(setup);
    return po_network_read(policy->agent.name, policy->file.body, &plan->network, error);
}

static int choose(po_chooser *chooser, const po_net_question *question, int field, int taken) {
    (void)taken;
    network_player *player = (network_player *)chooser;
    po_net_thought thought;
    player->kernels->think(player->weights, question, &player->sum, &thought, player->chances,
                           player->logs);
    return po_network_draw(player->turn, &player->state, field, question->moves.count,
                           player->chances, player->odds);
}

static po_status open_player(const void *shared, void **worker, po_error *error) {
    (void)error;
    const network_plan *plan = shared;
    network_player *player = *worker = g_new0(network_player, 1);
    player->chooser.choose = choose;
    player->kernels = po_net_kernels_for(po_isa_best());
    player->weights = plan->network.weights;
    player->encoder = po_encoder_new(plan->schema, plan->network.lexicon, NULL);
    return PO_OK;
}

static void close_player(void *worker) {
    po_encoder_free(((network_player *)worker)->encoder);
    g_free(worker);
}

static po_status decide(const void *shared, const po_turn *turn) {
    network_player *player = turn->worker;
    int32_t *move = g_newa(int32_t, po_move_width(((const network_plan *)shared)->schema));
    player->turn = turn;
    for (player->state = (po_state){0}; po_turn_next_state(turn, &player->state);) {
        PO_TRY(po_encoder_choose(player->encoder, &player->state, &player->chooser, move,
                                 turn->error));
        po_turn_answer(turn, &player->state, move);
    }
    return PO_OK;
}

static void release(void *plan) {
    po_network_release(&((network_plan *)plan)->network);
}

const po_agent po_network_agent = {
    .size = sizeof(po_agent),
    .name = "network",
    .help = "plays by a network that learn has saved",
    .parameters = (const po_parameter[]){PO_POLICY_GAME_PARAMETER, {0}},
    .plan_size = sizeof(network_plan),
    .configure = configure,
    .decide = decide,
    .release = release,
    .open = open_player,
    .close = close_player,
    .slowness = 100,
};

const po_network *po_network_of(const po_strategy *strategy) {
    if (strategy->code.by_isa[PO_ISA_SCALAR]->decide != decide) return NULL;
    return &((const network_plan *)strategy->plan)->network;
}
