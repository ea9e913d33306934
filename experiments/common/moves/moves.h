/* How each move is used, and what a seat loses without it. docs/methods/moves.md has the method. */
#ifndef EXPERIMENTS_COMMON_MOVES_MOVES_H
#define EXPERIMENTS_COMMON_MOVES_MOVES_H

#include "engine/state/usage.h"
#include "experiments/common/design/design.h"
#include "experiments/common/matchup.h"

typedef enum {
    PO_MOVE_MUST_HAVE,   /* its ban provably costs more than the margin */
    PO_MOVE_TRAP,        /* its ban provably gains more than that */
    PO_MOVE_DEAD,        /* its ban is provably within the margin, and it is hardly ever taken */
    PO_MOVE_REPLACEABLE, /* likewise, but it is taken */
    PO_MOVE_UNDECIDED,
    PO_MOVE_FAILED, /* a game fails under its ban */
    PO_MOVE_FORCED, /* it only came up as the one legal move */
    PO_MOVE_NEVER_OFFERED,
} po_move_verdict;

typedef struct {
    const po_move_usage *usage;
    po_estimate rate; /* taken when offered */
    /* These hold for all tested moves at once, so verdicts rest on them. */
    po_estimate tested_rate;
    po_estimate ban; /* the change in the banned seat's quantity */
    po_move_verdict verdict;
    char *failure;
    po_scenario *banned[PO_MAX_SEATS]; /* for each seat that is offered it */
} po_move_review;

/* All but `setup` may be left 0. */
typedef struct {
    const po_setup *setup;
    int seat;                /* from 1; otherwise each in turn */
    po_goal goal;            /* otherwise the seat's payoff */
    uint64_t games;          /* for each move and seat */
    uint64_t most_games;     /* for all of those together */
    double margin;           /* in the goal's units */
    double alpha;            /* of all verdicts together; otherwise the context's */
    const char *const *only; /* patterns for DECISION, MOVE or DECISION:MOVE, and then NULL */
    const po_design *adapt;  /* for po_adapt, with and without each ban */
} po_moves_plan;

typedef struct {
    po_context *context;
    po_setup *setup;     /* with the players adapted */
    po_matchup *matchup; /* the scenario without bans, the seats and the goal */
    po_usage *usage;     /* NULL if the context stopped first */
    GArray *moves;       /* of po_move_review: the most missed first, and the untested last */
    GPtrArray *amounts;  /* the choices whose numbers are too many to be tested unasked */
    bool is_complete;    /* no pattern chose among the moves */
    uint64_t games;
    double margin;
    double alpha; /* of one move's test */
} po_moves_review;

/* po_usage_play, kept in the journal. It leaves `counted` alone if the context stops. */
po_status po_count_moves(po_context *context, const po_scenario *scenario, unsigned seats,
                         uint64_t games, po_usage **counted, po_error *error);

/* Plays through the context. If that stops, the review holds what is known. */
po_status po_review_moves(po_context *context, po_moves_plan plan, po_moves_review **review,
                          po_error *error);
void po_moves_review_free(po_moves_review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_moves_review, po_moves_review_free)

/* "Smithy", or "buy:Smithy" if the review has several decisions, to g_free. */
char *po_say_move(const po_moves_review *review, const po_move_review *move);

/* Sentences on the moves that were passed over, to g_free; NULL if none was. */
char *po_say_untested(const po_moves_review *review);

/* The sheet and the answer "moves", and the figures "bans", "taken", "when", "decisions" and
 * "options". */
void po_moves_tabulate(const po_moves_review *review, po_record *record);
/* Findings that name the must-haves, the traps and the dead moves. */
void po_moves_conclude(const po_moves_review *review, po_record *record);

#endif
