/* Draws as scripts make them, whether they are interpreted or compiled. */
#ifndef SCRIPTING_DICE_H
#define SCRIPTING_DICE_H

#include "engine/generator.h"
#include <playout/dice.h>

#define PO_FINEST_DRAW (1U << 31)

/* A number below n, in proportion to `weights` unless that is NULL, at one slot and lane of the
 * engine's dice; -1 if it would have to be enumerated, and has too many outcomes. */
int64_t po_lua_draw_at(po_dice *dice, int slot, int lane, uint32_t n, const double *weights);

#define PO_LUA_TOO_MANY_OUTCOMES \
    "this draw has too many outcomes to enumerate: use roll, chance or pick"

/* A weighted draw is an even one below `span`. */
typedef struct {
    double total;
    uint32_t span;
    bool is_whole; /* the weights are, so that the span is their total */
} po_weighting;
po_weighting po_weigh(const double *weights, uint32_t n);
/* The outcome of every even draw from `least` to `most`; -1 if they differ. */
int64_t po_weighted_outcome(po_weighting weighting, const double *weights, uint32_t n,
                            uint32_t least, uint32_t most);
/* The same, of all that begin with these bits. They nearly always settle it. */
static inline int64_t po_outcome_of_bits(po_weighting weighting, const double *weights, uint32_t n,
                                         uint16_t bits) {
    return po_weighted_outcome(weighting, weights, n, po_scale(bits, 0, weighting.span),
                               po_scale(bits, weighting.span - 1, weighting.span));
}

#endif
