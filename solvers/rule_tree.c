/* Fits a decision tree to the cases. It grows best split first. Running sums find each feature's
 * most promising threshold, and the few best of those are then judged by the orders of preference
 * that they would really get. */
#include "solvers/cases.h"

#include <math.h>

enum { MOST_MOVES = 16, BINS = 128, SPLITS_JUDGED = 6 };

/* Each further rule must save this part of what a single rule would lose. */
#define LEAST_SAVING 0.002
#define ILLEGAL (-1.0)

typedef struct {
    const int32_t *seen;
    double weight;
    double losses[MOST_MOVES]; /* of the moves that are considered, or ILLEGAL */
    double random_loss;        /* of a legal move at random */
    double loss; /* under the latest order that was tried; ILLEGAL while it has none */
} example;

typedef struct {
    size_t feature;
    int32_t threshold; /* the first part is at or below it */
    double loss;
    bool ahead; /* that loss takes a second split */
} split;

typedef struct {
    example *first, *end;
    split best;
} leaf;

typedef struct {
    const po_cases *cases;
    PO_LIST(example) examples;
    uint32_t moves[MOST_MOVES];
    int move_count;
    double least_saving;
} grower;

/* Among moves that lose equally little, the one that settles more cases goes first. */
static int next_preferred(const grower *own, const example *first, const example *end) {
    double loss[MOST_MOVES] = {0}, weight[MOST_MOVES] = {0};
    for (const example *each = first; each < end; each++)
        for (int move = 0; each->loss < 0 && move < own->move_count; move++) {
            if (each->losses[move] < 0) continue;
            loss[move] += each->weight * each->losses[move];
            weight[move] += each->weight;
        }
    int best = -1;
    for (int move = 0; move < own->move_count; move++) {
        if (weight[move] == 0) continue;
        double lead = best < 0 ? 1 : loss[best] / weight[best] - loss[move] / weight[move];
        if (lead > 0 || (lead == 0 && weight[move] > weight[best])) best = move;
    }
    return best;
}

/* Fills in all of the rule but its bounds. */
static double order_moves(const grower *own, example *first, example *end, po_tree_rule *rule) {
    for (example *each = first; each < end; each++) each->loss = ILLEGAL;
    for (rule->preferred_count = 0; rule->preferred_count < PO_MOST_PREFERRED;) {
        int move = next_preferred(own, first, end);
        if (move < 0) break;
        rule->preferred[rule->preferred_count++] = own->moves[move];
        for (example *each = first; each < end; each++)
            if (each->loss < 0) each->loss = each->losses[move];
    }
    rule->weight = rule->best_weight = rule->loss = 0;
    for (example *each = first; each < end; each++) {
        if (each->loss < 0) each->loss = each->random_loss;
        rule->weight += each->weight;
        rule->best_weight += each->loss == 0 ? each->weight : 0;
        rule->loss += each->weight * each->loss;
    }
    return rule->loss;
}

static po_feature_range range_of(const example *first, const example *end, size_t feature) {
    po_feature_range range = {feature, INT32_MAX, INT32_MIN, true, true};
    for (const example *each = first; each < end; each++) {
        if (each->seen[feature] < range.low) range.low = each->seen[feature];
        if (each->seen[feature] > range.high) range.high = each->seen[feature];
    }
    return range;
}

/* The loss of the best move. Blended with the others', it also rewards a split that only makes the
 * choice clearer, as Gini's index does. */
static double least_loss(const grower *own, const double *losses, bool blended) {
    double least = INFINITY, inverse = 0;
    for (int move = 0; move < own->move_count; move++) least = fmin(least, losses[move]);
    if (!blended || least <= 0) return least;
    for (int move = 0; move < own->move_count; move++) inverse += 1 / losses[move];
    return 1 / inverse;
}

