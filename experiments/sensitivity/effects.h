/* The measured effects of single changes, and how they are told. */
#ifndef EXPERIMENTS_SENSITIVITY_EFFECTS_H
#define EXPERIMENTS_SENSITIVITY_EFFECTS_H

#include "experiments/common/design/probe.h"

typedef struct {
    const po_knob *knob;
    int level;
    po_probe *probe;
    int arm;                       /* 0 if the change cannot be measured */
    po_estimate value, difference; /* the differences' intervals hold all at once */
    bool changed_no_game;
    bool fails; /* in play, for the reason in the probe's refusal */
} po_effect;

typedef struct {
    const po_design *design;
    const po_quantity *quantity;
    po_probe *present;
    po_estimate baseline;
    GArray *effects; /* of po_effect */
} po_effects;

/* Sorts the effects, largest first, and fills in the record. */
void po_effects_summarize(const po_effects *all, po_record *record);

#endif
