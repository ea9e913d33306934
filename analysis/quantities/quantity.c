#include "analysis/quantities/quantity.h"

#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

static const po_variable winners = {PO_VARIABLE_OUTCOME, PO_OUTCOME_WINNERS, .unit = 1,
                                    .is_rate = true};

static po_status read_formula(po_formula_reader in, po_quantity *quantity) {
    const char *text = in.at;
    g_autoptr(po_formula) formula = NULL;
    po_status status = po_formula_read(&in, NULL, &formula);
    if (status == PO_OK && *in.at) status = po_refuse_expected(&in, "+, -, * or /");
    if (status == PO_OK && po_formula_is_constant(formula))
        status = PO_REFUSE(in.error, "it names no metric");
    if (status != PO_OK)
        return PO_REFUSE(in.error, "in the quantity '%.200s': %s", text, in.error->message);
    /* Its scores are in no tally, so any outcome but the winners will do. */
    quantity->variable =
        (po_variable){PO_VARIABLE_OUTCOME, PO_OUTCOME_CAPPED, .unit = po_formula_unit(formula)};
    quantity->formula = g_steal_pointer(&formula);
    return PO_OK;
}

static po_status read_variable(const po_schema *schema, const GArray *variables, const char *name,
                               po_quantity *quantity, po_error *error) {
    const po_variable *variable = po_variable_find(variables, name, error);
    if (!variable && (*name == '(' || strpbrk(name, PO_OPERATORS)))
        return read_formula((po_formula_reader){schema, variables, name, true, .error = error},
                            quantity);
    if (!variable) return PO_BAD_INPUT;
    quantity->variable = *variable;
    quantity->variable.name = NULL;
    return PO_OK;
}

static po_status read_call(const po_schema *schema, const GArray *variables, const char *function,
                           const char *argument, po_quantity *quantity, po_error *error) {
    if (po_same_name(function, "P")) {
        quantity->kind = PO_CHANCE;
        quantity->variable = winners;
        return po_condition_parse(schema, argument, &quantity->condition, error);
    }
    if (po_same_name(function, "mean"))
        return read_variable(schema, variables, argument, quantity, error);
    bool is_median = po_same_name(function, "median");
    if (!is_median && (g_ascii_tolower(function[0]) != 'p' || !g_ascii_isdigit(function[1])))
        return PO_REFUSE(
            error, "unknown function in '%s': there are P(CONDITION), p90(METRIC), median and mean",
            quantity->text);
    double percent = 50;
    if (!is_median && (strchr(function, '%') || !po_parse_number(function + 1, &percent) ||
                       percent <= 0 || percent >= 100))
        return PO_REFUSE(error, "the percentile in '%s' must be above 0 and below 100",
                         quantity->text);
    quantity->kind = PO_PERCENTILE;
    quantity->share = percent / 100;
    return read_variable(schema, variables, argument, quantity, error);
}

static po_status read_quantity(const po_schema *schema, po_quantity *quantity, po_error *error) {
    g_autoptr(GArray) variables = po_variables_of(schema);
    g_autofree char *text = g_strstrip(g_strdup(quantity->text));
    if (po_same_name(text, "seat_gap")) {
        quantity->kind = PO_SEAT_GAP;
        quantity->variable = winners;
        return PO_OK;
    }
    if (read_variable(schema, variables, text, quantity, error) == PO_OK) return PO_OK;
    char *bracket = strchr(text, '(');
    if (!bracket && strpbrk(text, "<>="))
        return PO_REFUSE(error, "'%s' is a condition; its chance is the quantity 'P(%s)'", text,
                         text);
    if (!bracket) return PO_BAD_INPUT;
    /* After an operator, or at the start, the bracket is a formula's. */
    const char *before = bracket;
    while (before > text && g_ascii_isspace(before[-1])) before--;
    if (before == text || strchr(PO_OPERATORS, before[-1])) return PO_BAD_INPUT;
    if (!g_str_has_suffix(text, ")"))
        return PO_REFUSE(error, "the quantity '%s' must end with its closing bracket", text);
    text[strlen(text) - 1] = '\0';
    *bracket = '\0';
    return read_call(schema, variables, g_strstrip(text), g_strstrip(bracket + 1), quantity, error);
}

