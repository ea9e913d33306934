/* Numbers and truth values as people write them, whatever the locale. */
#ifndef ENGINE_VALUES_SPELLING_H
#define ENGINE_VALUES_SPELLING_H

#include <playout/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every style takes an exponent and full-width digits, and refuses "1,000" as ambiguous. */
typedef enum {
    PO_NUMBER_PLAIN,         /* with a decimal point or comma */
    PO_NUMBER_DOT_MAY_GROUP, /* also refuses "1.000", for a file from where that is a thousand */
    PO_NUMBER_IN_OPTION,     /* takes "5%" as 0.05, but no comma, which there separates items */
} po_number_style;

po_status po_read_number(const char *text, po_number_style style, double *number, po_error *error);
/* Whether that refuses the text as ambiguous. */
bool po_may_be_thousands(const char *text, po_number_style style);

static inline bool po_parse_number(const char *text, double *number) {
    return po_read_number(text, PO_NUMBER_IN_OPTION, number, NULL) == PO_OK;
}

/* A count or seed, exact to 64 bits: 1000000, 1,000,000, 1_000_000, 1e6, 1M or 0xF4240. */
bool po_parse_count(const char *text, uint64_t *count);

po_status po_read_truth(const char *text, bool *truth, po_error *error);

typedef struct {
    char text[32];
} po_spelled_number;

/* With as few digits as read back to the same number. */
po_spelled_number po_spell_number(double number);

#endif
