/* From a solution to advice: the decisions that come up under best play (cases), and a small tree
 * of rules that is fitted to them. */
#ifndef SOLVERS_CASES_H
#define SOLVERS_CASES_H

#include "solvers/graph.h"

enum { PO_MOST_FEATURES = 256 };

/* One number that a seat is shown. */
typedef struct {
    int observation; /* -1 for the seat itself, counted from 1 */
    int index;
} po_feature;

typedef struct {
    uint32_t move; /* a row of the brancher's `moves`, or in a listed decision one of `listed` */
    double loss;   /* to the deciding side, against the best move */
} po_case_move;

typedef struct {
    int decision, role;
    double weight; /* times in a game */
    size_t first_move, move_count;
} po_case;

typedef struct {
    po_brancher *brancher;
    po_feature features[PO_MOST_FEATURES];
    size_t feature_count;
    PO_LIST(po_case) cases; /* only those where the choice matters */
    PO_LIST(int32_t) seen;  /* `feature_count` for each case, of which some may be PO_NOT_SHOWN */
    PO_LIST(po_case_move) moves;
    /* A place in a script's list means another move in each position, so these go by their text. */
    bool is_listed[PO_MAX_DECISIONS];
    GPtrArray *listed;
    GHashTable *listed_numbers; /* by text, from 1 */
} po_cases;

/* Likely positions have their exact weight, and unlikely ones are sampled, always in the same way.
 * Zero `cases` first, and release it even after a failure. */
po_status po_cases_gather(po_cases *cases, const po_scenario *scenario, const po_solution *solution,
                          const po_exact_limits *limits, po_error *error);
void po_cases_release(po_cases *cases);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_cases, po_cases_release)

/* solution.c: what a branch from a position of the solution is worth to the side. */
double po_solution_worth(const po_solution *solution, const po_state *like, const po_snapshot *from,
                         const po_branch *branch);

enum { PO_MOST_TREE_RULES = 10, PO_MOST_PREFERRED = 8 };

/* The feature is from `low` to `high`. An end that no case lies beyond is open. */
typedef struct {
    size_t feature;
    int32_t low, high;
    bool open_below, open_above;
} po_feature_range;

/* A leaf of the tree: conditions, and an order of preference that loses little against best play.
 */
typedef struct {
    po_feature_range bounds[PO_MOST_TREE_RULES];
    int bound_count;
    uint32_t preferred[PO_MOST_PREFERRED]; /* play the first that is legal */
    int preferred_count;
    double weight, best_weight, loss; /* sums over its cases; the second where it loses nothing */
} po_tree_rule;

/* Exactly one rule fits each case. `count` is 0 if that decision never matters to that role. */
po_status po_rule_tree_fit(const po_cases *cases, int decision, int role,
                           po_tree_rule rules[PO_MOST_TREE_RULES], int *count, po_error *error);

#endif
