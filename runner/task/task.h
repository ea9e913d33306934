/* A task is a range of game indices, the scenarios to play on it, and what to count.
 *
 * A survey counts everything about one scenario, unless the request says --only. An arm follows one
 * quantity: in one scenario, or averaged over several, such as an agent in each seat. Arms of one
 * task meet the same dice, and each can be paired with an earlier one. The request's --where
 * applies to all of them. */
#ifndef RUNNER_TASK_TASK_H
#define RUNNER_TASK_TASK_H

#include "analysis/quantities/quantity.h"
#include "analysis/stats/paired.h"
#include "engine/tally/tally.h"
#include "solvers/exact.h"

enum { PO_UNPAIRED = -1, PO_MOST_GROUPS = 256 };

typedef struct {
    uint64_t games;      /* indices played, whether or not they fit --where */
    po_tally **tallies;  /* by entry; NULL where only arms were wanted */
    po_sums *sums;       /* by arm */
    po_tally **formulas; /* by arm: NULL, or its formula's scores as the only outcome */
    GPtrArray *groups;   /* of po_counts, by rising `group_value` */
    int32_t group_value; /* a score of the task's `by` */
    int entry_count, arm_count;
    /* After po_context_enumerate there are no games, but by entry the endings that fit, and the
     * first entry's chance of fitting --where or, for a group, its part of those. Otherwise NULL.
     */
    po_evaluation **exact;
    double chance;
} po_counts;

typedef struct {
    int arm;
    po_quantity *quantity;
} po_term;

typedef struct {
    const po_scenario *scenario;
    po_condition *where;
    bool tallied;
    GArray *terms; /* of po_term */
    bool *reads;   /* by outcome: the winners, capped, and all that the task names */
} po_entry;

typedef struct {
    int versus;
    const po_quantity *quantity; /* of its first term */
    uint64_t identity;           /* equal for arms that must score alike */
} po_arm;

typedef struct {
    uint64_t first, games; /* change them freely between plays */
    bool leads;            /* a survey also follows who leads; set it before the first play */
    bool only;             /* tallies hold just what their entry `reads`; set it before all else */
    po_counts *counts;     /* after a play */
    /* After po_context_attempt: NULL, or why a game of that scenario fails and how to see it. */
    char *failure;
    const po_scenario *failed_scenario;
    double games_added; /* by that attempt, to those that the context knows */

    GPtrArray *quantities; /* of a survey: the usual ones, then the tracked */
    po_quantity *by;
    GArray *row_variables; /* of po_variable, if each game of the survey leaves a row */
    GArray *entries, *arms;
    GHashTable *entry_numbers;
    const char *where;
    uint64_t shape; /* a hash of all that is counted */
} po_task;

/* `where` is a condition that games must fit, or NULL; experiments call po_task_new. Scenarios must
 * last until the task's last play, but its estimates no longer need them. */
po_task *po_task_create(const char *where, uint64_t first, uint64_t games);
void po_task_free(po_task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_task, po_task_free)

/* The same task over another range of games, with counts of its own. It borrows all else, so the
 * task must be fully defined by then. */
po_task *po_task_part(const po_task *task, uint64_t first, uint64_t games);
void po_task_part_free(po_task *part);

/* Makes a new task a survey. Its tally is counts->tallies[0]. */
po_status po_task_survey(po_task *task, const po_scenario *scenario, po_error *error);
/* Adds to the survey's `quantities`, unless it is there. */
po_status po_task_track(po_task *task, const char *quantity, po_error *error);
/* Has the entry read that outcome too. The functions here call it for all that they are given. */
void po_task_read(po_task *task, po_entry *entry, int outcome);
/* Also counts the survey's games apart for each value of a metric. */
po_status po_task_group(po_task *task, const char *metric, po_error *error);
/* See po_context_keep_rows, which calls it. */
void po_task_keep_rows(po_task *task);

typedef struct {
    po_estimate estimate;
    double sd, median; /* of a mean's scores; otherwise NaN */
} po_measurement;

/* One of the survey's quantities by its text; NULL if it has no such. */
const po_quantity *po_task_quantity(const po_task *task, const char *text);
/* `counts` is the task's own, or one of its groups. */
po_measurement po_survey_value(const po_task *task, const po_counts *counts,
                               const po_quantity *quantity, double alpha);

/* The scores that came up, rising, as a new GArray of po_odds with their counts or exact chances.
 * Not for a chance or seat_gap. */
GArray *po_survey_odds(const po_task *task, const po_counts *counts, const po_quantity *quantity);

/* Returns the number of a new arm. */
int po_task_arm(po_task *task, int versus);
/* Adds the quantity of a scenario to an arm. An arm's quantities are all of one kind. */
po_status po_task_score(po_task *task, int arm, const po_scenario *scenario, const char *quantity,
                        po_error *error);

/* Adds the arm's scores in all its scenarios, which must be tallied unless it has a formula. */
void po_arm_distribution(const po_task *task, int arm, po_histogram *scores);

po_estimate po_arm_estimate(const po_task *task, int arm, double alpha);

/* The arm minus the one it is paired with. With PO_ANY_LOOK the interval suits a test that stops
 * early (see po_look_alpha). A percentile or seat_gap has no score in a single game, and there the
 * interval is the wider one that follows from the two arms' own. */
typedef enum { PO_FIXED_GAMES, PO_ANY_LOOK } po_stopping;
po_estimate po_arm_difference(const po_task *task, int arm, double alpha, po_stopping stopping);

/* Counts travel between threads, files and ranks as 64-bit words, which add up in any order. */

po_counts *po_counts_new(const po_task *task);
void po_counts_free(po_counts *counts);

/* The place in `groups` of the one with that value, which is made if needed. */
po_status po_counts_group(const po_task *task, po_counts *counts, int32_t value, unsigned *place,
                          po_error *error);

/* A new GArray of uint64_t, equal for equal counts. */
GArray *po_counts_write(const po_task *task, const po_counts *counts);
/* Refuses words that do not fit the task. */
po_status po_counts_add(const po_task *task, po_counts *counts, const GArray *words,
                        po_error *error);

/* Folds text into a hash. */
uint64_t po_digest_text(uint64_t digest, const char *text);

#endif
