/* The counts of a run's choices, which choices.c shows and habits.c judges. */
#ifndef EXPERIMENTS_COMMON_SUMMARY_CHOICES_H
#define EXPERIMENTS_COMMON_SUMMARY_CHOICES_H

#include "experiments/common/summary/summary.h"

enum { PO_FEW_OPTIONS = 16, PO_ENOUGH_OFFERS = 100 };
#define PO_UNUSED_SHARE 0.001

/* How often each option of a field was chosen, by one role or by all. The items of a field (task.1,
 * task.2) are counted together. */
typedef struct {
    const po_decision_entry *decision;
    const po_field_entry *entry;
    int role, options, items, rounds;
    uint64_t *counts; /* by round, then option */
    uint64_t *totals, in_round[PO_MAX_ROUNDS], all;
} po_choice;

typedef struct {
    const po_summary *summary;
    const po_schema *schema;
    po_sheet *by_seat, *by_round, *means;
    GArray *plotted; /* of po_choice */
    int remarks;
    po_pool pool;
} po_choice_report;

/* Its label or else its number, to g_free. */
char *po_choice_option_name(const po_field_entry *entry, int role, int option);
/* Whether the decision's name says enough, without the field's. */
bool po_choice_is_its_decision(const po_choice *c);
/* NULL where it need not be named. */
const char *po_choice_role_name(const po_choice_report *out, const po_choice *c);
/* Adds up the choice's items and roles, to g_free. All is 0 without a sample. */
po_offers *po_choice_offers(const po_choice_report *out, const po_choice *c,
                            const po_sample *sample);

/* Adds findings, and tells whether there were any. */
bool po_remark_on_choice(po_choice_report *out, const po_choice *c);

#endif
