/* The search for an agent's best parameters. docs/methods/optimize.md has the method. */
#ifndef EXPERIMENTS_COMMON_SEARCH_SEARCH_H
#define EXPERIMENTS_COMMON_SEARCH_SEARCH_H

#include "engine/agent_spec.h"
#include "experiments/common/matchup.h"
#include "experiments/common/space/space.h"

/* All the agents that a spec with ranges stands for, as mix:train=0..4,eat=any does. Without any
 * range, all the parameters that it leaves unset are searched. */
typedef struct {
    po_agent_spec spec; /* as the user wrote it */
    po_space *space;
    GArray *fixed; /* of po_setting */
    bool plain;    /* no range was given */
    char *start;   /* the agent without its ranges; NULL if it refuses to play so */
} po_agent_family;

po_status po_agent_family_read(po_matchup *matchup, const char *agent, po_agent_family **family,
                               po_error *error);
void po_agent_family_free(po_agent_family *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_agent_family, po_agent_family_free)
/* The agent at that point, as --agent takes it, to g_free. */
char *po_agent_at(const po_agent_family *family, const int *point);

typedef struct {
    char *agent;
    int *point;
    unsigned number;      /* candidates are numbered as they come up */
    bool refused;         /* the agent does not accept these values */
    char *failure;        /* NULL, or why it fails in play */
    po_estimate estimate; /* from its last games, and so too good if it was chosen for them */
    uint64_t games;       /* how many game indices those were */
    po_estimate merit;    /* the same with a wider interval, and turned so that higher is better */
} po_agent_candidate;

/* One search. Its candidates race: all play on the same dice, and the worse ones drop out. */
typedef struct {
    po_matchup *matchup;
    const po_agent_family *family;
    const po_space *space;   /* the family's */
    uint64_t budget, played; /* in games */
    uint64_t first;          /* the game index that the next comparison starts at */
    uint64_t draws;          /* random numbers that breeding has used */
    const GPtrArray *earlier;

    GPtrArray *candidates; /* all that came up */
    GHashTable *by_agent;
    unsigned refused;
    po_error first_refusal;

    bool listed;        /* every point of the space was a candidate */
    GPtrArray *ranking; /* the winner first, and then by how long they lasted */
    GArray *progress;   /* of po_estimate: each generation's best, on the next one's games */
} po_race;

/* Spends `budget` games, from PO_SEARCH_GAMES on. The ranking then has at least one candidate, even
 * if the context stopped; those that fail in play are dropped and noted. `earlier` is NULL, or
 * holds races of the same family: their winners take part, and this race plays on other dice. */
po_status po_race_run(po_matchup *matchup, const po_agent_family *family, uint64_t budget,
                      const GPtrArray *earlier, po_race **race, po_error *error);
void po_race_free(po_race *race);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_race, po_race_free)

static inline const po_agent_candidate *po_race_winner(const po_race *race) {
    return race->ranking->pdata[0];
}

/* The steps of po_race_run. */

/* Adds the point's candidate to `group`, unless it is there, is refused or has failed. */
po_status po_race_enter(po_race *race, const int *point, GPtrArray *group, po_error *error);
/* Likewise the starting point and the winners of earlier races. */
po_status po_race_enter_known(po_race *race, GPtrArray *group, po_error *error);
/* Plays the first `count` of the group on `games` indices, and sorts them, best first. Those that
 * fail leave the group. It leaves the order alone if the context stops. */
po_status po_race_score(po_race *race, GPtrArray *group, unsigned count, uint64_t games,
                        po_error *error);
/* Spends part of the budget on breeding candidates for the ranking. */
po_status po_race_evolve(po_race *race, po_error *error);
/* Takes back those of the winner's changes that alter no game, within a budget of its own. */
po_status po_race_prune(po_race *race, uint64_t budget, po_error *error);

#endif
