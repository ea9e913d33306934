/* The address of a draw, and its value, one at a time. The kernels give the same for a batch.
 *
 * The key comes from the seed alone. The counter's words are
 *   0, 1  the game's index
 *   2     tick (24 bits), stream (8)
 *   3     block or slot (20 bits), decision (5), attempt (6), imagined (1)
 * Attempt 0 is a block: its eight 16-bit halves are the slots 8 * block and on. Later attempts
 * belong to one slot, and settle the rare draw that 16 bits leave open. */
#ifndef ENGINE_GENERATOR_H
#define ENGINE_GENERATOR_H

#include <stdbool.h>
#include <stdint.h>

#define PO_GENERATOR "threefry4x32-12, layout 1"

enum { PO_BLOCK_SLOTS = 8, PO_MAX_SLOTS = 1 << 20, PO_STREAM_SHIFT = 24 };

typedef struct {
    uint32_t word[5];
} po_key;

typedef struct {
    uint64_t game;
    int stream;   /* 0 for the rules, else the seat counted from 1 */
    int decision; /* in a seat's stream */
    int tick, slot;
    bool imagined; /* inside a search, so that it never meets the real game's dice */
} po_address;

po_key po_key_from_seed(uint64_t seed);

/* SplitMix64's finalizer: a bijection in which every bit moves every other. */
static inline uint64_t po_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

static inline uint32_t po_counter_word(int place, int decision, int attempt, bool imagined) {
    return ((uint32_t)place % PO_MAX_SLOTS) | (uint32_t)decision << 20 | (uint32_t)attempt << 25 |
           (uint32_t)imagined << 31;
}

uint16_t po_address_bits(const po_key *key, const po_address *address);
/* The `rest` for po_scale, where those bits do not settle a draw. */
uint32_t po_address_rest(const po_key *key, const po_address *address, uint32_t n);

/* Uniform below n, for n from 1 to 2^31. */
uint32_t po_address_below(const po_key *key, const po_address *address, uint32_t n);

/* As `bits` runs through 65536 values and `rest` through n, each result below n comes up 65536
 * times. */
static inline uint32_t po_scale(uint16_t bits, uint32_t rest, uint32_t n) {
    return (uint32_t)(((uint64_t)bits * n + rest) >> 16);
}

#endif
