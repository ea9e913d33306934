/* What the files of engine/state share. Nothing else includes it. */
#ifndef ENGINE_STATE_INTERNAL_H
#define ENGINE_STATE_INTERNAL_H

#include "engine/play/stage.h"
#include "engine/state/state.h"

enum { PO_MOST_DRAWS = 1024 };

typedef struct {
    po_address address;
    int n, value, next; /* `next` is the next possible value, or n */
} po_drawn;

/* The rules cannot stop in the middle of a step. So chance is explored by running the step again
 * and again, with its first draws fixed. These are the draws of one such run. */
typedef struct {
    po_drawn draws[PO_MOST_DRAWS];
    int fixed, count;
    double probability;
    double share; /* the part of all the runs that this one stands for, if all were as long */
    /* Past a negligible probability, or PO_MOST_DRAWS, draws go one random way, so that "roll
     * until" ends. `unexplored` adds up the probability of the runs that were `cut` so. */
    double unexplored;
    bool cut;
    bool entangled; /* one address was drawn from in two different ways */
    uint64_t random;
} po_draw_path;

typedef struct po_stepper {
    po_state_options options;
    size_t column_bytes; /* of all columns, which on one lane lie side by side */
    bool restored;       /* since the last reset */
    po_fingerprint recall[PO_MAX_SEATS];
    po_bytes before; /* a snapshot from just before the step that is being run */
    po_move_list legal;
    int32_t *move;

    /* At chance's turn the stage stands before the step, with the move made. */
    int paused_at;        /* the turn that the step began from */
    po_fingerprint since; /* the move, and the draws that are fixed */
    int outcomes;         /* of the first draw that is not fixed */
    double *odds;         /* NULL if the outcomes are equally likely */

    po_draw_path rules, agent;
} po_stepper;

static inline int po_asked_seat(const po_stage *stage, int lane) {
    return stage->ask.seats ? po_lane_get(stage->kernels, stage->ask.seats, lane) : stage->ask.seat;
}

static inline int po_fields_asked(const po_stage *stage) {
    return stage->scenario->schema.decisions[stage->ask.decision].field_count;
}

/* Writes a move into one lane of `columns`. */
static inline void po_move_put(const po_stage *stage, void *columns, int lane,
                               const int32_t *move) {
    for (int field = 0, fields = po_fields_asked(stage); field < fields; field++)
        po_lane_set(stage->kernels, po_column_at(stage->kernels, columns, field), lane,
                    move[field]);
}

/* The turn at which the stage stands. */
static inline int po_paused_at(const po_state *state) {
    return state->turn == PO_AT_CHANCE ? state->stepper->paused_at : state->turn;
}

static inline bool po_is_under_way(int turn) {
    return turn != PO_AT_START && turn != PO_AT_END;
}

static inline po_status po_stage_status(const po_stage *stage, po_error *error) {
    return stage->failed ? PO_FAIL(error, "%s", stage->error.message) : PO_OK;
}

static inline po_status po_require_seat(const po_state *state, po_error *error) {
    return state->turn >= 0 ? PO_OK : PO_REFUSE(error, "it is no seat's turn");
}

static inline po_status po_require_redraw(const po_scenario *scenario, po_error *error) {
    if (!scenario->schema.layout.hidden || scenario->game->redraw) return PO_OK;
    return PO_REFUSE(error, "%s hides something from a seat, and cannot draw it anew%s",
                     scenario->game->name, po_hidden_advice(scenario));
}

/* po_state_payoff in whole units. */
static inline double po_lane_score(const po_stage *stage, int lane, po_goal goal, int seat) {
    goal = po_goal_of_seat(goal, seat);
    const int32_t value =
        po_outcome_value(&stage->scenario->schema, stage->kernels, goal.outcome,
                         po_lane_get(stage->kernels, po_stage_outcome(stage, goal.outcome), lane));
    if (goal.outcome == PO_OUTCOME_WINNERS) return po_win_share(value, seat);
    if (value == PO_NOT_RECORDED) return 0;
    return goal.minimize ? -(double)value : value;
}

/* Sets the turn from what po_stage_advance returned. */
static inline po_status po_state_arrive(po_state *state, po_step step, po_error *error) {
    const po_stage *stage = state->stage;
    if (step == PO_STOPPED) return PO_FAIL(error, "%s", stage->error.message);
    const bool ended = step == PO_DONE || !po_lane_get(stage->kernels, stage->batch.playing, 0);
    state->turn = ended ? PO_AT_END : step == PO_LAP ? PO_AT_LAP : po_asked_seat(stage, 0);
    return PO_OK;
}

/* Restores only the stage: the columns, the cursor and what the game saved. */
static inline po_status po_state_rewind(const po_state *state, const po_snapshot *to,
                                        po_error *error) {
    po_stage *stage = state->stage;
    const size_t columns = state->stepper->column_bytes;
    if (stage->game->restore && po_is_under_way(to->paused_at))
        PO_TRY(stage->game->restore(stage->scenario->rules, &stage->batch,
                                    (const uint8_t *)(to + 1) + columns, to->game_size, error));
    memcpy(stage->cursor, to->cursor, PO_CURSOR_BYTES);
    memcpy(stage->columns, to + 1, columns);
    stage->batch.shortcuts = 0;
    stage->epoch++;
    return PO_OK;
}

/* snapshot.c: appends what a game with state outside its columns saves. */
po_status po_save_game(const po_stage *stage, po_bytes *to, po_error *error);
/* Puts one game in all lanes of a stage that was just started. `saved` is from po_save_game. The
 * notes stay at 0, since the real ones are other agents', and secret. */
po_status po_stage_fill(po_stage *stage, const po_state *from, const po_bytes *saved,
                        po_error *error);

/* state.c: runs the rules up to the next turn. `move` is the one that was just put, if any. */
po_status po_state_run(po_state *state, const int32_t *move, po_error *error);

/* successors.c: a po_dice_override with the stepper as its context. It follows the fixed draws,
 * notes the first other one, and lets the rest fall at random. */
int po_find_open_draw(void *context, const po_address *address, int n, const double *odds);

/* moves.c: reads the pending move, which is legal. */
void po_move_get(po_stage *stage, int lane, int32_t *move);
/* Reads the pending move's columns as they are. They may be part of the position, so whatever
 * only tries moves out puts them back. */
void po_move_peek(const po_state *state, int32_t *move);
/* Appends the legal values of each field, with the earlier fields as in `move`, or else lowest. */
po_fingerprint po_append_domains(po_fingerprint key, const po_state *state, const int32_t *move);

/* Changes each field as little as it takes. */
void po_move_make_legal(const po_state *state, int32_t *move);

/* imagine.c */

/* A stage for imagined games, with `base` in every seat. */
po_status po_imagined_stage(po_strategy *base, po_isa isa, po_stage **stage, po_error *error);

/* Zero it, and in the end g_free `items`. */
typedef struct {
    void *items;
    int count;
} po_view_hasher;

/* Of the pending decision, the seat's view and its legal moves. Unlike an information key, it costs
 * a script no replay, and may differ between releases. */
uint64_t po_hash_view(po_view_hasher *hasher, const po_state *state);
/* Two faults of a game's redraw. */
po_status po_fail_for_changed_view(const po_state *state, po_error *error);
po_status po_fail_for_lost_turn(const po_state *from, po_error *error);

/* view.c: adds the present decision and this answer to the seat's recall. */
po_status po_state_remember(po_state *state, const int32_t *move, po_error *error);

#endif
