#include "agents/learning/trainee.h"

#include <math.h>

enum {
    STEP_DECISIONS = 512,
    FEWEST_STEP_DECISIONS = 16,
    ENOUGH_STEPS = 4000,
    ROWS_A_DECISION = 16
};
enum { FEWEST_STEP_GAMES = 4, MOST_STEP_GAMES = 2048, ROWS_A_TASK = 256 };

static const float FIRST_RATE = 0.003F, FIRST_ENTROPY = 0.1F, LAST_ENTROPY = 0.002F;
static const float LAMBDA = 0.9F, VALUE_WEIGHT = 0.5F, MAGNET_WEIGHT = 0.5F;
static const float LARGEST_ADVANTAGE = 10;
/* An imitator keeps this chance of other moves, so that it can still find better ones. */
static const float DOUBT = 0.05F;
/* Shares of the schedule. */
static const float MAGNET_MEMORY = 0.02F, OPENING = 0.12F, GUIDANCE = 0.4F, HEAD_START = 0.25F;

static float share_done(const po_trainee *trainee) {
    return fminf((float)trainee->progress.decisions / (float)trainee->progress.length, 1);
}

static bool is_opening(const po_trainee *trainee, po_opening opening) {
    return trainee->progress.opening == (int32_t)opening && share_done(trainee) < OPENING;
}

static float reward(const po_trainee *trainee, const po_state *end, int seat) {
    const po_course *course = trainee->course;
    const po_calibration *known = &course->calibration;
    double scaled = (po_practice_payoff(&course->plan, end, seat) - known->payoff.mean) *
                    known->payoff.per_deviation;
    if (trainee->progress.opening == PO_OPENS_WITH_GUIDE && share_done(trainee) < GUIDANCE) {
        const int guide = trainee->progress.guide / 2;
        const po_payoff_scale scale = known->guide_scales[guide];
        const double value =
            po_state_payoff(end, po_guide_goal(course, known->guides[guide]), seat);
        /* It is bounded, so that a win is always worth more. */
        const double z = (value - scale.mean) * scale.per_deviation / 4;
        scaled += (trainee->progress.guide % 2 ? -z : z) / (1 + fabs(z)) *
                  (1 - share_done(trainee) / GUIDANCE);
    }
    return (float)scaled;
}

/* The aim is the advantage of the move taken, plus entropy, less the distance from the magnet. */
static void slopes_of_play(const po_trainee *trainee, const po_choice_made *choice, float advantage,
                           float *slopes) {
    const int count = choice->question.moves.count;
    const float *chances = choice->chances, *logs = choice->logs,
                *magnet_logs = choice->magnet_logs;
    float mean_cost = 0;
    for (int move = 0; move < count; move++) {
        slopes[move] =
            trainee->entropy * logs[move] + MAGNET_WEIGHT * (logs[move] - magnet_logs[move]);
        mean_cost += chances[move] * slopes[move];
    }
    for (int move = 0; move < count; move++)
        slopes[move] = chances[move] * (mean_cost - slopes[move] - advantage);
    slopes[choice->taken] += advantage;
}

static void slopes_of_imitation(const po_choice_made *choice, float *slopes) {
    const int count = choice->question.moves.count;
    for (int move = 0; move < count; move++)
        slopes[move] = DOUBT / (float)count - choice->chances[move];
    slopes[choice->taken] += 1 - DOUBT;
}

