/* What a seat plays for: the scenario's payoff, or a quantity to raise or to lower. Commands,
 * searches, solvers and agents all declare and read it here. */
#ifndef ENGINE_GOAL_H
#define ENGINE_GOAL_H

#include "engine/scenario.h"

/* Zeroed, it is winning. */
typedef struct {
    int outcome; /* PO_OUTCOME_WINNERS, or the metric that po_goal_find_metric found */
    bool minimize;
    const char *quantity; /* as the user wrote it, and not copied; NULL for winning */
    bool per_seat;        /* each seat plays for its own, and `outcome` is the first seat's */
} po_goal;

/* What seats play for unless they are told otherwise: --payoff, or else their share of the win. */
static inline po_goal po_payoff_goal(const po_schema *schema) {
    return (po_goal){schema->payoff, false, schema->payoff_name, schema->payoff_name != NULL};
}

/* The same goal with that seat's own outcome. */
static inline po_goal po_goal_of_seat(po_goal goal, int seat) {
    return (po_goal){goal.outcome + (goal.per_seat ? seat : 0), goal.minimize, goal.quantity};
}

/* The settings that state a goal, each as DECLARE(NAME, HELP). `KIND` is what they may name. */
#define PO_GOAL_SETTINGS(DECLARE, KIND)                                 \
    DECLARE("maximize", "a " KIND " to play for, in place of winning"), \
        DECLARE("minimize", "a " KIND " to keep low, in place of winning")

/* Those settings as an agent's parameters, and as a list of their names. */
#define PO_GOAL_PARAMETER(NAME, HELP) \
    { NAME, PO_TEXT, NULL, .help = (HELP) }
#define PO_GOAL_PARAMETERS PO_GOAL_SETTINGS(PO_GOAL_PARAMETER, "metric")
#define PO_GOAL_NAME(NAME, HELP) NAME
#define PO_GOAL_NAMES PO_GOAL_SETTINGS(PO_GOAL_NAME, "")

/* Gives the text of the setting of that name, or NULL if it was not given. */
typedef const char *po_goal_lookup(const void *source, const char *name);
po_status po_goal_read(po_goal_lookup *lookup, const void *source, po_goal *goal, po_error *error);

/* Sets `outcome`, for solvers and agents, which can play only for the win or for one metric. A goal
 * without a quantity becomes the payoff. */
po_status po_goal_find_metric(const po_scenario *scenario, po_goal *goal, po_error *error);

/* Both steps, for an agent that has PO_GOAL_PARAMETERS. */
po_status po_goal_of_agent(const po_scenario *scenario, const po_values *values, po_goal *goal,
                           po_error *error);

#endif
