/* A probe measures one point of a design: by playing, or with --exact by enumerating. */
#ifndef EXPERIMENTS_COMMON_DESIGN_PROBE_H
#define EXPERIMENTS_COMMON_DESIGN_PROBE_H

#include "experiments/common/design/design.h"

typedef struct {
    po_setup *setup; /* with the players adapted */
    po_scenario *scenario;
    po_task *task; /* a survey; NULL if the point was refused, or the context stopped first */
    char *refusal; /* the game's or an agent's reason */
} po_probe;

/* Adapts the players and builds the scenario. A refusal of the point is no failure. */
po_status po_probe_new(const po_design *design, const int *point, po_probe **probe,
                       po_error *error);
/* The same, for the `setup` of an earlier probe. */
po_status po_probe_again(const po_design *design, const po_setup *setup, po_probe **probe,
                         po_error *error);
void po_probe_free(po_probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_probe, po_probe_free)

/* An array that owns its probes. */
GPtrArray *po_probes_new(void);
/* How many are best measured together. Slow ones, and those that hold a solution, go one by one. */
unsigned po_probes_at_once(const po_design *design);
po_status po_probes_measure(const po_design *design, const GPtrArray *probes, uint64_t first,
                            uint64_t games, po_error *error);

bool po_probe_has_values(const po_probe *probe);
/* No estimate if this point lacks the quantity. */
po_estimate po_probe_value(const po_probe *probe, const char *quantity, double alpha);

/* The agent of each seat. */
json_t *po_json_agents(const po_scenario *scenario);
/* The same as --agent takes them, to g_free. */
char *po_say_agents(const po_scenario *scenario);

#endif
