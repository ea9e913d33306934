/* Making a state, and stepping it. */
#include "engine/state/internal.h"

po_status po_state_create(const po_scenario *scenario, po_state_options options, po_state **state,
                          po_error *error) {
    po_stage *stage;
    PO_TRY(po_require_snapshots(scenario, "be stepped through", error));
    PO_TRY(po_stage_create(scenario, options.agents, PO_ISA_SCALAR, &stage, error));
    stage->shows_views = true;
    po_stepper *own = g_new0(po_stepper, 1);
    own->options = options;
    own->column_bytes = (size_t)(stage->state_column + scenario->schema.layout.columns) *
                        stage->kernels->column_bytes;
    own->move = g_new0(int32_t, po_move_width(&scenario->schema));
    *state = g_new(po_state, 1);
    **state = (po_state){.stage = stage, .stepper = own};
    po_state_seed(*state, 0, 0);
    po_state_reset(*state);
    return PO_OK;
}

void po_state_free(po_state *state) {
    if (!state) return;
    po_stage_free(state->stage);
    free(state->stepper->before.at);
    free(state->stepper->legal.at);
    g_free(state->stepper->odds);
    g_free(state->stepper->move);
    g_free(state->stepper);
    g_free(state);
}

void po_state_reset(po_state *state) {
    po_stage_start(state->stage, 0, 1);
    state->stage->imagined = state->stepper->restored = false;
    state->turn = PO_AT_START;
    memset(state->stepper->recall, 0, sizeof state->stepper->recall);
}

void po_state_seed(po_state *state, uint64_t seed, uint64_t game) {
    state->stage->key = po_key_from_seed(seed);
    state->stage->page = game; /* its ticket is 0 */
    state->stage->epoch++;
}

bool po_turn_next_state(const po_turn *turn, po_state *state) {
    po_stage *stage = turn->stage;
    for (int lane = state->stage ? state->lane + 1 : 0; lane < stage->lanes; lane++) {
        if (!po_lane_get(stage->kernels, turn->who, lane)) continue;
        *state = (po_state){po_asked_seat(stage, lane), lane, stage};
        return true;
    }
    return false;
}

void po_turn_answer(const po_turn *turn, const po_state *state, const int32_t *move) {
    po_move_put(state->stage, turn->move, state->lane, move);
}

/* Runs one step of the rules. If it makes a draw that is not fixed yet, the step is undone, and it
 * is chance's turn. */
static po_status step_or_find_chance(po_state *state, po_error *error) {
    po_stepper *own = state->stepper;
    po_stage *stage = state->stage;
    own->before.count = 0;
    PO_TRY(po_state_save(state, &own->before, error));
    own->outcomes = own->rules.count = 0;
    own->rules.entangled = false;
    stage->dice_override = (po_dice_override){po_find_open_draw, own};
    const po_step step = po_stage_advance(stage);
    if (own->rules.entangled)
        return PO_FAIL(error, "%s draws from one slot in two different ways within a tick",
                       stage->game->name);
    if (!own->outcomes) {
        own->rules.fixed = 0;
        own->since = (po_fingerprint){0};
        return po_state_arrive(state, step, error);
    }
    stage->failed = false; /* after the open draw, which may yet fall another way */
    own->paused_at = state->turn;
    state->turn = PO_AT_CHANCE;
    return po_state_rewind(state, po_snapshot_at(&own->before, 0), error);
}

po_status po_state_run(po_state *state, const int32_t *move, po_error *error) {
    po_stepper *own = state->stepper;
    if (state->turn != PO_AT_CHANCE) {
        own->rules.fixed = 0;
        own->since = (po_fingerprint){0};
    }
    if (move)
        po_fingerprint_bytes(&own->since, 0, move,
                             po_move_width(&state->stage->scenario->schema) * sizeof *move);
    state->turn = po_paused_at(state);
    state->stage->dice_override.choose = NULL;
    do
        PO_TRY(own->options.explicit_chance
                   ? step_or_find_chance(state, error)
                   : po_state_arrive(state, po_stage_advance(state->stage), error));
    while (state->turn == PO_AT_LAP);
    return PO_OK;
}

