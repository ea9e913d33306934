/* Threefry4x32 with 12 rounds (Salmon, Moraes, Dror and Shaw, 2011), on words or vectors of words.
 */
#ifndef ENGINE_THREEFRY_H
#define ENGINE_THREEFRY_H

#include <playout/wide/types.h>

enum { PO_THREEFRY_ROUNDS = 12 };

#if PO_LANES == 1
typedef uint32_t po_words;
#else
typedef uint32_t po_words __attribute__((vector_size(PO_WIDE_BYTES)));
#endif

/* Enciphers `chains` counters in place; their rounds interleave, to hide latency. The key's fifth
 * word is its parity. */
PO_INLINE void po_threefry(const po_words key[5], po_words x[][4], int chains) {
    static const int turn[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                   {6, 20},  {17, 11}, {25, 10}, {18, 20}};
#pragma GCC unroll 16
    for (int round = 0; round <= PO_THREEFRY_ROUNDS; round++) {
#pragma GCC unroll 4
        for (int chain = 0; chain < chains; chain++) {
            po_words *w = x[chain];
            if (round % 4 == 0) {
                int injection = round / 4;
                w[0] += key[injection % 5];
                w[1] += key[(injection + 1) % 5];
                w[2] += key[(injection + 2) % 5];
                w[3] += key[(injection + 3) % 5] + (uint32_t)injection;
            }
            if (round == PO_THREEFRY_ROUNDS) continue;
            int a = round % 2 ? 3 : 1, b = 4 - a, p = turn[round % 8][0], q = turn[round % 8][1];
            w[0] += w[a];
            w[a] = (w[a] << p | w[a] >> (32 - p)) ^ w[0];
            w[2] += w[b];
            w[b] = (w[b] << q | w[b] >> (32 - q)) ^ w[2];
        }
    }
}

#endif
