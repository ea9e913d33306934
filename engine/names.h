/* Finding a name that a user typed, and suggesting one when that fails. */
#ifndef ENGINE_NAMES_H
#define ENGINE_NAMES_H

#include <playout/status.h>
#include <stdbool.h>
#include <stdint.h>

/* Equal but for letter case, in any script, and full-width forms. */
bool po_same_name(const char *a, const char *b);

/* Equal for names that are the same. Comparing these first makes a long search quick. */
uint32_t po_name_hash(const char *name);

/* Collects the known names one at a time, to refuse an unknown one helpfully. Start it as
 * `(po_suggestion){.typed = name}`. */
typedef struct {
    const char *typed;
    const char *listed_by; /* NULL, or a command to name in place of a long list */
    int count, listed, distance;
    char nearest[128];
    char known[256];
} po_suggestion;

void po_suggestion_add(po_suggestion *suggestion, const char *name);

/* "unknown agent 'covr' for dragonslayer; did you mean 'cover'?", or the known names where none is
 * near. `owner` may be NULL. Returns PO_BAD_INPUT. */
po_status po_refuse_unknown(const po_suggestion *suggestion, const char *kind, const char *owner,
                            po_error *error);

#endif
