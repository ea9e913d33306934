/* A tournament between rivals, once it has been played. */
#ifndef EXPERIMENTS_TOURNAMENT_CONTEST_H
#define EXPERIMENTS_TOURNAMENT_CONTEST_H

#include "experiments/tournament/tournament.h"

/* Where each kind of statistic begins in the jackknife. A score is a share of the wins, in which a
 * game without a winner is shared among all sides. */
typedef struct {
    int payoff;  /* [entrant * count + field]: its score alone against that field */
    int by_side; /* [entrant * sides + side]: its score there, over all fields */
    int mixed;   /* [entrant]: its score for each side that it held at mixed tables */
    int win;     /* [entrant]: its share of the wins, alone against all fields */
    int rating;  /* [entrant] */
    int end;
} po_contest_layout;

typedef struct {
    const po_tournament *tournament;
    po_contest_layout at;
    po_jackknife *results;
    const double *leverage; /* by entrant: how far one more win would move its rating */
    bool has_mixed_tables, has_draws;
    const int *order; /* the entrants, best first */
} po_contest_results;

po_status po_report_standings(const po_contest_results *contest, po_error *error);
/* `dominators` gets, for each entrant, the best one that dominates it, or -1. */
void po_find_dominated(const po_contest_results *contest, int *dominators);
void po_report_dominated(const po_contest_results *contest, const int *dominators);
void po_report_cycles(const po_contest_results *contest);
void po_report_seats(const po_contest_results *contest);

static inline int po_payoff_at(const po_contest_results *contest, int entrant, int field) {
    return contest->at.payoff + entrant * contest->tournament->count + field;
}

static inline const char *po_name_at(const po_contest_results *contest, int entrant) {
    return contest->tournament->entrants[entrant].name;
}

#endif
