/* A block of finished games, as tallies, conditions, paired differences and raw rows take it. */
#ifndef ENGINE_TALLY_OUTCOMES_H
#define ENGINE_TALLY_OUTCOMES_H

#include "engine/schema.h"
#include "engine/tally/histogram.h"

/* One win in units that any number of joint winners up to 16 divides. */
enum { PO_WHOLE_WIN = 720720 };

typedef struct {
    const po_schema *schema;
    const po_kernels *kernels;
    int count; /* at most PO_MAX_LANES, in no particular order */
    uint64_t page;
    const void *tickets;
    const void *const *columns; /* by outcome */
} po_outcomes;

static inline uint64_t po_outcomes_game(const po_outcomes *outcomes, int row) {
    return outcomes->page + (uint64_t)po_lane_get(outcomes->kernels, outcomes->tickets, row);
}

/* A lane's value as the rest of the program wants it: seat bits without a sign, `capped` as 0 or 1,
 * and PO_NOT_RECORDED for a missing amount. */
static inline int32_t po_outcome_value(const po_schema *schema, const po_kernels *kernels,
                                       int outcome, int32_t lane) {
    if (outcome == PO_OUTCOME_CAPPED) return lane != 0;
    if (schema->outcomes[outcome].kind != PO_AMOUNT) return lane & 0xFFFF;
    return kernels->lane_bytes == 2 && lane == INT16_MIN ? PO_NOT_RECORDED : lane;
}

/* Writes `count` such values. No loop has a choice inside, so that each is vectorized. */
static inline void po_outcomes_read(const po_outcomes *outcomes, int outcome,
                                    int32_t *restrict values) {
    const int16_t *narrow = outcomes->columns[outcome];
    const int32_t *broad = outcomes->columns[outcome];
    const bool is_amount = outcomes->schema->outcomes[outcome].kind == PO_AMOUNT;
    const int32_t kept_bits = is_amount || outcome == PO_OUTCOME_CAPPED ? ~0 : 0xFFFF;
    const int count = outcomes->count;
    if (outcomes->kernels->lane_bytes == 4)
        for (int row = 0; row < count; row++) values[row] = broad[row] & kept_bits;
    else if (kept_bits == ~0)
        for (int row = 0; row < count; row++)
            values[row] = narrow[row] == INT16_MIN ? PO_NOT_RECORDED : narrow[row];
    else
        for (int row = 0; row < count; row++) values[row] = narrow[row] & kept_bits;
    for (int row = 0; outcome == PO_OUTCOME_CAPPED && row < count; row++)
        values[row] = values[row] != 0;
}

/* A seat's part of one game's win, of PO_WHOLE_WIN. */
static inline int32_t po_win_share(int32_t winners, int seat) {
    return winners >> seat & 1 ? PO_WHOLE_WIN / __builtin_popcount((unsigned)winners & 0xFFFF) : 0;
}

#endif
