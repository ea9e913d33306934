/* What walking a game's tree (walk.c) and writing it down (sequence_form.c) share. */
#ifndef SOLVERS_EQUILIBRIUM_BUILDER_H
#define SOLVERS_EQUILIBRIUM_BUILDER_H

#include "solvers/equilibrium/sequence_form.h"

typedef struct {
    const po_scenario *scenario;
    const po_problem *problem;
    unsigned free_seats; /* try every move; the others ask their agents */
    po_sequence_form *form;
    po_move_list legal;
} po_form_builder;

/* One way to a position. */
typedef struct {
    double chance; /* of the rules' draws and the agents' */
    int32_t sequences[PO_MAX_SEATS];
} po_history_so_far;

po_status po_form_add_ending(po_form_builder *builder, const po_state *state,
                             const po_history_so_far *history, po_error *error);
/* Gives the sequence of the first legal move, or 0 if the seat has no choice. */
po_status po_form_add_decision(po_form_builder *builder, const po_state *state,
                               const po_history_so_far *history, uint32_t *first, po_error *error);

/* Hands every ending and every decision of a free seat to those two. */
po_status po_walk_tree(po_form_builder *builder, po_error *error);

#endif
