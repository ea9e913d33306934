#include "engine/names.h"

#include "engine/utf8.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wctype.h>

enum { COMPARED_CHARACTERS = 64 };

/* Loading the case tables is slow, so it waits for the first character beyond ASCII. */
typedef struct {
    locale_t locale;
    bool loaded;
} case_tables;

static uint32_t fold(case_tables *tables, uint32_t character) {
    character = po_narrow_character(character);
    if (character >= 'A' && character <= 'Z') return character - 'A' + 'a';
    if (character < 0x80 || character >= PO_UTF8_INVALID) return character;
    if (!tables->loaded) *tables = (case_tables){newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), true};
    if (!tables->locale) return character;
    /* By way of the capital, so that both Greek small sigmas agree. */
    return towlower_l(towupper_l(character, tables->locale), tables->locale);
}

static void release(const case_tables *tables) {
    if (tables->locale) freelocale(tables->locale);
}

bool po_same_name(const char *a, const char *b) {
    case_tables tables = {0};
    bool same = true;
    while (same && *a && *b) {
        uint32_t from_a = po_utf8_next(&a);
        uint32_t from_b = po_utf8_next(&b);
        same = from_a == from_b || fold(&tables, from_a) == fold(&tables, from_b);
    }
    release(&tables);
    return same && !*a && !*b;
}

/* FNV-1a over the folded characters. */
uint32_t po_name_hash(const char *name) {
    case_tables tables = {0};
    uint32_t hash = 2166136261U;
    while (*name) hash = (hash ^ fold(&tables, po_utf8_next(&name))) * 16777619U;
    release(&tables);
    return hash;
}

typedef struct {
    uint32_t characters[COMPARED_CHARACTERS];
    int length;
} folded_name;

static folded_name fold_name(const char *name) {
    case_tables tables = {0};
    folded_name folded = {0};
    while (*name && folded.length < COMPARED_CHARACTERS)
        folded.characters[folded.length++] = fold(&tables, po_utf8_next(&name));
    release(&tables);
    return folded;
}

static int lesser(int a, int b) {
    return a < b ? a : b;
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
            int best = lesser(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = lesser(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = lesser(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[from->length][to->length];
}

/* The distance to a name worth suggesting, else -1. An abbreviation ranks below a small slip. */
static int nearness(const char *typed_text, const char *name_text) {
    folded_name typed = fold_name(typed_text);
    folded_name name = fold_name(name_text);
    int distance = edit_distance(&typed, &name);
    if (distance <= (typed.length + 1) / 3) return distance;
    bool abbreviates =
        typed.length >= 3 && typed.length < name.length &&
        memcmp(typed.characters, name.characters, (size_t)typed.length * sizeof(uint32_t)) == 0;
    return abbreviates ? distance : -1;
}

static void list_name(po_suggestion *suggestion, const char *name) {
    static const char more[] = ", ...";
    size_t used = strlen(suggestion->known);
    size_t room = sizeof suggestion->known - used;
    if (strstr(suggestion->known, more)) return;
    if (strlen(name) + strlen(", ") + sizeof more <= room)
        snprintf(suggestion->known + used, room, "%s%s", used ? ", " : "", name);
    else if (used)
        snprintf(suggestion->known + used, room, "%s", more);
}

void po_suggestion_add(po_suggestion *suggestion, const char *name) {
    suggestion->count++;
    list_name(suggestion, name);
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
    return PO_REFUSE(error, "%s; choose from %s", unknown.message, suggestion->known);
}

char *po_trimmed(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1])) text[--length] = '\0';
    return text;
}
