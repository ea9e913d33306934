/* A script's decisions, and what one asking offers.
 *
 * A field holds a whole number or a named move, or a list of them. To the engine each item of a
 * list is a field of its own, which is called a part here. */
#ifndef SCRIPTING_FIELDS_H
#define SCRIPTING_FIELDS_H

#include "engine/play/legal.h"
#include "engine/pool.h"
#include "scripting/sandbox.h"

enum { PO_LUA_MOST_PARTS = 256, PO_LUA_MOST_AMOUNT = 1000000 };

typedef struct {
    const char *name, *help;
    const char **labels;
    int *sorted; /* the labels' numbers, in the order of their texts */
    int label_count;
    int count; /* 0 unless it is a list */
    int first_part, first_option_column;
} po_lua_field;

enum { PO_LUA_LOW, PO_LUA_HIGH, PO_LUA_COST, PO_LUA_TERMS };
extern const char *const po_lua_term_names[PO_LUA_TERMS];

typedef struct {
    int32_t terms[PO_LUA_TERMS];
    int16_t field;
    bool is_left_out; /* of a list that this asking has shortened */
} po_lua_part;

/* What the parts cost together: exactly a total, or at most a budget. */
typedef enum { PO_LUA_FREE, PO_LUA_TOTAL, PO_LUA_BUDGET, PO_LUA_SUM_KINDS } po_lua_sum_kind;
extern const char *const po_lua_sum_names[PO_LUA_SUM_KINDS];

typedef struct {
    po_lua_sum_kind kind;
    int64_t amount;
} po_lua_sum;

typedef struct {
    po_decision decision;
    /* If it names its moves, it has one field for them. With none, each asking lists the moves, and
     * the move is a place in that list. */
    po_lua_field *fields;
    int field_count;
    bool has_fields;  /* of the script's own, so that the move is a table */
    bool needs_offer; /* else one number tells the legal moves */
    po_lua_part *parts;
    int part_count, option_columns;
    po_lua_sum sum;
    int column; /* the first of its move */
} po_lua_decision;

/* The legal moves of one asking, and then its answer. */
typedef struct {
    const po_lua_decision *decision;
    po_lua_sum sum;
    /* What is left of the sum with all parts at their lowest, and how much more they can cost. */
    int64_t slack, room;
    po_lua_part parts[PO_LUA_MOST_PARTS];
    int32_t move[PO_LUA_MOST_PARTS];
    po_wide *options;
} po_lua_offer;

static inline int po_lua_parts_of(const po_lua_field *field) {
    return field->count ? field->count : 1;
}

/* offer.c: what the interpreter and compiled code do alike. It raises no errors. */

/* All that the declaration allows. */
void po_lua_offer_begin(po_lua_offer *offer, const po_lua_decision *decision);
/* A bound can only narrow the range. False if the value cannot be such a term. */
bool po_lua_part_set(po_lua_part *part, int term, int64_t value);
/* False if the field is no list of that many items or more. */
bool po_lua_offer_shorten(po_lua_offer *offer, const po_lua_field *field, int64_t count);
int po_lua_offered_parts(const po_lua_offer *offer, const po_lua_field *field);
/* Leaves the field no legal label, and gives the columns for po_lua_allow_label. */
po_wide *po_lua_offer_no_label(po_lua_offer *offer, const po_lua_field *field);
static inline void po_lua_allow_label(po_wide *options, int label) {
    options[label / PO_COLUMN_OPTIONS][0] |= 1 << label % PO_COLUMN_OPTIONS;
}
/* Ends the narrowing. Refuses an offer without a legal move. */
po_status po_lua_offer_settle(po_lua_offer *offer, po_error *error);

/* Goes through the parts of a move in turn. A value is legal only if the later parts can still
 * meet the sum, so no choice leads to a dead end. Begin with just the offer. */
typedef struct {
    const po_lua_offer *offer;
    int part, next;
    int64_t spent, passed; /* of the slack, and of the room */
    po_wide low, high;
    po_domain domain;
} po_lua_walk;

/* Sets `part` and `domain`; false after the last. */
bool po_lua_walk_next(po_lua_walk *walk);
void po_lua_walk_choose(po_lua_walk *walk, int32_t value);
void po_lua_offer_allow(const po_lua_offer *offer, const po_ask *ask, po_form *form);
void po_lua_offer_take_move(po_lua_offer *offer, const po_column *state);

/* fields.c: the interpreter's. */

/* Fills in all but the name and the column, from the options that are argument 2. */
void po_lua_read_decision(lua_State *lua, po_pool *pool, po_lua_decision *decision);
void po_lua_declare_fields(const po_lua_decision *decision, po_schema *schema);
/* Allows the names in a list of legal moves. */
void po_lua_read_labels(lua_State *lua, const po_lua_field *field, int list, po_wide *options);
/* Narrows the offer by the last argument of `ask`; 0 for none. */
void po_lua_read_offer(lua_State *lua, po_lua_offer *offer, int limits);
/* Pushes a table of the first `parts` of the offer's move. */
void po_lua_push_fields(lua_State *lua, const po_lua_offer *offer, int parts);

#endif
