#include "engine/tally/outcomes.h"

void po_outcomes_read(const po_outcomes *outcomes, int outcome, int32_t *values) {
    const po_schema *schema = outcomes->schema;
    const po_kernels kernels = *outcomes->kernels;
    const void *column = outcomes->columns[outcome];
    for (int row = 0, count = outcomes->count; row < count; row++)
        values[row] =
            po_outcome_value(schema, &kernels, outcome, po_lane_get(&kernels, column, row));
}
