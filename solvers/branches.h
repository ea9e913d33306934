/* All that can happen between one position and the next: a move, and then the rules' draws. */
#ifndef SOLVERS_BRANCHES_H
#define SOLVERS_BRANCHES_H

#include "solvers/chance.h"
#include "solvers/exact.h"
#include "solvers/moves.h"
#include "solvers/position.h"

enum { PO_BRANCH_BATCH = 64 };

typedef struct {
    const po_snapshot *to;
    po_print print; /* unless the game has ended */
    uint64_t past;  /* a hash of the position with its metrics, if asked for */
    double chance;  /* given the move, where a free seat made one */
    uint32_t move;  /* a free seat's, in `moves`; else PO_UNKNOWN */
} po_branch;

typedef po_status po_take_branches(void *context, const po_snapshot *from,
                                   const po_branch *branches, int count, po_error *error);

typedef struct {
    const po_scenario *scenario;
    po_strategy *const *seats; /* NULL takes the scenario's */
    unsigned free_seats;       /* try every move; the others ask their agents */
    po_detail detail;
    bool folded; /* positions of different laps are merged, and no game is capped for its laps */
    po_exact_limits limits; /* with `most_positions` set */
    const char *verb;       /* for refusals: "solve" */
} po_search;

typedef struct {
    po_search search;
    po_stage *stage;
    po_keying keying, past_keying;
    po_rows moves;
    bool with_past;     /* may be changed at any time */
    uint64_t positions; /* to report; the caller keeps it true */
    uint64_t steps;

    po_odometer deciding, rolling;
    po_move_list legal;
    po_bytes origin, moved, arrivals;
    po_branch batch[PO_BRANCH_BATCH];
    int batch_count;
} po_brancher;

po_status po_brancher_create(const po_search *search, po_brancher **brancher, po_error *error);
void po_brancher_free(po_brancher *brancher);

/* Appends the position before the game has begun. */
po_status po_brancher_start(po_brancher *brancher, po_bytes *to, po_error *error);

/* Hands over the branches in batches, those of one move together. `from` is copied first. */
po_status po_branch_out(po_brancher *brancher, const po_snapshot *from, po_take_branches *take,
                        void *context, po_error *error);

/* Whether the search can be `folded`, and is likely to gain by it. */
bool po_search_may_fold(const po_search *search);

/* Tells of the progress, and fails if the work is to stop. */
po_status po_search_report(const po_search *search, uint64_t positions, po_error *error);

/* "GAME is too large to VERB: " and the reason. Returns PO_BAD_INPUT. */
po_status po_refuse_size(const po_search *search, po_error *error, const char *format, ...)
    PO_PRINTF(3, 4);

#endif
