/* The parts of the command `optimize`. docs/methods/optimize.md has the method. */
#ifndef EXPERIMENTS_OPTIMIZE_OPTIMIZE_H
#define EXPERIMENTS_OPTIMIZE_OPTIMIZE_H

#include "experiments/common/search/search.h"

typedef struct {
    po_matchup *matchup;
    const po_agent_family *family;
    uint64_t games;  /* on which each agent is measured after the search */
    uint64_t budget; /* games for all searching */
    po_record *record;
} po_optimization;

/* Each searches, measures and fills in the record. */
po_status po_optimize_reply(const po_optimization *job, po_error *error);
po_status po_optimize_self_play(const po_optimization *job, int rounds, po_error *error);

/* The answer's agent, the flag to paste, and a sheet of its parameters. */
void po_report_choice(const po_optimization *job, const po_agent_candidate *choice,
                      po_estimate value, po_estimate win);
/* How the search went: its candidates, and a picture of them or of its progress. */
void po_report_race(const po_optimization *job, const po_race *race);

#endif
