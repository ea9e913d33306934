#include "engine/goal.h"

#include "engine/names.h"

po_status po_goal_parse(const po_scenario *scenario, const char *maximize, const char *minimize,
                        po_goal *goal, po_error *error) {
    const po_schema *schema = &scenario->schema;
    const bool up = maximize && *maximize, down = minimize && *minimize;
    *goal = (po_goal){PO_OUTCOME_WINNERS, down};
    if (up && down) return PO_REFUSE(error, "give either maximize or minimize, not both");
    if (!up && !down && schema->layout.contest == PO_NO_WINNER)
        return PO_REFUSE(error, "%s has no winner: name a metric to maximize or minimize",
                         scenario->game->name);
    if (!up && !down) return PO_OK;

    po_suggestion suggestion = {.typed = up ? maximize : minimize};
    for (goal->outcome = PO_FIRST_METRIC; goal->outcome < schema->outcome_count; goal->outcome++) {
        const po_outcome *outcome = &schema->outcomes[goal->outcome];
        if (outcome->kind != PO_AMOUNT || outcome->metric.labels) continue;
        if (po_same_name(suggestion.typed, outcome->name)) return PO_OK;
        po_suggestion_add(&suggestion, outcome->name);
    }
    return po_refuse_unknown(&suggestion, "metric", scenario->game->name, error);
}
