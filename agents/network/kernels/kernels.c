#include "agents/network/kernels.h"

#if defined(PO_BUILD_AVX512)
enum { LANES = 16 };
#elif defined(PO_BUILD_AVX2)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

/* A dot product has this many partial sums, however wide the vectors are. */
enum { PARTIAL_SUMS = 16, VECTORS = PO_NET_WIDTH / LANES, PARTIAL_VECTORS = PARTIAL_SUMS / LANES };

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t integers __attribute__((vector_size(4 * LANES)));
typedef float quartet __attribute__((vector_size(16)));

#define EACH(v) _Pragma("GCC unroll 32") for (int v = 0; (v) < VECTORS; (v)++) /* NOLINT */

static inline floats *vectors_of(const po_net_row *row) {
    return (floats *)row;
}

static inline floats where_positive(floats value, floats gate) {
    return (floats)((integers)value & (gate > 0));
}

static inline float dot(const floats *a, const floats *b) {
    floats sums[PARTIAL_VECTORS];
    EACH(v)
    sums[v % PARTIAL_VECTORS] =
        v < PARTIAL_VECTORS ? a[v] * b[v] : sums[v % PARTIAL_VECTORS] + a[v] * b[v];
    quartet parts[PARTIAL_SUMS / 4];
    memcpy(parts, sums, sizeof parts);
    const quartet sum = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

static inline void add_scaled(floats *to, const floats *row, float weight) {
    EACH(v) to[v] += row[v] * weight;
}

static void soften(int count, float highest, float *restrict chances, float *restrict logs) {
    for (int move = 0; move < count; move++) chances[move] = po_net_exp(logs[move] - highest);
    float total = 0;
    for (int move = 0; move < count; move++) total += chances[move];
    const float share = 1 / total, offset = highest + po_net_log(total);
    for (int move = 0; move < count; move++) {
        chances[move] *= share;
        logs[move] -= offset;
    }
}

static inline void add_inputs(floats *sum, const po_net_row *weights, po_net_inputs inputs) {
    for (const po_net_feature *input = inputs.at; input < inputs.at + inputs.count; input++)
        add_scaled(sum, vectors_of(weights + input->row), input->weight);
}

static void think(const po_net_row *weights, const po_net_question *question, po_net_row *sum,
                  po_net_thought *thought, float *chances, float *logs) {
    const po_net_moves *moves = &question->moves;
    floats hidden[VECTORS];
    EACH(v) hidden[v] = vectors_of(question->is_first ? weights + PO_BIAS_ROW : sum)[v];
    add_inputs(hidden, weights, question->lasting);
    EACH(v) vectors_of(sum)[v] = hidden[v];
    add_inputs(hidden, weights, question->own);
    EACH(v) hidden[v] = where_positive(hidden[v], hidden[v]);
    hidden[0] = where_positive(hidden[0], 1 - (floats){1}) + (floats){1}; /* the outputs' bias */
    EACH(v) vectors_of(&thought->hidden)[v] = hidden[v];
    thought->value = dot(hidden, vectors_of(weights + PO_VALUE_ROW));

    float scores[PO_MOST_NET_ROWS], highest = -__builtin_inff();
    for (int i = 0; i < moves->row_count; i++)
        scores[i] = dot(hidden, vectors_of(weights + moves->rows[i]));
    const po_net_feature *term = moves->terms;
    for (int move = 0; move < moves->count; move++) {
        float logit = 0;
        for (const po_net_feature *end = moves->terms + moves->ends[move]; term < end; term++)
            logit += scores[term->row] * term->weight;
        logs[move] = logit;
        highest = logit > highest ? logit : highest;
    }
    soften(moves->count, highest, chances, logs);
}

static inline void add_to_row(po_net_gradient gradient, uint32_t row, const floats *slope,
                              float weight) {
    gradient.touched[row] = true;
    add_scaled(vectors_of(gradient.rows + row), slope, weight);
}

static inline void add_to_inputs(po_net_gradient gradient, po_net_inputs inputs,
                                 const floats *slope) {
    for (const po_net_feature *input = inputs.at; input < inputs.at + inputs.count; input++)
        add_to_row(gradient, input->row, slope, input->weight);
}

static void differentiate(const po_net_row *weights, const po_net_question *question,
                          const po_net_thought *thought, const float *slopes, float value_slope,
                          po_net_row *later, po_net_gradient gradient) {
    const po_net_moves moves = question->moves;
    float by_row[PO_MOST_NET_ROWS];
    memset(by_row, 0, (size_t)moves.row_count * sizeof *by_row);
    const po_net_feature *term = moves.terms;
    for (int move = 0; move < moves.count; move++)
        for (const po_net_feature *end = moves.terms + moves.ends[move]; term < end; term++)
            by_row[term->row] += slopes[move] * term->weight;

    floats hidden[VECTORS], back[VECTORS];
    EACH(v) hidden[v] = vectors_of(&thought->hidden)[v];
    add_to_row(gradient, PO_VALUE_ROW, hidden, value_slope);
    for (int i = 0; i < moves.row_count; i++)
        add_to_row(gradient, moves.rows[i], hidden, by_row[i]);
    EACH(v) back[v] = vectors_of(weights + PO_VALUE_ROW)[v] * value_slope;
    for (int i = 0; i < moves.row_count; i++)
        add_scaled(back, vectors_of(weights + moves.rows[i]), by_row[i]);

    EACH(v) back[v] = where_positive(back[v], vectors_of(&thought->hidden)[v]);
    add_to_inputs(gradient, question->own, back);
    EACH(v) back[v] += vectors_of(later)[v];
    add_to_inputs(gradient, question->lasting, back);
    if (question->is_first) add_to_row(gradient, PO_BIAS_ROW, back, 1);
    EACH(v) vectors_of(later)[v] = question->is_first ? (floats){0} : back[v];
}

static void take_slopes(const po_net_step *step, int row, po_net_row *slopes) {
    floats sum[VECTORS] = {0};
    for (const po_net_gradient *part = step->parts; part < step->parts + step->part_count; part++) {
        if (!part->touched[row]) continue;
        part->touched[row] = false;
        EACH(v) sum[v] += vectors_of(part->rows + row)[v];
        EACH(v) vectors_of(part->rows + row)[v] = (floats){0};
    }
    EACH(v) vectors_of(slopes)[v] = sum[v] * step->scale;
}

/* The small terms keep the moments of an unused row from becoming subnormal, which is slow. */
static void climb_row(const float *restrict slopes, float rate, float pull, float *restrict weights,
                      float *restrict magnet, float *restrict mean, float *restrict square) {
    for (int i = 0; i < PO_NET_WIDTH; i++) {
        const float slope = slopes[i];
        mean[i] = PO_ADAM_MEAN_DECAY * mean[i] + (1 - PO_ADAM_MEAN_DECAY) * slope + 1e-20F;
        square[i] =
            PO_ADAM_SQUARE_DECAY * square[i] + (1 - PO_ADAM_SQUARE_DECAY) * slope * slope + 1e-20F;
        weights[i] += rate * mean[i] / (__builtin_sqrtf(square[i]) + 1e-5F);
        magnet[i] += pull * (weights[i] - magnet[i]);
    }
}

static void climb(const po_net_step *step, int first, int end) {
    for (int row = first; row < end; row++) {
        po_net_row slopes;
        take_slopes(step, row, &slopes);
        climb_row(slopes.at, step->rate, step->pull, step->weights[row].at, step->magnet[row].at,
                  step->mean[row].at, step->square[row].at);
    }
}

const po_net_kernels PO_ENTRY = {think, differentiate, climb};
