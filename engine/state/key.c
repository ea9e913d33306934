/* Position keys: what tells two states with different futures apart. */
#include "engine/state/internal.h"

/* Where each part of a key lies in its fingerprint. */
enum { PLACE_OF_COLUMNS = 2, PLACE_OF_NOTES = 1 << 24, PLACE_OF_BYTES = 1 << 25 };

/* As many neighbouring columns as fill a word, and the bits of those that belong in the key. */
struct po_key_word {
    size_t first_column;
    uint64_t mask;
};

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

void po_key_plan_prepare(po_key_plan *plan, const po_scenario *scenario) {
    const int left_out = plan->without_laps ? scenario->schema.lap_column : -1;
    const size_t bits = (size_t)scenario->library->game.lane_bits;
    struct po_key_word *word = NULL;
    plan->words = g_new0(struct po_key_word, (size_t)scenario->schema.layout.columns);
    plan->word_count = 0;
    for (int column = 0; column < scenario->schema.layout.columns; column++) {
        if (column == left_out || !is_keyed(scenario, plan->detail, column)) continue;
        if (!word || ((size_t)column - word->first_column) * bits >= 64) {
            word = &plan->words[plan->word_count++];
            word->first_column = (size_t)column;
        }
        word->mask |= ((UINT64_C(1) << bits) - 1) << ((size_t)column - word->first_column) * bits;
    }
}

/* It may read three columns past the game's last, where the stage keeps its dice. */
static inline uint64_t word_at(const char *lane, size_t stride, bool narrow) {
    uint64_t word = 0;
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN && stride == (narrow ? 2 : 4)) {
        memcpy(&word, lane, sizeof word); /* on one lane the columns lie side by side */
        return word;
    }
    if (!narrow)
        return (uint64_t)(*(const uint32_t *)(lane + stride)) << 32 | *(const uint32_t *)lane;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        word |= (uint64_t)(*(const uint16_t *)(lane + i * stride)) << 16 * i;
    return word;
}

PO_INLINE void add_words(const po_key_plan *plan, const char *state, size_t stride, bool narrow,
                         po_fingerprint *sum) {
    for (size_t i = 0; i < plan->word_count; i++) {
        const struct po_key_word *at = &plan->words[i];
        const uint64_t word = word_at(state + at->first_column * stride, stride, narrow) & at->mask;
        if (word) po_fingerprint_word(sum, PLACE_OF_COLUMNS + i, word);
    }
}

/* This is the solvers' hottest code, so each layout gets a loop of their own. */
static inline void add_columns(const po_key_plan *plan, const po_stage *stage, int lane,
                               po_fingerprint *sum) {
    const char *state = (char *)stage->batch.state + lane * stage->kernels->lane_bytes;
    const size_t stride = stage->kernels->column_bytes;
    if (stride == 2)
        add_words(plan, state, 2, true, sum);
    else if (stage->kernels->lane_bytes == 2 && stride > 2)
        add_words(plan, state, stride, true, sum);
    else
        add_words(plan, state, stride, false, sum);
}

/* Most of a cursor is never used. */
static inline void add_cursor(const po_stage *stage, po_fingerprint *sum) {
#pragma GCC unroll 8
    for (size_t at = 0; at < PO_CURSOR_BYTES; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, stage->cursor + at, sizeof word);
        if (word) po_fingerprint_word(sum, PLACE_OF_BYTES + at, word);
    }
}

static po_status add_own_key(const po_stage *stage, po_fingerprint *sum, po_error *error) {
    uint8_t usual[256];
    const void *rules = stage->scenario->rules;
    size_t size = stage->game->key(rules, &stage->batch, usual, sizeof usual);
    uint8_t *key = size <= sizeof usual ? usual : g_malloc(size);
    if (key != usual) stage->game->key(rules, &stage->batch, key, size);
    po_fingerprint_word(sum, 1, size);
    po_fingerprint_bytes(sum, PLACE_OF_BYTES, key, size);
    if (key != usual) g_free(key);
    return po_stage_status(stage, error);
}

po_status po_state_key(const po_state *state, const po_key_plan *plan, po_fingerprint *key,
                       po_error *error) {
    const po_stage *stage = state->stage;
    const po_kernels *kernels = stage->kernels;
    const int lane = state->lane;
    uint64_t winners = (uint16_t)po_lane_get(kernels, stage->batch.winners, lane);
    uint64_t capped = po_lane_get(kernels, stage->batch.capped, lane) != 0;
    po_fingerprint sum = {0};
    if (state->turn == PO_AT_CHANCE)
        sum = po_fingerprint_append(state->stepper->since, (uint32_t)po_paused_at(state));
    po_fingerprint_word(&sum, 0, (uint32_t)state->turn | winners << 32 | capped << 48);
    add_columns(plan, stage, lane, &sum);
    for (int note = PO_ENGINE_COLUMNS; plan->notes && note < stage->state_column; note++)
        po_fingerprint_word(&sum, PLACE_OF_NOTES + (size_t)note,
                            (uint32_t)po_lane_get(kernels, po_stage_column(stage, note), lane));
    if (!stage->game->key) add_cursor(stage, &sum);
    *key = sum;
    if (!stage->game->key || !po_is_under_way(po_paused_at(state))) return PO_OK;
    return add_own_key(stage, key, error);
}
