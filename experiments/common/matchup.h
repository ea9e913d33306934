/* A matchup is the table at which agents are scored: the seats that they take in turn, who plays
 * the other seats, and the goal. */
#ifndef EXPERIMENTS_COMMON_MATCHUP_H
#define EXPERIMENTS_COMMON_MATCHUP_H

#include "experiments/common/goal.h"

/* In place of a seat: in turn each seat that the set-up does not name, or all if it names all. */
enum { PO_EVERY_SEAT = -1 };

/* --seat, from 0, or else PO_EVERY_SEAT. */
static inline int po_given_seat(const po_request *request) {
    return (int)po_given_count(request, "seat", 0) - 1;
}

typedef struct {
    po_context *context;
    const po_setup *setup;
    po_scenario *plain; /* the set-up as it is */
    int seats[PO_MAX_SEATS], seat_count;
    po_goal goal;   /* its quantity is never NULL */
    unsigned hints; /* for the quantity's values */
    /* Empty, or agents that take turns to fill all seats that the set-up does not name. */
    GPtrArray *field;
    const json_t *barred; /* NULL, or agents that no race may enter, each with its failure */
    GHashTable *scenarios;
} po_matchup;

/* The set-up must outlive the matchup. */
po_status po_matchup_open(po_context *context, const po_setup *setup, int seat, po_goal goal,
                          po_matchup **matchup, po_error *error);
/* From PO_MATCHUP_OPTIONS. */
po_status po_matchup_read(po_context *context, po_matchup **matchup, po_error *error);
void po_matchup_free(po_matchup *matchup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_matchup, po_matchup_free)

/* clang-format off */
#define PO_MATCHUP_OPTIONS                                                                        \
    {"seat", PO_TAKES_COUNT, "SEAT",                                                              \
     "where the agent sits; default: in turn, every seat that --agent does not name", 1,          \
     PO_MAX_SEATS},                                                                               \
    {"against", PO_TAKES_TEXT, "AGENT", "who plays the other seats; the same as --agent AGENT"},  \
    PO_GOAL_OPTIONS_WITH_OF
/* clang-format on */

/* The scenario with `agent` in the matchup's `turn`-th seat. `opponent` may be NULL for the
 * set-up's own. The matchup keeps it until po_matchup_forget. */
po_status po_matchup_seat(po_matchup *matchup, const char *agent, const char *opponent, int turn,
                          const po_scenario **scenario, po_error *error);
void po_matchup_forget(po_matchup *matchup);

/* Each adds the agent in each of the matchup's seats to an arm: against one opponent, or against
 * the whole field. A NULL quantity is the matchup's own. */
po_status po_matchup_score_against(po_matchup *matchup, po_task *task, int arm, const char *agent,
                                   const char *opponent, const char *quantity, po_error *error);
po_status po_matchup_score(po_matchup *matchup, po_task *task, int arm, const char *agent,
                           const char *quantity, po_error *error);

/* The games that one agent plays for each game index. */
static inline uint64_t po_matchup_cost(const po_matchup *matchup) {
    return (uint64_t)matchup->seat_count * MAX(matchup->field->len, 1);
}

/* Whether defaults can afford many more games. A result may not depend on the clock, so the size of
 * the game's state stands in for its speed. */
bool po_matchup_is_quick(const po_matchup *matchup);

static inline bool po_matchup_has_winners(const po_matchup *matchup) {
    return matchup->plain->schema.layout.contest != PO_NO_WINNER;
}

/* "win share", "win rate" where all win together, or the quantity as given. */
const char *po_matchup_label(const po_matchup *matchup);
/* "seat 1" or "every seat in turn", to g_free. */
char *po_matchup_say_seats(const po_matchup *matchup);
/* "in seat 1 against cover", to g_free. */
char *po_matchup_say_place(const po_matchup *matchup);
/* Facts: the rules, the seats and who else sits there. */
void po_matchup_summarize(const po_matchup *matchup, po_record *record);
/* Makes a task that has not been played keep every distribution, and stores them afterwards. */
void po_matchup_keep_distributions(po_task *task);
void po_matchup_store_distributions(const po_task *task, po_record *record);

#endif