po_status po_state_play_on(po_state *state, po_error *error) {
    const bool paused = state->turn == PO_AT_START || state->turn == PO_AT_LAP;
    return paused ? po_state_run(state, NULL, error) : PO_OK;
}

po_status po_state_play_game(po_state *state, int32_t *outcomes, po_error *error) {
    po_stage *stage = state->stage;
    const po_schema *schema = &stage->scenario->schema;
    po_state_reset(state);
    stage->dice_override.choose = NULL;
    stage->shows_views = false;
    po_status status;
    do status = po_state_arrive(state, po_stage_play_lap(stage), error);
    while (status == PO_OK && state->turn != PO_AT_END);
    stage->shows_views = true;
    for (int i = 0; outcomes && i < schema->outcome_count; i++)
        outcomes[i] = po_outcome_value(schema, stage->kernels, i,
                                       po_lane_get(stage->kernels, po_stage_outcome(stage, i), 0));
    return status;
}

po_status po_state_apply(po_state *state, const int32_t *move, po_error *error) {
    PO_TRY(po_require_seat(state, error));
    PO_TRY(po_move_check(state, move, error));
    if (state->stepper->options.recall) PO_TRY(po_state_remember(state, move, error));
    po_move_put(state->stage, state->stage->ask.move, 0, move);
    return po_state_run(state, move, error);
}

int po_state_chance_outcomes(const po_state *state) {
    return state->turn == PO_AT_CHANCE ? state->stepper->outcomes : 0;
}

double po_state_chance_probability(const po_state *state, int outcome) {
    if (outcome < 0 || outcome >= po_state_chance_outcomes(state)) return 0;
    const po_stepper *own = state->stepper;
    return own->odds ? own->odds[outcome] : 1.0 / own->outcomes;
}

po_status po_state_apply_chance(po_state *state, int outcome, po_error *error) {
    po_stepper *own = state->stepper;
    if (state->turn != PO_AT_CHANCE) return PO_REFUSE(error, "it is not chance's turn");
    if (!(po_state_chance_probability(state, outcome) > 0))
        return PO_REFUSE(error, "this draw cannot have the outcome %d", outcome);
    if (own->rules.fixed == PO_MOST_DRAWS - 1)
        return PO_REFUSE(error, "%s makes %d draws or more without a decision or a lap",
                         state->stage->game->name, PO_MOST_DRAWS);
    own->rules.draws[own->rules.fixed++].value = outcome;
    own->since = po_fingerprint_append(own->since, (uint64_t)outcome);
    return po_state_run(state, NULL, error);
}

po_status po_state_agent_move(po_state *state, int32_t *move, po_error *error) {
    PO_TRY(po_require_seat(state, error));
    po_stage *stage = state->stage;
    const po_seated_agent *seated = &stage->seated[stage->seated_at[state->turn]];
    if (state->stepper->restored && seated->strategy->setup.notes && seated->agent->open)
        return PO_REFUSE(error, "agent %s keeps notes that cannot be copied or restored",
                         seated->strategy->spec);
    po_move_peek(state, state->stepper->move);
    stage->dice_override.choose = NULL;
    if (!po_stage_decide(stage)) return po_stage_status(stage, error);
    po_move_get(stage, 0, move);
    po_move_put(stage, stage->ask.move, 0, state->stepper->move);
    return PO_OK;
}

int32_t po_state_outcome(const po_state *state, int outcome) {
    const po_stage *stage = state->stage;
    return po_outcome_value(
        &stage->scenario->schema, stage->kernels, outcome,
        po_lane_get(stage->kernels, po_stage_outcome(stage, outcome), state->lane));
}

double po_state_payoff(const po_state *state, po_goal goal, int seat) {
    const double score = po_lane_score(state->stage, state->lane, goal, seat);
    if (goal.outcome == PO_OUTCOME_WINNERS) return score / PO_WHOLE_WIN;
    return score * state->stage->scenario->schema.outcomes[goal.outcome].metric.step;
}
