#include "engine/generator.h"

#include "engine/threefry.h"

po_key po_key_from_seed(uint64_t seed) {
    const uint64_t golden = 0x9E3779B97F4A7C15;
    uint64_t low = po_mix(seed + golden), high = po_mix(seed + 2 * golden);
    po_key key = {{(uint32_t)low, (uint32_t)(low >> 32), (uint32_t)high, (uint32_t)(high >> 32)}};
    key.word[4] = 0x1BD11BDA ^ key.word[0] ^ key.word[1] ^ key.word[2] ^ key.word[3];
    return key;
}

static void encipher(const po_key *key, const po_address *address, int place, int attempt,
                     uint32_t words[1][4]) {
    words[0][0] = (uint32_t)address->game;
    words[0][1] = (uint32_t)(address->game >> 32);
    words[0][2] = (uint32_t)address->tick | (uint32_t)address->stream << PO_STREAM_SHIFT;
    words[0][3] = po_counter_word(place, address->decision, attempt, address->imagined);
    po_threefry(key->word, words, 1);
}

uint16_t po_address_bits(const po_key *key, const po_address *address) {
    uint32_t words[1][4];
    encipher(key, address, address->slot / PO_BLOCK_SLOTS, 0, words);
    int half = address->slot % PO_BLOCK_SLOTS;
    return (uint16_t)(words[0][half / 2] >> (half % 2 * 16));
}

/* Multiply-high with rejection (Lemire, 2019). All 252 words fail less than once in 2^252. */
uint32_t po_address_rest(const po_key *key, const po_address *address, uint32_t n) {
    for (int attempt = 1; attempt < 64; attempt++) {
        uint32_t words[1][4];
        encipher(key, address, address->slot, attempt, words);
        for (int i = 0; i < 4; i++) {
            uint64_t product = (uint64_t)words[0][i] * n;
            if ((uint32_t)product >= n || (uint32_t)product >= -n % n)
                return (uint32_t)(product >> 32);
        }
    }
    return 0;
}

uint32_t po_address_below(const po_key *key, const po_address *address, uint32_t n) {
    uint16_t bits = po_address_bits(key, address);
    uint32_t least = po_scale(bits, 0, n);
    return least == po_scale(bits, n - 1, n) ? least
                                             : po_scale(bits, po_address_rest(key, address, n), n);
}
