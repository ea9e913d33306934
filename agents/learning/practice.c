#include "agents/learning/practice.h"

#include "agents/network/encoder.h"
#include "engine/state/walk.h"
#include "solvers/equilibrium/sequence_form.h"

enum { FIRST_ROOM = 1 << 18, MOST_KEPT_BYTES = 1 << 26 };

struct po_practice {
    po_chooser chooser, counter;
    po_game_follower follower;
    const po_training_plan *plan;
    const po_net_kernels *kernels;
    po_encoder *encoder, *census_encoder;
    po_strategy learner;
    po_state *states[PO_SEATINGS];

    /* The game in hand. */
    const po_practice_game *game;
    unsigned seats;
    int decisions;
    int followed, counted, counted_choices; /* for a census: this time through, and in all */
    GArray *choices;
    GPtrArray *full_blocks; /* of memory that the choices point into */
    char *block;
    size_t room, used, kept_bytes;
    po_status status; /* of following it */
    po_error error;

    /* The decision in hand. */
    const po_turn *turn;
    const po_state *state;
    po_net_row sum, magnet_sum;
    float chances[PO_MOST_OFFERED], logs[PO_MOST_OFFERED];
    double odds[PO_MOST_OFFERED];
};

#define PRACTICE_OF(pointer, member) \
    ((po_practice *)(void *)((char *)(pointer)-offsetof(po_practice, member)))

static const void *kept(po_practice *practice, const void *items, size_t count, size_t size) {
    size *= count;
    if (practice->used + size > practice->room) {
        g_ptr_array_add(practice->full_blocks, practice->block);
        practice->room = 2 * MAX(practice->room, size);
        practice->block = g_malloc(practice->room);
        practice->used = 0;
    }
    practice->used += size;
    practice->kept_bytes += size;
    return memcpy(practice->block + practice->used - size, items, size);
}

static void keep_inputs(po_practice *practice, po_net_inputs *inputs) {
    inputs->at = kept(practice, inputs->at, (size_t)inputs->count, sizeof *inputs->at);
}

static void keep(po_practice *practice, po_choice_made *choice) {
    po_net_moves *moves = &choice->question.moves;
    const size_t count = (size_t)moves->count;
    po_net_thought unused;
    choice->chances = kept(practice, practice->chances, count, sizeof(float));
    choice->logs = kept(practice, practice->logs, count, sizeof(float));
    practice->kernels->think(practice->game->magnet, &choice->question, &practice->magnet_sum,
                             &unused, practice->chances, practice->logs);
    choice->magnet_logs = kept(practice, practice->logs, count, sizeof(float));
    keep_inputs(practice, &choice->question.lasting);
    keep_inputs(practice, &choice->question.own);
    moves->rows = kept(practice, moves->rows, (size_t)moves->row_count, sizeof *moves->rows);
    moves->terms = kept(practice, moves->terms, moves->ends[count - 1], sizeof *moves->terms);
    moves->ends = kept(practice, moves->ends, count, sizeof *moves->ends);
    g_array_append_vals(practice->choices, choice, 1);
}

static int choose(po_chooser *chooser, const po_net_question *question, int field, int taken) {
    po_practice *practice = PRACTICE_OF(chooser, chooser);
    const po_practice_game *game = practice->game;
    const po_state *state = practice->state;
    const int count = question->moves.count;
    if (!game->weights)
        return taken < 0 ? po_turn_draw(practice->turn, state, field, count, NULL) : taken;
    const bool is_rival = game->rival && state->turn != game->own_seat;
    po_choice_made choice;
    practice->decisions++;
    practice->kernels->think(is_rival ? game->rival : game->weights, question, &practice->sum,
                             &choice.thought, practice->chances, practice->logs);
    if (taken < 0)
        taken =
            po_network_draw(practice->turn, state, field, count, practice->chances, practice->odds);
    choice.question = *question;
    choice.seat = state->turn;
    choice.taken = taken;
    if (game->magnet && practice->kept_bytes < MOST_KEPT_BYTES) keep(practice, &choice);
    return taken;
}

static int count_choice(po_chooser *chooser, const po_net_question *question, int field,
                        int taken) {
    (void)question, (void)field;
    PRACTICE_OF(chooser, counter)->counted_choices++;
    return taken;
}

static po_status decide(const void *plan, const po_turn *turn) {
    po_practice *practice = (po_practice *)plan;
    int32_t *move = g_newa(int32_t, po_move_width(&practice->plan->scenario->schema));
    po_state state = {0};
    if (!po_turn_next_state(turn, &state)) return PO_OK;
    practice->turn = turn;
    practice->state = &state;
    const po_status status =
        po_encoder_choose(practice->encoder, &state, &practice->chooser, move, turn->error);
    practice->state = NULL;
    if (status == PO_OK) po_turn_answer(turn, &state, move);
    return status;
}

static void watch_teacher(po_game_follower *follower, const po_state *state, const int32_t *move) {
    po_practice *practice = PRACTICE_OF(follower, follower);
    if (practice->status != PO_OK || !(practice->seats >> state->turn & 1)) return;
    practice->state = state;
    practice->status =
        po_encoder_follow(practice->encoder, state, &practice->chooser, move, &practice->error);
}

