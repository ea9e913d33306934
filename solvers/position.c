#include "solvers/position.h"

#include <string.h>

/* Where each part of a key lies in its print. */
enum { PLACE_OF_COLUMNS = 2, PLACE_OF_NOTES = 1 << 24, PLACE_OF_BYTES = 1 << 25 };

enum { COLUMNS_AT_ONCE = 4 };

static bool in_default_key(const po_scenario *scenario, int column) {
    return !scenario->game->key && scenario->schema.keeping[column] == PO_POSITION;
}

bool po_detail_keeps(const po_scenario *scenario, po_detail detail, int outcome) {
    if (outcome < PO_FIRST_METRIC) return true;
    const po_metric *metric = &scenario->schema.outcomes[outcome].metric;
    return in_default_key(scenario, metric->column) ||
           detail >= (metric->additive ? PO_WITH_SUMS : PO_WITH_LEDGER);
}

static bool is_keyed(const po_scenario *scenario, po_detail detail, int column) {
    const po_schema *schema = &scenario->schema;
    if (in_default_key(scenario, column)) return true;
    if (detail == PO_FUTURE_ONLY || schema->keeping[column] == PO_SCRATCH) return false;
    bool may_feed_a_metric = false;
    for (int outcome = PO_FIRST_METRIC; outcome < schema->outcome_count; outcome++) {
        const po_metric *metric = &schema->outcomes[outcome].metric;
        if (metric->column == column) return po_detail_keeps(scenario, detail, outcome);
        may_feed_a_metric |= !metric->additive && !in_default_key(scenario, metric->column);
    }
    return may_feed_a_metric;
}

po_status po_keying_list_columns(po_keying *keying, const po_scenario *scenario, po_error *error) {
    const int left_out = keying->folded ? scenario->schema.lap_column : -1;
    PO_MAKE_ROOM(keying->columns, (size_t)scenario->schema.layout.columns + COLUMNS_AT_ONCE, error);
    int last = 0;
    for (int column = 0; column < scenario->schema.layout.columns; column++)
        if (column != left_out && is_keyed(scenario, keying->detail, column))
            keying->columns.at[keying->columns.count++] = last = column;
    for (; keying->columns.count % COLUMNS_AT_ONCE != 0; keying->columns.count++)
        keying->columns.at[keying->columns.count] = last;
    return PO_OK;
}

static inline void print_columns(const po_keying *keying, const po_stage *stage, int lane,
                                 po_print *print) {
    const char *state = (char *)stage->batch.state + lane * stage->kernels->lane_bytes;
    const size_t stride = stage->kernels->column_bytes;
    const bool narrow = stage->kernels->lane_bytes == 2;
    for (size_t i = 0; i < keying->columns.count; i += COLUMNS_AT_ONCE) {
        const void *at[COLUMNS_AT_ONCE];
#pragma GCC unroll 4
        for (size_t k = 0; k < COLUMNS_AT_ONCE; k++)
            at[k] = state + (size_t)keying->columns.at[i + k] * stride;
        uint64_t word = 0;
        if (narrow) {
#pragma GCC unroll 4
            for (size_t k = 0; k < COLUMNS_AT_ONCE; k++)
                word |= (uint64_t)(*(const uint16_t *)at[k]) << 16 * k;
            po_print_word(print, PLACE_OF_COLUMNS + i, word);
            continue;
        }
        for (size_t k = 0; k < COLUMNS_AT_ONCE; k += 2) {
            word = (uint64_t)(*(const uint32_t *)at[k + 1]) << 32 | *(const uint32_t *)at[k];
            po_print_word(print, PLACE_OF_COLUMNS + i + k, word);
        }
    }
}

/* Most of a cursor is never used. */
static inline void print_cursor(const po_stage *stage, po_print *print) {
#pragma GCC unroll 8
    for (size_t at = 0; at < PO_CURSOR_BYTES; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, stage->cursor + at, sizeof word);
        if (word) po_print_word(print, PLACE_OF_BYTES + at, word);
    }
}

