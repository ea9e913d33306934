#include "engine/state/rounds.h"

#include "engine/state/internal.h"

typedef struct {
    const po_round_log *log;
    const po_state *state;
    GArray *values;
} logger;

static void note_round(po_stage *stage, void *context) {
    const logger *own = context;
    const int standing = stage->state_column + stage->scenario->schema.layout.standing;
    for (int i = 0; i < own->log->count; i++) {
        const int32_t value =
            own->log->first == PO_STANDING
                ? po_lane_get(stage->kernels, po_stage_column(stage, standing + i), 0)
                : po_state_outcome(own->state, own->log->first + i);
        g_array_append_val(own->values, value);
    }
}

/* Without it a compiled script would go on without an observer. */
static void pass_decision(po_stage *stage, void *context) {
    (void)stage, (void)context;
}

static void forget_game(po_stage *stage, void *context) {
    (void)stage;
    g_array_set_size(((logger *)context)->values, 0);
}

po_status po_log_rounds(const po_scenario *scenario, uint64_t seed, po_round_log *log,
                        po_error *error) {
    po_state *state = NULL;
    PO_TRY(po_state_create(scenario, (po_state_options){0}, &state, error));
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(int32_t));
    g_autofree int32_t *outcomes = g_new(int32_t, (size_t)scenario->schema.outcome_count);
    logger own = {log, state, values};
    const po_stage_observer observer = {.round_ends = note_round,
                                        .decided = pass_decision,
                                        .restarts = forget_game,
                                        .context = &own};
    state->stage->observer = &observer;
    state->stage->batch.watched = true;
    po_status status = PO_OK;
    uint64_t game = 0;
    do {
        forget_game(state->stage, &own);
        po_state_seed(state, seed, game++);
        status = po_state_play_game(state, outcomes, error);
    } while (status == PO_OK &&
             log->take(log, (const void *)values->data, (int)values->len / log->count, outcomes));
    po_state_free(state);
    return status;
}
