/* The network's arithmetic, built for each instruction set. Every sum has one fixed order and
 * nothing calls the maths library, so all of them give the same bits.
 *
 * The inputs' rows, each times its weight, add up to the hidden layer of ReLUs. A move's logit is
 * that layer times the sum of the move's own rows. */
#ifndef AGENTS_NETWORK_KERNELS_H
#define AGENTS_NETWORK_KERNELS_H

#include <playout/isa.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { PO_NET_WIDTH = 64 };
enum { PO_VALUE_ROW, PO_BIAS_ROW, PO_FIRST_KEY_ROW, PO_MOST_NET_ROWS = 8192 };

typedef struct {
    float at[PO_NET_WIDTH];
} po_net_row;

typedef struct {
    uint32_t row;
    float weight;
} po_net_feature;

typedef struct {
    const po_net_feature *at;
    int count;
} po_net_inputs;

typedef struct {
    const uint32_t *rows;        /* those that any move uses, each once */
    const po_net_feature *terms; /* of one move after another; `row` is a place in `rows` */
    const uint32_t *ends;        /* of each move's terms */
    int row_count, count;
} po_net_moves;

/* One field of one decision, as the network sees it. The view and the earlier fields hold for all
 * later fields too, so each is added up only once. */
typedef struct {
    bool is_first; /* of its decision */
    po_net_inputs lasting, own;
    po_net_moves moves;
} po_net_question;

typedef struct {
    po_net_row hidden;
    float value; /* the payoff that it expects */
} po_net_thought;

/* A sum of gradients, with a mark on each row that is not zero. */
typedef struct {
    po_net_row *rows;
    uint8_t *touched;
} po_net_gradient;

typedef struct {
    po_net_row *weights, *magnet, *mean, *square;
    const po_net_gradient *parts; /* they are added up in order, and cleared */
    int part_count;
    float scale; /* of their sum */
    float rate;  /* with Adam's corrections */
    float pull;  /* how far the magnet moves towards the weights */
} po_net_step;

#define PO_ADAM_MEAN_DECAY 0.9F
#define PO_ADAM_SQUARE_DECAY 0.99F

typedef struct {
    /* Writes each move's chance, and its logarithm. `sum` carries the lasting inputs on to the next
     * field. */
    void (*think)(const po_net_row *weights, const po_net_question *question, po_net_row *sum,
                  po_net_thought *thought, float *chances, float *logs);
    /* Adds the gradient of an aim that has these slopes in each logit and in the value. Go from the
     * last field to the first: `later` is 0 before and after that. */
    void (*differentiate)(const po_net_row *weights, const po_net_question *question,
                          const po_net_thought *thought, const float *slopes, float value_slope,
                          po_net_row *later, po_net_gradient gradient);
    /* One step of Adam uphill, for the rows from `first` to before `end`. */
    void (*climb)(const po_net_step *step, int first, int end);
} po_net_kernels;

static inline const po_net_kernels *po_net_kernels_for(po_isa isa) {
    extern const po_builds po_net_builds;
    return po_net_builds.by_isa[isa];
}

#define PO_LN_2 0.69314718F

/* For x up to 0. It stops at exp(-20), which keeps products of chances clear of subnormals. */
static inline float po_net_exp(float x) {
    x = x < -20 ? -20 : x;
    const int32_t twos = (int32_t)(x * (1 / PO_LN_2) - 0.5F), bits = (127 + twos) << 23;
    const float r = x - (float)twos * PO_LN_2;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + r * (1 + r * (1 / 2.F + r * (1 / 6.F + r * (1 / 24.F + r * (1 / 120.F))))));
}

/* For x above 0. */
static inline float po_net_log(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t twos = (bits >> 23) - 127;
    bits -= twos * (1 << 23);
    memcpy(&x, &bits, sizeof x);
    const float t = (x - 1) / (x + 1), s = t * t;
    return (float)twos * PO_LN_2 +
           2 * t * (1 + s * (1 / 3.F + s * (1 / 5.F + s * (1 / 7.F + s * (1 / 9.F)))));
}

#endif
