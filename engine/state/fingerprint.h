/* A 96-bit hash that stands for a key of any length. Two of a billion keys are confused less than
 * once in 10^11 runs. */
#ifndef ENGINE_STATE_FINGERPRINT_H
#define ENGINE_STATE_FINGERPRINT_H

#include "engine/generator.h"
#include <string.h>

typedef struct {
    uint64_t high;
    uint32_t low;
} po_fingerprint;

/* Tabulation hashing, with a mixer for a table. Each word of a key needs a place of its own. */
static inline void po_fingerprint_word(po_fingerprint *sum, size_t place, uint64_t word) {
    uint64_t mixed = po_mix(word + (place + 1) * 0x9E3779B97F4A7C15);
    sum->high += mixed;
    sum->low += (uint32_t)(mixed * mixed >> 32);
}

/* Uses the places from `place` on. */
static inline void po_fingerprint_bytes(po_fingerprint *sum, size_t place, const void *bytes,
                                        size_t size) {
    const unsigned char *next = bytes;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        po_fingerprint_word(sum, place++, word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | *next++;
    po_fingerprint_word(sum, place, word);
}

/* The fingerprint of a sequence, after one more word. */
static inline po_fingerprint po_fingerprint_append(po_fingerprint before, uint64_t word) {
    po_fingerprint after = {0};
    po_fingerprint_word(&after, 0, before.high);
    po_fingerprint_word(&after, 1, before.low);
    po_fingerprint_word(&after, 2, word);
    return after;
}

#endif
