/* A knob is one thing that --vary turns: a rule, a seat's agent, or a parameter of that agent. */
#ifndef EXPERIMENTS_COMMON_DESIGN_KNOB_H
#define EXPERIMENTS_COMMON_DESIGN_KNOB_H

#include "experiments/common/design/levels.h"
#include "runner/request/setup.h"

/* In place of a level: the knob stays as the user has it. */
enum { PO_UNTURNED = -1 };

/* In the order in which they are turned. */
typedef enum { PO_KNOB_RULE, PO_KNOB_AGENT, PO_KNOB_AGENT_PARAMETER } po_knob_kind;

typedef struct {
    po_knob_kind kind;
    char *key;                   /* as given */
    char *values;                /* as given; NULL if there were none */
    int seat;                    /* from 0; -1 for every seat not named */
    const char *agent_parameter; /* within `key` */

    /* Once it has been read. */
    po_levels levels;
    char *present;     /* "" if it is unset */
    int present_level; /* PO_UNTURNED if the present value is not among the levels */
    bool numeric;      /* every level is a number; with PO_FINE they then rise */
    bool assumed, takes_default;
} po_knob;

/* `values` may be NULL. */
po_status po_knob_new(const char *key, const char *values, po_knob **knob, po_error *error);
void po_knob_free(po_knob *knob);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_knob, po_knob_free)

/* Looks it up and lists its levels. For an agent's parameter, the scenario must seat that agent. */
po_status po_knob_read(po_knob *knob, const po_setup *setup, const po_scenario *scenario,
                       po_spacing spacing, po_error *error);

static inline int po_knob_size(const po_knob *knob) {
    return (int)knob->levels.texts->len;
}

const char *po_knob_text(const po_knob *knob, int level);
/* NaN if it is not a number. */
double po_knob_number(const po_knob *knob, int level);

po_status po_knob_turn(const po_knob *knob, int level, const char *default_agent, po_setup *setup,
                       po_error *error);

/* Who sits there. A seat of -1 stands for those not named. */
const char *po_seated_agent(const po_setup *setup, int seat, const char *default_agent);

#endif
