/* A policy as a table: for each information set, the chance of each move. */
#ifndef AGENTS_POLICY_TABLE_H
#define AGENTS_POLICY_TABLE_H

#include "solvers/equilibrium/equilibrium.h"

extern const po_agent po_move_table_agent;

typedef struct po_move_table po_move_table;

/* The whole policy file. */
GBytes *po_move_table_file(const po_equilibrium *equilibrium, const char *game);

po_status po_move_table_of(const po_equilibrium *equilibrium, po_move_table **table,
                           po_error *error);
/* From a policy file's body. */
po_status po_move_table_read(const char *path, GBytes *body, po_move_table **table,
                             po_error *error);
void po_move_table_free(po_move_table *table);

/* Declares the notes and draws of an agent that plays by tables. */
void po_move_table_prepare(po_agent_setup *setup);
/* Answers one game of the turn. At an information set that the table lacks it fails, unless it may
 * play at random. */
po_status po_move_table_answer(const po_move_table *table, bool may_guess, const po_turn *turn,
                               const po_state *state);

#endif
