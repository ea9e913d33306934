/* Saving and restoring states. */
#include "engine/state/internal.h"

/* What a snapshot at chance's turn ends with, before the fixed draws themselves. */
typedef struct {
    po_fingerprint since;
    size_t fixed;
} chance_header;

po_status po_require_snapshots(const po_scenario *scenario, const char *purpose, po_error *error) {
    const po_game *game = scenario->game;
    if (!game->open || (game->save && game->restore)) return PO_OK;
    return PO_REFUSE(error, "%s cannot save and restore a position, so it cannot %s", game->name,
                     purpose);
}

/* It leaves 8 bytes of room for padding. */
po_status po_save_game(const po_stage *stage, po_bytes *to, po_error *error) {
    for (size_t size = 0;;) {
        PO_MAKE_ROOM(*to, size + 8, error);
        size_t room = to->capacity - to->count - 8;
        size = stage->game->save(&stage->batch, to->at + to->count, room);
        if (size > room) continue;
        to->count += size;
        return PO_OK;
    }
}

static po_status append(po_bytes *to, const void *bytes, size_t size, po_error *error) {
    PO_MAKE_ROOM(*to, size, error);
    memcpy(to->at + to->count, bytes, size);
    to->count += size;
    return PO_OK;
}

static size_t size_of_recall(const po_state *state) {
    const size_t seats = (size_t)state->stage->scenario->schema.layout.seats;
    return state->stepper->options.recall ? seats * sizeof(po_fingerprint) : 0;
}

static po_status save_recall_and_draws(const po_state *state, po_bytes *to, po_error *error) {
    const po_stepper *own = state->stepper;
    PO_TRY(append(to, own->recall, size_of_recall(state), error));
    if (state->turn != PO_AT_CHANCE) return PO_OK;
    const chance_header header = {own->since, (size_t)own->rules.fixed};
    PO_TRY(append(to, &header, sizeof header, error));
    return append(to, own->rules.draws, header.fixed * sizeof(po_drawn), error);
}

po_status po_state_save(const po_state *state, po_bytes *to, po_error *error) {
    const po_stage *stage = state->stage;
    const size_t start = to->count, columns = state->stepper->column_bytes;
    const int paused_at = po_paused_at(state);
    PO_MAKE_ROOM(*to, sizeof(po_snapshot) + columns + 8, error);
    const size_t game_start = to->count += sizeof(po_snapshot) + columns;
    if (stage->game->save && po_is_under_way(paused_at)) PO_TRY(po_save_game(stage, to, error));
    const size_t game_size = to->count - game_start;
    to->count += -to->count % 8;
    if (state->stepper->options.recall || state->turn == PO_AT_CHANCE)
        PO_TRY(save_recall_and_draws(state, to, error));
    po_snapshot *snapshot = (void *)(to->at + start);
    snapshot->size = (uint32_t)(to->count - start);
    snapshot->turn = state->turn;
    snapshot->game_size = (uint32_t)game_size;
    snapshot->paused_at = paused_at;
    memcpy(snapshot->cursor, stage->cursor, PO_CURSOR_BYTES);
    memcpy(snapshot + 1, stage->columns, columns);
    return PO_OK;
}

po_status po_snapshot_copy(const po_snapshot *snapshot, po_bytes *to, po_error *error) {
    return append(to, snapshot, snapshot->size, error);
}

static po_status restore_recall_and_draws(po_state *state, const po_snapshot *snapshot,
                                          po_error *error) {
    po_stepper *own = state->stepper;
    const size_t skipped = own->column_bytes + snapshot->game_size;
    const char *recall = (const char *)(snapshot + 1) + skipped + -skipped % 8;
    memcpy(own->recall, recall, size_of_recall(state));
    if (state->turn != PO_AT_CHANCE) return PO_OK;
    const chance_header *header = (const void *)(recall + size_of_recall(state));
    own->paused_at = snapshot->paused_at;
    own->since = header->since;
    own->rules.fixed = (int)header->fixed;
    memcpy(own->rules.draws, header + 1, header->fixed * sizeof(po_drawn));
    return po_state_run(state, NULL, error); /* which finds the open draw again */
}

po_status po_state_restore(po_state *state, const po_snapshot *snapshot, po_error *error) {
    state->stage->failed = false;
    state->stepper->restored = true;
    state->turn = snapshot->turn;
    PO_TRY(po_state_rewind(state, snapshot, error));
    if (state->turn >= 0) po_stage_ask(state->stage);
    if (!state->stepper->options.recall && state->turn != PO_AT_CHANCE) return PO_OK;
    return restore_recall_and_draws(state, snapshot, error);
}

static void fill_column(const po_stage *stage, void *column, const void *lane) {
    const size_t size = (size_t)stage->kernels->lane_bytes, total = size * (size_t)stage->lanes;
    memcpy(column, lane, size);
    for (size_t done = size; done < total; done *= 2)
        memcpy((char *)column + done, column, done < total - done ? done : total - done);
}

po_status po_stage_fill(po_stage *stage, const po_state *from, const po_bytes *saved,
                        po_error *error) {
    const po_stage *real = from->stage;
    const int offset = from->lane * real->kernels->lane_bytes;
    if (stage->game->restore)
        PO_TRY(stage->game->restore(stage->scenario->rules, &stage->batch, saved->at, saved->count,
                                    error));
    memcpy(stage->cursor, real->cursor, PO_CURSOR_BYTES);
    for (const int *kept = stage->kept; kept < stage->kept + stage->kept_count; kept++) {
        const bool of_game = *kept >= stage->state_column;
        if (!of_game && (*kept >= PO_ENGINE_COLUMNS || *kept == PO_COLUMN_TICKET)) continue;
        const int column = of_game ? *kept - stage->state_column + real->state_column : *kept;
        const char *lane = (char *)po_stage_column(real, column) + offset;
        if (po_lane_get(real->kernels, lane, 0) != 0 || stage->game->restore)
            fill_column(stage, po_stage_column(stage, *kept), lane);
    }
    return PO_OK;
}

void po_snapshot_forget_laps(po_snapshot *snapshot, const po_state *like) {
    const po_stage *stage = like->stage;
    const int column = stage->state_column + stage->scenario->schema.lap_column;
    po_lane_set(stage->kernels, po_column_at(stage->kernels, snapshot + 1, column), 0,
                snapshot->paused_at != PO_AT_START);
}

static inline int32_t saved_lane(const po_snapshot *snapshot, const po_stage *stage, int outcome) {
    ptrdiff_t offset = (char *)po_stage_outcome(stage, outcome) - (char *)stage->columns;
    return po_lane_get(stage->kernels, (const char *)(snapshot + 1) + offset, 0);
}

void po_snapshot_outcomes(const po_snapshot *snapshot, const po_state *like, const int *outcomes,
                          size_t count, int32_t *restrict values) {
    const po_stage *stage = like->stage;
    for (size_t i = 0; i < count; i++)
        values[i] = po_outcome_value(&stage->scenario->schema, stage->kernels, outcomes[i],
                                     saved_lane(snapshot, stage, outcomes[i]));
}

bool po_snapshot_gains(const po_snapshot *from, const po_snapshot *to, const po_state *like,
                       const int *outcomes, size_t count, int32_t *restrict gains) {
    int32_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= gains[i] = (int32_t)((uint32_t)saved_lane(to, like->stage, outcomes[i]) -
                                    (uint32_t)saved_lane(from, like->stage, outcomes[i]));
    return any != 0;
}
