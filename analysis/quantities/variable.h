/* A variable is a number that each single game has: win.2, win.dragon, no_winner, capped, a metric.
 */
#ifndef ANALYSIS_QUANTITIES_VARIABLE_H
#define ANALYSIS_QUANTITIES_VARIABLE_H

#include "analysis/quantities/finished.h"

/* Only a game played together has it. */
#define PO_TABLE_WIN "win"

typedef enum {
    PO_VARIABLE_TABLE_WIN, /* whole, if the seats won together */
    PO_VARIABLE_SEAT_WIN,  /* a seat's share of the win */
    PO_VARIABLE_TEAM_WIN,  /* whole, if any of the seats won */
    PO_VARIABLE_NO_WINNER,
    PO_VARIABLE_OWNERS, /* how many seats owned a thing */
    PO_VARIABLE_OUTCOME,
} po_variable_kind;

typedef struct {
    po_variable_kind kind;
    int outcome;    /* the one that it follows from */
    unsigned seats; /* of a win */
    double unit;    /* what a score of 1 stands for */
    bool is_rate;   /* from 0 to 1, and shown as a percentage */
    const char *name;
} po_variable;

/* All of a game's, with wins first, as a GArray of po_variable. */
GArray *po_variables_of(const po_schema *schema);

/* NULL, with a suggestion in `error`, if there is none. Letter case does not matter. */
const po_variable *po_variable_find(const GArray *variables, const char *name, po_error *error);

/* The score of a game whose outcome has this po_outcome_value; PO_NOT_RECORDED if it has none. */
static inline int32_t po_variable_score(const po_variable *variable, int32_t value) {
    switch (variable->kind) {
    case PO_VARIABLE_SEAT_WIN:
        return po_win_share(value, __builtin_ctz(variable->seats));
    case PO_VARIABLE_TABLE_WIN:
    case PO_VARIABLE_TEAM_WIN:
        return ((unsigned)value & variable->seats) != 0;
    case PO_VARIABLE_NO_WINNER:
        return value == 0;
    case PO_VARIABLE_OWNERS:
        return __builtin_popcount((unsigned)value);
    default:
        return value;
    }
}

/* Writes a score for each game. */
void po_variable_scores(const po_variable *variable, po_finished_games games, int32_t *scores);

/* Adds the distribution of its scores, from that of its outcome in a tally, and sorts it. */
void po_variable_distribution(const po_variable *variable, const po_histogram *tallied,
                              po_histogram *scores);

/* For a metric whose values are kinds: the name of one, to g_free, or NULL. */
char *po_metric_label(const po_metric *metric, int32_t value);

#endif
