#ifndef ANALYSIS_JSON_TEXT_H
#define ANALYSIS_JSON_TEXT_H

#include <jansson.h>

typedef enum {
    PO_JSON_READABLE, /* indented, with the fewest digits that keep every bit of a real */
    PO_JSON_COMPACT,
} po_json_style;

/* To g_free. Unlike json_dumps it prints 0.1 as 0.1, and is quick enough for a large sweep, as it
 * does not look for cycles. */
char *po_json_spell(const json_t *json, po_json_style style);

#endif
