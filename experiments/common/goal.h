/* A goal (engine/goal.h) as commands take it: its options, and the quantity that it stands for. */
#ifndef EXPERIMENTS_COMMON_GOAL_H
#define EXPERIMENTS_COMMON_GOAL_H

#include "engine/goal.h"
#include "runner/context.h"

/* clang-format off */
#define PO_GOAL_OPTION(NAME, HELP) {NAME, PO_TAKES_TEXT, "QUANTITY", HELP}
#define PO_GOAL_OPTIONS PO_GOAL_SETTINGS(PO_GOAL_OPTION, "quantity")
/* A command that measures nothing but the goal also takes it as --of. */
#define PO_GOAL_OPTIONS_WITH_OF PO_GOAL_OPTIONS, PO_GOAL_OPTION("of", "the same as --maximize")
/* clang-format on */

/* Each reads the options of its name. The goal must not outlive the request. */
po_status po_given_goal(const po_request *request, po_goal *goal, po_error *error);
po_status po_given_goal_with_of(const po_request *request, po_goal *goal, po_error *error);

/* "win" follows an agent from seat to seat, as does a seat's metric without its number. */
#define PO_OWN_WIN "win"
/* Turns P(points>2) into P(points.3>2), to g_free. Seats count from 0. */
char *po_quantity_for_seat(const po_schema *schema, const char *quantity, int seat);

/* Subtracting from 0 keeps a zero from turning into -0. */
static inline po_estimate po_negated(po_estimate value) {
    return (po_estimate){0 - value.mean, 0 - value.high, 0 - value.low};
}

/* A value or a difference, turned so that higher is better. Doing it twice turns it back. */
static inline po_estimate po_goal_gain(po_goal goal, po_estimate value) {
    return goal.minimize ? po_negated(value) : value;
}

#endif
