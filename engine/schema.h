/* A game's description as the rest of the program reads it. */
#ifndef ENGINE_SCHEMA_H
#define ENGINE_SCHEMA_H

#include "engine/pool.h"
#include <playout/schema.h>

typedef enum {
    PO_AMOUNT,
    PO_WINNER_BITS, /* a bit for each seat that won: all win shares come from its distribution */
    PO_OWNER_BITS,  /* a bit for each seat that owned a thing; tallied as in kernels.h */
} po_outcome_kind;

/* One number that every game ends with. */
typedef struct {
    po_outcome_kind kind;
    const char *name; /* in full: "rounds", "points.2", "owners.Dynamo" */
    int seat;         /* from 1; 0 unless it is per seat */
    po_metric metric; /* as declared, with this outcome's own column and a step above 0 */
} po_outcome;

/* The first two outcomes of every game. Their columns are the engine's. */
enum { PO_OUTCOME_WINNERS, PO_OUTCOME_CAPPED, PO_FIRST_METRIC };

typedef struct {
    po_field field;
    const char *name;    /* in full */
    size_t first_choice; /* see po_choice_index */
} po_field_entry;

typedef struct {
    po_decision decision; /* with `rounds` at least 1 */
    po_field_entry *fields;
    int field_count;
} po_decision_entry;

typedef struct {
    const char *name;
    unsigned seats;
} po_role;

typedef struct {
    po_thing thing;
    int outcome; /* of its owners; -1 if they are not tracked */
} po_thing_entry;

typedef struct {
    int seat; /* from 0 */
    const char *thing;
    bool priced;
    int price;
} po_grant_request;

enum { PO_SCRATCH = -1 };

struct po_schema {
    po_layout layout;
    signed char *keeping;      /* for each column, a po_keeping, or PO_SCRATCH if it is not kept */
    int lap_column, lap_limit; /* the limit is 0 without a count of laps */
    po_outcome *outcomes;
    po_role *roles;
    po_thing_entry *things;
    int outcome_count, role_count, thing_count, decision_count, observation_count;
    po_decision_entry decisions[PO_MAX_DECISIONS];
    po_observation observations[PO_MAX_OBSERVATIONS];
    int most_fields;
    bool lists_moves; /* a decision's one unlabelled field is a place in the game's own list */
    /* What seats play for: a per-seat metric's name and the outcome of its first seat, which the
     * others follow. NULL and PO_OUTCOME_WINNERS for their shares of the win. */
    const char *payoff_name;
    int payoff;
    size_t choice_count;
    po_pool pool; /* holds the lists and texts */

    /* While the game configures itself. */
    const struct po_game *game;
    const po_grant_request *grants;
    int grant_count;
    const char *fault; /* a mistake in the declarations, for po_schema_finish to report */
};

void po_schema_begin(po_schema *schema, const struct po_game *game, const po_grant_request *grants,
                     int grant_count);
/* Checks the declarations and the grants. */
po_status po_schema_finish(po_schema *schema, po_error *error);
void po_schema_release(po_schema *schema);

/* -1 for an unknown name. */
int po_find_outcome(const po_schema *schema, const char *name);

/* The first seat's outcome of the per-seat amount of that name, or -1. */
int po_find_seat_metric(const po_schema *schema, const char *name);

/* Whether the game says what seats play for: a metric, or the win. */
static inline bool po_has_payoff(const po_schema *schema) {
    return schema->payoff || schema->layout.contest != PO_NO_WINNER;
}

/* Whether each seat has something of its own to play for. */
static inline bool po_seats_compete(const po_schema *schema) {
    const po_layout *layout = &schema->layout;
    return layout->seats > 1 &&
           (layout->contest == PO_RIVALS || (layout->contest == PO_NO_WINNER && schema->payoff));
}

/* Choices are counted for at least one role. */
static inline int po_counted_roles(const po_schema *schema) {
    return schema->role_count > 0 ? schema->role_count : 1;
}

/* Where a counted field's option 0 is in a tally's `choices`; the other options follow it. */
static inline size_t po_choice_index(const po_schema *schema, int decision, int field, int role,
                                     int round, int seat) {
    const po_decision_entry *entry = &schema->decisions[decision];
    int rounds = entry->decision.rounds;
    int row = (role * rounds + (round < rounds ? round : rounds - 1)) * schema->layout.seats + seat;
    return entry->fields[field].first_choice +
           (size_t)row * (size_t)(entry->fields[field].field.high + 1);
}

enum { PO_MOST_LABELS = 10000, PO_COLUMN_OPTIONS = 16 };

/* How many columns the `options` of its domain have. */
static inline int po_option_columns(const po_field *field) {
    return field->labels ? field->high / PO_COLUMN_OPTIONS + 1 : 1;
}

/* NULL if the field has no labels. */
const char *po_field_label(const po_field *field, int role, int value);
/* To g_free. Of several fields, only those that are not 0 are named. */
char *po_move_name(const po_decision_entry *decision, int role, const int32_t *move);

#endif
