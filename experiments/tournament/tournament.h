/* What the parts of the tournament command share. docs/methods/tournament.md has the method. */
#ifndef EXPERIMENTS_TOURNAMENT_TOURNAMENT_H
#define EXPERIMENTS_TOURNAMENT_TOURNAMENT_H

#include "analysis/stats/jackknife.h"
#include "experiments/common/goal.h"
#include "experiments/tournament/entrant.h"
#include "runner/context.h"

typedef struct {
    po_context *context;
    po_record *record;
    const po_entrant *entrants;
    int count;
    const po_scenario *plain; /* the game as the user set it, with nobody entered */

    /* A side is a team or a lone seat. If the seats are no rivals, all are one side. */
    int side_count;
    unsigned sides[PO_MAX_SEATS]; /* a bit for each seat */

    GPtrArray *scenarios; /* by entrant, with it on every side; then the other seatings */
    GPtrArray *surveys;   /* of po_task: of those first ones */
    uint64_t games;       /* in each seating */
    double *distances;    /* by entrant, from best play; NaN where it is not known */
} po_tournament;

/* Whether no entrant brings a set-up, so that seatings differ only in their agents. */
bool po_tournament_has_one_game(const po_tournament *tournament);

/* Builds the scenario with these entrants on the sides, and adds it to `scenarios`. */
po_status po_tournament_seat(po_tournament *tournament, const int *entrants,
                             const po_scenario **scenario, po_error *error);

/* Sets `games`, and refuses a tournament that is too large. */
po_status po_tournament_size(po_tournament *tournament, int seatings, po_error *error);

/* Each plays, and fills in the record. */
po_status po_hold_contest(po_tournament *tournament, po_error *error);
po_status po_hold_trial(po_tournament *tournament, po_error *error);

/* Fills in `distances`, if the game can be solved quickly. */
void po_measure_distances(po_tournament *tournament, po_goal goal);
void po_report_distances(const po_tournament *tournament, const int *order, unsigned hints);

/* The entrants by falling value, with ties in their own order, to g_free. */
int *po_rank_entrants(const double *values, int count);

/* Appends the entrant's object to the answer's "agents", and lends it. */
json_t *po_answer_entrant(const po_tournament *tournament, int entrant);

#endif
