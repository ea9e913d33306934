#include "engine/utf8.h"

uint32_t po_utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];

    uint32_t stray = PO_UTF8_INVALID + (uint32_t)bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return stray;
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = bytes[0] & (0x3FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return stray;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < least[following] || character >= PO_UTF8_INVALID || surrogate) return stray;
    *text += following;
    return character;
}

uint32_t po_narrow_character(uint32_t character) {
    return character >= 0xFF01 && character <= 0xFF5E ? character - 0xFF01 + '!' : character;
}

bool po_is_utf8(const char *text) {
    while (*text)
        if (po_utf8_next(&text) >= PO_UTF8_INVALID) return false;
    return true;
}
