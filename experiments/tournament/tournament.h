/* What the parts of the tournament command share. docs/methods/tournament.md has the method. */
#ifndef EXPERIMENTS_TOURNAMENT_TOURNAMENT_H
#define EXPERIMENTS_TOURNAMENT_TOURNAMENT_H

#include "analysis/stats/jackknife.h"
#include "experiments/common/goal.h"
#include "experiments/common/summary/summary.h"

/* Who takes part. An entrant is written AGENT, NAME=AGENT or, with a set-up of its own, as JSON:
 *
 *     {"name": "Orcs", "agent": "raider", "grant": ["axe@2"], "set": {"deck_SEAT": "orcs.csv"}}
 *
 * In a key of `set`, SEAT stands for the seat's number, and a/b gives a key for each seat. */
typedef struct {
    char *name;
    char *agent;               /* NULL for the game's default */
    json_t *grants, *settings; /* either may be NULL */
} po_entrant;

/* A GArray of po_entrant with distinct names. */
po_status po_entrants_read(const po_request *request, GArray **entrants, po_error *error);

/* Unless it has the table to itself, an entrant may only change what belongs to its seat. */
po_status po_entrant_check(const po_entrant *entrant, const po_schema *schema, po_error *error);

po_status po_entrant_seat(const po_entrant *entrant, int seat, po_setup *setup, po_error *error);

/* "raider, with axe@2, deck_SEAT=orcs.csv", to g_free. */
char *po_entrant_describe(const po_entrant *entrant);

typedef struct {
    po_context *context;
    po_record *record;
    double alpha; /* of one interval */
    const po_entrant *entrants;
    int count;
    bool has_one_game; /* no entrant brings a set-up, so seatings differ only in their agents */
    const po_scenario *plain; /* the game as the user set it, with nobody entered */

    /* A side is a team or a lone seat. If the seats are no rivals, all are one side. */
    int side_count;
    unsigned sides[PO_MAX_SEATS]; /* a bit for each seat */

    GPtrArray *scenarios; /* by entrant, with it on every side; then the other seatings */
    GPtrArray *surveys;   /* of po_task, by entrant: of its games against itself */
    uint64_t games;       /* in each seating */
    double *distances;    /* by entrant, from best play; NaN where it is not known */
    GArray *tables;       /* by scenario: an int[PO_MAX_SEATS] with the entrant on each side */

    int failed;    /* if a game has failed, the entrant that is to be left out */
    char *failure; /* and the cause; otherwise NULL */
} po_tournament;

/* For intervals that must hold for all pairs of entrants at once. */
static inline double po_pairs_alpha(const po_tournament *tournament) {
    return tournament->alpha * 2 / tournament->count / (tournament->count - 1);
}

/* Builds the scenario with these entrants on the sides, and adds it to `scenarios`. */
po_status po_tournament_seat(po_tournament *tournament, const int *entrants,
                             const po_scenario **scenario, po_error *error);

/* Sets `games`, and refuses a tournament that is too large. */
po_status po_tournament_size(po_tournament *tournament, int seatings, po_error *error);

/* Plays those tasks, and then the surveys. If a game fails, so does this, and sets `failure`. */
po_status po_tournament_play(po_tournament *tournament, po_task *const *tasks, int count,
                             po_error *error);

/* Each plays and fills in the record: entrants against each other, or each at its own table. */
po_status po_play_rivals(po_tournament *tournament, po_error *error);
po_status po_play_solo(po_tournament *tournament, po_error *error);

/* Fills in `distances`, if the game can be solved quickly. */
void po_measure_distances(po_tournament *tournament, po_goal goal);
void po_report_distances(const po_tournament *tournament, const int *order, unsigned hints);

/* The entrants by falling value, with ties in their own order, to g_free. */
int *po_rank_entrants(const double *values, int count);

/* Begins the entrant's row in the standings, and lends its object in the answer. `dominator` is the
 * best entrant that is provably better, or -1. */
json_t *po_put_entrant(const po_tournament *tournament, po_sheet *standings, int entrant,
                       int dominator);

/* Where each kind of statistic begins among the jackknife's values. A score is a share of the wins,
 * in which a game without a winner is shared among all sides. */
typedef struct {
    int payoff;  /* [entrant * count + field]: its score alone against that field */
    int by_side; /* [entrant * sides + side]: its score there, over all fields */
    int mixed;   /* [entrant]: its score for each side that it held at mixed tables */
    int win;     /* [entrant]: its share of the wins, alone against all fields */
    int rating;  /* [entrant] */
    /* Only where seats play for a metric: */
    int metric;      /* [entrant * count + field]: its mean alone against that field */
    int mean_metric; /* [entrant]: the same over all other fields */
    int end;
} po_score_layout;

/* The results of rivals. */
typedef struct {
    const po_tournament *tournament;
    po_score_layout at;
    po_jackknife *jackknife;
    const double *leverage; /* by entrant: how far one more win would move its rating */
    bool has_mixed_tables, has_draws;
    const int *order; /* the entrants, best first */
    /* NULL, or the metric that they are ranked by, and the most that one game may move it. */
    const char *metric;
    double span;
} po_standings;

po_status po_report_standings(const po_standings *standings, po_error *error);
/* The best entrant that does provably better against every field, or -1. */
int po_dominator_of(const po_standings *standings, int entrant);
void po_report_dominated(const po_standings *standings, const int *dominators);
void po_report_cycles(const po_standings *standings);
void po_report_seats(const po_standings *standings);
/* Those parts of the standings that differ where seats play for a metric. */
void po_announce_metric_leader(const po_standings *standings);
void po_report_metric_seats(const po_standings *standings);
/* Whether two sides' payoffs add up to the same in every pairing. */
bool po_is_constant_sum(const po_standings *standings);
/* "seat 1", "seat 2 (defender)" or "team wolves", to g_free. */
char *po_side_name(const po_tournament *tournament, int side);

static inline int po_payoff_at(const po_standings *standings, int entrant, int field) {
    return (standings->metric ? standings->at.metric : standings->at.payoff) +
           entrant * standings->tournament->count + field;
}

/* A statistic minus another or PO_MINUS_NOTHING, both in the units of po_payoff_at. */
static inline po_estimate po_payoff_lead(const po_standings *standings, int first, int second,
                                         double alpha) {
    const double span = standings->metric ? standings->span : 1;
    return po_jackknife_difference(standings->jackknife, first, second,
                                   span / standings->jackknife->games, alpha);
}

static inline const char *po_name_at(const po_standings *standings, int entrant) {
    return standings->tournament->entrants[entrant].name;
}

#endif
