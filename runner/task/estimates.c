/* From a task's counts to the estimates that task.h promises. */
#include "runner/task/task.h"

#include "analysis/quantities/exact.h"
#include "analysis/record.h"
#include <math.h>
#include <string.h>

/* Only a tally can show that no score was below 0. */
static bool may_be_negative(const po_task *task, int arm) {
    if (task->counts->formulas[arm]) return true;
    for (unsigned i = 0; i < task->entries->len; i++) {
        const po_entry *entry = &g_array_index(task->entries, po_entry, i);
        PO_FOR_ITEMS (po_term, term, entry->terms) {
            if (term->arm != arm) continue;
            if (!entry->tallied) return true;
            const po_histogram *seen =
                &task->counts->tallies[i]->outcomes[term->quantity->variable.outcome];
            for (int at = 0; at < seen->size && seen->values[at] < 0; at++)
                if (seen->values[at] != PO_NOT_RECORDED) return true;
        }
    }
    return false;
}

static po_side side_of(const po_task *task, const po_counts *counts, int arm) {
    const po_variable *variable = &g_array_index(task->arms, po_arm, arm).quantity->variable;
    return (po_side){&counts->sums[arm], variable->unit, variable->is_rate};
}

static po_measurement exact_value(const po_evaluation *evaluation, const po_quantity *quantity) {
    po_measurement value = {po_exactly(po_exact_value(evaluation, quantity)), NAN, NAN};
    g_autoptr(GArray) odds = po_odds_new();
    if (quantity->kind == PO_MEAN && !quantity->variable.is_rate &&
        po_exact_odds_add(evaluation, quantity, odds)) {
        value.sd = po_odds_deviation(odds, quantity);
        value.median = po_odds_percentile(odds, quantity, 0.5);
    }
    return value;
}

/* Means are averaged over the arm's scenarios, and distributions pooled. */
static double exact_arm(const po_task *task, int arm) {
    const po_quantity *quantity = g_array_index(task->arms, po_arm, arm).quantity;
    g_autoptr(GArray) odds = po_odds_new();
    double sum = 0, terms = 0;
    for (unsigned entry = 0; entry < task->entries->len; entry++)
        PO_FOR_ITEMS (po_term, term, g_array_index(task->entries, po_entry, entry).terms) {
            if (term->arm != arm) continue;
            po_exact_odds_add(task->counts->exact[entry], term->quantity, odds);
            sum += po_exact_value(task->counts->exact[entry], term->quantity);
            terms++;
        }
    return po_quantity_is_mean(quantity) ? sum / terms : po_odds_value(odds, quantity);
}

/* A survey has an arm for each chance and formula. */
static int arm_of(const po_task *task, const po_quantity *quantity) {
    int arm = 0;
    while (strcmp(g_array_index(task->arms, po_arm, arm).quantity->text, quantity->text) != 0)
        arm++;
    return arm;
}

static void survey_distribution(const po_task *task, const po_counts *counts,
                                const po_quantity *quantity, po_histogram *scores) {
    po_variable_distribution(&quantity->variable,
                             quantity->formula
                                 ? counts->formulas[arm_of(task, quantity)]->outcomes
                                 : &counts->tallies[0]->outcomes[quantity->variable.outcome],
                             scores);
}

GArray *po_survey_odds(const po_task *task, const po_counts *counts, const po_quantity *quantity) {
    GArray *odds = po_odds_new();
    po_histogram scores = {0};
    if (counts->exact)
        po_exact_odds_add(counts->exact[0], quantity, odds);
    else
        survey_distribution(task, counts, quantity, &scores);
    for (int i = 0; i < scores.size; i++)
        g_array_append_vals(odds, &(po_odds){scores.values[i], (double)scores.counts[i]}, 1);
    po_histogram_release(&scores);
    if (odds->len > 0 && g_array_index(odds, po_odds, 0).score == PO_NOT_RECORDED)
        g_array_remove_index(odds, 0);
    return odds;
}

po_measurement po_survey_value(const po_task *task, const po_counts *counts,
                               const po_quantity *quantity, double alpha) {
    if (counts->exact) return exact_value(counts->exact[0], quantity);
    po_measurement value = {po_no_estimate(), NAN, NAN};
    if (quantity->kind == PO_CHANCE) {
        value.estimate =
            po_side_mean(side_of(task, counts, arm_of(task, quantity)), counts->games, alpha);
        return value;
    }
    const po_variable *variable = &quantity->variable;
    po_histogram scores = {0};
    survey_distribution(task, counts, quantity, &scores);
    value.estimate = po_quantity_estimate(quantity, &scores, alpha);
    if (quantity->kind == PO_MEAN && !variable->is_rate) {
        value.sd = po_standard_deviation(po_histogram_moments(&scores)) * variable->unit;
        value.median = po_percentile_interval(&scores, 0.5, alpha).mean * variable->unit;
    }
    po_histogram_release(&scores);
    return value;
}

void po_arm_distribution(const po_task *task, int arm, po_histogram *scores) {
    if (task->counts->formulas[arm]) {
        po_histogram_merge(scores, task->counts->formulas[arm]->outcomes);
        po_histogram_sort(scores);
        return;
    }
    for (unsigned entry = 0; entry < task->entries->len; entry++)
        PO_FOR_ITEMS (po_term, term, g_array_index(task->entries, po_entry, entry).terms) {
            const po_variable *variable = &term->quantity->variable;
            if (term->arm == arm)
                po_variable_distribution(
                    variable, &task->counts->tallies[entry]->outcomes[variable->outcome], scores);
        }
}

po_estimate po_arm_estimate(const po_task *task, int arm, double alpha) {
    if (task->counts->exact) return po_exactly(exact_arm(task, arm));
    const po_quantity *quantity = g_array_index(task->arms, po_arm, arm).quantity;
    if (po_quantity_is_mean(quantity))
        return po_side_mean(side_of(task, task->counts, arm), task->counts->games, alpha);
    po_histogram scores = {0};
    po_arm_distribution(task, arm, &scores);
    po_estimate estimate = po_quantity_estimate(quantity, &scores, alpha);
    po_histogram_release(&scores);
    return estimate;
}

po_estimate po_arm_difference(const po_task *task, int arm, double alpha, po_stopping stopping) {
    const po_arm *own = &g_array_index(task->arms, po_arm, arm);
    if (own->identity == g_array_index(task->arms, po_arm, own->versus).identity)
        return po_exactly(0);
    if (task->counts->exact || !po_quantity_is_mean(own->quantity)) {
        po_estimate first = po_arm_estimate(task, arm, alpha / 2),
                    second = po_arm_estimate(task, own->versus, alpha / 2);
        return (po_estimate){first.mean - second.mean, first.low - second.high,
                             first.high - second.low};
    }
    po_side first = side_of(task, task->counts, arm),
            second = side_of(task, task->counts, own->versus);
    if (stopping == PO_FIXED_GAMES)
        return po_paired_difference(first, second, task->counts->games, alpha);
    first.is_signed = may_be_negative(task, arm);
    second.is_signed = may_be_negative(task, own->versus);
    return po_bernstein_difference(first, second, task->counts->games, alpha);
}
