/* The moves that have names, as in buy:Smithy, and the bans that take one from a seat. */
#ifndef ENGINE_MOVE_NAMES_H
#define ENGINE_MOVE_NAMES_H

#include "engine/schema.h"

typedef enum {
    PO_UNNAMED,
    PO_LABELLED, /* each value is a move */
    PO_LISTED,   /* each value is a place in a script's own list, which names what stands there */
    PO_ITEM,     /* an amount of one item, such as buy.ranged: the move is to take any of it */
} po_naming;

po_naming po_naming_of(const po_schema *schema, const po_decision_entry *decision, int field);

/* What stands before the colon, to g_free: the decision's name, with the field's if that is needed
 * to tell its labels from another's. */
char *po_choice_name(const po_schema *schema, const po_decision_entry *decision, int field);

/* The seat, from 0, may not take that move. */
typedef struct {
    int seat;
    const char *choice, *move;
} po_ban_request;

typedef struct {
    int seat, decision, field;
    const char *move;
} po_ban;

/* Gives a po_ban for each field that a request touches, and nothing without any request. The schema
 * keeps them. */
po_status po_bans_resolve(po_schema *schema, const po_ban_request *requests, int count,
                          const po_ban **bans, int *ban_count, po_error *error);

#endif
