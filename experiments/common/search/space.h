/* All the agents that a spec with ranges stands for. A point of the space is an array of ints, one
 * for each gene; each parameter that is searched has an axis of one or more genes. */
#ifndef EXPERIMENTS_COMMON_SEARCH_SPACE_H
#define EXPERIMENTS_COMMON_SEARCH_SPACE_H

#include "experiments/common/matchup.h"

/* Its values are numbered from 0 to count - 1. */
typedef struct {
    int count, start;
    char **names;                  /* NULL for numbers */
    double first, step, low, high; /* first + k * step, but never outside low and high */
} po_gene;

typedef enum {
    PO_AXIS_ITEMS,  /* a gene for a single value, or for each item of a list */
    PO_AXIS_SUBSET, /* a gene for each item: 1 if it is in */
    PO_AXIS_ORDER,  /* a gene for each place: the item that stands there */
} po_axis_kind;

typedef struct {
    po_axis_kind kind;
    const char *name;
    const char *usual; /* the agent's own value; "" if unset */
    int first, count;  /* of its genes */
    char **items;      /* of a subset or an order */
    bool optional;     /* it may stay unset: the gene before `first` is then 0 */
} po_axis;

typedef struct {
    const char *name;
    GArray *fixed;        /* of po_setting */
    GArray *axes, *genes; /* of po_axis and po_gene */
    bool plain;           /* no range was given */
    const char *start;    /* the agent without its ranges; NULL if it refuses to play so */
    GStringChunk *texts;
} po_space;

po_status po_space_read(po_matchup *matchup, const char *agent, po_space **space, po_error *error);
void po_space_free(po_space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_space, po_space_free)

/* These two read one parameter. */
bool po_is_range(const po_parameter *parameter, const char *text);
po_status po_space_add_axis(po_space *space, const po_strategy *start,
                            const po_parameter *parameter, const char *range, po_error *error);

static inline const po_gene *po_space_gene(const po_space *space, int gene) {
    return &g_array_index(space->genes, po_gene, gene);
}

double po_gene_number(const po_gene *gene, int value);
/* The number of points, of which the agent may refuse some. */
double po_space_size(const po_space *space);

/* Each gives a point to g_free: the one nearest to the agent's own values, and the first of all. */
int *po_space_start(const po_space *space);
int *po_space_first(const po_space *space);
/* False after the last. */
bool po_space_next(const po_space *space, int *point);

/* One parameter's value ("" if unset), and the whole agent. Both to g_free. */
char *po_axis_value(const po_space *space, const po_axis *axis, const int *point);
char *po_space_agent(const po_space *space, const int *point);

#endif
