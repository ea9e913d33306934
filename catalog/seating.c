#include "catalog/catalog.h"

#include "engine/values/spelling.h"
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t po_key_length(const char *text) {
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length] || text[length - 1] != '.') return length;
    const char *column = strchr(text + length, '.');
    return column ? (size_t)(column - text) + strcspn(column, "=") : length;
}

po_status po_take_seat(const char **text, int *seat, po_error *error) {
    char *rest = NULL;
    long number = strtol(*text, &rest, 10);
    *seat = -1;
    if (rest == *text || *rest != '=') return PO_OK;
    if (number < 1 || number > PO_MAX_SEATS)
        return PO_REFUSE(error, "there is no seat %ld in '%s': seats count from 1 to at most %d",
                         number, *text, PO_MAX_SEATS);
    *seat = (int)number - 1;
    *text = rest + 1;
    return PO_OK;
}

po_status po_grant_parse(char *text, po_grant_request *grant, po_error *error) {
    *grant = (po_grant_request){.thing = text};
    PO_TRY(po_take_seat(&grant->thing, &grant->seat, error));
    if (grant->seat < 0) return PO_REFUSE(error, "--grant needs a seat, as in 1=%s", text);
    char *thing = text + (grant->thing - text), *sign = strrchr(thing, '@');
    /* A name may hold an @ too, so only a number after it is a price. */
    double price = 0;
    grant->priced = sign && !strchr(sign, '%') && po_parse_number(sign + 1, &price);
    if (grant->priced) {
        if (fabs(price) > 1e9 || price != (int)price)
            return PO_REFUSE(error, "the price in '%s' must be a whole number of at most 9 digits",
                             thing);
        grant->price = (int)price;
        *sign = '\0';
    }
    grant->thing = g_strstrip(thing);
    return PO_OK;
}