/* Generalized advantage estimation, back along each seat's own choices. */
static void learn_from(po_trainee *trainee, int part, const po_practice_result *game,
                       float *scratch) {
    const po_net_kernels *kernels = po_net_kernels_for(trainee->course->plan.isa);
    const float unit = 1 / sqrtf(trainee->progress.squared_advantage + 1e-4F);
    const bool imitates = is_opening(trainee, PO_OPENS_BY_IMITATION);
    po_net_row later = {0};
    float targets[PO_MAX_SEATS], squares = 0;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++)
        targets[seat] = game->seats >> seat & 1 ? reward(trainee, game->end, seat) : 0;
    for (int i = game->choice_count - 1; i >= 0; i--) {
        const po_choice_made *choice = &game->choices[i];
        const float advantage = targets[choice->seat] - choice->thought.value;
        targets[choice->seat] = choice->thought.value + LAMBDA * advantage;
        squares += advantage * advantage;
        if (imitates)
            slopes_of_imitation(choice, scratch);
        else
            slopes_of_play(trainee, choice,
                           po_bound(advantage * unit, -LARGEST_ADVANTAGE, LARGEST_ADVANTAGE),
                           scratch);
        kernels->differentiate(trainee->step.weights, &choice->question, &choice->thought, scratch,
                               VALUE_WEIGHT *
                                   po_bound(advantage, -LARGEST_ADVANTAGE, LARGEST_ADVANTAGE),
                               &later, trainee->gradients[part]);
    }
    trainee->parts[part].squared_advantages += squares;
    trainee->parts[part].choices += (uint64_t)game->choice_count;
    trainee->parts[part].decisions += (uint64_t)MAX(game->decisions, 1);
}

static po_status play_part(po_trainee *trainee, int part, int thread, po_error *error) {
    po_course *course = trainee->course;
    const int parts = trainee->step.part_count;
    for (int i = trainee->games * part / parts; i < trainee->games * (part + 1) / parts; i++) {
        const uint64_t number = trainee->progress.games + (uint64_t)i;
        const int seating = is_opening(trainee, PO_OPENS_BY_IMITATION) ? PO_TEACHER_IN_ALL
                            : is_opening(trainee, PO_OPENS_BY_SELF_PLAY)
                                ? PO_LEARNER_IN_ALL
                                : po_course_seating(course, number);
        const po_practice_game game = {seating, trainee->progress.seed, number,
                                       trainee->step.weights, .magnet = trainee->step.magnet};
        po_practice_result result;
        PO_TRY(po_course_play(course, thread, &game, &result, error));
        learn_from(trainee, part, &result, po_practice_scratch(course->practices[thread]));
    }
    return PO_OK;
}

static po_status work(po_phased_job *job, int task, int thread, po_error *error) {
    po_trainee *trainee = (po_trainee *)job;
    if (trainee->is_playing) return play_part(trainee, task, thread, error);
    po_net_kernels_for(trainee->course->plan.isa)
        ->climb(&trainee->step, task * ROWS_A_TASK,
                MIN((task + 1) * ROWS_A_TASK, trainee->course->lexicon->row_count));
    return PO_OK;
}

/* From 0 to 1, as the rate and the entropy fall. */
static float cooling(const po_trainee *trainee) {
    const float first = trainee->progress.opening == PO_OPENS_WITH_START ? HEAD_START : 0;
    return first + (1 - first) * share_done(trainee);
}

/* A short schedule takes smaller steps, to have enough of them; but a step visits every row. */
static float step_decisions(const po_trainee *trainee) {
    const int fewest =
        MAX(trainee->course->lexicon->row_count / ROWS_A_DECISION, FEWEST_STEP_DECISIONS);
    return po_bound((float)trainee->progress.length / ENOUGH_STEPS, (float)fewest, STEP_DECISIONS);
}

static int begin_playing(po_trainee *trainee) {
    trainee->games =
        (int)po_bound(ceilf(step_decisions(trainee) / trainee->progress.decisions_a_game),
                      FEWEST_STEP_GAMES, MOST_STEP_GAMES);
    trainee->entropy =
        FIRST_ENTROPY * po_net_exp(cooling(trainee) * po_net_log(LAST_ENTROPY / FIRST_ENTROPY));
    memset(trainee->parts, 0, sizeof trainee->parts);
    return trainee->step.part_count = MIN(trainee->games, PO_STEP_PARTS);
}

