/* What each thing that a seat can own is worth. See docs/methods/prices.md. */
#ifndef EXPERIMENTS_PRICES_PRICES_H
#define EXPERIMENTS_PRICES_PRICES_H

#include "analysis/stats/break_even.h"
#include "experiments/common/matchup.h"
#include "experiments/common/summary/summary.h"

/* A gain is an effect on the quantity, turned so that more is better. */
typedef struct {
    const po_thing_entry *entry;
    char *refusal; /* why it cannot be granted; otherwise NULL */
    char *failure; /* why the game broke down at some price; otherwise NULL */
    char *error;   /* why it breaks down with the thing, which leaves that unmeasured; or NULL */
    int price;     /* listed, or else usually paid; 0 if it has none */
    bool finished; /* its worth has been measured */
    double games_played;
    po_price_curve curve; /* on fresh games; empty if nothing was measured */
} po_appraisal;

typedef struct {
    po_matchup *matchup;
    po_record *record;
    po_summary survey;  /* of the game as it is */
    GArray *appraisals; /* of po_appraisal, in the game's order */
    uint64_t games;     /* for each thing, price and seat */
    double alpha;       /* of one thing's intervals */
    double margin;
    int most_price;
} po_price_list;

static inline const char *po_currency_of(const po_price_list *list) {
    return list->matchup->plain->schema.layout.currency;
}

/* Turns an effect into a gain, or a gain back into an effect. */
static inline po_estimate po_as_gain(const po_price_list *list, po_estimate effect) {
    return po_goal_gain(list->matchup->goal, effect);
}

po_status po_appraise(const po_price_list *list, po_appraisal *appraisal, po_error *error);
void po_report_prices(const po_price_list *list);

#endif
