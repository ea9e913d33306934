/* Candidates, and how they are tried against each other on the same dice. */
#ifndef EXPERIMENTS_COMMON_SEARCH_RACE_H
#define EXPERIMENTS_COMMON_SEARCH_RACE_H

#include "experiments/common/search/search.h"
#include "experiments/common/search/space.h"

typedef struct {
    char *agent;
    int *point;
    unsigned number;      /* in the order of their coming */
    bool refused;         /* by the agent itself */
    po_estimate estimate; /* from its last games, and so flattering if it was chosen for it */
    uint64_t games;       /* the indices behind that */
    po_estimate merit;    /* the same with a wider interval, and turned so that higher is better */
} po_candidate;

/* One search, from its first candidate to its outcome. */
typedef struct {
    po_matchup *matchup;
    const po_space *space;
    uint64_t budget, played; /* in games */
    uint64_t first;          /* the game index that the next comparison starts at */
    uint64_t draws;          /* of the search's own chance */

    const GPtrArray *earlier;

    GPtrArray *candidates; /* all that came up */
    GHashTable *by_agent;
    unsigned refused;
    po_error first_refusal;

    bool listed;        /* every point of the space was a candidate */
    GPtrArray *ranking; /* of the race: the winner first, and then by how long they lasted */
    GArray *progress;   /* of po_estimate: each generation's best, on the next one's games */
} po_race;

/* Searches the space. The ranking then has at least one candidate, even if the context stopped.
 * `earlier` is NULL, or races in the same space: their winners take part, and it avoids their dice.
 */
po_status po_race_run(po_matchup *matchup, const po_space *space, uint64_t budget,
                      const GPtrArray *earlier, po_race **race, po_error *error);
void po_race_free(po_race *race);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_race, po_race_free)

static inline const po_candidate *po_race_winner(const po_race *race) {
    return race->ranking->pdata[0];
}

/* The steps of a search. */

po_race *po_race_new(po_matchup *matchup, const po_space *space, uint64_t budget);
/* Adds the point's candidate to `group`, unless it is there or the agent refuses it. */
po_status po_race_enter(po_race *race, const int *point, GPtrArray *group, po_error *error);
/* Likewise the starting point and the winners of earlier races. */
po_status po_race_enter_known(po_race *race, GPtrArray *group, po_error *error);
/* Plays the first `count` of the group on `games` indices, and sorts them, best first. It leaves
 * their order alone if the context stops. */
po_status po_race_score(po_race *race, GPtrArray *group, unsigned count, uint64_t games,
                        po_error *error);
/* Spends what is left of the budget on sorting the ranking. */
po_status po_race_finish(po_race *race, po_error *error);
/* Spends part of it on breeding candidates for the ranking. */
po_status po_race_evolve(po_race *race, po_error *error);

/* Takes back those of the winner's changes that alter no game, within a budget of its own. */
po_status po_race_prune(po_race *race, uint64_t budget, po_error *error);

#endif
