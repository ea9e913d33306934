/* Counts the keys of some sample decisions, and makes a lexicon of those that tell something.
 * Nothing in it depends on the order in which a table's items come. */
#ifndef AGENTS_NETWORK_CENSUS_H
#define AGENTS_NETWORK_CENSUS_H

#include "agents/network/lexicon.h"

/* Amounts are whole numbers of these parts, so that they add up the same in any order. */
enum { PO_AMOUNT_ONE = 1 << 16 };

typedef enum {
    PO_KEY_NUMBER,   /* a flag is a number that is always 1 */
    PO_KEY_COLUMN,   /* a number of a game in C, which may be a set of bits */
    PO_KEY_SUM,      /* absent if it is 0 */
    PO_KEY_FRACTION, /* needs no knots */
    /* Gates have no rows. What lies behind one is kept... */
    PO_GATE_TABLE,   /* always */
    PO_GATE_SEATS,   /* if its greatest amount, a list's length, is the number of seats */
    PO_GATE_PLACES,  /* if records of one name differ, as units do and cards do not */
    PO_GATE_LETTERS, /* if the text takes too many values to learn each by itself */
} po_key_role;

typedef enum {
    PO_OF_VIEW,
    PO_OF_EARLIER_FIELDS,
    PO_OF_FIELD,
    PO_OF_MOVE,
    PO_KEY_GROUPS
} po_key_group;

typedef struct po_key_census po_key_census;

po_key_census *po_census_new(int seats);
void po_census_free(po_key_census *census);

/* Adds to a key's amount in the present sample. `gate` is the innermost around it, or
 * PO_UNKNOWN_KEY. Returns the key's number, or that if the census is full. */
int po_census_note(po_key_census *census, uint64_t hash, int64_t amount, po_key_role role,
                   int gate);
/* For the last two gates: what is called `name` there has this content. */
void po_census_meet(po_key_census *census, int gate, uint64_t name, uint64_t content);
/* Ends a sample. `items` were read for it. */
void po_census_close(po_key_census *census, po_key_group group, int items);

/* What one choice takes, on average. */
typedef struct {
    double items, inputs, moves, terms;
} po_choice_size;

/* Adds the keys that the lexicon lacks, the commonest first. If it had none, scales its inputs. */
po_choice_size po_census_extend(po_key_census *census, po_lexicon *lexicon);

#endif
