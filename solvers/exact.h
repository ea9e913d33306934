/* Exact answers: every way that chance can fall, through the game's own rules and agents.
 * docs/methods/exact.md has the method and what it assumes. */
#ifndef SOLVERS_EXACT_H
#define SOLVERS_EXACT_H

#include "engine/state/state.h"

#define PO_MOST_EVALUATED UINT64_C(10000000)
#define PO_MOST_SOLVED UINT64_C(100000000)
#define PO_MOST_POSITIONS UINT64_C(2000000000)

/* Zeroed, it has the default size and reports to nobody. */
typedef struct {
    /* A game with more is refused with PO_BAD_INPUT. Up to PO_MOST_POSITIONS. */
    uint64_t most_positions;
    po_watch watch;
    /* A script's evaluation spends more on distributions, even of sums that grow without end. */
    bool needs_detail;
} po_exact_limits;

/* ---- Evaluation: how games end when every seat's play is given ---- */

/* How a scenario's games end. Values are as from po_outcome_value: multiply by the metric's step.
 */
typedef struct {
    uint64_t positions;
    bool repeats; /* some position can come round again */
    double cut;   /* no less than the chance of the games that were not followed to their end */
    /* An outcome in which a sample of games disagrees, counted from 1; or 0, or PO_SAMPLE_FAILED.
     */
    int doubted;

    int outcome_count;
    /* By outcome: whether `endings` has its distribution. Winners and capped always do. */
    bool *whole;
    /* By outcome, over the games that record it. NaN where it cannot be known. */
    double *means;
    /* By outcome: the most that it changes between two positions, if only its mean is known. */
    double *largest_gains;

    /* The joint distribution: distinct rows of `outcome_count` values, in rising order, and the
     * chance of each. An outcome that is not whole is 0 in every row. */
    size_t ending_count;
    int32_t *endings;
    double *chances;
} po_evaluation;

enum { PO_SAMPLE_FAILED = -1 };

/* `limits` may be NULL. */
po_status po_evaluate(const po_scenario *scenario, const po_exact_limits *limits,
                      po_evaluation **evaluation, po_error *error);
/* Plays a sample of games, and sets `doubted`. A right answer is doubted once in a million. */
po_status po_evaluation_check(po_evaluation *evaluation, const po_scenario *scenario,
                              po_error *error);
/* One that knows nothing, with room for so many endings; NULL without memory. */
po_evaluation *po_evaluation_new(int outcome_count, size_t room);
void po_evaluation_free(po_evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_evaluation, po_evaluation_free)

static inline const int32_t *po_evaluation_ending(const po_evaluation *evaluation, size_t ending) {
    return evaluation->endings + ending * (size_t)evaluation->outcome_count;
}

/* The mean share of the win that goes to the seats with a bit in `seats`. */
double po_evaluation_share(const po_evaluation *evaluation, unsigned seats);

/* It hashes values rounded to 1e-9. */
uint64_t po_evaluation_digest(const po_evaluation *evaluation);

/* ---- Best play, for a game with nothing hidden ---- */

/* Moves within this of the best are equally good, and the first of them is played. */
#define PO_EQUALLY_GOOD 1e-12

/* Zeroed, it asks for the best play of every seat, to win. */
typedef struct {
    bool reply; /* only `seat` is solved, and the others play their agents */
    int seat;
    po_strategy *const *agents; /* one for each seat; NULL takes the scenario's */
    po_goal goal;               /* of the side with the first seat; a second side opposes it */
    po_exact_limits limits;
    bool shares_draws; /* a reply too counts a game without a winner as half a win */
} po_problem;

/* It never changes, so any number of threads can use it. It must not outlive its scenario. */
typedef struct {
    unsigned seats; /* that it plays */
    unsigned side;  /* the seats that pursue the goal */
    po_goal goal;
    double draw; /* what a game without a winner is worth to the side */
    /* The goal under best play: a metric's mean in steps, or the side's share of the win, in which
     * two sides that are both solved count a game without a winner as half. */
    double value;
    uint64_t positions;

    po_key_plan key_plan;
    struct po_graph *graph; /* a node has the value to the side, and its tag is the best move */
} po_solution;

po_status po_solve(const po_scenario *scenario, const po_problem *problem, po_solution **solution,
                   po_error *error);
void po_solution_free(po_solution *solution);

/* The best move of the seat whose turn it is. It fails in a position that the problem did not allow
 * for. */
po_status po_solution_find(const po_solution *solution, const po_state *state, const int32_t **move,
                           po_error *error);

/* ---- A solution in words: a short table of what to play when ---- */

enum { PO_PHRASE_BYTES = 512 };

/* The figures cover the decisions that arise under best play and in which the choice matters. */
typedef struct {
    const char *role, *decision; /* the role is NULL in a game without any */
    char when[PO_PHRASE_BYTES];  /* "round = 2, deficit <= 3", or "always" */
    char play[PO_PHRASE_BYTES];  /* "d6, else d8": the first that is legal */
    double times;                /* that the line applies in a game */
    double best;                 /* the part of those times that its move is a best one */
    double loss;                 /* what following it costs each time, in the goal's own units */
} po_advice_line;

/* Free its `at`. */
typedef PO_LIST(po_advice_line) po_advice;

/* For a best reply, the scenario's agents must be the ones that were replied to. Zero `advice`
 * first. `limits` may be NULL. */
po_status po_advise(const po_scenario *scenario, const po_solution *solution,
                    const po_exact_limits *limits, po_advice *advice, po_error *error);

#endif
