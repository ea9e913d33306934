/* The rows of a po_turns are lanes of stages: many of one for an agent, one of each for episodes.
 */
#ifndef LIBRARY_TURNS_H
#define LIBRARY_TURNS_H

#include "engine/play/stage.h"
#include "engine/state/state.h"
#include <playout/steps.h>

typedef struct {
    po_stage *stage; /* NULL if no seat is to move */
    const void *who; /* the mask of those lanes */
    const int *lanes;
    int count;
    int mover; /* without a stage: PO_CHANCE_MOVES or PO_NOBODY_MOVES */
} po_turn_group;

struct po_turns {
    const po_schema *schema;
    const po_turn_group *groups;
    int group_count, rows;
    po_dice *dice; /* the seat's, for an agent */
};

#endif
