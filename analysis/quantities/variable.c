#include "analysis/quantities/variable.h"

#include "engine/names.h"
#include <string.h>

static void free_name(void *variable) {
    g_free((char *)((po_variable *)variable)->name);
}

static void add(GArray *variables, po_variable variable) {
    g_array_append_val(variables, variable);
}

GArray *po_variables_of(const po_schema *schema) {
    GArray *variables = g_array_new(false, false, sizeof(po_variable));
    g_array_set_clear_func(variables, free_name);
    /* A plug-in may have a metric of that name. */
    if (schema->layout.contest == PO_TOGETHER && po_find_outcome(schema, PO_TABLE_WIN) < 0)
        add(variables,
            (po_variable){PO_VARIABLE_TABLE_WIN, PO_OUTCOME_WINNERS,
                          (1U << schema->layout.seats) - 1, 1, true, g_strdup(PO_TABLE_WIN)});
    for (int seat = 0; seat < schema->layout.seats; seat++)
        add(variables,
            (po_variable){PO_VARIABLE_SEAT_WIN, PO_OUTCOME_WINNERS, 1U << seat, 1.0 / PO_WHOLE_WIN,
                          true, g_strdup_printf("win.%d", seat + 1)});
    for (const po_role *role = schema->roles; role && role < schema->roles + schema->role_count;
         role++)
        if (role->seats)
            add(variables, (po_variable){PO_VARIABLE_TEAM_WIN, PO_OUTCOME_WINNERS, role->seats, 1,
                                         true, g_strdup_printf("win.%s", role->name)});
    add(variables, (po_variable){PO_VARIABLE_NO_WINNER, PO_OUTCOME_WINNERS, 0, 1, true,
                                 g_strdup("no_winner")});
    for (int i = PO_OUTCOME_CAPPED; i < schema->outcome_count; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        bool owners = outcome->kind == PO_OWNER_BITS, counts = owners || i == PO_OUTCOME_CAPPED;
        add(variables, (po_variable){owners ? PO_VARIABLE_OWNERS : PO_VARIABLE_OUTCOME, i, 0,
                                     counts ? 1 : outcome->metric.step, i == PO_OUTCOME_CAPPED,
                                     g_strdup(outcome->name)});
    }
    return variables;
}

const po_variable *po_variable_find(const GArray *variables, const char *name, po_error *error) {
    const po_variable *all = (const void *)variables->data;
    for (unsigned i = 0; i < variables->len; i++)
        if (po_same_name(name, all[i].name)) return &all[i];
    po_suggestion suggestion = {.typed = name};
    for (unsigned i = 0; i < variables->len; i++) po_suggestion_add(&suggestion, all[i].name);
    po_suggestion_add(&suggestion, "seat_gap");
    po_refuse_unknown(&suggestion, "quantity", NULL, error);
    return NULL;
}

void po_variable_scores(const po_variable *variable, po_finished_games games, int32_t *scores) {
    const po_score_kernels *kernels = po_finished_kernels(games);
    const int32_t *values = po_finished_values(games, variable->outcome);
    if (!games.table)
        *scores = po_variable_score(variable, *values);
    else if (variable->kind == PO_VARIABLE_OUTCOME)
        memcpy(scores, values, (size_t)games.count * sizeof *scores);
    else if (variable->kind == PO_VARIABLE_SEAT_WIN)
        kernels->win_shares(values, games.count, __builtin_ctz(variable->seats), games.table->seats,
                            scores);
    else if (variable->kind == PO_VARIABLE_OWNERS)
        kernels->count_seats(values, games.count, scores);
    else if (variable->kind == PO_VARIABLE_NO_WINNER)
        kernels->has_any(values, games.count, ~0U, false, scores);
    else
        kernels->has_any(values, games.count, variable->seats, true, scores);
}

void po_variable_distribution(const po_variable *variable, const po_histogram *tallied,
                              po_histogram *scores) {
    if (variable->kind == PO_VARIABLE_OUTCOME) po_histogram_merge(scores, tallied);
    for (int i = 0; variable->kind != PO_VARIABLE_OUTCOME && i < tallied->size; i++) {
        int32_t value = tallied->values[i];
        int32_t score = variable->kind == PO_VARIABLE_OWNERS
                            ? value % (1 << PO_WINNING_OWNERS_SHIFT)
                            : po_variable_score(variable, value);
        po_histogram_add(scores, score, tallied->counts[i]);
    }
    po_histogram_sort(scores);
}

char *po_metric_label(const po_metric *metric, int32_t value) {
    if (!metric->labels || value < 0) return NULL;
    g_auto(GStrv) labels = g_strsplit(metric->labels, "/", -1);
    return (unsigned)value < g_strv_length(labels) ? g_strdup(labels[value]) : NULL;
}
