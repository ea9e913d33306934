/* The parts of the command `sensitivity`. docs/methods/sensitivity.md has the method. */
#ifndef EXPERIMENTS_SENSITIVITY_SENSITIVITY_H
#define EXPERIMENTS_SENSITIVITY_SENSITIVITY_H

#include "experiments/common/design/design.h"

/* One change, and what it does to the quantity. */
typedef struct {
    const po_factor *factor;
    int level;
    po_variant *variant;
    int arm;                       /* 0 if the change cannot be measured */
    po_estimate value, difference; /* the differences' intervals hold all at once */
    bool changed_no_game;
} po_effect;

typedef struct {
    const po_design *design;
    const po_quantity *quantity;
    GPtrArray *variants; /* owns the present one and those of the effects */
    po_variant *present;
    po_estimate baseline;
    GArray *effects; /* of po_effect */
} po_effects;

/* Gives the design a factor for each --vary, or else for every number, switch and cell of the game.
 * Each level of each factor is then one change. */
po_status po_changes_list(po_design *design, po_error *error);

/* Whether two scenarios are proved to play alike. False means only that they are not proved to. */
bool po_compiled_alike(const po_scenario *one, const po_scenario *other);

/* After --vary TABLE.*.COLUMN, adds the sheet "taken" for the rows that are also moves. Each change
 * was measured in `games`. */
po_status po_effects_count_cards(const po_effects *all, uint64_t games, po_record *record,
                                 po_error *error);

/* Sorts the effects, largest first, and fills in the record. */
void po_effects_summarize(const po_effects *all, po_record *record);

#endif
