/* The parts of the command `sweep`. docs/methods/sweep.md has the method. */
#ifndef EXPERIMENTS_SWEEP_SWEEP_H
#define EXPERIMENTS_SWEEP_SWEEP_H

#include "experiments/common/design/design.h"

/* One quantity at every point. */
typedef struct {
    char *name;
    unsigned hints;
    GArray *values;     /* of po_estimate; it ends early if the last points lack the quantity */
    const char *column; /* in the sheet of points */
} po_track;

typedef struct {
    po_design *design;
    po_record *record;
    bool sampled;
    GPtrArray *points; /* those that have values, or have failed */
    GPtrArray *errors; /* by point: NULL, or why it failed */
    unsigned failed;
    bool has_evidence; /* for the goal: it is not about wins, or some point had a winner */
    GPtrArray *tracks; /* in the order in which they came up */
    GHashTable *tracks_by_name;
    GPtrArray *shown;   /* the tracks that people see, of which the first matters most */
    GPtrArray *players; /* with --adapt, who played at each point */
    po_sheet *sheet;    /* of the points */
    po_sheet *overlay;
    int overlaid; /* points in it that have a shape */
} po_sweep;

static inline po_estimate po_track_value(const po_track *track, unsigned row) {
    return row < track->values->len ? g_array_index(track->values, po_estimate, row)
                                    : po_no_estimate();
}

/* Makes `sheet`. */
void po_sweep_tabulate(po_sweep *sweep);
void po_sweep_add_findings(const po_sweep *sweep);
/* The curves and heat maps of a grid over one or two factors. */
void po_sweep_draw(const po_sweep *sweep);
/* The first takes each point of the plan, and keeps the distributions of a few for the second. */
void po_sweep_overlay(po_sweep *sweep, const GPtrArray *plan, size_t number,
                      const po_variant *variant);
void po_sweep_draw_overlay(const po_sweep *sweep);
/* For several factors: how much each matters, and pictures of it averaged over the others. */
void po_sweep_rank_factors(const po_sweep *sweep);

/* Adds a figure of the track, with a line at an even share if it is a seat's share of the wins. */
void po_sweep_add_figure(const po_sweep *sweep, const po_track *track, po_figure figure);

#endif
