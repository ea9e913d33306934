/* The tactician's way to fight, which the engineer shares. */
#ifndef AGENTS_ROBOTS_TACTICIAN_H
#define AGENTS_ROBOTS_TACTICIAN_H

#include "tactics.h"

typedef struct {
    strategy shared;
    int caution, impatience, healing;
} tactician_plan;

/* clang-format off */
#define TACTICIAN_PARAMETERS(caution)                                                       \
    {"caution", PO_REAL, caution, 0, 3, .step = 0.1,                                        \
     .help = "what the enemy's likely reply counts for, against the damage that it deals"}, \
    {"impatience", PO_REAL, "0.05", 0, 1, .step = 0.05,                                     \
     .help = "the attacks that it would give up to be a step closer, for each round begun"}, \
    {"healing", PO_REAL, "0.7", 0, 3, .step = 0.1, .help = "what HP regained count for"}
/* clang-format on */

/* Both take a plan that starts with a tactician_plan. */
po_status configure_tactician(void *shared, po_agent_setup *setup, po_error *error);
po_status tactician_decides(const void *plan, const po_turn *turn);

#endif
