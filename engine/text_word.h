/* A text as one word, for compiled scripts and for the keys of policies. Policy files hold these
 * words, so they may never change. */
#ifndef ENGINE_TEXT_WORD_H
#define ENGINE_TEXT_WORD_H

#include "engine/generator.h"
#include <string.h>

enum { PO_TEXT_TAG = 0x20, PO_SHORT_TEXT = 7 };

/* The low byte is the tag. Up to seven bytes follow as they are; more, or a NUL, make a hash. */
static inline uint64_t po_text_word(const char *bytes, size_t size) {
    uint64_t word = 0;
    size_t packed = 0;
    for (; size <= PO_SHORT_TEXT && packed < size && bytes[packed]; packed++)
        word |= (uint64_t)(unsigned char)bytes[packed] << 8 * packed;
    if (packed == size) return word << 8 | PO_TEXT_TAG;
    uint64_t hash = size;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = po_mix(hash ^ word);
    }
    for (word = 0; size > 0;) word = word << 8 | (unsigned char)bytes[--size];
    return po_mix(hash + word + 1) << 16 | UINT64_C(1) << 63 | PO_TEXT_TAG;
}

static inline uint64_t po_name_word(const char *name) {
    return po_text_word(name, strlen(name));
}

#endif
