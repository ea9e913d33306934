/* Bans in play. A seat may not take a banned move unless the field has no other.
 *
 * po_stage_walk leaves such moves out, so agents that list their moves choose among the rest. One
 * that takes a banned move all the same gets another in its place. */
#ifndef ENGINE_PLAY_BANS_H
#define ENGINE_PLAY_BANS_H

#include "engine/play/legal.h"
#include "engine/play/stage.h"

/* po_stage_walk as the rules alone would have it. */
static inline void po_stage_walk_rules(po_stage *stage, const po_ask *ask, po_form *form) {
    form->stage = stage;
    form->ask = ask;
    stage->game->legal(stage->scenario->rules, &stage->batch, ask, form);
}

/* po_stage_walk in a scenario with bans. */
void po_stage_walk_banned(po_stage *stage, const po_ask *ask, po_form *form);

/* The name of a legal value of the pending decision, or NULL. It may be written into `spare`. The
 * least legal amount of an item has none. */
const char *po_name_value(const po_stage *stage, int field, po_legal legal, int32_t value,
                          po_spare_name *spare);

bool po_bans_bar(const po_stage *stage, int lane, int field, po_legal legal, int32_t value);

/* Whether a ban takes away this value of the pending decision. `legal` is that of the rules. */
static inline bool po_is_barred(const po_stage *stage, int lane, int field, po_legal legal,
                                int32_t value) {
    return stage->scenario->bans && po_bans_bar(stage, lane, field, legal, value);
}

/* For one lane and a decision of one field: answers it if bans leave only one of several moves. */
bool po_bans_force(po_stage *stage);

/* Replaces each barred value of the pending move by a random one of the rest, and lets `check`
 * visit each field after that. */
void po_bans_enforce(po_stage *stage, po_form *check);

#endif
