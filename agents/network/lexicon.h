/* The keys that a network knows, and how the amount under each becomes features. A key is a hash of
 * a path into the view or into a move, such as `hand`, any card, `cost`. */
#ifndef AGENTS_NETWORK_LEXICON_H
#define AGENTS_NETWORK_LEXICON_H

#include "agents/network/kernels.h"
#include <stdbool.h>

enum { PO_MOST_KEYS = 4096, PO_LEXICON_SLOTS = 4 * PO_MOST_KEYS, PO_UNKNOWN_KEY = -1 };
enum { PO_MOST_KNOTS = 18, PO_MOST_BITS = 16, PO_MOST_KEY_FEATURES = 5 + PO_MOST_BITS };

/* As policy files hold it. Its rows are those of the four counts, in their order. A key without
 * rows only says that what lies behind it is worth reading. */
typedef struct {
    uint64_t hash;
    float centre, scale; /* the amount becomes z = (amount - centre) * scale */
    float low, per_knot; /* the first knot, and 1 over their distance */
    uint8_t powers;      /* of z: none, z, or z and its square */
    uint8_t knots;       /* the two nearest share a weight of 1 */
    uint8_t seats;       /* the amount may be a seat, which is then counted from the viewer */
    uint8_t bits;        /* it may be a set of bits */
    uint32_t is_of_move; /* or else an input */
} po_key_form;

typedef struct {
    float input_scale;
    int key_count, row_count;
    po_key_form keys[PO_MOST_KEYS];
    uint32_t first_rows[PO_MOST_KEYS];
    uint16_t slots[PO_LEXICON_SLOTS]; /* a key's number plus 1 */
} po_lexicon;

/* It has no keys. Free it with g_free. */
po_lexicon *po_lexicon_new(void);
/* False, with nothing changed, if there is no room or the form makes no sense. */
bool po_lexicon_add(po_lexicon *lexicon, const po_key_form *form);

static inline int po_key_rows(const po_key_form *form) {
    return form->powers + form->knots + form->seats + form->bits;
}

static inline int po_lexicon_find(const po_lexicon *lexicon, uint64_t hash) {
    for (uint64_t slot = hash;; slot++) {
        const int key = lexicon->slots[slot % PO_LEXICON_SLOTS] - 1;
        if (key < 0 || lexicon->keys[key].hash == hash) return key;
    }
}

static inline float po_bound(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* Writes up to PO_MOST_KEY_FEATURES, and returns their end. `seat` counts from 0. */
static inline po_net_feature *po_lexicon_expand(const po_lexicon *lexicon, int key, float amount,
                                                int seat, po_net_feature *next) {
    const po_key_form *form = &lexicon->keys[key];
    const float unit = form->is_of_move ? 1 : lexicon->input_scale;
    uint32_t row = lexicon->first_rows[key];
    if (form->powers) {
        /* A move's rows start at 0, and a slope is learned sooner with a larger weight. */
        const float z = po_bound((amount - form->centre) * form->scale, -3, 3),
                    weight = z * (form->is_of_move ? 2 : unit);
        *next++ = (po_net_feature){row++, weight};
        if (form->powers > 1) *next++ = (po_net_feature){row++, weight * z};
    }
    if (form->knots) {
        const float place =
            po_bound((amount - form->low) * form->per_knot, 0, (float)(form->knots - 1));
        const uint32_t below = (uint32_t)place;
        const float beyond = place - (float)below;
        *next++ = (po_net_feature){row + below, (1 - beyond) * unit};
        *next = (po_net_feature){row + below + 1, beyond * unit};
        next += beyond > 0;
        row += form->knots;
    }
    if (form->seats && amount >= 1 && amount <= (float)form->seats)
        *next++ = (po_net_feature){
            row + (uint32_t)((int)amount - 1 + 16 * form->seats - seat) % form->seats, unit};
    if (!form->bits) return next;
    for (uint32_t bits = (uint32_t)po_bound(amount, 0, 1 << PO_MOST_BITS) % (1U << form->bits);
         bits; bits &= bits - 1)
        *next++ = (po_net_feature){row + form->seats + (uint32_t)__builtin_ctz(bits), unit / 2};
    return next;
}

#endif
