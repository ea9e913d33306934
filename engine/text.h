/* Users' text, which may hold anything: stray bytes, control characters or full-width letters. */
#ifndef ENGINE_TEXT_H
#define ENGINE_TEXT_H

#include <glib.h>

enum { PO_STRAY_BYTE = 0x110000 };

/* Reads one character and steps past it. A byte that is not UTF-8 reads as PO_STRAY_BYTE plus its
 * value. */
gunichar po_next_character(const char **text);

/* The ASCII character for a full-width one, as East Asian keyboards type it; else the same. */
gunichar po_narrow_character(gunichar character);

/* Makes text, in place, one line of UTF-8 that cannot steer a terminal: a control character becomes
 * blanks, and a stray byte a question mark. */
void po_sanitize(char *text);

/* A sanitized copy to show, which can also neither reverse the direction of a line nor break XML.
 * The caller frees it. */
char *po_printable(const char *text);

/* Spells a name in one way, in place: trims blanks of any kind, makes each run of them inside one
 * space, and drops invisible characters. Control characters count as blanks. */
void po_tidy(char *text);

#endif
