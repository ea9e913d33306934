#include "analysis/datum.h"
#include "engine/state/state.h"
#include <playout/steps.h>

/* A list for each role, or null. */
static json_t *labels_of(const po_schema *schema, const po_field *field) {
    if (!field->labels) return json_null();
    json_t *by_role = json_array();
    for (int role = 0; role < po_counted_roles(schema); role++) {
        json_t *labels = json_array();
        for (int value = 0; value <= field->high; value++) {
            const char *label = po_field_label(field, role, value);
            json_array_append_new(labels, po_json_text(label ? label : ""));
        }
        json_array_append_new(by_role, labels);
    }
    return by_role;
}

static json_t *decision_of(const po_schema *schema, const po_decision_entry *decision) {
    json_t *fields = json_array();
    for (int i = 0; i < decision->field_count; i++) {
        const po_field *field = &decision->fields[i].field;
        json_array_append_new(fields,
                              PO_OBJECT("name", decision->fields[i].name, "low", field->low, "high",
                                        field->high, "labels", labels_of(schema, field)));
    }
    return PO_OBJECT("name", decision->decision.name, "fields", fields);
}

char *po_scenario_describe(const po_scenario *scenario) {
    const po_schema *schema = &scenario->schema;
    json_t *roles = json_array(), *observations = json_array(), *decisions = json_array(),
           *metrics = json_array();
    for (int i = 0; i < schema->role_count; i++)
        json_array_append_new(roles, po_json_text(schema->roles[i].name));
    for (int i = 0; i < schema->observation_count; i++)
        json_array_append_new(observations, PO_OBJECT("name", schema->observations[i].name, "count",
                                                      schema->observations[i].count));
    for (int i = 0; i < schema->decision_count; i++)
        json_array_append_new(decisions, decision_of(schema, &schema->decisions[i]));
    for (int i = 0; i < schema->outcome_count; i++)
        if (schema->outcomes[i].kind == PO_AMOUNT)
            json_array_append_new(metrics, po_json_text(schema->outcomes[i].name));
    json_auto_t *game =
        PO_OBJECT("name", scenario->game->name, "seats", schema->layout.seats, "width",
                  (int)po_move_width(schema), "roles", roles, "observations", observations,
                  "decisions", decisions, "metrics", metrics);
    return po_json_spell(game, PO_JSON_COMPACT);
}