/* Each part may put one move ahead of the leaf's present order. */
static split promising_split(const grower *own, const leaf *part, size_t feature, bool blended) {
    split best = {feature, 0, INFINITY};
    const po_feature_range range = range_of(part->first, part->end, feature);
    if (range.low == PO_NOT_SHOWN || range.low >= range.high) return best;
    const int64_t span = (int64_t)range.high - range.low, width = span / BINS + 1;
    double bins[BINS][MOST_MOVES] = {{0}}, above[MOST_MOVES] = {0}, below[MOST_MOVES] = {0};
    for (const example *each = part->first; each < part->end; each++)
        for (int move = 0; move < own->move_count; move++) {
            double loss = each->weight * (each->losses[move] < 0 ? each->loss : each->losses[move]);
            bins[((int64_t)each->seen[feature] - range.low) / width][move] += loss;
            above[move] += loss;
        }
    for (int64_t bin = 0; bin < span / width; bin++) {
        for (int move = 0; move < own->move_count; move++) {
            below[move] += bins[bin][move];
            above[move] -= bins[bin][move];
        }
        double loss = least_loss(own, below, blended) + least_loss(own, above, blended);
        if (loss < best.loss)
            best = (split){feature, (int32_t)(range.low + (bin + 1) * width - 1), loss};
    }
    return best;
}

/* Returns where the second part begins. */
static example *divide(const leaf *part, split at) {
    example *middle = part->first;
    for (example *each = part->first; each < part->end; each++) {
        if (each->seen[at.feature] > at.threshold) continue;
        example moved = *middle;
        *middle++ = *each;
        *each = moved;
    }
    return middle;
}

static int compare_splits(const void *first, const void *second) {
    const split *a = first, *b = second;
    if (a->loss != b->loss) return a->loss < b->loss ? -1 : 1;
    return (a->feature > b->feature) - (a->feature < b->feature);
}

/* Features that tell the same differ only by rounding, and then the earliest is the plainest. */
static bool beats(split challenger, split holder) {
    if (fabs(challenger.loss - holder.loss) > PO_EQUALLY_GOOD) return challenger.loss < holder.loss;
    return challenger.feature < holder.feature;
}

/* With `ahead`, a split is judged by what one more split in either half would leave. */
static split best_split(const grower *own, const leaf *part, bool ahead) {
    split splits[PO_MOST_FEATURES], best = {0, 0, INFINITY};
    const size_t features = own->cases->feature_count;
    po_tree_rule trial;
    if (order_moves(own, part->first, part->end, &trial) == 0) return best;
    for (size_t feature = 0; feature < features; feature++)
        splits[feature] = promising_split(own, part, feature, ahead);
    qsort(splits, features, sizeof *splits, compare_splits);
    for (size_t i = 0; i < features && i < SPLITS_JUDGED && isfinite(splits[i].loss); i++) {
        example *middle = divide(part, splits[i]);
        const leaf halves[2] = {{part->first, middle}, {middle, part->end}};
        double saving = splits[i].loss = 0;
        for (const leaf *half = halves; half < halves + 2; half++) {
            double loss = order_moves(own, half->first, half->end, &trial);
            if (ahead) saving = fmax(saving, loss - best_split(own, half, false).loss);
            splits[i].loss += loss;
        }
        splits[i].loss -= saving;
        splits[i].ahead = ahead;
        if (beats(splits[i], best)) best = splits[i];
    }
    return best;
}

static void settle_leaf(const grower *own, leaf *part, po_tree_rule *rule) {
    order_moves(own, part->first, part->end, rule);
    part->best = best_split(own, part, false);
    if (rule->loss - part->best.loss <= own->least_saving) part->best = best_split(own, part, true);
}

static po_feature_range *bound_on(const grower *own, po_tree_rule *rule, size_t feature) {
    for (int i = 0; i < rule->bound_count; i++)
        if (rule->bounds[i].feature == feature) return &rule->bounds[i];
    rule->bounds[rule->bound_count] =
        range_of(own->examples.at, own->examples.at + own->examples.count, feature);
    return &rule->bounds[rule->bound_count++];
}

