/* Points of a design in a sheet, and the figure that suits them. */
#ifndef EXPERIMENTS_COMMON_DESIGN_POINTS_H
#define EXPERIMENTS_COMMON_DESIGN_POINTS_H

#include "experiments/common/design/design.h"

/* A column for each knob: of numbers where its levels are. */
void po_knob_column(po_sheet *sheet, const po_knob *knob);
void po_put_level(po_sheet *sheet, const po_knob *knob, int level);

/* A set of points. */
GHashTable *po_point_set_new(void);
/* False if it was there already. */
bool po_point_set_add(GHashTable *set, const int *point, int width);

/* For a quantity over that knob's levels. */
static inline po_figure_kind po_figure_along(const po_knob *knob) {
    return knob->numeric ? PO_FIGURE_CURVES : PO_FIGURE_FOREST;
}

#endif
