/* A quantity is a number about many games: the mean of a variable (`win.1`, `rounds`), a percentile
 * (`p90(rounds)`), a chance (`P(rounds>=5)`) or `seat_gap`. A formula may stand for the variable.
 */
#ifndef ANALYSIS_QUANTITIES_QUANTITY_H
#define ANALYSIS_QUANTITIES_QUANTITY_H

#include "analysis/quantities/condition.h"
#include "analysis/stats/intervals.h"

typedef enum { PO_MEAN, PO_CHANCE, PO_PERCENTILE, PO_SEAT_GAP } po_quantity_kind;

typedef struct {
    po_quantity_kind kind;
    char *text; /* as given */
    /* What is scored in each game. For a chance, a formula and seat_gap it gives only outcome, unit
     * and is_rate. */
    po_variable variable;
    po_condition *condition; /* of a chance */
    double share;            /* of a percentile: 0.9 */
    int seats;
    po_formula *formula; /* NULL for a plain variable */
} po_quantity;

/* The quantity suits only games of this schema, but does not refer to it afterwards. */
po_status po_quantity_parse(const po_schema *schema, const char *text, po_quantity **quantity,
                            po_error *error);
void po_quantity_free(po_quantity *quantity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_quantity, po_quantity_free)

/* The wins, no_winner, capped, seat_gap where seats compete, and each metric's mean. */
GPtrArray *po_usual_quantities(const po_schema *schema);

/* Whether it is the mean of its games' scores, so that differences can be paired game by game. */
static inline bool po_quantity_is_mean(const po_quantity *quantity) {
    return quantity->kind == PO_MEAN || quantity->kind == PO_CHANCE;
}

bool po_quantity_reads(const po_quantity *quantity, int outcome);

/* Writes a score for each game; PO_NOT_RECORDED where it has none. Refuses a formula whose value is
 * too large for one. */
po_status po_quantity_scores(const po_quantity *quantity, po_finished_games games, int32_t *scores,
                             po_error *error);

/* From the sorted distribution of its scores. Not for a chance. */
po_estimate po_quantity_estimate(const po_quantity *quantity, const po_histogram *scores,
                                 double alpha);

#endif
