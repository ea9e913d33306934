/* The amounts under the keys of one view, field or move, as they are gathered. They go to a census,
 * or become the features that a lexicon has for them. */
#ifndef AGENTS_NETWORK_AMOUNTS_H
#define AGENTS_NETWORK_AMOUNTS_H

#include "agents/network/census.h"

/* Zero it, and set one of the first two. */
typedef struct {
    const po_lexicon *lexicon;
    po_key_census *census;
    int gate; /* the innermost that was entered, for a census */
    int64_t by_key[PO_MOST_KEYS];
    uint64_t present[PO_MOST_KEYS / 64], present_words; /* a bit for each key, and for each word */
    int count;                                          /* at least that of the keys */
} po_amounts;

_Static_assert(PO_MOST_KEYS <= 64 * 64, "present_words is one word");

/* A path with one more step. Policy files hold these, so they may never change. */
static inline uint64_t po_path(uint64_t path, uint64_t step) {
    path = (path ^ step) * 0x9E3779B97F4A7C15;
    return (path ^ path >> 32) * 0xD6E8FEB86659FD93 >> 7 ^ path << 29;
}

/* Steps that are neither a text's word nor an integer's. */
#define PO_STEP(number) ((uint64_t)(number) << 8 | 2)

/* NaN counts as the least. */
static inline int64_t po_amount_of(double number) {
    const double largest = 1e9;
    number = number > -largest ? number : -largest;
    return (int64_t)((number < largest ? number : largest) * PO_AMOUNT_ONE);
}

static inline void po_amounts_add(po_amounts *amounts, uint64_t path, int64_t amount,
                                  po_key_role role) {
    if (amounts->census) {
        po_census_note(amounts->census, path, amount, role, amounts->gate);
        return;
    }
    const int key = po_lexicon_find(amounts->lexicon, path);
    if (key < 0) return;
    amounts->by_key[key] += amount;
    amounts->present[(unsigned)key / 64] |= UINT64_C(1) << (unsigned)key % 64;
    amounts->present_words |= UINT64_C(1) << (unsigned)key / 64;
    amounts->count++;
}

static inline void po_amounts_count(po_amounts *amounts, uint64_t path) {
    po_amounts_add(amounts, path, PO_AMOUNT_ONE, PO_KEY_SUM);
}

/* False if nothing behind the gate is of use. Put `gate` back after what lies behind it. */
static inline bool po_amounts_enter(po_amounts *amounts, uint64_t path, int64_t amount,
                                    po_key_role role) {
    if (!amounts->census) return po_lexicon_find(amounts->lexicon, path) != PO_UNKNOWN_KEY;
    const int gate = po_census_note(amounts->census, path, amount, role, amounts->gate);
    if (gate != PO_UNKNOWN_KEY) amounts->gate = gate;
    return gate != PO_UNKNOWN_KEY;
}

/* Writes up to PO_MOST_KEY_FEATURES for each of `count`, in the order of the keys, and starts anew.
 * Returns their end. */
static inline po_net_feature *po_amounts_expand(po_amounts *amounts, int seat,
                                                po_net_feature *next) {
    for (uint64_t words = amounts->present_words; words; words &= words - 1) {
        const int word = __builtin_ctzll(words);
        for (uint64_t bits = amounts->present[word]; bits; bits &= bits - 1) {
            const int key = word * 64 + __builtin_ctzll(bits);
            next = po_lexicon_expand(amounts->lexicon, key,
                                     (float)amounts->by_key[key] / PO_AMOUNT_ONE, seat, next);
            amounts->by_key[key] = 0;
        }
        amounts->present[word] = 0;
    }
    amounts->present_words = 0;
    amounts->count = 0;
    return next;
}

#endif
