#include "engine/kernels/parts.h"
#include "engine/threefry.h"
#include <playout/wide/across.h>

static void spread_key(const po_block *block, po_words key[5]) {
    for (int i = 0; i < 5; i++) key[i] = (po_words){0} + block->key.word[i];
}

PO_INLINE void set_counter(const po_block *block, po_words ticket, po_words tick, po_words stream,
                           po_words counter[4]) {
    counter[0] = ticket + (uint32_t)block->page;
    counter[1] = (po_words){0} + (uint32_t)(block->page >> 32);
    counter[2] = tick | stream << PO_STREAM_SHIFT;
    counter[3] = (po_words){0} + block->last_word;
}

PO_INLINE po_wide streams_at(const po_block *block, long v) {
    return block->seats ? ((const po_wide *)block->seats)[v] + 1 : po_all(block->stream);
}

void generate_group(const po_key *key, uint64_t first, uint32_t third, uint32_t fourth,
                    uint32_t words[4][PO_GROUP_GAMES]) {
    static const uint32_t offsets[PO_GROUP_GAMES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
    enum { WIDTH = sizeof(po_words) / 4, CHAINS = WIDTH < PO_GROUP_GAMES ? 2 : 1 };
    const po_words zero = {0};
    po_words spread[5], x[CHAINS][4];
    for (int i = 0; i < 5; i++) spread[i] = zero + key->word[i];
    for (long game = 0; game < PO_GROUP_GAMES; game += CHAINS * WIDTH) {
        for (long c = 0; c < CHAINS; c++) {
            __builtin_memcpy(&x[c][0], offsets + game + c * WIDTH, sizeof zero);
            x[c][0] += (uint32_t)first;
            x[c][1] = zero + (uint32_t)(first >> 32);
            x[c][2] = zero + third;
            x[c][3] = zero + fourth;
        }
        po_threefry(spread, x, CHAINS);
        for (long c = 0; c < CHAINS; c++)
            for (int i = 0; i < 4; i++)
                __builtin_memcpy(words[i] + game + c * WIDTH, &x[c][i], sizeof zero);
    }
}

#if PO_LANES == 1

void generate(const po_block *block, int vectors, void *columns) {
    (void)vectors;
    const po_lane *ticket = block->tickets, *tick = block->ticks;
    po_column *out = columns;
    po_words key[5], x[1][4];
    spread_key(block, key);
    set_counter(block, (uint32_t)*ticket, PO_LANE_BITS == 16 ? (uint16_t)*tick : (uint32_t)*tick,
                (uint32_t)streams_at(block, 0)[0], x[0]);
    po_threefry(key, x, 1);
    for (int half = 0; half < PO_BLOCK_SLOTS; half++)
        out[half][0] = po_all((int)(x[0][half / 2] >> (half % 2 * 16) & 0xFFFF));
}

#elif PO_LANE_BITS == 16

#ifndef PO_JOINS_HALVES
PO_INLINE po_wide po_low_halves(po_wide even, po_wide odd) {
    return po_interleave(even, (po_wide)((po_words)odd << 16));
}

PO_INLINE po_wide po_high_halves(po_wide even, po_wide odd) {
    return po_interleave((po_wide)((po_words)even >> 16), odd);
}
#endif

enum { AT_ONCE = 2 }; /* vectors; a column has room for an even number */

/* The even lanes are one chain and the odd lanes another, so nothing moves across a word. */
PO_INLINE void generate_words(const po_block block, int words, bool one_tick, int vectors,
                              po_column *out) {
    const po_wide *tickets = block.tickets, *ticks = block.ticks;
    const po_words first_tick = (po_words){0} + (uint16_t)ticks[0][0];
    po_words key[5];
    spread_key(&block, key);
    for (long v = 0; v < vectors; v += AT_ONCE) {
        po_words x[2 * AT_ONCE][4];
#pragma GCC unroll 2
        for (long c = 0; c < AT_ONCE; c++) {
            const po_words ticket = (po_words)tickets[v + c], tick = (po_words)ticks[v + c];
            const po_words stream = (po_words)streams_at(&block, v + c);
            set_counter(&block, ticket & 0xFFFF, one_tick ? first_tick : tick & 0xFFFF, stream,
                        x[2 * c]);
            set_counter(&block, ticket >> 16, one_tick ? first_tick : tick >> 16, stream >> 16,
                        x[2 * c + 1]);
        }
        po_threefry(key, x, 2 * AT_ONCE);
#pragma GCC unroll 8
        for (long i = 0; i < words * AT_ONCE; i++) {
            const long word = i / AT_ONCE, c = i % AT_ONCE;
            const po_wide even = (po_wide)x[2 * c][word], odd = (po_wide)x[2 * c + 1][word];
            out[2 * word][v + c] = po_low_halves(even, odd);
            out[2 * word + 1][v + c] = po_high_halves(even, odd);
        }
    }
}

/* As when all the games began together. The first vector usually shows if they did not. */
static bool has_one_tick(const po_block *block, int vectors) {
    const po_wide *ticks = block->ticks;
    return !po_any(ticks[0] != ticks[0][0]) && all_equal(ticks, vectors * PO_LANES, ticks[0][0]);
}

/* In each call the compiler drops the work that its constants make needless. */
void generate(const po_block *block, int vectors, void *columns) {
    po_block one_stream = *block;
    one_stream.seats = NULL;
    const bool one_tick = has_one_tick(block, vectors);
    if (block->seats)
        generate_words(*block, 4, false, vectors, columns);
    else if (block->only_two_slots && one_tick)
        generate_words(one_stream, 1, true, vectors, columns);
    else if (block->only_two_slots)
        generate_words(one_stream, 1, false, vectors, columns);
    else if (one_tick)
        generate_words(one_stream, 4, true, vectors, columns);
    else
        generate_words(one_stream, 4, false, vectors, columns);
}

#else

/* Two vectors at a time; a column has room for an even number. */
void generate(const po_block *shared, int vectors, void *columns) {
    const po_block block = *shared;
    const po_wide *tickets = block.tickets, *ticks = block.ticks;
    po_column *out = columns;
    po_words key[5];
    spread_key(&block, key);
    for (int v = 0; v < vectors; v += 2) {
        po_words x[2][4];
#pragma GCC unroll 2
        for (int c = 0; c < 2; c++)
            set_counter(&block, (po_words)tickets[v + c], (po_words)ticks[v + c],
                        (po_words)streams_at(&block, v + c), x[c]);
        po_threefry(key, x, 2);
#pragma GCC unroll 8
        for (int half = 0; half < PO_BLOCK_SLOTS; half++) {
            out[half][v] = (po_wide)(x[0][half / 2] >> (half % 2 * 16) & 0xFFFF);
            out[half][v + 1] = (po_wide)(x[1][half / 2] >> (half % 2 * 16) & 0xFFFF);
        }
    }
}

#endif
