#include "analysis/quantities/finished.h"

po_game_table po_game_table_for(const po_schema *schema, po_isa isa) {
    return (po_game_table){po_score_kernels_for(isa), schema->layout.seats,
                           g_array_new(false, false, sizeof(int))};
}

void po_game_table_release(po_game_table *table) {
    g_array_unref(table->outcomes);
    g_free(table->values);
}

void po_game_table_keep(po_game_table *table, int outcome) {
    g_array_append_val(table->outcomes, outcome);
}

void po_game_table_allocate(po_game_table *table, size_t rows) {
    table->rows = rows;
    table->values = g_new(int32_t, rows * table->outcomes->len);
}

static int outcome_in(const po_game_table *table, unsigned column) {
    return g_array_index(table->outcomes, int, column);
}

void po_game_table_put(po_game_table *table, const po_outcomes *outcomes, size_t first) {
    for (unsigned column = 0; column < table->outcomes->len; column++)
        table->kernels->read(outcomes, outcome_in(table, column),
                             table->values + column * table->rows + first);
}

static inline void scatter(const int32_t *values, const po_outcomes *outcomes, int lane_bytes,
                           long first_ticket, int32_t *restrict column) {
    const po_kernels width = {.lane_bytes = lane_bytes};
    const int count = outcomes->count;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        column[po_lane_get(&width, outcomes->tickets, i) - first_ticket] = values[i];
}

/* Games that all end at the same point of the rules stay in order. */
void po_game_table_place(po_game_table *table, const po_outcomes *outcomes, uint64_t first_game) {
    if (table->kernels->is_in_order(outcomes)) {
        po_game_table_put(table, outcomes, po_outcomes_game(outcomes, 0) - first_game);
        return;
    }
    const long first_ticket = (long)(first_game - outcomes->page);
    int32_t values[PO_MAX_LANES];
    for (unsigned column = 0; column < table->outcomes->len; column++) {
        int32_t *into = table->values + column * table->rows;
        table->kernels->read(outcomes, outcome_in(table, column), values);
        if (outcomes->kernels->lane_bytes == 2)
            scatter(values, outcomes, 2, first_ticket, into);
        else
            scatter(values, outcomes, 4, first_ticket, into);
    }
}

void po_game_table_close_up(po_game_table *table, const uint64_t *games, size_t count,
                            uint64_t first_game) {
    for (unsigned column = 0; column < table->outcomes->len; column++) {
        int32_t *values = table->values + column * table->rows;
        for (size_t row = 0; row < count; row++) values[row] = values[games[row] - first_game];
    }
}

const int32_t *po_finished_values(po_finished_games games, int outcome) {
    if (!games.table) return games.values + outcome;
    unsigned column = 0;
    while (outcome_in(games.table, column) != outcome) column++;
    return games.table->values + column * games.table->rows + games.first;
}
