/* The parts of `diff`. See docs/play.md. */
#ifndef EXPERIMENTS_DIFF_DIFF_H
#define EXPERIMENTS_DIFF_DIFF_H

#include "experiments/common/summary/summary.h"

enum { PO_OLD, PO_NEW, PO_VERSIONS };

typedef struct {
    po_setup *setups[PO_VERSIONS];
    po_scenario *scenarios[PO_VERSIONS];
} po_versions;

typedef struct {
    char *text;
    bool is_main;   /* listed even if it has not moved */
    char *mean;     /* for a percentile: the quantity whose spread it watches */
    int arm;        /* the new version's, which follows the old one's */
    unsigned hints; /* PO_HINT_PERCENT for a rate */
    po_estimate values[PO_VERSIONS], difference;
    bool has_moved;
    bool is_news; /* it has moved, and is no percentile of something whose mean has too */
} po_change;

typedef struct {
    po_context *context;
    po_versions versions;
    po_task *task;
    GArray *changes;
    GPtrArray *unmatched[PO_VERSIONS]; /* quantities that only this version has */
} po_diff;

/* report.c */
void po_report_diff(const po_diff *diff, po_record *record);

/* versions.c: zero `versions` first, and release them even after a failure. */
po_status po_versions_build(po_context *context, po_versions *versions, po_error *error);
void po_versions_release(po_versions *versions);
/* For po_command's `read_words`: adds the seed and games of a stored result, where none are given.
 */
po_status po_diff_from_words(const po_command *const *commands, const po_command *command,
                             int count, const char *const *words, po_request **request,
                             po_error *error);
/* The parameter of that agent which names another agent, or NULL. */
const char *po_inner_agent_key(const po_scenario *scenario, const char *name);

/* edits.c: what differs in the parameters, tables, agents and scripts, as sheets and a finding. */
void po_report_edits(const po_versions *versions, po_record *record);

#endif