static po_status print_own_key(const po_stage *stage, po_print *print, po_error *error) {
    uint8_t usual[256];
    const void *rules = stage->scenario->rules;
    size_t size = stage->game->key(rules, &stage->batch, usual, sizeof usual);
    uint8_t *key = size <= sizeof usual ? usual : malloc(size);
    if (!key) return PO_FAIL(error, "out of memory");
    if (key != usual) stage->game->key(rules, &stage->batch, key, size);
    po_print_word(print, 1, size);
    po_print_bytes(print, PLACE_OF_BYTES, key, size);
    if (key != usual) free(key);
    return PO_OK;
}

po_status po_position_print(const po_keying *keying, const po_stage *stage, int lane, int due,
                            po_print *print, po_error *error) {
    const po_kernels *kernels = stage->kernels;
    uint64_t winners = (uint16_t)po_lane_get(kernels, stage->batch.winners, lane);
    uint64_t capped = po_lane_get(kernels, stage->batch.capped, lane) != 0;
    po_print sum = {0};
    po_print_word(&sum, 0, (uint32_t)due | winners << 32 | capped << 48);
    print_columns(keying, stage, lane, &sum);
    for (int note = PO_ENGINE_COLUMNS; keying->notes && note < stage->state_column; note++)
        po_print_word(&sum, PLACE_OF_NOTES + (size_t)note,
                      (uint32_t)po_lane_get(kernels, po_stage_column(stage, note), lane));
    if (!stage->game->key) print_cursor(stage, &sum);
    *print = sum;
    return stage->game->key ? print_own_key(stage, print, error) : PO_OK;
}

po_status po_require_snapshots(const po_scenario *scenario, const char *purpose, po_error *error) {
    const po_game *game = scenario->game;
    if (!game->open || (game->save && game->restore)) return PO_OK;
    return PO_REFUSE(error, "%s cannot save and restore a position, so it cannot %s", game->name,
                     purpose);
}

/* On one lane the columns lie side by side. */
static size_t size_of_columns(const po_stage *stage) {
    return (size_t)(stage->state_column + stage->scenario->schema.layout.columns) *
           stage->kernels->column_bytes;
}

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

po_status po_snapshot_take(const po_stage *stage, int due, po_bytes *to, po_error *error) {
    const size_t start = to->count, columns = size_of_columns(stage);
    PO_MAKE_ROOM(*to, sizeof(po_snapshot) + columns + 8, error);
    const size_t saved_from = to->count += sizeof(po_snapshot) + columns;
    if (stage->game->save && due != PO_AT_START && due != PO_AT_END)
        PO_TRY(po_save_game(stage, to, error));
    po_snapshot *snapshot = (void *)(to->at + start);
    snapshot->saved_size = (uint32_t)(to->count - saved_from);
    to->count += -to->count % 8;
    snapshot->size = (uint32_t)(to->count - start);
    snapshot->due = due;
    memcpy(snapshot->cursor, stage->cursor, PO_CURSOR_BYTES);
    memcpy(snapshot + 1, stage->columns, columns);
    return PO_OK;
}

po_status po_snapshot_copy(const po_snapshot *snapshot, po_bytes *to, po_error *error) {
    PO_MAKE_ROOM(*to, snapshot->size, error);
    memcpy(to->at + to->count, snapshot, snapshot->size);
    to->count += snapshot->size;
    return PO_OK;
}

po_status po_snapshot_restore(const po_snapshot *snapshot, po_stage *stage, po_error *error) {
    const size_t columns = size_of_columns(stage);
    if (stage->game->restore && snapshot->due != PO_AT_START)
        PO_TRY(stage->game->restore(stage->scenario->rules, &stage->batch,
                                    (const uint8_t *)(snapshot + 1) + columns, snapshot->saved_size,
                                    error));
    memcpy(stage->cursor, snapshot->cursor, PO_CURSOR_BYTES);
    memcpy(stage->columns, snapshot + 1, columns);
    stage->epoch++;
    return PO_OK;
}

void po_snapshot_forget_laps(po_snapshot *snapshot, const po_stage *stage) {
    const int column = stage->state_column + stage->scenario->schema.lap_column;
    po_lane_set(stage->kernels, po_column_at(stage->kernels, snapshot + 1, column), 0,
                snapshot->due != PO_AT_START);
}
