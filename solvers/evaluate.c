/* The distribution of a game's endings, in as much detail as can be afforded. */
#include "solvers/graph.h"

#include "engine/tally/tally.h"
#include <math.h>

/* The positions allowed to the finer pass, which tells more games apart to get more distributions.
 */
enum { DETAIL_FACTOR = 64, LEAST_DETAILED = 200000, MOST_DETAILED = 2000000 };

void po_evaluation_free(po_evaluation *evaluation) {
    if (!evaluation) return;
    free(evaluation->whole);
    free(evaluation->means);
    free(evaluation->largest_gains);
    free(evaluation->endings);
    free(evaluation->chances);
    free(evaluation);
}

po_evaluation *po_evaluation_new(int outcome_count, size_t room) {
    const size_t outcomes = (size_t)outcome_count;
    po_evaluation *made = malloc(sizeof *made);
    if (!made) return NULL;
    *made = (po_evaluation){.outcome_count = outcome_count,
                            .whole = calloc(outcomes, sizeof *made->whole),
                            .means = calloc(outcomes, sizeof *made->means),
                            .largest_gains = calloc(outcomes, sizeof *made->largest_gains),
                            .endings = calloc(room * outcomes + 1, sizeof *made->endings),
                            .chances = calloc(room + 1, sizeof *made->chances)};
    for (size_t i = 0; made->means && i < outcomes; i++) made->means[i] = NAN;
    if (made->whole && made->means && made->largest_gains && made->endings && made->chances)
        return made;
    po_evaluation_free(made);
    return NULL;
}

static double mean_of_endings(const po_flow *flow, int outcome) {
    long double sum = 0, recorded = 0;
    for (size_t ending = 0; ending < flow->graph.endings.index.count; ending++) {
        int32_t value = po_row_set_at(&flow->graph.endings, ending)[outcome];
        if (value == PO_NOT_RECORDED) continue;
        sum += (long double)flow->ending_chances[ending].sum * value;
        recorded += flow->ending_chances[ending].sum;
    }
    return recorded > 0 ? (double)(sum / recorded) : NAN;
}

static double mean_of_gains(const po_flow *flow, size_t summed) {
    const po_graph *graph = &flow->graph;
    for (size_t ending = 0; ending < graph->endings.index.count; ending++)
        if (po_row_set_at(&graph->endings, ending)[graph->summed_outcomes[summed]] ==
            PO_NOT_RECORDED)
            return NAN;
    long double sum = 0;
    for (size_t gain = 0; gain < graph->gains.index.count; gain++)
        sum +=
            (long double)flow->gain_counts[gain].sum * po_row_set_at(&graph->gains, gain)[summed];
    return (double)sum;
}

static double largest_gain(const po_graph *graph, size_t summed) {
    double largest = 0;
    for (size_t gain = 0; gain < graph->gains.index.count; gain++)
        largest = fmax(largest, fabs((double)po_row_set_at(&graph->gains, gain)[summed]));
    return largest;
}

typedef struct {
    const int32_t *values;
    const po_evaluation *of;
    double chance;
} ending_row;

static int compare_whole_outcomes(const ending_row *a, const ending_row *b) {
    for (int outcome = 0; outcome < a->of->outcome_count; outcome++)
        if (a->of->whole[outcome] && a->values[outcome] != b->values[outcome])
            return a->values[outcome] < b->values[outcome] ? -1 : 1;
    return 0;
}

static int compare_rows(const void *first, const void *second) {
    const ending_row *a = first, *b = second;
    int order = compare_whole_outcomes(a, b);
    return order ? order : (a->values > b->values) - (a->values < b->values);
}

static po_status merge_endings(po_evaluation *made, const po_flow *flow, po_error *error) {
    const size_t count = flow->graph.endings.index.count, width = (size_t)made->outcome_count;
    g_autofree ending_row *rows = g_try_new0(ending_row, count + 1);
    if (!rows) return PO_FAIL(error, "out of memory");
    for (size_t i = 0; i < count; i++)
        rows[i] =
            (ending_row){po_row_set_at(&flow->graph.endings, i), made, flow->ending_chances[i].sum};
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count; i++) {
        made->ending_count += i == 0 || compare_whole_outcomes(&rows[i - 1], &rows[i]) != 0;
        const size_t last = made->ending_count - 1;
        made->chances[last] += rows[i].chance;
        for (size_t outcome = 0; outcome < width; outcome++)
            if (made->whole[outcome])
                made->endings[last * width + outcome] = rows[i].values[outcome];
    }
    return PO_OK;
}

