#include "engine/names.h"

#include "engine/text.h"

#include <stdio.h>
#include <string.h>

enum { COMPARED_CHARACTERS = 64, MOST_LISTED = 16 };

/* Reads one character, in lower case and narrow. */
static gunichar next_folded(const char **text) {
    const gunichar character = po_narrow_character(po_next_character(text));
    if (character < 0x80) return (gunichar)g_ascii_tolower((char)character);
    /* Roman numerals and circled letters have cases too, though GLib converts only letters. */
    if (character >= 0x2160 && character <= 0x216F) return character + 16;
    if (character >= 0x24B6 && character <= 0x24CF) return character + 26;
    /* By way of the capital, so that both Greek small sigmas agree. */
    return g_unichar_tolower(g_unichar_toupper(character));
}

bool po_same_name(const char *a, const char *b) {
    while (*a && *b)
        if (next_folded(&a) != next_folded(&b)) return false;
    return !*a && !*b;
}

/* FNV-1a over the folded characters. */
uint32_t po_name_hash(const char *name) {
    uint32_t hash = 2166136261U;
    while (*name) hash = (hash ^ next_folded(&name)) * 16777619U;
    return hash;
}

typedef struct {
    uint32_t characters[COMPARED_CHARACTERS];
    int length;
} folded_name;

static folded_name fold_name(const char *name) {
    folded_name folded = {0};
    while (*name && folded.length < COMPARED_CHARACTERS)
        folded.characters[folded.length++] = next_folded(&name);
    return folded;
}

/* Insertions, deletions, changes and swaps of neighbours (optimal string alignment). */
static int edit_distance(const folded_name *from, const folded_name *to) {
    const uint32_t *a = from->characters;
    const uint32_t *b = to->characters;
    int edits[COMPARED_CHARACTERS + 1][COMPARED_CHARACTERS + 1] = {0};
    for (int j = 0; j <= to->length; j++) edits[0][j] = j;
    for (int i = 1; i <= from->length; i++) {
        edits[i][0] = i;
        for (int j = 1; j <= to->length; j++) {
            int best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = MIN(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[from->length][to->length];
}

/* The distance to a name worth suggesting, else -1. An abbreviation, or a longer form such
 * as output for out, ranks below a small slip. */
static int nearness(const char *typed_text, const char *name_text) {
    folded_name typed = fold_name(typed_text);
    folded_name name = fold_name(name_text);
    int distance = edit_distance(&typed, &name);
    if (distance <= (typed.length + 1) / 3) return distance;
    const int shared = MIN(typed.length, name.length);
    bool begins_alike =
        shared >= 3 && typed.length <= 2 * name.length &&
        memcmp(typed.characters, name.characters, (size_t)shared * sizeof(uint32_t)) == 0;
    return begins_alike ? distance : -1;
}

/* Until one does not fit. */
static void list_name(po_suggestion *suggestion, const char *name) {
    size_t used = strlen(suggestion->known);
    size_t room = sizeof suggestion->known - used;
    if (suggestion->listed < suggestion->count || suggestion->listed == MOST_LISTED ||
        strlen(name) + sizeof ", " > room)
        return;
    snprintf(suggestion->known + used, room, "%s%s", used ? ", " : "", name);
    suggestion->listed++;
}

void po_suggestion_add(po_suggestion *suggestion, const char *name) {
    list_name(suggestion, name);
    suggestion->count++;
    int distance = nearness(suggestion->typed, name);
    if (distance < 0 || strlen(name) >= sizeof suggestion->nearest) return;
    if (suggestion->nearest[0] && distance >= suggestion->distance) return;
    suggestion->distance = distance;
    memcpy(suggestion->nearest, name, strlen(name) + 1);
}

po_status po_refuse_unknown(const po_suggestion *suggestion, const char *kind, const char *owner,
                            po_error *error) {
    po_error unknown;
    po_error_set(&unknown, "unknown %s '%s'%s%s", kind, suggestion->typed, owner ? " for " : "",
                 owner ? owner : "");
    if (suggestion->nearest[0])
        return PO_REFUSE(error, "%s; did you mean '%s'?", unknown.message, suggestion->nearest);
    if (suggestion->count == 0) return PO_REFUSE(error, "%s; there are none", unknown.message);
    const int unlisted = suggestion->count - suggestion->listed;
    if (unlisted == 0)
        return PO_REFUSE(error, "%s; choose from %s", unknown.message, suggestion->known);
    if (suggestion->listed_by)
        return PO_REFUSE(error, "%s; '%s' lists them", unknown.message, suggestion->listed_by);
    if (suggestion->listed == 0) return PO_REFUSE(error, "%s", unknown.message);
    return PO_REFUSE(error, "%s; choose from %s and %d more", unknown.message, suggestion->known,
                     unlisted);
}
