/* The search for an agent's best parameters. docs/methods/optimize.md has the method. */
#ifndef EXPERIMENTS_COMMON_SEARCH_SEARCH_H
#define EXPERIMENTS_COMMON_SEARCH_SEARCH_H

#include "runner/context.h"

/* For --seat and po_search: the agent takes in turn each seat that the set-up does not name, or
 * each seat if it names all. */
enum { PO_EVERY_SEAT = -1 };

typedef struct {
    const po_setup *setup; /* the rules, and who sits in the other seats */
    int seat;              /* from 0, or PO_EVERY_SEAT */
    /* With ranges (mix:train=0..4,eat=any), or else all that it leaves unset is searched. */
    const char *agent;
    const char *quantity; /* NULL for the seat's win share */
    bool minimize;
    uint64_t games; /* the budget of all candidates together; each plays at least once */
} po_search;

/* Gives the best agent found, as --agent takes it, to g_free. That is the starting agent if it has
 * nothing to tune, and the leader so far if the context stopped.
 * It plays only from
 * PO_SEARCH_GAMES on, and leaves `activity` and `expected_games` to the caller. */
po_status po_search_best(po_context *context, const po_search *search, char **best,
                         po_error *error);

#endif
