/* Best play, for a game with nothing hidden. */
#ifndef SOLVERS_SOLUTION_H
#define SOLVERS_SOLUTION_H

#include "engine/goal.h"
#include "solvers/graph.h"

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

    po_keying keying;
    po_graph graph; /* a node has the value to the side, and its tag is the best move */
} po_solution;

po_status po_solve(const po_scenario *scenario, const po_problem *problem, po_solution **solution,
                   po_error *error);
void po_solution_free(po_solution *solution);

/* The best move in an asked lane. It fails in a position that the problem did not allow for. */
po_status po_solution_find(const po_solution *solution, const po_stage *stage, int lane,
                           const int32_t **move, po_error *error);

/* What a branch from a position of the solution is worth to the side. `stage` is the brancher's. */
double po_solution_worth(const po_solution *solution, const po_stage *stage,
                         const po_snapshot *from, const po_branch *branch);

#endif