/* The two halves take the first two places, which hold copies of the whole. */
static void halve(const grower *own, leaf *parts, po_tree_rule *rules) {
    const split at = parts[0].best;
    parts[0].end = parts[1].first = divide(parts, at);
    po_feature_range *lower = bound_on(own, &rules[0], at.feature),
                     *upper = bound_on(own, &rules[1], at.feature);
    lower->high = at.threshold;
    upper->low = at.threshold + 1;
    lower->open_above = upper->open_below = false;
    for (int half = 0; half < 2; half++) settle_leaf(own, &parts[half], &rules[half]);
}

static int grow(grower *own, po_tree_rule *rules) {
    leaf parts[PO_MOST_TREE_RULES] = {{own->examples.at, own->examples.at + own->examples.count}};
    rules[0] = (po_tree_rule){0};
    own->least_saving = LEAST_SAVING * order_moves(own, parts->first, parts->end, rules);
    settle_leaf(own, parts, rules);
    for (int count = 1;; count++) {
        int best = -1;
        double most = own->least_saving;
        for (int i = 0; i < count; i++) {
            const int lines = 1 + parts[i].best.ahead;
            const double saving = (rules[i].loss - parts[i].best.loss) / lines;
            if (saving <= most || count + lines > PO_MOST_TREE_RULES) continue;
            most = saving;
            best = i;
        }
        if (best < 0) return count;
        memmove(parts + best + 1, parts + best, (size_t)(count - best) * sizeof *parts);
        memmove(rules + best + 1, rules + best, (size_t)(count - best) * sizeof *rules);
        halve(own, parts + best, rules + best);
    }
}

/* The moves that are best most often. */
static void choose_moves(grower *own, int decision, int role) {
    const po_cases *cases = own->cases;
    const uint32_t known =
        cases->is_listed[decision] ? cases->listed->len : cases->brancher->moves.index.count;
    g_autofree double *weights = g_new0(double, (size_t)known + 1);
    for (const po_case *each = cases->cases.at; each < cases->cases.at + cases->cases.count; each++)
        for (size_t i = 0; each->decision == decision && each->role == role && i < each->move_count;
             i++) {
            const po_case_move *move = &cases->moves.at[each->first_move + i];
            if (move->loss == 0) weights[move->move] += each->weight;
        }
    while (own->move_count < MOST_MOVES) {
        uint32_t best = 0;
        for (uint32_t move = 1; move < known; move++)
            if (weights[move] > weights[best]) best = move;
        if (weights[best] == 0) break;
        weights[best] = 0;
        own->moves[own->move_count++] = best;
    }
}

static example example_of(const grower *own, size_t number) {
    const po_cases *cases = own->cases;
    const po_case *from = &cases->cases.at[number];
    example made = {cases->seen.at + number * cases->feature_count, from->weight};
    for (int place = 0; place < MOST_MOVES; place++) made.losses[place] = ILLEGAL;
    for (size_t i = 0; i < from->move_count; i++) {
        const po_case_move *move = &cases->moves.at[from->first_move + i];
        made.random_loss += move->loss / (double)from->move_count;
        /* A list may hold a move twice, and the advice cannot say which to take. */
        for (int place = 0; place < own->move_count; place++)
            if (own->moves[place] == move->move)
                made.losses[place] = fmax(made.losses[place], move->loss);
    }
    return made;
}

static po_status collect_examples(grower *own, int decision, int role, po_error *error) {
    const po_cases *cases = own->cases;
    for (size_t number = 0; number < cases->cases.count; number++) {
        const po_case *each = &cases->cases.at[number];
        if (each->decision != decision || each->role != role) continue;
        if (own->move_count == 0) choose_moves(own, decision, role);
        PO_MAKE_ROOM(own->examples, 1, error);
        own->examples.at[own->examples.count++] = example_of(own, number);
    }
    return PO_OK;
}

po_status po_rule_tree_fit(const po_cases *cases, int decision, int role,
                           po_tree_rule rules[PO_MOST_TREE_RULES], int *count, po_error *error) {
    grower own = {.cases = cases};
    po_status status = collect_examples(&own, decision, role, error);
    *count = status == PO_OK && own.examples.count > 0 ? grow(&own, rules) : 0;
    free(own.examples.at);
    return status;
}
