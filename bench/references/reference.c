/* What the references share: reading parameters and the names of outcomes, but no rules. */
#include "bench/references/reference.h"

#include <strings.h>

int ref_place_in(const char *const *names, const char *name) {
    size_t length = strcspn(name, ".");
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == length && strncmp(names[i], name, length) == 0) return i;
    return -1;
}

int ref_row_named(const po_values *values, const char *table, const char *name) {
    for (int row = 0; row < po_length(values, table); row++)
        if (strcasecmp(po_text(po_row(values, table, row), "name"), name) == 0) return row;
    return -1;
}

static int rising(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int ref_read_sorted(const po_values *values, const char *list, int *items) {
    int length = po_length(values, list);
    for (int i = 0; i < length; i++) items[i] = po_item(values, list, i);
    qsort(items, (size_t)length, sizeof *items, rising);
    return length;
}

const char *ref_item_of(const char *name) {
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : "";
}

int ref_seat_of(const char *name) {
    return (int)strtol(ref_item_of(name), NULL, 10) - 1;
}
