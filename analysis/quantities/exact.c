#include "analysis/quantities/exact.h"

#include <math.h>

/* Without this, rounding would decide a median where exactly half the games lie on either side. */
#define ROUNDING 1e-12

int32_t po_exact_score(const po_quantity *quantity, const int32_t *ending) {
    if (quantity->kind == PO_CHANCE) return po_condition_holds(quantity->condition, ending);
    if (!quantity->formula)
        return po_variable_score(&quantity->variable, ending[quantity->variable.outcome]);
    int32_t score = PO_NOT_RECORDED;
    po_error refused_before;
    po_quantity_scores(quantity, (po_finished_games){NULL, ending, 1}, &score, &refused_before);
    return score;
}

static int compare_scores(const void *first, const void *second) {
    const po_odds *a = first, *b = second;
    return (a->score > b->score) - (a->score < b->score);
}

bool po_exact_odds_add(const po_evaluation *evaluation, const po_quantity *quantity, GArray *odds) {
    for (int outcome = 0; outcome < evaluation->outcome_count; outcome++)
        if (!evaluation->whole[outcome] && po_quantity_reads(quantity, outcome)) return false;
    for (size_t ending = 0; ending < evaluation->ending_count; ending++) {
        po_odds one = {po_exact_score(quantity, po_evaluation_ending(evaluation, ending)),
                       evaluation->chances[ending]};
        g_array_append_val(odds, one);
    }
    g_array_sort(odds, compare_scores);
    po_odds *all = (void *)odds->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < odds->len; i++) {
        if (kept > 0 && all[kept - 1].score == all[i].score)
            all[kept - 1].chance += all[i].chance;
        else
            all[kept++] = all[i];
    }
    g_array_set_size(odds, kept);
    return true;
}

static po_odds odds_at(const GArray *odds, unsigned i) {
    po_odds one = g_array_index(odds, po_odds, i);
    return one.score == PO_NOT_RECORDED ? (po_odds){0} : one;
}

static double recorded_chance(const GArray *odds) {
    double sum = 0;
    for (unsigned i = 0; i < odds->len; i++) sum += odds_at(odds, i).chance;
    return sum;
}

/* The mean of (score - centre) to the power, over the recorded scores; NaN if there are none. */
static double moment(const GArray *odds, double centre, int power) {
    double sum = 0;
    for (unsigned i = 0; i < odds->len; i++)
        sum += odds_at(odds, i).chance * pow(odds_at(odds, i).score - centre, power);
    return recorded_chance(odds) > 0 ? sum / recorded_chance(odds) : NAN;
}

double po_odds_deviation(const GArray *odds, const po_quantity *quantity) {
    return sqrt(moment(odds, moment(odds, 0, 1), 2)) * quantity->variable.unit;
}

double po_odds_percentile(const GArray *odds, const po_quantity *quantity, double share) {
    double missing = (share - ROUNDING) * recorded_chance(odds);
    for (unsigned i = 0; i < odds->len; i++) {
        const po_odds one = odds_at(odds, i);
        if (one.chance > 0 && (missing -= one.chance) <= 0)
            return one.score * quantity->variable.unit;
    }
    return NAN;
}

static double seat_gap(const GArray *winners, int seats) {
    double best = NAN, worst = NAN;
    for (int seat = 0; winners->len > 0 && seat < seats; seat++) {
        double share = 0;
        for (unsigned i = 0; i < winners->len; i++)
            share += odds_at(winners, i).chance * po_win_share(odds_at(winners, i).score, seat);
        best = fmax(best, share);
        worst = fmin(worst, share);
    }
    if (best == 0) return NAN;
    double gap = (best - worst) / PO_WHOLE_WIN / recorded_chance(winners);
    return gap < ROUNDING ? 0 : gap;
}

double po_odds_value(const GArray *odds, const po_quantity *quantity) {
    if (quantity->kind == PO_SEAT_GAP) return seat_gap(odds, quantity->seats);
    if (quantity->kind == PO_PERCENTILE) return po_odds_percentile(odds, quantity, quantity->share);
    const double mean = moment(odds, 0, 1);
    return quantity->variable.kind == PO_VARIABLE_SEAT_WIN ? mean / PO_WHOLE_WIN
                                                           : mean * quantity->variable.unit;
}

double po_exact_value(const po_evaluation *evaluation, const po_quantity *quantity) {
    g_autoptr(GArray) odds = po_odds_new();
    if (po_exact_odds_add(evaluation, quantity, odds)) return po_odds_value(odds, quantity);
    if (quantity->kind != PO_MEAN || quantity->formula ||
        quantity->variable.kind != PO_VARIABLE_OUTCOME)
        return NAN;
    return evaluation->means[quantity->variable.outcome] * quantity->variable.unit;
}
