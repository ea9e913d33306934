/* Puts the fitted rules into words. */
#include "solvers/cases.h"

#include <stdarg.h>

enum { MOST_MOVE_BYTES = 200 };

/* Appends to a phrase of a line, unless the words do not fit. */
static PO_PRINTF(2, 3) void say(char *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (strlen(to) + strlen(words) < PO_PHRASE_BYTES) g_strlcat(to, words, PO_PHRASE_BYTES);
}

static void say_bound(char *to, const po_schema *schema, po_feature feature,
                      const po_feature_range *bound) {
    const po_observation seat = {.name = "seat"};
    const po_observation *seen =
        feature.observation < 0 ? &seat : &schema->observations[feature.observation];
    say(to, "%s%s", seen->sight == PO_MASKS && bound->high == 0 ? "not " : "", seen->name);
    if (seen->count > 0) say(to, ".%d", feature.index + 1);
    if (seen->sight == PO_MASKS) return;
    if (bound->low == bound->high)
        say(to, " = %d", bound->low);
    else if (bound->open_below)
        say(to, " <= %d", bound->high);
    else if (bound->open_above)
        say(to, " >= %d", bound->low);
    else
        say(to, " from %d to %d", bound->low, bound->high);
}

static void say_move(char *to, const po_decision_entry *decision, int role, const int32_t *move) {
    g_autofree char *name = po_move_name(decision, role, move);
    say(to, "%s", name);
}

static po_advice_line line_for(const po_cases *cases, const po_solution *solution, int decision,
                               int role, const po_tree_rule *rule) {
    const po_schema *schema = &cases->brancher->search.scenario->schema;
    const double step =
        solution->goal.outcome ? schema->outcomes[solution->goal.outcome].metric.step : 1;
    po_advice_line line = {.role = schema->role_count ? schema->roles[role].name : NULL,
                           .decision = schema->decisions[decision].decision.name,
                           .times = rule->weight,
                           .best = rule->best_weight / rule->weight,
                           .loss = step * rule->loss / rule->weight};
    if (rule->bound_count == 0) say(line.when, "always");
    for (int i = 0; i < rule->bound_count; i++) {
        if (i > 0) say(line.when, ", ");
        say_bound(line.when, schema, cases->features[rule->bounds[i].feature], &rule->bounds[i]);
    }
    for (int i = 0; i < rule->preferred_count; i++) {
        if (cases->is_listed[decision]) {
            const char *move = cases->listed->pdata[rule->preferred[i]];
            say(line.play, "%s%s=%.*s%s", i > 0 ? ", else " : "",
                schema->decisions[decision].fields->name, MOST_MOVE_BYTES, move,
                strlen(move) > MOST_MOVE_BYTES ? "..." : "");
            continue;
        }
        if (i > 0) say(line.play, ", else ");
        say_move(line.play, &schema->decisions[decision], role,
                 po_row_set_at(&cases->brancher->moves, rule->preferred[i]));
    }
    return line;
}

po_status po_advise(const po_scenario *scenario, const po_solution *solution,
                    const po_exact_limits *limits, po_advice *advice, po_error *error) {
    const po_schema *schema = &scenario->schema;
    g_auto(po_cases) cases = {0};
    PO_TRY(po_cases_gather(&cases, scenario, solution, limits, error));
    for (int role = 0; role < po_counted_roles(schema); role++)
        for (int decision = 0; decision < schema->decision_count; decision++) {
            po_tree_rule rules[PO_MOST_TREE_RULES];
            int count;
            PO_TRY(po_enumeration_report(&cases.brancher->search, solution->positions, error));
            PO_TRY(po_rule_tree_fit(&cases, decision, role, rules, &count, error));
            PO_MAKE_ROOM(*advice, (size_t)count, error);
            for (int i = 0; i < count; i++)
                advice->at[advice->count++] = line_for(&cases, solution, decision, role, &rules[i]);
        }
    return PO_OK;
}