static int begin_climbing(po_trainee *trainee) {
    po_trainee_progress *progress = &trainee->progress;
    uint64_t decisions = 0, choices = 0;
    float squares = 0;
    for (int part = 0; part < trainee->step.part_count; part++) {
        decisions += trainee->parts[part].decisions;
        choices += trainee->parts[part].choices;
        squares += trainee->parts[part].squared_advantages;
    }
    progress->mean_bias *= progress->mean_bias > 1e-9F ? PO_ADAM_MEAN_DECAY : 0;
    progress->square_bias *= progress->square_bias > 1e-9F ? PO_ADAM_SQUARE_DECAY : 0;
    trainee->step.scale = 1 / (float)MAX(choices, 1);
    trainee->step.rate = FIRST_RATE * (1 - cooling(trainee)) * sqrtf(1 - progress->square_bias) /
                         (1 - progress->mean_bias);
    trainee->step.pull = fminf((float)decisions / (MAGNET_MEMORY * (float)progress->length), 1);
    progress->squared_advantage +=
        (squares * trainee->step.scale - progress->squared_advantage) / 10;
    progress->decisions_a_game +=
        ((float)decisions / (float)trainee->games - progress->decisions_a_game) / 10;
    progress->decisions += decisions;
    progress->games += (uint64_t)trainee->games;
    trainee->course->decisions_made += decisions;
    return (trainee->course->lexicon->row_count + ROWS_A_TASK - 1) / ROWS_A_TASK;
}

static int advance(po_phased_job *job) {
    po_trainee *trainee = (po_trainee *)job;
    if (trainee->is_playing) {
        trainee->is_playing = false;
        return begin_climbing(trainee);
    }
    trainee->is_playing = trainee->progress.decisions < trainee->goal;
    return trainee->is_playing ? begin_playing(trainee) : 0;
}

static void scatter(po_net_row *row, uint64_t seed) {
    for (uint64_t i = 0; i < PO_NET_WIDTH; i++)
        row->at[i] = (float)(po_mix(seed + i * 0x9E3779B97F4A7C15) >> 40) * 0x1p-24F - 0.5F;
}

/* Inputs start at random and outputs at 0. Keys that are new to a policy change nothing at first.
 */
static void set_first_weights(po_trainee *trainee) {
    const po_lexicon *lexicon = trainee->course->lexicon;
    const po_network *start = trainee->course->plan.start;
    po_net_row *weights = trainee->step.weights;
    if (start) memcpy(weights, start->weights, (size_t)start->lexicon->row_count * sizeof *weights);
    for (int key = 0; !start && key < lexicon->key_count; key++) {
        const po_key_form *form = &lexicon->keys[key];
        for (int i = 0; !form->is_of_move && i < po_key_rows(form); i++)
            scatter(weights + lexicon->first_rows[key] + i,
                    po_mix(po_mix(trainee->progress.seed ^ form->hash) + (uint64_t)i));
    }
    memcpy(trainee->step.magnet, weights, (size_t)lexicon->row_count * sizeof *weights);
}

po_trainee *po_trainee_new(po_course *course, po_trainee_progress progress) {
    const int rows = course->lexicon->row_count;
    po_trainee *trainee = g_new(po_trainee, 1);
    po_net_row *arrays = po_net_rows_new(PO_TRAINEE_ARRAYS * rows);
    progress.decisions_a_game = (float)course->calibration.decisions_a_game;
    progress.squared_advantage = progress.mean_bias = progress.square_bias = 1;
    *trainee = (po_trainee){
        {advance, work},
        .course = course,
        .progress = progress,
        .step = {arrays, arrays + rows, arrays + 2L * rows, arrays + 3L * rows, trainee->gradients},
        .arrays = arrays};
    for (int part = 0; part < PO_STEP_PARTS; part++)
        trainee->gradients[part] =
            (po_net_gradient){po_net_rows_new(rows), g_malloc0((size_t)rows)};
    set_first_weights(trainee);
    return trainee;
}

void po_trainee_free(po_trainee *trainee) {
    if (!trainee) return;
    for (int part = 0; part < PO_STEP_PARTS; part++) {
        g_aligned_free(trainee->gradients[part].rows);
        g_free(trainee->gradients[part].touched);
    }
    g_aligned_free(trainee->arrays);
    g_free(trainee);
}