po_status po_quantity_parse(const po_schema *schema, const char *text, po_quantity **quantity,
                            po_error *error) {
    g_autoptr(po_quantity) made = g_new0(po_quantity, 1);
    made->text = g_strdup(text);
    made->seats = schema->layout.seats;
    PO_TRY(read_quantity(schema, made, error));
    *quantity = g_steal_pointer(&made);
    return PO_OK;
}

void po_quantity_free(po_quantity *quantity) {
    if (!quantity) return;
    po_condition_free(quantity->condition);
    po_formula_free(quantity->formula);
    g_free(quantity->text);
    g_free(quantity);
}

static void add_usual(GPtrArray *quantities, po_quantity quantity) {
    quantity.text = g_strdup(quantity.text);
    quantity.variable.name = NULL;
    g_ptr_array_add(quantities, g_memdup2(&quantity, sizeof quantity));
}

GPtrArray *po_usual_quantities(const po_schema *schema) {
    GPtrArray *quantities = g_ptr_array_new_with_free_func((GDestroyNotify)po_quantity_free);
    g_autoptr(GArray) variables = po_variables_of(schema);
    const po_layout *layout = &schema->layout;
    for (unsigned i = 0; i < variables->len; i++) {
        const po_variable *variable = &g_array_index(variables, po_variable, i);
        if (variable->kind == PO_VARIABLE_OWNERS) continue;
        add_usual(quantities, (po_quantity){PO_MEAN, (char *)variable->name, *variable,
                                            .seats = layout->seats});
        if (variable->outcome == PO_OUTCOME_CAPPED && layout->contest == PO_RIVALS &&
            layout->seats > 1)
            add_usual(quantities,
                      (po_quantity){PO_SEAT_GAP, "seat_gap", winners, .seats = layout->seats});
    }
    return quantities;
}

bool po_quantity_reads(const po_quantity *quantity, int outcome) {
    if (quantity->formula) return po_formula_reads(quantity->formula, outcome);
    return quantity->condition ? po_condition_reads(quantity->condition, outcome)
                               : outcome == quantity->variable.outcome;
}

static po_status score_formula(const po_quantity *quantity, po_finished_games games,
                               int32_t *scores, po_error *error) {
    double numbers[PO_MAX_LANES];
    po_formula_evaluate(quantity->formula, games, numbers);
    const double unit = quantity->variable.unit;
    if (po_finished_kernels(games)->to_scores(numbers, games.count, unit, scores)) return PO_OK;
    return PO_REFUSE(error, "'%.200s' is counted in steps of %.3g, and must stay within ±%.6g",
                     quantity->text, unit, floor(INT32_MAX * unit));
}

po_status po_quantity_scores(const po_quantity *quantity, po_finished_games games, int32_t *scores,
                             po_error *error) {
    if (quantity->formula) return score_formula(quantity, games, scores, error);
    if (quantity->kind != PO_CHANCE) {
        po_variable_scores(&quantity->variable, games, scores);
        return PO_OK;
    }
    bool fits[PO_MAX_LANES];
    po_condition_test(quantity->condition, games, fits);
    po_finished_kernels(games)->score_truth(fits, games.count, scores);
    return PO_OK;
}

po_estimate po_quantity_estimate(const po_quantity *quantity, const po_histogram *scores,
                                 double alpha) {
    const po_variable *variable = &quantity->variable;
    if (quantity->kind == PO_SEAT_GAP) return po_seat_gap_interval(scores, quantity->seats, alpha);
    if (quantity->kind == PO_PERCENTILE)
        return po_scaled(po_percentile_interval(scores, quantity->share, alpha), variable->unit);
    po_moments moments = po_histogram_moments(scores);
    if (!variable->is_rate) return po_scaled(po_histogram_mean(scores, alpha), variable->unit);
    long double whole = variable->kind == PO_VARIABLE_SEAT_WIN ? PO_WHOLE_WIN : 1;
    return po_rate_interval((double)((long double)moments.sum / whole), (double)moments.count,
                            alpha);
}
