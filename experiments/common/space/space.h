/* A space of parameters: all that an experiment may try.
 *
 * A factor is one thing that varies, such as a rule. It has one dimension, or one for each item if
 * it is a list that is searched. A dimension has levels, numbered from 0. A point is an array of
 * ints with a level for each dimension; points that are returned are to g_free. */
#ifndef EXPERIMENTS_COMMON_SPACE_SPACE_H
#define EXPERIMENTS_COMMON_SPACE_SPACE_H

#include "runner/context.h"

/* In place of a level: the factor stays as the user has it. */
enum { PO_UNCHANGED = -1 };
/* As many as GSL's Sobol sequence has. */
enum { PO_MOST_SAMPLED_DIMENSIONS = 40 };

typedef struct {
    double low, high, step; /* the step is 0 if none was written */
} po_number_range;

typedef struct {
    int levels;
    int start;    /* the level that stands for the present value; PO_UNCHANGED if none does */
    char **names; /* of the levels; NULL if level k is origin + k * step, kept within the range */
    po_number_range range;
    double origin;
} po_dimension;

typedef enum {
    PO_FORM_ITEMS,  /* a dimension for a single value, or for each item of a list */
    PO_FORM_SUBSET, /* a dimension for each item: 1 if it is in */
    PO_FORM_ORDER,  /* a dimension for each place: the item that stands there */
} po_factor_form;

/* In the order in which a point changes them. */
typedef enum { PO_FACTOR_RULE, PO_FACTOR_AGENT, PO_FACTOR_AGENT_PARAMETER } po_factor_kind;

typedef struct {
    char *key, *values; /* as written; `values` is NULL if there were none */
    char *present;      /* "" if it is unset */
    po_dimension *dimensions;
    int first, width; /* where its dimensions begin in a point, and how many they are */
    po_factor_form form;
    char **items;  /* of a subset or an order */
    bool optional; /* it may stay unset, which a 0 just before `first` says */

    /* Only for --vary. */
    po_factor_kind kind;
    int seat;                    /* from 0; -1 for every seat not named */
    const char *agent_parameter; /* within `key` */
    GArray *written;             /* of int: the levels that the user wrote out, as a range's ends */
    bool numeric;                /* every level is a number; with PO_FINE they then rise */
    bool assumed, takes_default;
} po_factor;

typedef struct {
    GArray *factors; /* of po_factor */
    int width;       /* of a point */
} po_space;

/* Reading a factor's values. */

bool po_takes_numbers(const po_parameter *parameter);
bool po_has_limits(const po_parameter *parameter);
/* Reads LOW..HIGH, LOW..HIGH:STEP or one number. */
po_status po_range_parse(const po_parameter *parameter, const char *text, po_number_range *range,
                         po_error *error);

/* The step of a range of reals that has none, and what a key without values stands for. */
typedef enum {
    PO_COARSE, /* about twenty steps; all that the parameter allows */
    PO_FINE,   /* up to 200 steps; all that the parameter allows */
    PO_NUDGED, /* about twenty steps; one step to each side of the present value */
} po_spacing;

/* For --vary: one dimension, with a name for every level, from `10..20`, `a,b,c`, `4/6/8,6/6/6..12`
 * or `any`. Without a `parameter` the values are agents. */
po_status po_factor_list_levels(po_factor *factor, const po_parameter *parameter,
                                po_spacing spacing, po_error *error);

/* For a search, which visits few levels and so need not list them: from `0..4`, `a|b`, `0..9/5/any`
 * or `any`. The parameter is one of `agent`, which messages call `owner`. */
bool po_is_search_range(const po_parameter *parameter, const char *text);
po_status po_factor_read_search_range(po_factor *factor, const po_parameter *parameter,
                                      const po_strategy *agent, const char *owner, po_error *error);

/* Factors. */

void po_factor_add_dimension(po_factor *factor, po_dimension dimension);
void po_factor_clear(po_factor *factor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_factor, po_factor_clear)
/* As --set or an agent takes it, or "" if it is unset there. To g_free. */
char *po_factor_value(const po_factor *factor, const int *point);

/* These are for a factor of --vary. The number is NaN if the level's text is none. */
static inline int po_level_count(const po_factor *factor) {
    return factor->dimensions->levels;
}
static inline int po_present_level(const po_factor *factor) {
    return factor->dimensions->start;
}
const char *po_level_text(const po_factor *factor, int level);
double po_level_number(const po_factor *factor, int level);

/* Spaces. */

po_space *po_space_new(void);
void po_space_free(po_space *space);
/* Takes over what the factor owns, and zeroes it. */
void po_space_insert(po_space *space, unsigned place, po_factor *factor);
void po_space_remove(po_space *space, unsigned place);
/* The number of its points. */
double po_space_size(const po_space *space);

static inline const po_factor *po_space_factor(const po_space *space, int place) {
    return &g_array_index(space->factors, po_factor, place);
}

/* Points. */

int *po_point_copy(const po_space *space, const int *point);
int *po_point_unchanged(const po_space *space);
int *po_point_start(const po_space *space);
/* All of them, with the last dimension changing fastest. */
GPtrArray *po_space_points(const po_space *space);
/* The distinct ones among the first points of a Sobol sequence, in a space of --vary. */
GPtrArray *po_space_sample(const po_space *space, unsigned draws);

GHashTable *po_point_set_new(void);
/* False if the point was there already. */
bool po_point_set_add(GHashTable *set, const po_space *space, const int *point);

#endif
