/* The outcomes of finished games, as variables, formulas and conditions read them. */
#ifndef ANALYSIS_QUANTITIES_FINISHED_H
#define ANALYSIS_QUANTITIES_FINISHED_H

#include "analysis/kernels/kernels.h"
#include <glib.h>

/* Some of the outcomes of many games: a row for each game, and a column for each outcome. */
typedef struct {
    const po_score_kernels *kernels;
    int seats;
    GArray *outcomes; /* of int */
    size_t rows;
    int32_t *values;
} po_game_table;

/* A table that keeps no outcome yet. */
po_game_table po_game_table_for(const po_schema *schema, po_isa isa);
void po_game_table_release(po_game_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_game_table, po_game_table_release)

void po_game_table_keep(po_game_table *table, int outcome);
/* Once it knows all that it keeps. */
void po_game_table_allocate(po_game_table *table, size_t rows);

/* Writes a block of games to rows `first` and on. */
void po_game_table_put(po_game_table *table, const po_outcomes *outcomes, size_t first);
/* Writes each game to the row of its index, where game `first_game` of the same page has row 0. */
void po_game_table_place(po_game_table *table, const po_outcomes *outcomes, uint64_t first_game);
/* After that: moves those games, whose indices rise, to the first rows. */
void po_game_table_close_up(po_game_table *table, const uint64_t *games, size_t count,
                            uint64_t first_game);

/* Up to PO_MAX_LANES rows of a table, or else the po_outcome_value of each outcome of one game. */
typedef struct {
    const po_game_table *table;
    const int32_t *values;
    int count;
    size_t first;
} po_finished_games;

const int32_t *po_finished_values(po_finished_games games, int outcome);

static inline const po_score_kernels *po_finished_kernels(po_finished_games games) {
    return games.table ? games.table->kernels : po_score_kernels_for(PO_ISA_SCALAR);
}

#endif
