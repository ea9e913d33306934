#include "agents/rollout/fork.h"

#include "solvers/position.h"
#include <string.h>

struct po_fork {
    po_stage *stage;
    po_goal goal;
    const po_stage *real;
    int seat;
    po_bytes saved;
    uint64_t seed, rounds;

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
} errand;

po_status po_fork_create(po_strategy *base, po_goal goal, po_isa isa, po_fork **fork,
                         po_error *error) {
    po_fork *made = calloc(1, sizeof *made);
    if (!made) return PO_FAIL(error, "out of memory");
    po_strategy *seats[PO_MAX_SEATS];
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) seats[seat] = base;
    made->goal = goal;
    po_status status = po_stage_create(base->scenario, seats, isa, &made->stage, error);
    if (status == PO_OK)
        *fork = made;
    else
        free(made);
    return status;
}

void po_fork_free(po_fork *fork) {
    if (!fork) return;
    po_stage_free(fork->stage);
    free(fork->saved.at);
    free(fork);
}

po_status po_fork_begin(po_fork *fork, const po_stage *real, uint64_t seed, po_error *error) {
    fork->real = real;
    fork->seat = po_asked_seat(real, 0);
    fork->seed = seed;
    fork->rounds = 0;
    fork->saved.count = 0;
    fork->stage->imagined = true;
    fork->stage->abandon = real->abandon;
    return real->game->save ? po_save_game(real, &fork->saved, error) : PO_OK;
}

static void fill_column(const po_stage *stage, void *column, const void *lane) {
    const size_t size = (size_t)stage->kernels->lane_bytes, total = size * (size_t)stage->lanes;
    memcpy(column, lane, size);
    for (size_t done = size; done < total; done *= 2)
        memcpy((char *)column + done, column, done < total - done ? done : total - done);
}

/* The notes stay at 0: the real ones are other agents', and secret. */
static po_status copy_position(po_fork *fork, po_error *error) {
    po_stage *stage = fork->stage;
    const po_stage *real = fork->real;
    if (stage->game->restore)
        PO_TRY(stage->game->restore(stage->scenario->rules, &stage->batch, fork->saved.at,
                                    fork->saved.count, error));
    memcpy(stage->cursor, real->cursor, PO_CURSOR_BYTES);
    for (const int *kept = stage->kept; kept < stage->kept + stage->kept_count; kept++) {
        const bool of_game = *kept >= stage->state_column;
        if (!of_game && (*kept >= PO_ENGINE_COLUMNS || *kept == PO_COLUMN_TICKET)) continue;
        const void *lane = po_stage_column(
            real, of_game ? *kept - stage->state_column + real->state_column : *kept);
        if (po_lane_get(real->kernels, lane, 0) != 0 || stage->game->restore)
            fill_column(stage, po_stage_column(stage, *kept), lane);
    }
    return PO_OK;
}

static po_status set_up(po_fork *fork, const errand *task, int first, int lanes, po_error *error) {
    po_stage *stage = fork->stage;
    po_stage_start(stage, 0, lanes);
    PO_TRY(copy_position(fork, error));
    void *tickets = po_stage_column(stage, PO_COLUMN_TICKET);
    for (int lane = 0, game = first % task->games; lane < lanes; lane++) {
        po_lane_set(stage->kernels, tickets, lane, game);
        fork->trial[lane] = first + lane;
        fork->moved[lane] = false;
        if (++game == task->games) game = 0;
    }
    fork->unmoved = lanes;
    po_stage_resize(stage, lanes);
    if (stage->game->redraw) stage->game->redraw(stage->scenario->rules, &stage->batch, fork->seat);
    po_stage_ask(stage);
    return PO_OK;
}

/* After a sealed decision was turned back, other seats may come first. */
static void take_own_turn(po_fork *fork, const errand *task) {
    po_stage *stage = fork->stage;
    const size_t width = po_move_width(&stage->scenario->schema);
    if (stage->ask.decision != fork->real->ask.decision) return;
    for (int lane = 0; lane < stage->lanes; lane++) {
        if (fork->moved[lane] || !po_lane_get(stage->kernels, stage->ask.who, lane) ||
            po_asked_seat(stage, lane) != fork->seat)
            continue;
        if (task->moves)
            po_move_put(stage, stage->ask.move, lane, task->moves[fork->trial[lane] / task->games]);
        else
            po_move_get(stage, lane, task->base_moves + (size_t)fork->trial[lane] * width);
        fork->moved[lane] = true;
        fork->unmoved--;
    }
}

static double score_of(const po_fork *fork, int lane) {
    const po_stage *stage = fork->stage;
    const int outcome = fork->goal.outcome;
    int32_t value =
        po_outcome_value(&stage->scenario->schema, stage->kernels, outcome,
                         po_lane_get(stage->kernels, po_stage_outcome(stage, outcome), lane));
    if (outcome == PO_OUTCOME_WINNERS) return po_win_share(value, fork->seat);
    if (value == PO_NOT_RECORDED) return 0;
    return fork->goal.minimize ? -(double)value : value;
}

/* Scores the finished games, and closes up the others. */
static void collect(po_fork *fork, const errand *task, bool all_over) {
    po_stage *stage = fork->stage;
    po_selection staying = {0};
    if (!all_over) stage->kernels->select_lanes(stage->batch.playing, true, stage->lanes, &staying);
    if (staying.count == stage->lanes) return;
    for (int lane = 0, kept = 0; lane < stage->lanes; lane++) {
        if (kept < staying.count && staying.lanes[kept] == lane) {
            fork->trial[kept] = fork->trial[lane];
            fork->moved[kept++] = fork->moved[lane];
        } else if (task->scores) {
            task->scores[fork->trial[lane]] = score_of(fork, lane);
        }
    }
    po_stage_keep(stage, &staying);
}

static po_status play_batch(po_fork *fork, const errand *task, po_error *error) {
    po_stage *stage = fork->stage;
    for (po_step step = PO_ASK; !stage->failed; step = po_stage_advance(stage)) {
        if (step != PO_ASK)
            collect(fork, task, step == PO_DONE);
        else if (stage->kernels->any(stage->ask.who, stage->batch.vectors) &&
                 po_stage_decide(stage) && fork->unmoved > 0)
            take_own_turn(fork, task);
        if (stage->failed) break;
        if (stage->lanes > 0 && (task->scores || fork->unmoved > 0)) continue;
        if (fork->unmoved == 0) return PO_OK;
        return PO_FAIL(error, "after its redraw, %s did not ask seat %d again", stage->game->name,
                       fork->seat + 1);
    }
    return PO_FAIL(error, "in an imagined game, %s", stage->error.message);
}

static po_status run_errand(po_fork *fork, const errand *task, po_error *error) {
    const int capacity = fork->stage->capacity;
    fork->stage->key = po_key_from_seed(fork->seed ^ po_mix(++fork->rounds));
    for (int first = 0; first < task->trials; first += capacity) {
        int left = task->trials - first;
        PO_TRY(set_up(fork, task, first, left < capacity ? left : capacity, error));
        PO_TRY(play_batch(fork, task, error));
    }
    return PO_OK;
}

po_status po_fork_ask_base(po_fork *fork, int count, int32_t *moves, po_error *error) {
    return run_errand(fork, &(errand){count, count, .base_moves = moves}, error);
}

po_status po_fork_play(po_fork *fork, const int32_t *const *moves, int move_count, int games,
                       double *scores, po_error *error) {
    return run_errand(fork, &(errand){games, games * move_count, .moves = moves, .scores = scores},
                      error);
}
