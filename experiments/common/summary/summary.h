/* The parts of a record that several experiments share. */
#ifndef EXPERIMENTS_COMMON_SUMMARY_SUMMARY_H
#define EXPERIMENTS_COMMON_SUMMARY_SUMMARY_H

#include "analysis/render/numbers.h"
#include "engine/state/sample.h"
#include "runner/context.h"

/* Facts: the rules changed from their defaults, the grants and the assumptions. */
void po_summarize_setup(po_record *record, const po_setup *setup, const po_scenario *scenario);
/* Facts: who sits where. Every result that depends on agents names them. */
void po_summarize_seats(po_record *record, const po_scenario *scenario);
/* "random against cover", to g_free. */
char *po_say_players(const po_scenario *scenario);

/* "a, b and c", or past `most` items "a, b and 3 more", to g_free. */
char *po_say_list(const GPtrArray *items, unsigned most);
/* An agent as it was given, or only its name if that is long, to g_free. */
char *po_say_agent(const char *spec);

/* The share of games in which something does not happen. */
static inline po_estimate po_complement(po_estimate share) {
    return (po_estimate){1 - share.mean, 1 - share.high, 1 - share.low};
}

/* clang-format off */
#define PO_FAIRNESS_OPTION                                                                  \
    {"margin", PO_TAKES_NUMBER, "M",                                                        \
     "seats are fair if their win shares are provably this close; default: 0.01; with a "   \
     "payoff, in its units, and by default 2% of its standard deviation", 0, 1e9}
/* clang-format on */
/* Refuses a margin that no shares of the win could pass. */
po_status po_check_fairness_margin(const po_request *request, const po_schema *schema,
                                   po_error *error);

typedef struct {
    int best, worst;    /* by their shares of the wins */
    po_estimate gap;    /* between those two */
    po_verdict verdict; /* PO_INSIDE is fair */
    po_tone tone;
    po_phrase margin;
    double games_to_settle; /* if undecided */
    double won;             /* the share of games that had a winner */
    bool lacks_wins;        /* too few for any verdict */
} po_fairness;

/* Judges seats or teams by PO_FAIRNESS_OPTION. If `gap` is NULL, it follows from the shares, whose
 * intervals must then hold all at once. */
po_fairness po_judge_fairness(const po_request *request, const po_estimate *shares, int count,
                              const po_estimate *gap, uint64_t games);

/* The finding in place of a verdict on fairness that `lacks_wins`. */
void po_withhold_fairness(po_record *record, const po_fairness *found);

/* The verdict on seats that play for a metric, as a finding and in the answer. The intervals hold
 * all at once, `deviation` is that of one game's payoff, and `caveat` is "" or another sentence. */
typedef struct {
    const char *payoff, *caveat;
    int count;
    char *const *names; /* "seat 1" */
    const po_estimate *means;
    double deviation;
    uint64_t games;
} po_seat_payoffs;

void po_report_payoff_fairness(po_record *record, const po_request *request,
                               const po_seat_payoffs *seats);

static inline unsigned po_hints_for(const po_quantity *quantity) {
    return quantity->variable.is_rate ? PO_HINT_PERCENT : 0;
}

/* For a request that names no quantity: refuses --only in a game that has no wins to count. */
po_status po_check_only_wins(const po_request *request, const po_scenario *scenario,
                             po_error *error);

/* Each of a survey's quantities, as the "values" of an answer. */
json_t *po_json_values(const po_task *task, const po_counts *counts, double alpha);

/* Appends the full distribution of each outcome to the sheet "distributions", which it makes if
 * needed. `number` tells the scenarios of one experiment apart. */
void po_store_distributions(po_record *record, int64_t number, const po_schema *schema,
                            const po_tally *tally);

/* The same under the next number, with a row in the sheet "scenarios" that tells its set-up. */
void po_store_scenario(po_record *record, const po_scenario *scenario, const po_tally *tally);

/* The same for a survey's counts or one of their groups. Exact ones go to the sheet "chances".
 * Lends the sheet. */
po_sheet *po_store_counts(po_record *record, int64_t number, const po_schema *schema,
                          const po_counts *counts);

/* A survey (see task.h) that has been played, and the record that gets its results. */
typedef struct {
    po_record *record;
    po_context *context;
    const po_scenario *scenario;
    const po_task *task;
} po_summary;

/* Fills in the answer, and adds all of the parts below. */
void po_summarize_survey(const po_summary *summary);

void po_summarize_wins(const po_summary *summary);
/* In place of its verdict on the wins. */
void po_summarize_payoffs(const po_summary *summary, const char *caveat);
void po_summarize_metrics(const po_summary *summary);
void po_summarize_zeros(const po_summary *summary);
void po_summarize_groups(const po_summary *summary);
void po_summarize_leads(const po_summary *summary);
void po_summarize_choices(const po_summary *summary);
void po_summarize_owners(const po_summary *summary);

/* clang-format off */
#define PO_PICTURE_OPTIONS                                                                         \
    {"by-round", PO_TAKES_TEXT, "METRIC",                                                          \
     "follow that metric, or the standing, from round to round", .repeats = true},                 \
    {"at-least", PO_TAKES_TEXT, "METRIC", "tell the chance of each of its values or more",         \
     .repeats = true}
/* clang-format on */
/* For those options: the first two before the survey is played, and the others after. */
po_status po_check_by_round(const po_request *request, const po_scenario *scenario,
                            po_error *error);
po_status po_track_at_least(const po_request *request, po_task *task, po_error *error);
po_status po_summarize_by_round(const po_summary *summary, po_error *error);
void po_summarize_at_least(const po_summary *summary);

/* The run's first games, looked at closely; they are played when first asked for. NULL after an
 * interrupt, or if the game cannot be stepped through. The context keeps it. */
const po_sample *po_summary_sample(const po_summary *summary);

/* The values that came up in `count` outcomes together, as a GArray of po_odds with their exact
 * chances or their counts. */
GArray *po_summary_odds(const po_summary *summary, int first, int count);
/* Whether `count` outcomes were all counted, as they are without --only. */
bool po_summary_has(const po_summary *summary, int first, int count);
/* The metric that counts rounds or turns, or -1. */
int po_length_outcome(const po_schema *schema);
/* "points" for points.2, to g_free. */
char *po_name_without_seat(const po_outcome *outcome);

/* What played games show of a thing. Each is missing where the game does not keep track. */
typedef struct {
    po_estimate pick_rate; /* the share of seats that came to own it */
    po_estimate paid;      /* the metric price.THING */
    po_estimate win;       /* an owner's win share */
} po_ownership;

po_ownership po_observe_thing(const po_summary *summary, const po_thing_entry *entry);
/* The sheet and figure of po_summarize_owners, without its finding. */
void po_tabulate_owners(const po_summary *summary);

/* The value of one of the survey's quantities, by name. */
po_measurement po_summary_value(const po_summary *summary, const char *name_format, ...)
    PO_PRINTF(2, 3);

#endif
