/* The order of play. The games of a batch go round by round together, each in its own battle. */
#include "state.h"

#include <playout/narration.h>

static po_step first_action(const table *t) {
    begin_round(t);
    *t->at = (cursor){.phase = FIGHTING};
    return PO_ASK;
}

/* In a round each robot takes one turn of `actions` actions, in the order of initiative. */
static po_step next_action(const table *t) {
    if (++t->at->action < t->rules->actions) return PO_ASK;
    t->at->action = 0;
    if (++t->at->side < 2) return PO_ASK;
    end_round(t);
    *t->at = (cursor){.phase = BETWEEN_ROUNDS};
    return po_any_in(t->batch->playing, t->batch->vectors) ? PO_LAP : PO_DONE;
}

po_step advance(const void *rules, po_batch *batch) {
    /* Builds are told only once all are made. */
    if (PO_NARRATED(batch)) po_set_audience(batch, PO_EVERY_SEAT);
    const table t = {rules, batch, batch->state, batch->cursor};
    switch (t.at->phase) {
    case SETTING_UP:
        set_up(&t);
        t.at->phase = BUILDING;
        return PO_ASK;
    case BUILDING:
        take_build(&t);
        if (++t.at->seat < t.rules->teams) return PO_ASK;
        reveal_builds(&t);
        return first_action(&t);
    case FIGHTING:
        take_action(&t);
        return next_action(&t);
    default:
        return first_action(&t);
    }
}

void ask(const void *rules, po_batch *batch, po_ask *ask) {
    const table t = {rules, batch, batch->state, batch->cursor};
    ask->move = t.s->move;
    ask->seen[SEE_RING] = t.s->ring;
    if (!t.rules->duel) ask->seen[SEE_BRACKET] = t.s->bracket;
    if (t.at->phase == BUILDING)
        ask_build(&t, ask);
    else
        ask_action(&t, ask);
}

void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    const table t = {rules, batch, batch->state, batch->cursor};
    if (ask->decision == DECIDE_BUILD)
        allow_builds(&t, ask, form);
    else
        allow_actions(&t, ask, form);
}
