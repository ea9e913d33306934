/* Words, numbers and truth values as people write them, whatever the locale. */
#ifndef ENGINE_VALUES_SPELLING_H
#define ENGINE_VALUES_SPELLING_H

#include <playout/status.h>
#include <stdbool.h>

/* Trims blanks of any kind, and makes each run of them inside one space. Control characters count
 * as blanks, so that a name can never break a line or steer a terminal. */
void po_tidy(char *text);

/* Takes a decimal point or comma. "1,000" is refused as ambiguous, and "1.000" too if
 * `dot_may_group`. */
po_status po_read_number(const char *text, bool dot_may_group, double *number, po_error *error);

po_status po_read_truth(const char *text, bool *truth, po_error *error);

typedef struct {
    char text[32];
} po_spelled_number;

/* With as few digits as read back to the same number. */
po_spelled_number po_spell_number(double number);

#endif
