/* Dice as people write them, such as "2d6+d4" or "4d6kh3": read, rolled, and as exact chances. */
#ifndef SCRIPTING_ROLL_H
#define SCRIPTING_ROLL_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PO_MOST_TERMS = 16,
    PO_MOST_SORTED = 1000, /* dice in a pool, or of which some are kept */
    PO_POOL_ROOM = 4096,   /* for those and what they add by exploding */
};

/* Both ends are included. It is empty if `low` is above `high`. */
typedef struct {
    int32_t low, high;
} po_faces;

static inline bool po_faces_have(po_faces faces, int64_t face) {
    return (face >= faces.low) & (face <= faces.high); /* a branch on dice is often mispredicted */
}

typedef enum { PO_KEEP_ALL, PO_KEEP_HIGH, PO_KEEP_LOW, PO_DROP_HIGH, PO_DROP_LOW } po_kept_dice;

/* Dice of one kind. The rules apply in the order of the fields. */
typedef struct {
    int64_t count;
    uint32_t sides;
    int lowest;    /* face */
    int sign;      /* in the sum */
    bool is_plain; /* the fields below are not in use */

    po_faces rerolled;
    bool rerolls_once;
    po_faces exploding; /* which reach up to the highest face */
    bool compounds;     /* an explosion adds to its die, and is no die of its own */
    po_kept_dice keeping;
    int chosen; /* how many are kept or dropped */
    bool counts_successes;
    po_faces successes, failures;
} po_dice_term;

typedef struct {
    int64_t dice; /* before any is rolled again */
    int64_t constant;
    double reach; /* the sum of all their sides */
    int term_count;
    po_dice_term terms[PO_MOST_TERMS];
} po_roll_spec;

static inline bool po_term_explodes(const po_dice_term *term) {
    return term->exploding.low <= term->exploding.high;
}

static inline bool po_term_keeps_highest(const po_dice_term *term) {
    return term->keeping != PO_KEEP_LOW && term->keeping != PO_DROP_HIGH;
}

/* How many of so many dice it keeps. */
static inline int po_term_kept(const po_dice_term *term, int dice) {
    const int chosen = term->chosen < dice ? term->chosen : dice;
    return term->keeping == PO_KEEP_HIGH || term->keeping == PO_KEEP_LOW ? chosen : dice - chosen;
}

/* What a die that is kept adds to its term. */
static inline int64_t po_term_score(const po_dice_term *term, int64_t face) {
    return term->counts_successes
               ? po_faces_have(term->successes, face) - po_faces_have(term->failures, face)
               : face;
}

/* roll_notation.c: each gives what is wrong, or NULL. */

const char *po_roll_parse(const char *text, po_roll_spec *roll);
/* A pool is dice that are taken singly, so it has no number, minus or successes. */
const char *po_dice_pool_parse(const char *text, po_roll_spec *roll);

/* roll.c */

/* Gives a number below n, in proportion to `weights` unless that is NULL. It may jump away. */
typedef struct {
    uint32_t (*draw)(void *context, uint32_t n, const double *weights);
    void *context;
} po_drawer;

typedef struct {
    int count;
    int32_t faces[PO_POOL_ROOM]; /* the highest first */
} po_dice_pool;

void po_dice_pool_insert(po_dice_pool *pool, int32_t face);
/* Both make the same draws: one for each die, and one more for each that is rolled again. */
void po_dice_pool_make(const po_roll_spec *roll, po_drawer drawer, po_dice_pool *pool);
int64_t po_term_make(const po_dice_term *term, po_drawer drawer);

static inline int64_t po_roll_make(const po_roll_spec *roll, po_drawer drawer) {
    int64_t sum = roll->constant;
    for (const po_dice_term *term = roll->terms; term < roll->terms + roll->term_count; term++) {
        int64_t part = term->is_plain ? term->count * term->lowest : po_term_make(term, drawer);
        for (int64_t i = 0; term->is_plain && i < term->count; i++)
            part += drawer.draw(drawer.context, term->sides, 0);
        sum += term->sign * part;
    }
    return sum;
}

/* Steps to charge a script for. */
double po_roll_work(const po_roll_spec *roll, bool is_pool);

/* roll_odds.c: explosions end where less than 1e-18 is left. */

typedef struct {
    int64_t lowest;
    int count;
    double *chances; /* of `lowest` and each result after it; to g_free */
} po_roll_odds;

/* It has no `chances` if there are too many results, or they would take too long. */
po_roll_odds po_roll_distribution(const po_roll_spec *roll);
/* For an enumeration: the chances of po_dice_pool_make, by weighted draws that lead to each set of
 * faces in few ways. The drawer must return. False if there are too many faces. */
bool po_dice_pool_enumerate(const po_roll_spec *roll, po_drawer drawer, po_dice_pool *pool);

#endif
