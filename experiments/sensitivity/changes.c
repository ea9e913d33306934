#include "experiments/sensitivity/sensitivity.h"

#include "engine/values/deck.h"

enum { MOST_CHANGES = 5000 };

static po_status add_cells(po_design *design, const po_parameter *table, po_error *error) {
    const po_values *values = design->rules->values;
    if (po_deck_of(table) && !table->assumed && po_given(design->context->request, "assumed"))
        return PO_OK;
    for (int row = 0, changes = 0; row < po_length(values, table->name); row++) {
        g_autofree char *name = po_row_key(values, table->name, row);
        for (const po_parameter *column = table->columns; name && column->name; column++) {
            if (column == table->columns && (!po_deck_of(table) || column->type == PO_TEXT))
                continue;
            /* A choice, such as a card's kind of effect, has no small step. */
            if (column->type == PO_CHOICE) continue;
            g_autofree char *key = g_strjoin(".", table->name, name, column->name, NULL);
            PO_TRY(po_design_add(design, key, NULL, PO_NUDGED, error));
            changes += po_level_count(po_space_factor(design->space, design->space->width - 1));
        }
        if (changes > MOST_CHANGES && po_deck_of(table))
            return PO_REFUSE(error,
                             "the table %s makes more than %d changes, which is the most; choose "
                             "some with --vary",
                             table->name, MOST_CHANGES);
    }
    return PO_OK;
}

/* TABLE.*.COLUMN. An empty cell has no next value, so it is passed over. */
static po_status add_column(po_design *design, const char *table, const char *column,
                            const char *values, po_error *error) {
    const po_values *rules = design->rules->values;
    const po_parameter *rule = NULL;
    PO_TRY(po_values_find(rules, table, &rule, NULL, error));
    if (rule->type != PO_TABLE) return PO_REFUSE(error, "%s is no table, so it has no rows", table);
    int changes = 0;
    for (int row = 0; row < po_length(rules, rule->name) && changes <= MOST_CHANGES; row++) {
        g_autofree char *name = po_row_key(rules, rule->name, row);
        if (!name) continue;
        g_autofree char *key = g_strjoin(".", rule->name, name, column, NULL);
        PO_TRY(po_design_add(design, key, values, PO_NUDGED, error));
        changes += po_level_count(po_space_factor(design->space, design->space->width - 1));
    }
    if (changes > 0) return PO_OK;
    return PO_REFUSE(error, "%s.*.%s has no next value to try; give some after =", table, column);
}

static po_status add_asked(po_design *design, const char *text, po_error *error) {
    g_auto(GStrv) parts = po_split_setting(text);
    const po_parameter *rule = NULL;
    po_error no_rule;
    g_auto(GStrv) around = g_strsplit(parts[0], ".*.", 2);
    if (g_strv_length(around) == 2 &&
        po_values_find(design->rules->values, parts[0], NULL, NULL, &no_rule) != PO_OK)
        return add_column(design, around[0], around[1], parts[1], error);
    if (!parts[1] && po_values_find(design->rules->values, text, &rule, NULL, &no_rule) == PO_OK &&
        rule->type == PO_TABLE)
        return add_cells(design, rule, error);
    PO_TRY(po_design_add(design, parts[0], parts[1], PO_NUDGED, error));
    if (po_level_count(po_space_factor(design->space, design->space->width - 1)) > 0) return PO_OK;
    return PO_REFUSE(error, "%s has no next value to try; give some, as in --vary %s=VALUES", text,
                     text);
}

po_status po_changes_list(po_design *design, po_error *error) {
    const po_request *request = design->context->request;
    for (int i = 0; i < po_given(request, "vary"); i++)
        PO_TRY(add_asked(design, po_given_item(request, "vary", i), error));
    for (const po_parameter *rule = design->rules->game->parameters;
         !po_given(request, "vary") && rule && rule->name; rule++)
        PO_TRY(rule->type == PO_TABLE ? add_cells(design, rule, error)
                                      : po_design_add(design, rule->name, NULL, PO_NUDGED, error));

    int changes = 0;
    for (int i = design->space->width - 1; i >= 0; i--) {
        const po_factor *factor = po_space_factor(design->space, i);
        if (po_level_count(factor) == 0 || (po_given(request, "assumed") && !factor->assumed))
            po_space_remove(design->space, (unsigned)i);
        else
            changes += po_level_count(factor);
    }
    if (changes > MOST_CHANGES)
        return PO_REFUSE(error,
                         "that makes %d changes, and the most is %d; choose some with --vary",
                         changes, MOST_CHANGES);
    if (changes == 0)
        return PO_REFUSE(error, "%s has no %snumber or switch to change", design->rules->game->name,
                         po_given(request, "assumed") ? "assumed " : "");
    return PO_OK;
}
