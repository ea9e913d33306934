/* The words that give something to a seat or a parameter. */
#ifndef CATALOG_SEATING_H
#define CATALOG_SEATING_H

#include "engine/schema.h"

/* Up to the = of KEY=VALUE, or the end. One after a dot starts a row's name: cards.=A.cost=3. */
size_t po_key_length(const char *text);

/* Takes "SEAT=" off the text, and gives the seat from 0, or -1 if the text does not start so. */
po_status po_take_seat(const char **text, int *seat, po_error *error);

/* SEAT=THING[@PRICE]. The grant's thing is cut out of `text`, and points into it. */
po_status po_grant_parse(char *text, po_grant_request *grant, po_error *error);

#endif
