/* UTF-8, whatever the locale. */
#ifndef ENGINE_UTF8_H
#define ENGINE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

enum { PO_UTF8_INVALID = 0x110000 };

/* Reads one character and steps past it. A stray byte reads as PO_UTF8_INVALID plus its value. */
uint32_t po_utf8_next(const char **text);

/* The ASCII character for a full-width one, as East Asian keyboards type it; else the same. */
uint32_t po_narrow_character(uint32_t character);

bool po_is_utf8(const char *text);

#endif
