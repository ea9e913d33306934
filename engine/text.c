#include "engine/text.h"

#include <stdbool.h>
#include <string.h>

gunichar po_next_character(const char **text) {
    const unsigned char first = (unsigned char)**text;
    const gunichar character = first < 0x80 ? first : g_utf8_get_char_validated(*text, -1);
    const bool stray = character >= PO_STRAY_BYTE;
    *text = stray ? *text + 1 : g_utf8_next_char(*text);
    return stray ? PO_STRAY_BYTE + (gunichar)first : character;
}

gunichar po_narrow_character(gunichar character) {
    return character >= 0xFF01 && character <= 0xFF5E ? character - 0xFF01 + '!' : character;
}

static bool sets_direction(gunichar character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void sanitize(char *text, bool to_show) {
    for (const char *next = text; *text; text += next - text) {
        const gunichar character = po_next_character(&next);
        if (character >= PO_STRAY_BYTE)
            *text = '?';
        else if (g_unichar_iscntrl(character))
            memset(text, ' ', (size_t)(next - text));
        else if (to_show &&
                 (sets_direction(character) || character == 0xFFFE || character == 0xFFFF))
            g_unichar_to_utf8(0xFFFD, text); /* three bytes, like each of those */
    }
}

void po_sanitize(char *text) {
    sanitize(text, false);
}

char *po_printable(const char *text) {
    char *copy = g_strdup(text);
    sanitize(copy, true);
    return copy;
}

static bool is_blank(gunichar character) {
    if (character < 0x7F) return character <= ' ';
    return character <= 0xA0 || (character >= 0x2000 && character <= 0x200A) ||
           character == 0x2028 || character == 0x2029 || character == 0x202F || character == 0x3000;
}

/* Soft hyphens, zero-width spaces and marks of direction. Joiners stay: some scripts need them. */
static bool is_invisible(gunichar character) {
    return character == 0xAD || character == 0x200B || character == 0x200E || character == 0x200F ||
           character == 0x2060 || sets_direction(character) || character == 0xFEFF;
}

void po_tidy(char *text) {
    char *end = text;
    bool gap = false;
    for (const char *next = text; *next;) {
        const char *start = next;
        gunichar character = po_next_character(&next);
        if (is_blank(character)) {
            gap = end > text;
        } else if (!is_invisible(character)) {
            if (gap) *end++ = ' ';
            gap = false;
            while (start < next) *end++ = *start++;
        }
    }
    *end = '\0';
}
