/* Imagined games that go on from one state, as far as the deciding seat knows it. */
#include "engine/state/internal.h"

_Static_assert((int)PO_MOST_ROLLOUTS <= PO_PAGE_GAMES, "each imagined game needs a ticket");

struct po_rollouts {
    po_stage *stage;
    po_goal goal;
    po_state from;
    po_bytes saved;
    uint64_t seed, calls;
    po_view_hasher hasher;
    uint64_t view; /* at `from`, if the redraw is a script's */

    /* By lane. A trial is one move in one imagined game. */
    int trial[PO_MAX_LANES];
    bool moved[PO_MAX_LANES];
    int unmoved;
};

/* What one call asks for: the base agent's moves, or the scores of given ones. */
typedef struct {
    int games, trials;
    int32_t *base_moves;
    const int32_t *const *moves;
    double *scores;
} request;

po_status po_rollouts_create(po_strategy *base, po_goal goal, po_isa isa, po_rollouts **rollouts,
                             po_error *error) {
    po_stage *stage;
    PO_TRY(po_imagined_stage(base, isa, &stage, error));
    *rollouts = g_new0(po_rollouts, 1);
    (*rollouts)->stage = stage;
    (*rollouts)->goal = goal;
    return PO_OK;
}

void po_rollouts_free(po_rollouts *rollouts) {
    if (!rollouts) return;
    po_stage_free(rollouts->stage);
    free(rollouts->saved.at);
    g_free(rollouts->hasher.items);
    g_free(rollouts);
}

/* A game in C has a wide batch, whose lanes are too quick to check. */
static bool checks_redraw(const po_stage *stage) {
    return stage->game->redraw && po_replays_history(stage->scenario);
}

po_status po_rollouts_begin(po_rollouts *rollouts, const po_state *from, uint64_t seed,
                            po_error *error) {
    PO_TRY(po_require_seat(from, error));
    const po_stage *real = from->stage;
    rollouts->from = *from;
    rollouts->seed = seed;
    rollouts->calls = 0;
    if (checks_redraw(real)) rollouts->view = po_hash_view(&rollouts->hasher, from);
    rollouts->saved.count = 0;
    rollouts->stage->abandon = real->abandon;
    return real->game->save ? po_save_game(real, &rollouts->saved, error) : PO_OK;
}

static po_status set_up(po_rollouts *rollouts, const request *task, int first, int lanes,
                        po_error *error) {
    po_stage *stage = rollouts->stage;
    po_stage_start(stage, 0, lanes);
    PO_TRY(po_stage_fill(stage, &rollouts->from, &rollouts->saved, error));
    void *tickets = po_stage_column(stage, PO_COLUMN_TICKET);
    for (int lane = 0, game = first % task->games; lane < lanes; lane++) {
        po_lane_set(stage->kernels, tickets, lane, game);
        rollouts->trial[lane] = first + lane;
        rollouts->moved[lane] = false;
        if (++game == task->games) game = 0;
    }
    rollouts->unmoved = lanes;
    po_stage_resize(stage, lanes);
    if (stage->game->redraw)
        stage->game->redraw(stage->scenario->rules, &stage->batch, rollouts->from.turn);
    po_stage_ask(stage);
    return PO_OK;
}

static void check_view(po_rollouts *rollouts) {
    const po_state imagined = {rollouts->from.turn, 0, rollouts->stage};
    if (po_hash_view(&rollouts->hasher, &imagined) == rollouts->view) return;
    po_error error;
    po_fail_for_changed_view(&imagined, &error);
    po_stage_fail(rollouts->stage, -1, "%s", error.message);
}

/* A redraw restarts a sealed decision, so other seats may come first. */
static void take_own_turn(po_rollouts *rollouts, const request *task) {
    po_stage *stage = rollouts->stage;
    const size_t width = po_move_width(&stage->scenario->schema);
    if (stage->ask.decision != rollouts->from.stage->ask.decision) return;
    for (int lane = 0; lane < stage->lanes; lane++) {
        if (rollouts->moved[lane] || !po_lane_get(stage->kernels, stage->ask.who, lane) ||
            po_asked_seat(stage, lane) != rollouts->from.turn)
            continue;
        if (checks_redraw(stage)) check_view(rollouts);
        if (task->moves)
            po_move_put(stage, stage->ask.move, lane,
                        task->moves[rollouts->trial[lane] / task->games]);
        else
            po_move_get(stage, lane, task->base_moves + (size_t)rollouts->trial[lane] * width);
        rollouts->moved[lane] = true;
        rollouts->unmoved--;
    }
}

/* Scores the finished games, and closes up the others. */
static void collect(po_rollouts *rollouts, const request *task, bool all_over) {
    po_stage *stage = rollouts->stage;
    po_selection staying = {0};
    if (!all_over) stage->kernels->select_lanes(stage->batch.playing, true, stage->lanes, &staying);
    if (staying.count == stage->lanes) return;
    for (int lane = 0, kept = 0; lane < stage->lanes; lane++) {
        if (kept < staying.count && staying.lanes[kept] == lane) {
            rollouts->trial[kept] = rollouts->trial[lane];
            rollouts->moved[kept++] = rollouts->moved[lane];
        } else if (task->scores) {
            task->scores[rollouts->trial[lane]] =
                po_lane_score(stage, lane, rollouts->goal, rollouts->from.turn);
        }
    }
    po_stage_keep(stage, &staying);
}

static po_status play_batch(po_rollouts *rollouts, const request *task, po_error *error) {
    po_stage *stage = rollouts->stage;
    for (po_step step = PO_ASK; !stage->failed;
         step = rollouts->unmoved ? po_stage_advance(stage) : po_stage_play_lap(stage)) {
        if (step != PO_ASK)
            collect(rollouts, task, step == PO_DONE);
        else if (stage->kernels->any(stage->ask.who, stage->batch.vectors) &&
                 po_stage_decide(stage) && rollouts->unmoved > 0)
            take_own_turn(rollouts, task);
        if (stage->failed) break;
        if (stage->lanes > 0 && (task->scores || rollouts->unmoved > 0)) continue;
        if (rollouts->unmoved == 0) return PO_OK;
        return po_fail_for_lost_turn(&rollouts->from, error);
    }
    return PO_FAIL(error, "in an imagined game, %s", stage->error.message);
}

static po_status run_trials(po_rollouts *rollouts, const request *task, po_error *error) {
    const int capacity = rollouts->stage->capacity;
    rollouts->stage->key = po_key_from_seed(rollouts->seed ^ po_mix(++rollouts->calls));
    for (int first = 0; first < task->trials; first += capacity) {
        int left = task->trials - first;
        PO_TRY(set_up(rollouts, task, first, left < capacity ? left : capacity, error));
        PO_TRY(play_batch(rollouts, task, error));
    }
    return PO_OK;
}

po_status po_rollouts_base_moves(po_rollouts *rollouts, int count, int32_t *moves,
                                 po_error *error) {
    return run_trials(rollouts, &(request){count, count, .base_moves = moves}, error);
}

po_status po_rollouts_play(po_rollouts *rollouts, const int32_t *const *moves, int move_count,
                           int games, double *scores, po_error *error) {
    return run_trials(
        rollouts, &(request){games, games * move_count, .moves = moves, .scores = scores}, error);
}
