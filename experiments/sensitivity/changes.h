/* Which changes a sensitivity analysis tries. */
#ifndef EXPERIMENTS_SENSITIVITY_CHANGES_H
#define EXPERIMENTS_SENSITIVITY_CHANGES_H

#include "experiments/common/design/design.h"

/* Gives the design a knob for each --vary, or else for every number, switch and cell of the game.
 * Each level of each knob is then one change. */
po_status po_changes_list(po_design *design, po_error *error);

#endif
