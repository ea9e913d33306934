/* A target is where a quantity should be: `win.1=0.5`, `win.1=50%±2%`, `rounds=5..8`,
 * `seat_gap<0.02`, `p90(rounds)<=6`, `P(rounds>9)<1%`. */
#ifndef ANALYSIS_QUANTITIES_TARGET_H
#define ANALYSIS_QUANTITIES_TARGET_H

#include "analysis/stats/intervals.h"
#include <glib.h>

/* In place of a margin: 0.01, or 1% of a value above 1. */
#define PO_USUAL_MARGIN (-1.0)

typedef struct {
    char *text;       /* as given */
    char *quantity;   /* for po_quantity_parse, which is what checks it */
    double low, high; /* it is met from `low` to `high`; one of them may be infinite */
    double aim;       /* the V of QUANTITY=V; otherwise NaN */
} po_target;

/* QUANTITY=V is met within `margin` of V, unless it brings its own as V±M or V+-M. */
po_status po_target_parse(const char *text, double margin, po_target **target, po_error *error);
void po_target_free(po_target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_target, po_target_free)

/* Refuses a bound outside 0 to 1, such as 50 for 50%. For targets on rates. */
po_status po_target_check_rate(const po_target *target, po_error *error);

/* PO_INSIDE is met and PO_OUTSIDE missed, both proved; no estimate is undecided. */
po_verdict po_target_judge(const po_target *target, po_estimate estimate);

/* How far a value is from meeting it; 0 if it does, and infinite for NaN. */
double po_target_miss(const po_target *target, double value);

/* "49% to 51%", "at most 6", "under 2%", to g_free. `hints` are as for po_say_real. */
char *po_target_describe(const po_target *target, unsigned hints);

#endif