/* A census cannot forget, so it passes over what it has seen of a game that begins again. */
static void take_census(po_game_follower *follower, const po_state *state, const int32_t *move) {
    po_practice *practice = PRACTICE_OF(follower, follower);
    if (practice->status != PO_OK || !(practice->seats >> state->turn & 1) ||
        practice->followed++ < practice->counted)
        return;
    practice->counted++;
    practice->status = po_encoder_follow(practice->census_encoder, state, &practice->counter, move,
                                         &practice->error);
}

static void forget_game(po_game_follower *follower) {
    po_practice *practice = PRACTICE_OF(follower, follower);
    g_array_set_size(practice->choices, 0);
    if (practice->full_blocks->len > 0) g_ptr_array_set_size(practice->full_blocks, 0);
    practice->used = practice->kept_bytes = 0;
    practice->decisions = practice->followed = 0;
}

po_practice *po_practice_new(const po_training_plan *plan) {
    static const po_agent learner = {sizeof(po_agent), "learner", .decide = decide};
    po_practice *practice = g_new0(po_practice, 1);
    practice->chooser.choose = choose;
    practice->counter.choose = count_choice;
    practice->follower.restarts = forget_game;
    practice->plan = plan;
    practice->kernels = po_net_kernels_for(plan->isa);
    practice->learner = (po_strategy){{.schema = &plan->scenario->schema},
                                      plan->scenario,
                                      {{[PO_ISA_SCALAR] = &learner}},
                                      "learner",
                                      .plan = practice};
    po_network_declare_draws(&practice->learner.setup);
    practice->choices = g_array_new(false, false, sizeof(po_choice_made));
    practice->full_blocks = g_ptr_array_new_with_free_func(g_free);
    practice->block = g_malloc(practice->room = FIRST_ROOM);
    return practice;
}

void po_practice_free(po_practice *practice) {
    if (!practice) return;
    for (int seating = 0; seating < PO_SEATINGS; seating++)
        po_state_free(practice->states[seating]);
    po_encoder_free(practice->encoder);
    po_encoder_free(practice->census_encoder);
    g_array_unref(practice->choices);
    g_ptr_array_unref(practice->full_blocks);
    g_free(practice->block);
    g_free(practice);
}

void po_practice_use(po_practice *practice, const po_lexicon *lexicon, po_key_census *census) {
    const po_schema *schema = &practice->plan->scenario->schema;
    po_encoder_free(practice->encoder);
    po_encoder_free(practice->census_encoder);
    practice->encoder = po_encoder_new(schema, lexicon, NULL);
    practice->census_encoder = census ? po_encoder_new(schema, NULL, census) : NULL;
}

static po_status seat_players(po_practice *practice, int seating, po_error *error) {
    const po_scenario *scenario = practice->plan->scenario;
    po_state **state = &practice->states[seating];
    if (seating == PO_TEACHER_IN_ALL)
        return po_state_create(practice->plan->teacher, (po_state_options){0}, state, error);
    po_strategy *agents[PO_MAX_SEATS];
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        agents[seat] = practice->seats >> seat & 1 ? &practice->learner : scenario->seats[seat];
    return po_state_create(scenario, (po_state_options){agents}, state, error);
}

po_status po_practice_play(po_practice *practice, const po_practice_game *game,
                           po_practice_result *result, po_error *error) {
    practice->game = game;
    practice->seats = game->seating < PO_MAX_SEATS ? 1U << game->seating : practice->plan->seats;
    if (!practice->states[game->seating]) PO_TRY(seat_players(practice, game->seating, error));
    po_state *state = practice->states[game->seating];
    practice->follower.decided = practice->census_encoder             ? take_census
                                 : game->seating == PO_TEACHER_IN_ALL ? watch_teacher
                                                                      : NULL;
    forget_game(&practice->follower);
    practice->counted = practice->counted_choices = 0;
    po_state_seed(state, game->seed, game->game);
    PO_TRY(po_state_follow_game(state, &practice->follower, error));
    if (practice->status != PO_OK) return PO_FAIL(error, "%s", practice->error.message);
    *result = (po_practice_result){
        state, practice->seats, (const void *)practice->choices->data, (int)practice->choices->len,
        practice->census_encoder ? practice->counted_choices : practice->decisions};
    return PO_OK;
}

float *po_practice_scratch(po_practice *practice) {
    return practice->chances;
}

double po_practice_payoff(const po_training_plan *plan, const po_state *end, int seat) {
    const po_layout *layout = &plan->scenario->schema.layout;
    if (plan->goal.outcome == PO_OUTCOME_WINNERS) {
        const bool is_won = po_state_outcome(end, PO_OUTCOME_WINNERS) != 0;
        if (layout->contest == PO_TOGETHER) return is_won;
        if (!is_won && po_shares_draws(layout)) return 0.5;
    }
    return po_state_payoff(end, plan->goal, seat);
}

int po_seat_in_turn(const po_training_plan *plan, uint64_t turn) {
    unsigned seats = plan->seats;
    for (turn %= (unsigned)__builtin_popcount(seats); turn > 0; turn--) seats &= seats - 1;
    return __builtin_ctz(seats);
}
