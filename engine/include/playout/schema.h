/* How a game describes itself, once its parameters are known. Every command works from this.
 *
 * A game's state is a struct of po_column and nothing else; columns are named by PO_COLUMN. Seats
 * count from 0 here, and from 1 wherever users see them. The schema copies all that it is given. */
#ifndef PLAYOUT_SCHEMA_H
#define PLAYOUT_SCHEMA_H

#include <playout/status.h>
#include <playout/wide.h>
#include <stddef.h>

enum { PO_MAX_SEATS = 16, PO_MAX_DECISIONS = 32, PO_MAX_OBSERVATIONS = 64, PO_MAX_ROUNDS = 32 };

typedef struct po_schema po_schema;

#define PO_COLUMN(state, member) ((int)(offsetof(state, member) / sizeof(po_column)))
#define PO_COLUMNS(state) ((int)(sizeof(state) / sizeof(po_column)))

typedef enum {
    PO_RIVALS,    /* seats or teams play against each other */
    PO_TOGETHER,  /* all win or none does; also solitaire */
    PO_NO_WINNER, /* only the metrics matter */
} po_contest;

typedef struct {
    int seats;
    po_contest contest;
    int columns;            /* PO_COLUMNS of the state */
    int slots;              /* the rules draw from slots 0 to slots - 1 */
    bool hidden;            /* some seat cannot see something, sealed orders included */
    const char *round_name; /* what po_round_ends ends: "round", "fight"; NULL without a standing */
    int standing;           /* the first of a column per seat; the highest leads */
    const char *currency;   /* what a granted thing can be priced in; NULL if nothing */
} po_layout;

PO_API void po_declare_layout(po_schema *schema, const po_layout *layout);

/* Declared columns start at 0 and travel with their lane. Any other is scratch: it lasts until the
 * next PO_LAP, but only `ask` and `legal` may rely on it after a question, and only on what they
 * wrote themselves. A pending move needs no declaration; one that is kept for later does. */
typedef enum {
    PO_POSITION, /* the future, or what an agent sees, depends on it: equal positions are merged */
    PO_LEDGER,   /* it only ends up in metrics or narration */
} po_keeping;

PO_API void po_declare_columns(po_schema *schema, po_keeping keeping, int first, int count);

/* Declares a column that counts the laps begun: it becomes 1 at the start and rises by 1 after each
 * PO_LAP, before any draw. No agent sees it, and the future depends on it in one way only: a game
 * that would go on after `limit` laps is capped as it stands, with no winner. The rules still count
 * and cap; exact answers can then merge positions of different laps. */
PO_API void po_declare_lap_count(po_schema *schema, int column, int limit);

/* A game that does not record a metric leaves this in its column. */
#define PO_MISSING (-PO_LANE_MAX - 1)

typedef struct {
    const char *name;
    const char *item; /* makes it NAME.ITEM, as for a row of a table */
    const char *help;
    int column;    /* read when the game ends; a ledger column unless declared otherwise */
    bool per_seat; /* NAME.1, NAME.2... in consecutive columns */
    bool main;     /* shown in the summary */
    bool additive; /* the rules only ever add to it, so that exact evaluation can give its mean */
    double step;   /* the column counts multiples of this; 0 means 1 */
    const char *labels; /* "none/spikes": the values 0, 1... are kinds and not amounts */
} po_metric;

PO_API void po_declare_metric(po_schema *schema, const po_metric *metric);

/* Seats play for this per-seat metric, in place of their share of the win. */
PO_API void po_declare_payoff(po_schema *schema, const char *metric);

/* Roles are numbered as declared. `seats` has a bit for each seat that holds the role all game long
 * (which makes it a team, and gives the quantity win.ROLE), and is 0 for a role that moves. */
PO_API void po_declare_role(po_schema *schema, const char *name, unsigned seats);

/* Decisions are numbered as declared, and so are the fields that follow each. */
typedef struct {
    const char *name, *help;
    int rounds;  /* choices are counted apart for this many rounds; later ones join the last */
    bool sealed; /* others decide at the same time, and learn of it afterwards */
} po_decision;

typedef struct {
    const char *name, *item, *help; /* NAME or NAME.ITEM */
    int low, high;                  /* a move is never outside these */
    /* Names for 0 to `high` (below 10,000), with a set for each role if `labels_by_role`. */
    const char *const *labels;
    bool labels_by_role;
    bool counted; /* tally how often each seat chose each value, from 0 to below 10,000 */
} po_field;

PO_API void po_declare_decision(po_schema *schema, const po_decision *decision);
/* Returns the field's number within its decision. */
PO_API int po_declare_field(po_schema *schema, const po_field *field);

/* What an agent may be shown. Observations are numbered as listed. */
typedef enum {
    PO_NUMBERS, /* columns of numbers */
    PO_MASKS,   /* columns of masks */
    PO_FACT,    /* one number that the whole batch shares */
} po_sight;

typedef struct {
    const char *name, *help;
    po_sight sight;
    int count; /* of consecutive columns; 0 for a single one that is not a list */
} po_observation;

PO_API void po_declare_observations(po_schema *schema, const po_observation *list, int count);

/* Something that a seat can own, and that --grant gives. */
typedef struct {
    const char *name, *help;
    int cost;     /* its listed price in the game's currency; 0 if it has none */
    bool tracked; /* `owners` is a column with a bit for each seat that came to own it */
    int owners;
} po_thing;

typedef struct {
    int count; /* how often the seat was granted the thing */
    int price; /* for all of them together */
} po_grant;

/* Declares a thing, and tells what each seat was granted of it. */
PO_API void po_declare_thing(po_schema *schema, const po_thing *thing,
                             po_grant grants[PO_MAX_SEATS]);

/* For agents that bind by name. Each gives -1 for an unknown name. */
PO_API int po_find_decision(const po_schema *schema, const char *name);
PO_API int po_find_field(const po_schema *schema, int decision, const char *name);
PO_API int po_find_observation(const po_schema *schema, const char *name);
PO_API int po_seat_count(const po_schema *schema);

#endif
