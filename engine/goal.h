/* What a searching seat plays for. */
#ifndef ENGINE_GOAL_H
#define ENGINE_GOAL_H

#include "engine/scenario.h"

/* Zeroed, it is winning. */
typedef struct {
    int outcome; /* PO_OUTCOME_WINNERS, or a metric */
    bool minimize;
} po_goal;

/* At most one of the two names a metric; the other is NULL or empty. Without either the goal is
 * winning, which a game without winners refuses. */
po_status po_goal_parse(const po_scenario *scenario, const char *maximize, const char *minimize,
                        po_goal *goal, po_error *error);

#define PO_GOAL_PARAMETERS                                                              \
    {"maximize", PO_TEXT, NULL, .help = "a metric to play for, in place of winning"}, { \
        "minimize", PO_TEXT, NULL, .help = "a metric to keep low, in place of winning"  \
    }

#endif
