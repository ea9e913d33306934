/* Equilibria and best replies, where the solver of solvers/exact.h does not reach: games with
 * something hidden, and seats that each play for a metric of their own.
 * docs/methods/equilibria.md has the methods. */
#ifndef SOLVERS_EQUILIBRIUM_EQUILIBRIUM_H
#define SOLVERS_EQUILIBRIUM_EQUILIBRIUM_H

#include "solvers/equilibrium/sequence_form.h"

/* ---- regret.c: games with something hidden ---- */

/* Every chance of a move is a multiple of this, so that a file holds it exactly. */
#define PO_CHANCE_STEP 0x1p-30

typedef struct {
    uint64_t iteration;
    double exploitability;
} po_convergence;

/* It never changes, so any number of threads can use it. Payoffs are such that more is better. */
typedef struct {
    po_sequence_form *form;
    po_goal goal;
    double *chances; /* by sequence: of its last move, in its information set */
    double *times;   /* by sequence: the chance that a game takes it */
    double payoffs[PO_MAX_SEATS];
    /* What a best reply would add to each seat's payoff, and the mean of that. */
    double gains[PO_MAX_SEATS], exploitability;
    bool converged; /* to the precision asked for, or else to near the usual one */
    uint64_t iterations;
    PO_LIST(po_convergence) progress;
} po_equilibrium;

/* Either may be 0, for a millionth of the payoffs' range and for some seconds of work. */
typedef struct {
    double precision;
    uint64_t most_iterations;
} po_effort;

po_status po_find_equilibrium(const po_scenario *scenario, const po_problem *problem,
                              po_effort effort, po_equilibrium **equilibrium, po_error *error);
void po_equilibrium_free(po_equilibrium *equilibrium);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_equilibrium, po_equilibrium_free)

/* ---- induction.c: nothing is hidden, and the problem's goal is per seat ---- */

typedef struct {
    po_solution *solution;   /* has every seat's moves */
    PO_LIST(double) payoffs; /* by position and seat, in steps; more is better */
    int seats;
} po_induction;

po_status po_induce(const po_scenario *scenario, const po_problem *problem,
                    po_induction **induction, po_error *error);
void po_induction_free(po_induction *induction);
/* As po_advise, for one seat of a scenario in which all play by the induction. */
po_status po_induction_advise(const po_scenario *scenario, const po_induction *induction, int seat,
                              const po_exact_limits *limits, po_advice *advice, po_error *error);

/* ---- gain.c: any small game ---- */

/* In the goal's units, and such that more is better. */
typedef struct {
    double own[PO_MAX_SEATS];  /* with the scenario's agents */
    double best[PO_MAX_SEATS]; /* with a best reply to the others, who keep theirs */
} po_reply_payoffs;

/* Fills in the seats that have a bit in `seats`. Each plays for `goal`. */
po_status po_weigh_best_replies(const po_scenario *scenario, po_goal goal, unsigned seats,
                                po_exact_limits limits, po_reply_payoffs *payoffs, po_error *error);

#endif