static po_status sum_up(po_evaluation *made, const po_flow *flow, const po_enumeration *search,
                        po_error *error) {
    const po_graph *graph = &flow->graph;
    made->positions = graph->nodes.count;
    made->repeats = flow->repeats;
    made->cut = graph->cut;
    for (size_t summed = 0, i = 0; i < graph->endings.width; i++) {
        const int outcome = (int)i;
        bool is_summed = summed < graph->gains.width && graph->summed_outcomes[summed] == outcome;
        made->whole[i] =
            !graph->pasts_differ || po_detail_keeps(search->scenario, search->detail, outcome);
        made->means[i] = made->whole[i] ? mean_of_endings(flow, outcome)
                         : is_summed    ? mean_of_gains(flow, summed)
                                        : NAN;
        if (is_summed) made->largest_gains[i] = largest_gain(graph, summed);
        summed += is_summed;
    }
    return merge_endings(made, flow, error);
}

/* Replaces `evaluation`, unless it fails. */
static po_status evaluate(const po_enumeration *search, po_evaluation **evaluation,
                          po_error *error) {
    g_auto(po_flow) flow = {0};
    PO_TRY(po_propagate(&flow, search, error));
    po_evaluation *made =
        po_evaluation_new((int)flow.graph.endings.width, flow.graph.endings.index.count);
    po_status status = made ? sum_up(made, &flow, search, error) : PO_NO_MEMORY(error);
    po_evaluation_free(status == PO_OK ? *evaluation : made);
    if (status == PO_OK) *evaluation = made;
    return status;
}

static bool would_add(const po_evaluation *evaluation, const po_enumeration *search) {
    for (int outcome = 0; outcome < evaluation->outcome_count; outcome++)
        if (!evaluation->whole[outcome] &&
            po_detail_keeps(search->scenario, search->detail, outcome))
            return true;
    return false;
}

/* Sums grow without end where positions repeat, so there they are followed only on demand. A
 * refusal only means making do with less. */
static po_status add_detail(po_enumeration search, po_evaluation **evaluation, po_error *error) {
    const uint64_t positions = (*evaluation)->positions;
    const bool is_needed = search.limits.needs_detail && po_replays_history(search.scenario);
    uint64_t most = is_needed ? MOST_DETAILED : positions * DETAIL_FACTOR;
    most = most < LEAST_DETAILED ? LEAST_DETAILED : most > MOST_DETAILED ? MOST_DETAILED : most;
    if (most < search.limits.most_positions) search.limits.most_positions = most;
    if (2 * positions > search.limits.most_positions) return PO_OK;
    for (search.detail = (*evaluation)->repeats && !is_needed ? PO_WITH_LEDGER : PO_WITH_SUMS;
         would_add(*evaluation, &search); search.detail--) {
        po_status status = evaluate(&search, evaluation, error);
        if (status != PO_BAD_INPUT) return status;
    }
    return PO_OK;
}

po_status po_evaluate(const po_scenario *scenario, const po_exact_limits *limits,
                      po_evaluation **evaluation, po_error *error) {
    po_enumeration search = {.scenario = scenario, .verb = "enumerate"};
    if (limits) search.limits = *limits;
    if (!search.limits.most_positions) search.limits.most_positions = PO_MOST_EVALUATED;
    g_autoptr(po_evaluation) made = NULL;
    search.folded = po_enumeration_may_fold(&search);
    po_status status = evaluate(&search, &made, error);
    if (status == PO_BAD_INPUT && search.folded) {
        search.folded = false;
        status = evaluate(&search, &made, error);
    }
    if (status == PO_OK) status = add_detail(search, &made, error);
    if (status == PO_OK && scenario->library->names_position)
        status = po_evaluation_check(made, scenario, error);
    if (status == PO_OK) *evaluation = g_steal_pointer(&made);
    return status;
}

double po_evaluation_share(const po_evaluation *evaluation, unsigned seats) {
    long double share = 0;
    for (size_t ending = 0; ending < evaluation->ending_count; ending++) {
        unsigned winners = (unsigned)po_evaluation_ending(evaluation, ending)[PO_OUTCOME_WINNERS];
        if (winners)
            share += (long double)evaluation->chances[ending] *
                     __builtin_popcount(winners & seats) / __builtin_popcount(winners);
    }
    return (double)share;
}

static uint64_t digest_rounded(uint64_t digest, double value) {
    uint64_t word = isnan(value) ? UINT64_MAX : (uint64_t)llround(value * 1e9);
    return po_digest_words(digest, &word, 1);
}

uint64_t po_evaluation_digest(const po_evaluation *evaluation) {
    uint64_t digest = 0;
    for (int outcome = 0; outcome < evaluation->outcome_count; outcome++)
        digest = digest_rounded(digest, evaluation->means[outcome]);
    for (size_t ending = 0; ending < evaluation->ending_count; ending++) {
        digest = digest_rounded(digest, evaluation->chances[ending]);
        for (int outcome = 0; outcome < evaluation->outcome_count; outcome++)
            digest = digest_rounded(digest, po_evaluation_ending(evaluation, ending)[outcome]);
    }
    return digest;
}
