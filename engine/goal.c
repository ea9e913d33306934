#include "engine/goal.h"

#include "engine/names.h"

po_status po_goal_read(po_goal_lookup *lookup, const void *source, po_goal *goal, po_error *error) {
    const char *up = lookup(source, "maximize"), *down = lookup(source, "minimize");
    *goal = (po_goal){.minimize = down != NULL, .quantity = down ? down : up};
    return up && down ? PO_REFUSE(error, "give either maximize or minimize, not both") : PO_OK;
}

po_status po_goal_find_metric(const po_scenario *scenario, po_goal *goal, po_error *error) {
    const po_schema *schema = &scenario->schema;
    if (!goal->quantity) *goal = po_payoff_goal(schema);
    if (!goal->quantity && schema->layout.contest == PO_NO_WINNER)
        return PO_REFUSE(
            error, "%s has no winner: name a metric to maximize or minimize, or give --payoff",
            scenario->game->name);
    if (goal->quantity && !goal->minimize && schema->layout.contest == PO_TOGETHER &&
        po_same_name(goal->quantity, "win") && po_find_outcome(schema, "win") < 0)
        goal->quantity = NULL;
    if (!goal->quantity) return PO_OK;

    goal->outcome = po_find_seat_metric(schema, goal->quantity);
    goal->per_seat = goal->outcome >= 0 && po_find_outcome(schema, goal->quantity) < 0;
    if (goal->per_seat) return PO_OK;

    po_suggestion suggestion = {.typed = goal->quantity};
    for (goal->outcome = PO_FIRST_METRIC; goal->outcome < schema->outcome_count; goal->outcome++) {
        const po_outcome *outcome = &schema->outcomes[goal->outcome];
        if (outcome->kind != PO_AMOUNT || outcome->metric.labels) continue;
        if (po_same_name(goal->quantity, outcome->name)) return PO_OK;
        po_suggestion_add(&suggestion, outcome->name);
    }
    return po_refuse_unknown(&suggestion, "metric", scenario->game->name, error);
}

static const char *parameter_text(const void *values, const char *name) {
    const char *text = po_text(values, name);
    return text && *text ? text : NULL;
}

po_status po_goal_of_agent(const po_scenario *scenario, const po_values *values, po_goal *goal,
                           po_error *error) {
    PO_TRY(po_goal_read(parameter_text, values, goal, error));
    return po_goal_find_metric(scenario, goal, error);
}
