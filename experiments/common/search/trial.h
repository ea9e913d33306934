/* A trial puts agents in one seat, or in each in turn, and follows one quantity for them. */
#ifndef EXPERIMENTS_COMMON_SEARCH_TRIAL_H
#define EXPERIMENTS_COMMON_SEARCH_TRIAL_H

#include "experiments/common/search/search.h"

/* "win" follows the agent from seat to seat, as does a seat's metric without its number. */
#define PO_OWN_WIN "win"

typedef struct {
    po_context *context;
    const po_setup *setup;
    po_scenario *plain; /* the set-up as it is */
    int seats[PO_MAX_SEATS], seat_count;
    char *quantity;
    bool minimize;
    unsigned hints; /* for the quantity's values */
    /* Empty, or agents that take turns to fill all seats that the set-up does not name. */
    GPtrArray *field;
    GHashTable *scenarios;
} po_trial;

/* Uses all of `search` but its agent and games. The set-up must outlive the trial. */
po_status po_trial_open(po_context *context, const po_search *search, po_trial **trial,
                        po_error *error);
/* Fills in the seat and the quantity, from --seat and --of, --maximize or --minimize. */
po_status po_trial_read_aim(const po_request *request, po_search *search, po_error *error);
/* From --seat, --against, and --of, --maximize or --minimize. */
po_status po_trial_read(po_context *context, po_trial **trial, po_error *error);
void po_trial_free(po_trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_trial, po_trial_free)

/* clang-format off */
#define PO_TRIAL_OPTIONS                                                                          \
    {"seat", PO_TAKES_COUNT, "SEAT",                                                              \
     "where the agent sits; default: in turn, every seat that --agent does not name", 1,          \
     PO_MAX_SEATS},                                                                               \
    {"against", PO_TAKES_TEXT, "AGENT", "who plays the other seats; the same as --agent AGENT"},  \
    {"of", PO_TAKES_TEXT, "QUANTITY",                                                             \
     "what counts, and more is better; default: the seat's win share"},                           \
    {"maximize", PO_TAKES_TEXT, "QUANTITY", "the same as --of"},                                  \
    {"minimize", PO_TAKES_TEXT, "QUANTITY", "what counts, and less is better"}
/* clang-format on */

/* Turns P(points>2) into P(points.3>2), to g_free. */
char *po_quantity_for_seat(const po_schema *schema, const char *quantity, int seat);

/* The scenario with `agent` in the trial's `turn`-th seat. `opponent` may be NULL for the set-up's
 * own. The trial keeps it until po_trial_forget. */
po_status po_trial_seat(po_trial *trial, const char *agent, const char *opponent, int turn,
                        const po_scenario **scenario, po_error *error);
void po_trial_forget(po_trial *trial);

/* Each adds the agent in each of the trial's seats to an arm: against one opponent, or against the
 * whole field. A NULL quantity is the trial's own. */
po_status po_trial_score_against(po_trial *trial, po_task *task, int arm, const char *agent,
                                 const char *opponent, const char *quantity, po_error *error);
po_status po_trial_score(po_trial *trial, po_task *task, int arm, const char *agent,
                         const char *quantity, po_error *error);

/* The games that one agent plays for each game index. */
static inline uint64_t po_trial_cost(const po_trial *trial) {
    return (uint64_t)trial->seat_count * MAX(trial->field->len, 1);
}

/* Whether defaults can afford many more games. A result may not depend on the clock, so the size of
 * the game's state stands in for its speed. */
bool po_trial_is_quick(const po_trial *trial);

static inline bool po_trial_has_winners(const po_trial *trial) {
    return trial->plain->schema.layout.contest != PO_NO_WINNER;
}

/* "win share", or the quantity as given. */
const char *po_trial_label(const po_trial *trial);
/* "seat 1" or "every seat in turn", to g_free. */
char *po_trial_say_seats(const po_trial *trial);
/* "in seat 1 against cover", to g_free. */
char *po_trial_say_place(const po_trial *trial);
/* Facts: the rules, the seats and who else sits there. */
void po_trial_summarize(const po_trial *trial, po_record *record);
/* Makes a task that has not been played keep every distribution, and stores them afterwards. */
void po_trial_keep_distributions(po_task *task);
void po_trial_store_distributions(const po_task *task, po_record *record);

#endif
