/* What balance tells of its choice. */
#ifndef EXPERIMENTS_BALANCE_VERDICT_H
#define EXPERIMENTS_BALANCE_VERDICT_H

#include "experiments/balance/hunt.h"

/* The chosen design and the present one, on games that the search never saw. */
typedef struct {
    const po_hunt *hunt;
    const po_candidate *choice;
    po_probe *chosen, *present;
    double alpha; /* for one target at this look */
} po_confirmation;

po_verdict po_confirmation_judge(const po_confirmation *confirmation, const po_probe *probe);

/* The answer, the findings and the table of targets. */
void po_summarize_confirmation(const po_confirmation *confirmation, po_record *record);
/* The candidates, and pictures of them. */
void po_summarize_hunt(const po_hunt *hunt, po_record *record);

#endif
