/* A game with something hidden, as flat arrays: its sequence form (von Stengel, 1996).
 *
 * A seat recalls all that it saw and did, so its information sets form a tree, and its last move
 * names its whole sequence of moves. An ending matters only by the sequences that lead to it. */
#ifndef SOLVERS_EQUILIBRIUM_SEQUENCE_FORM_H
#define SOLVERS_EQUILIBRIUM_SEQUENCE_FORM_H

#include "solvers/exact.h"
#include "solvers/index.h"

/* A script takes some microseconds for each. */
#define PO_MOST_TREE_POSITIONS UINT64_C(5000000)

/* What a seat can tell apart when it has a choice. */
typedef struct {
    po_fingerprint key;
    int seat, decision;
    uint32_t parent;       /* the seat's sequence so far */
    uint32_t first, count; /* a sequence for each legal move, in their order */
    const char *view;
} po_information_set;

typedef struct {
    uint32_t set;
    const char *move;
} po_sequence;

typedef struct {
    int seats;
    uint64_t positions;
    double lowest, highest;           /* of all payoffs */
    PO_LIST(po_information_set) sets; /* each comes after the one that leads to it */
    PO_LIST(po_sequence) sequences;   /* the first `seats` are the empty ones */
    po_row_set endings;               /* a sequence for each seat */
    /* For each ending its chance, and then each seat's payoff times that chance. */
    PO_LIST(double) weights;
    po_index set_numbers;
    GStringChunk *texts;
} po_sequence_form;

/* Follows every move of problem->seat if it is a reply, or else of all seats. */
po_status po_sequence_form_build(const po_scenario *scenario, const po_problem *problem,
                                 po_sequence_form **form, po_error *error);
/* What each seat gets if all follow their agents. */
po_status po_tree_payoffs(const po_scenario *scenario, const po_problem *problem, double *payoffs,
                          po_error *error);
void po_sequence_form_free(po_sequence_form *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_sequence_form, po_sequence_form_free)

static inline const double *po_ending_weights(const po_sequence_form *form, size_t ending) {
    return form->weights.at + ending * (size_t)(form->seats + 1);
}

/* Between two rivals, a game without a winner counts half, which makes their payoffs add up. */
static inline bool po_shares_draws(const po_layout *layout) {
    return layout->contest == PO_RIVALS && layout->seats == 2;
}

#endif
